#include "core/tools/export/resizing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/base/model/limits.h"
#include "core/base/model/text.h"

namespace kiln::host {
namespace {

// One place where a size enters the preset.
struct Entry {
  enum class Kind { Picture, File, Setting, Global };
  Kind kind = Kind::Picture;
  std::size_t value = 0;
  std::size_t axis = 0;
  std::string name;
  std::string path;  // a file's, or the pass of a range
  Address address;   // of a setting
  RangeText sides;   // of a setting, as they are said
};

using FreeSize = std::vector<Entry>;

std::size_t& sideOf(Extent& extent, std::size_t axis) {
  return *std::array{&extent.width, &extent.height, &extent.depth}.at(axis);
}

void addSides(std::vector<Entry>& entries, Entry entry, Extent extent, bool isPicture) {
  const std::string owner = entry.name;
  for (entry.axis = 0; entry.axis < 3; ++entry.axis) {
    entry.value = sideOf(extent, entry.axis);
    entry.name = owner + (isPicture ? std::array{"width", "height", "depth"}.at(entry.axis) : "count");
    if (entry.value > 1) entries.push_back(entry);
  }
}

void addPlainNumbers(std::vector<Entry>& entries, Entry entry) {
  for (entry.axis = 0; entry.axis < entry.sides.size(); ++entry.axis) {
    const double number = parseNumber(entry.sides[entry.axis]).value_or(0);
    if (number < 2 || number > limits::kWorkItems || number != std::floor(number)) continue;
    entry.value = static_cast<std::size_t>(number);
    entries.push_back(entry);
  }
}

InputInfo withSide(InputInfo file, const Entry& entry, std::size_t value) {
  sideOf(file.shape.extent, entry.axis) = value;
  // An array file lists its axes from the outermost, and may end in one for the lanes.
  const std::size_t lanes = file.shape.element.lanes > 1 ? 1 : 0;
  if (entry.axis + lanes < file.axes.size()) file.axes[file.axes.size() - 1 - lanes - entry.axis] = value;
  return file;
}

class Resizer {
public:
  explicit Resizer(const Bindable& bindable) : bindable_(bindable), first_(*sampleWith({}, {})) {}

  Resized run(Sides sides) {
    for (const FreeSize& size : candidates()) consider(size, sides);
    Resized resized;
    for (const FreeSize& size : free_) {
      resized.names.push_back(size[0].name);
      first_.freeSizes.push_back(size[0].value);
    }
    resized.samples.push_back(first_);
    for (const std::vector<std::size_t>& values : valuesToTry()) {
      if (std::optional<Sample> sample = likeSampleWith(free_, values)) resized.samples.push_back(std::move(*sample));
    }
    return resized;
  }

private:
  void addEntriesOf(const PassBinding& pass, const ArgumentBinding& argument, std::vector<Entry>& entries) const {
    const Settings& said = argument.settings;
    Address address = Address::parse(argument.name);
    if (!bindable_.preset.passes.empty()) address.pass = pass.name;
    const Resource* resource = first_.binding.plan->find(argument.resource);
    if (argument.kind == ArgumentKind::Value && said.value && !isFloat(argument.element.scalar)) {
      std::vector<Entry> values;
      addPlainNumbers(values, {Entry::Kind::Setting, 0, 0, argument.name, "", address, splitList(said.value->text)});
      std::ranges::copy_if(values, std::back_inserter(entries),
                           [&](const Entry& value) { return argument.role != Role::Control || setsASize(value); });
    }
    if (resource == nullptr || said.values) return;
    if (said.count || said.size) {
      const char* key = said.count ? "count" : "size";
      const RangeText sides = said.count ? RangeText{said.count->text} : splitRange(said.size->text);
      addPlainNumbers(entries, {Entry::Kind::Setting, 0, 0, resource->name + " " + key, "", address.with(key), sides});
    }
    const std::string& file = resource->contents.file;
    if (file.empty() || file.starts_with(kBuiltInPrefix)) return;
    const ArrayShape shape = bindable_.inputs(file).shape;
    addSides(entries, {.kind = Entry::Kind::File, .name = resource->name + " ", .path = file}, shape.extent,
             shape.picture);
  }

  // Whether a number that Kiln takes for a control is in fact behind some size.
  bool setsASize(const Entry& entry) const {
    const std::optional<Sample> doubled = likeSampleWith({{entry}}, {2 * entry.value});
    const auto isSameSize = [](const Figure& one, const Figure& other) {
      return one.value == other.value || (one.place.kind != Place::Kind::Side && one.place.kind != Place::Kind::Global);
    };
    return doubled && !std::ranges::equal(doubled->figures, first_.figures, isSameSize);
  }

  std::vector<FreeSize> candidates() const {
    const Preset& preset = bindable_.preset;
    std::vector<Entry> entries;
    for (const PassBinding& pass : first_.binding.passes) {
      for (const ArgumentBinding& argument : pass.arguments) addEntriesOf(pass, argument, entries);
    }
    addPlainNumbers(entries, {.kind = Entry::Kind::Global, .name = "global size", .sides = preset.global});
    forEachPass(preset.passes, [&](const Pass& pass) {
      addPlainNumbers(entries, {.kind = Entry::Kind::Global,
                                .name = pass.label() + " global size",
                                .path = pass.label(),
                                .sides = pass.global});
    });
    std::vector<Entry> picture;
    addSides(picture, {}, first_.binding.plan->size, true);
    entries.insert(entries.begin(), picture.begin(), picture.end());

    std::vector<FreeSize> sizes;
    for (const Entry& entry : entries) {
      auto same = std::ranges::find_if(sizes, [&](const FreeSize& size) { return size[0].value == entry.value; });
      if (same == sizes.end()) same = sizes.emplace(same);
      same->push_back(entry);
    }
    return sizes;
  }

