#include "core/run/instrument/work_item.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "core/base/model/cuda_names.h"
#include "core/base/model/text.h"
#include "core/code/source/places.h"
#include "core/run/instrument/extra_arguments.h"
#include "core/run/instrument/recording.h"

namespace kiln {
namespace {

// `choice` holds the work-item's id, and last whether this pass records.
const std::string kRecordOneItem = fmt::format(R"(
  if (!choice.w || get_global_id(0) != choice.x || get_global_id(1) != choice.y || get_global_id(2) != choice.z) return;
  uint visit = counts[record]++;
  STORE(visit < {0} ? visit : {0}, start);)",
                                               kListedVisits);

struct Record {
  std::string name;
  Element element;
  Location where;
  std::size_t offset;  // in the text
  std::size_t start;   // in the buffer of values
};

// Whether `items` are one for each of `pixels`, rounded up to whole work-groups.
bool covers(std::size_t items, std::size_t pixels, const Launch& launch, std::size_t dimension) {
  return items >= pixels && items - pixels < (dimension < launch.local.size() ? launch.local[dimension] : 1);
}

bool writesShown(const Plan& plan, const Launch& launch) {
  return std::ranges::any_of(launch.arguments, [&](const BoundArgument& argument) {
    const auto* memory = std::get_if<MemoryArgument>(&argument);
    return memory != nullptr && memory->written && plan.resources[memory->resource].name == plan.show;
  });
}

// Adds a probe wherever the kernel can set a variable. Those of one variable on one line share a record.
std::vector<Record> probeEverySetting(const Program& program, const ProgramMap& map, int kernel, ProbeSet& recording) {
  std::map<int, bool> reachable;
  std::set<std::pair<ProgramMap::Spot, int>> probed;
  std::map<std::pair<std::size_t, int>, std::size_t> indices;
  std::vector<Record> records;
  std::size_t bytes = 0;
  for (const ProgramMap::Mention& mention : map.mentions) {
    const ProgramMap::Variable& variable = map.variables[mention.variable];
    if (!mention.sets || !mention.spot || !variable.element || variable.type == kMaskType) continue;
    const int function = mention.spot->function;
    if (!reachable.contains(function)) reachable[function] = withCallers(map, {function}).contains(kernel);
    if (!reachable[function] || !probed.emplace(*mention.spot, mention.variable).second) continue;
    const Location where = locationOf(program, mention.offset);
    if (where.line == 0) continue;  // in a function that the translation of CUDA adds
    const auto [index, isNew] =
        indices.try_emplace({program.text.rfind('\n', mention.offset), mention.variable}, records.size());
    if (isNew) {
      constexpr std::size_t kAlignment = 8;  // of a long or a double
      const Element element = recordedElement(variable);
      records.push_back({variable.name, element, where, mention.offset, bytes});
      bytes += ((kListedVisits + 1) * element.size + kAlignment - 1) / kAlignment * kAlignment;
    }
    recording.probes.push_back(
        {*mention.spot, &variable, fmt::format(", {}, {}", index->second, records[index->second].start)});
  }
  recording.counts = {Element::tight(Scalar::UInt), {records.size()}, false};
  recording.values = {Element::tight(Scalar::UChar), {bytes}, false};
  return records;
}

std::vector<VariableHistory> readHistories(const std::vector<Record>& records, const RanCopy& ran) {
  if (records.empty()) return {};
  const Array counts = ran.worker.read(kRecordedCounts, ran.deadline).array;
  const Array values = ran.worker.read(kRecordedValues, ran.deadline).array;
  std::multimap<std::size_t, VariableHistory> byPlace;
  for (std::size_t i = 0; i < records.size(); ++i) {
    const Record& record = records[i];
    const std::size_t visits = counts.bytes.as<std::uint32_t>()[i];
    if (visits == 0) continue;
    const ArrayShape shape{record.element, {std::min(visits, kListedVisits + 1)}, false};
    const Array listed{shape, Blob::copyOf(values.bytes.data() + record.start, shape.byteCount())};
    byPlace.emplace(record.offset, VariableHistory{record.name, record.where, visits, listed});
  }
  std::vector<VariableHistory> histories;
  histories.reserve(byPlace.size());
  for (auto& [offset, history] : byPlace) histories.push_back(std::move(history));
  return histories;
}

}  // namespace

std::array<std::uint32_t, 3> checkedIdOf(const WorkItem& item, const Launch& launch) {
  std::array<std::uint32_t, 3> id{};
  for (std::size_t i = 0; i < item.id.size(); ++i) {
    const std::size_t items = i < launch.global.size() ? launch.global[i] : 1;
    const std::size_t first = i < launch.offset.size() ? launch.offset[i] : 0;
    if (item.id[i] < first || item.id[i] >= first + items) {
      const std::string from = launch.offset.empty() ? "" : " from " + describe(launch.offset);
      throw Error(fmt::format("'{}' runs over {}, so it has no work-item ({}, {}, {}).", launch.name,
                              describe(launch.global) + from, item.id[0], item.id[1], item.id[2]));
    }
    id[i] = static_cast<std::uint32_t>(item.id[i]);
  }
  return id;
}