  void consider(const FreeSize& size, Sides wanted) {
    std::array<FreeSize, 2> sides;
    for (const Entry& entry : size) sides.at(entry.axis == 1 ? 1 : 0).push_back(entry);
    const bool isSquare = std::ranges::all_of(
        sides, [](const FreeSize& side) { return !side.empty() && side[0].kind == Entry::Kind::Picture; });
    if (wanted == Sides::Apart && isSquare && isFree(sides[0]) && isFree(sides[1])) {
      free_.insert(free_.end(), sides.begin(), sides.end());
    } else if (isFree(size)) {
      free_.push_back(size);
    }
  }

  bool isFree(const FreeSize& size) const {
    const std::optional<Sample> doubled = likeSampleWith({size}, {2 * size[0].value});
    return doubled && !std::ranges::equal(doubled->figures, first_.figures, {}, &Figure::value, &Figure::value);
  }

  // Each size doubled alone; then all of them moved, by whole work-groups and by odd numbers, which show the rounding.
  std::vector<std::vector<std::size_t>> valuesToTry() const {
    constexpr std::size_t kRounds = 4;
    std::size_t group = 1;
    for (const Launch& launch : first_.binding.plan->launches) {
      for (const std::size_t side : launch.local) group = std::lcm(group, side);
    }
    std::vector<std::vector<std::size_t>> tries;
    for (std::size_t i = 0; i < free_.size(); ++i) tries.emplace_back(first_.freeSizes)[i] *= 2;
    for (std::size_t round = 0; round < kRounds && !free_.empty(); ++round) {
      for (const std::size_t step : {std::lcm<std::size_t>(group, 16), std::size_t{1}}) {
        std::vector<std::size_t>& values = tries.emplace_back(first_.freeSizes);
        for (std::size_t i = 0; i < values.size(); ++i) values[i] += step * (1 + (5 * round + 3 * i) % 11);
      }
    }
    return tries;
  }

  // Nothing unless it binds as the first sample does: with the same parts, and no more doubts.
  std::optional<Sample> likeSampleWith(const std::vector<FreeSize>& sizes,
                                       const std::vector<std::size_t>& values) const {
    std::optional<Sample> sample = sampleWith(sizes, values);
    if (!sample || sample->binding.diagnostics.size() > first_.binding.diagnostics.size()) return std::nullopt;
    // The program keeps a local size that Kiln chose, so a sample that got another says nothing about it.
    const auto isAlike = [](const Figure& one, const Figure& other) {
      const bool isChosenGroup = one.place.kind == Place::Kind::Local && one.said.empty();
      return one.place == other.place && (!isChosenGroup || one.value == other.value);
    };
    return std::ranges::equal(sample->figures, first_.figures, isAlike) ? sample : std::nullopt;
  }

  std::optional<Sample> sampleWith(const std::vector<FreeSize>& sizes, const std::vector<std::size_t>& values) const {
    Change change{bindable_.preset};
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      for (const Entry& entry : sizes[i]) apply(entry, values[i], sizes[i], change);
    }
    const InputLookup lookUp = [&](const std::string& path) {
      return change.files.contains(path) ? change.files.at(path) : bindable_.inputs(path);
    };
    Sample sample{values, kiln::bind(change.preset, bindable_.units, lookUp, bindable_.device, bindable_.checkStop)};
    if (!sample.binding.plan) return std::nullopt;
    sample.figures = figuresOf(sample.binding, change.preset, bindable_.units);
    return sample;
  }

  struct Change {
    Preset preset;
    std::map<std::string, InputInfo> files;
    std::map<std::string, RangeText> settings;  // by address
  };

  void apply(const Entry& entry, std::size_t value, const FreeSize& fellows, Change& change) const {
    Preset& preset = change.preset;
    if (entry.kind == Entry::Kind::Picture) {
      // A picture that takes its size from a file or a setting goes on doing so.
      const bool followsAnother = std::ranges::any_of(fellows, [](const Entry& other) {
        return other.kind == Entry::Kind::File || other.kind == Entry::Kind::Setting;
      });
      if (!preset.size && followsAnother) return;
      preset.size = preset.size.value_or(first_.binding.plan->size);
      sideOf(*preset.size, entry.axis) = value;
    } else if (entry.kind == Entry::Kind::File) {
      InputInfo& file = change.files.try_emplace(entry.path, bindable_.inputs(entry.path)).first->second;
      file = withSide(file, entry, value);
    } else if (entry.kind == Entry::Kind::Setting) {
      RangeText& sides = change.settings.try_emplace(entry.address.text(), entry.sides).first->second;
      sides.at(entry.axis) = std::to_string(value);
      set(preset, entry.address, {joined(sides, ",")});
    } else {
      if (entry.path.empty()) preset.global.at(entry.axis) = std::to_string(value);
      forEachPass(preset.passes, [&](Pass& pass) {
        if (!entry.path.empty() && pass.label() == entry.path) pass.global.at(entry.axis) = std::to_string(value);
      });
    }
  }

  const Bindable& bindable_;
  Sample first_;
  std::vector<FreeSize> free_;
};

}  // namespace

Resized resize(const Bindable& bindable, Sides sides) { return Resizer(bindable).run(sides); }

}  // namespace kiln::host