std::array<std::size_t, 3> parseId(const std::string& text) {
  std::array<std::size_t, 3> id{};
  const std::vector<std::string> parts = splitList(text);
  bool valid = !parts.empty() && parts.size() <= id.size();
  for (std::size_t i = 0; valid && i < parts.size(); ++i) {
    const char* end = parts[i].data() + parts[i].size();
    const std::from_chars_result read = std::from_chars(parts[i].data(), end, id[i]);
    valid = read.ec == std::errc() && read.ptr == end;
  }
  if (!valid) throw Error("A work-item is named by its global id, as in 12 or 40,25, not '" + text + "'.");
  return id;
}

const Launch& launchNamed(const Plan& plan, std::string_view name) {
  const Launch* found = nullptr;
  std::vector<std::string> names;
  for (const Launch& launch : plan.launches) {
    if (launch.kernel.empty()) continue;
    names.push_back(launch.name);
    const bool better = found == nullptr || writesShown(plan, launch) || !writesShown(plan, *found);
    const bool chosen = name.empty() ? better : launch.name == name;
    if (chosen) found = &launch;
  }
  if (found != nullptr) return *found;
  if (name.empty()) throw Error("No pass runs.");
  throw Error("There is no pass '" + std::string(name) + "'." + suggestion(name, names));
}

ArrayShape gridOf(const Plan& plan, const Launch& launch, const Element& element) {
  Range range = launch.global;
  range.resize(3, 1);
  if (launch.global.size() > 1) return {element, {range[0], range[1], range[2]}};
  const Resource* shown = plan.find(plan.show);
  if (shown != nullptr && shown->shape.picture && covers(range[0], shown->shape.extent.count(), launch, 0))
    return {element, shown->shape.extent};
  return {element, {range[0]}, false};
}

std::array<std::size_t, 3> idUnderPixel(const Launch& launch, std::size_t x, std::size_t y, const Extent& size) {
  // A range that starts at an offset covers only a part of the picture, and its ids are the pixels' own.
  if (!launch.offset.empty() && launch.global.size() == 1) return {y * size.width + x};
  if (!launch.offset.empty()) return {x, y};
  const auto along = [&](std::size_t dimension, std::size_t place, std::size_t pixels) {
    const std::size_t items = launch.global[dimension];
    return covers(items, pixels, launch, dimension) ? place : place * items / pixels;
  };
  if (launch.global.size() == 1) return {along(0, y * size.width + x, size.width * size.height)};
  const auto fits = [&](std::size_t first, std::size_t second) {
    return covers(launch.global[0], first, launch, 0) && covers(launch.global[1], second, launch, 1);
  };
  if (!fits(size.width, size.height) && fits(size.height, size.width)) return {y, x};
  return {along(0, x, size.width), along(1, y, size.height)};
}

WorkItem workItemAt(const Plan& plan, const std::string& pass, std::size_t x, std::size_t y, const Extent& size) {
  const Launch& launch = launchNamed(plan, pass);
  return {launch.name, idUnderPixel(launch, x, y, size)};
}

std::string describe(const WorkItem& item) {
  const std::string text = fmt::format("{}, {}", item.id[0], item.id[1]);
  return item.id[2] > 0 ? fmt::format("{}, {}", text, item.id[2]) : text;
}

Instrument<std::vector<VariableHistory>> following(const WorkItem& item) {
  return [item](const Plan& plan, Engine& engine, const Deadline& deadline) {
    const Launch& launch = launchNamed(plan, item.pass);
    const auto [x, y, z] = checkedIdOf(item, launch);
    ProbeSet recording{.launch = static_cast<int>(&launch - plan.launches.data()),
                       .body = kRecordOneItem,
                       .extraParameters = ", uint record, uint start",
                       .choice = {x, y, z, 1}};
    const Program& program = plan.programs.at(launch.program);
    const ProgramMap map = mapVariables(program, engine, deadline);
    const std::vector<Record> records = probeEverySetting(program, map, kernelOf(map, launch), recording);
    const auto read = [records](const RanCopy& ran) { return readHistories(records, ran); };
    // With no variable to record there is nothing to run.
    Plan copy = records.empty() ? Plan() : withRecording(plan, map, recording, engine, deadline);
    return Instrumented<std::vector<VariableHistory>>{std::move(copy), read};
  };
}

std::string describe(const VariableHistory& history, std::size_t most, int digits) {
  const Element& element = history.values.shape.element;
  const auto valueAt = [&](std::size_t index) {
    std::vector<std::string> lanes;
    for (const Field& lane : componentsOf(element)) {
      const std::byte* value = history.values.bytes.data() + index * element.size + lane.offset;
      lanes.push_back(digits > 0 && isFloat(lane.scalar)
                          ? fmt::format("{:.{}g}", readScalar(value, lane.scalar), digits)
                          : formatScalar(value, lane.scalar));
    }
    return element.lanes > 1 ? "(" + joined(lanes, ", ") + ")" : lanes[0];
  };
  const std::size_t last = history.values.shape.extent.width - 1;
  std::string text;
  for (std::size_t i = 0; i < std::min(most, last); ++i) text += valueAt(i) + ", ";
  if (history.visits <= std::min(most, last) + 1) return text + valueAt(last);
  return fmt::format("{}… {} ({} times)", text, valueAt(last), history.visits);
}

}  // namespace kiln
