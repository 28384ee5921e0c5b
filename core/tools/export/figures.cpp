#include "core/tools/export/figures.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/base/model/text.h"
#include "core/data/layout/layout.h"

namespace kiln::host {
namespace {

using Kind = Place::Kind;

constexpr std::array kAxisLetters{"x", "y", "z"};
constexpr std::array kSideNames{"width", "height", "depth"};

std::vector<std::string> itemAt(const std::vector<std::string>& texts, std::size_t index) {
  return index < texts.size() ? std::vector{texts[index]} : std::vector<std::string>();
}

// The pass's own comes first, then that of any other.
const ArgumentBinding* argumentNamed(const std::string& name, const std::string& pass, const Binding& binding) {
  const ArgumentBinding* found = nullptr;
  for (const PassBinding& candidate : binding.passes) {
    const auto argument = std::ranges::find(candidate.arguments, name, &ArgumentBinding::name);
    if (argument != candidate.arguments.end() && (found == nullptr || candidate.name == pass)) found = &*argument;
  }
  return found;
}

// "src.width", "src.count".
std::optional<double> measureOf(const std::string& owner, const std::string& measure, const std::string& pass,
                                const Binding& binding) {
  const ArgumentBinding* argument = argumentNamed(owner, pass, binding);
  const Resource* resource = binding.plan->find(argument != nullptr ? argument->resource : owner);
  if (resource == nullptr) {
    const std::size_t lane = std::string_view("xyzw").find(measure);
    if (argument != nullptr && lane < argument->values.size()) return argument->values[lane];
    return std::nullopt;
  }
  const Extent& extent = resource->shape.extent;
  if (measure == "width") return extent.width;
  if (measure == "height") return extent.height;
  return measure == "depth" ? extent.depth : extent.count();
}

class FigureList {
public:
  FigureList(const Binding& binding, const Preset& preset, const std::vector<Unit>& units)
      : binding_(binding), plan_(*binding.plan), preset_(preset), units_(units) {}

  std::vector<Figure> make() {
    for (std::size_t i = 0; i < plan_.resources.size(); ++i) addResource(i);
    for (std::size_t i = 0; i < plan_.launches.size(); ++i) {
      if (plan_.launches[i].kernel.empty()) continue;
      addArguments(i);
      addRanges(i);
    }
    addRepeats(plan_.steps);
    return figures_;
  }

private:
  void addResource(std::size_t index) {
    const Resource& resource = plan_.resources[index];
    Settings said;
    std::string home;
    for (const PassBinding& pass : binding_.passes) {
      const auto use = std::ranges::find(pass.arguments, resource.name, &ArgumentBinding::resource);
      if (use == pass.arguments.end() || !home.empty()) continue;
      said = use->settings;
      home = pass.name;
    }
    const Extent& extent = resource.shape.extent;
    const std::array sides{extent.width, extent.height, extent.depth};
    RangeText texts = said.size ? splitRange(said.size->text) : RangeText();
    if (said.count) texts = {said.count->text};
    if (!resource.shape.picture && texts.size() > 1) texts = {"floor(" + joined(texts, ") * floor(") + ")"};
    for (std::size_t axis = 0; axis < sides.size(); ++axis) {
      const std::string name = resource.name + " " + (resource.shape.picture ? kSideNames.at(axis) : "count");
      add({Kind::Side, index, axis}, sides.at(axis), name, itemAt(texts, axis), home);
    }
    addConstants({Kind::FillConstant, index}, resource.contents.constants, home);
    if (resource.name == plan_.show) addStrides(index);
  }

  void addStrides(std::size_t index) {
    const Resource& resource = plan_.resources[index];
    const std::optional<Strides> strides = stridesOf(resource);
    if (!strides) return;
    std::vector<std::size_t> steps{strides->x, strides->y, strides->z};
    steps.insert(steps.end(), strides->lanes.begin(), strides->lanes.begin() + resource.shape.element.lanes);
    for (std::size_t i = 0; i < steps.size(); ++i)
      add({Kind::Stride, index, i}, steps[i], resource.name + " step", {}, "");
  }

  void addRanges(std::size_t index) {
    const Launch& launch = plan_.launches[index];
    Pass said;
    forEachPass(preset_.passes, [&](const Pass& pass) {
      if (pass.label() == launch.name) said = pass;
    });
    const auto addRange = [&](Kind kind, const Range& range, const RangeText& own, const RangeText& shared,
                              const char* word) {
      for (std::size_t axis = 0; axis < range.size(); ++axis) {
        Figure& figure =
            add({kind, index, axis}, range[axis], fmt::format("{} {} {}", launch.name, word, kAxisLetters.at(axis)),
                itemAt(own.empty() ? shared : own, axis), launch.name);
        if (kind == Kind::Offset) figure.rounding = Rounding::Down;
        if (kind == Kind::Global && !launch.local.empty()) figure.multipleOf = launch.local.at(axis);
      }
    };
    addRange(Kind::Local, launch.local, said.local, preset_.local, "local");
    addRange(Kind::Global, launch.global, said.global, preset_.global, "global");
    addRange(Kind::Offset, launch.offset, said.offset, preset_.offset, "offset");
  }

  void addArguments(std::size_t index) {
    const Launch& launch = plan_.launches[index];
    const Kernel& kernel = *std::ranges::find(units_.at(launch.program).analysis.kernels, launch.kernel, &Kernel::name);
    for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
      const Argument& argument = kernel.arguments.at(i);
      if (const auto* value = std::get_if<ValueArgument>(&launch.arguments[i]))
        addValue({Kind::Value, index, i}, argument, *value, launch.name);
      const auto* local = std::get_if<LocalArgument>(&launch.arguments[i]);
      if (local == nullptr) continue;
      const std::optional<SettingText>& count = argumentNamed(argument.name, launch.name, binding_)->settings.count;
      Figure& bytes = add({Kind::LocalBytes, index, i}, local->bytes, argument.name + " bytes", {}, launch.name);
      if (count) bytes.said = {fmt::format("floor({}) * {}", count->text, argument.element.size)};
    }
  }

  void addValue(Place place, const Argument& argument, const ValueArgument& value, const std::string& pass) {
    const std::vector<Field> numbers = componentsOf(argument.element);
    const bool isStruct = argument.element.isStruct();
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const Field& number = numbers[i];
      place.offset = number.offset;
      if (const auto live = std::ranges::find(value.live, number.offset, &LiveValue::offset);
          live != value.live.end()) {
        addConstants({Kind::LiveConstant, place.owner, place.index, place.offset}, live->constants, pass);
        continue;
      }
      const std::string name = numbers.size() > 1 || isStruct ? argument.name + "." + number.name : argument.name;
      const ArgumentBinding* bound = argumentNamed(isStruct ? name : argument.name, pass, binding_);
      Figure figure{.place = place,
                    .value = readScalar(value.bytes.data() + number.offset, number.scalar),
                    .rounding = isFloat(number.scalar) ? Rounding::None : Rounding::Down,
                    .name = name,
                    .pass = pass,
                    .isDefault = bound != nullptr && bound->origin == Origin::Defaulted};
      if (bound != nullptr && bound->settings.value) {
        const std::vector<std::string> lanes = splitList(bound->settings.value->text);
        figure.said = itemAt(lanes, isStruct || lanes.size() == 1 ? 0 : i);
      }
      figures_.push_back(figure);
    }
  }

  void addConstants(Place place, const Constants& constants, const std::string& pass) {
    for (const auto& [name, value] : constants) {
      place.name = name;
      figures_.push_back({place, value, Rounding::None, name, {name}, pass});
    }
  }

  // A step does not know its pass, so every repeat of the preset is offered.
  void addRepeats(const std::vector<Step>& steps) {
    for (const Step& step : steps) {
      const std::string pass = step.launch >= 0 ? plan_.launches[step.launch].name : "";
      Figure& figure = add({Kind::Repeat, stepsSeen_++}, step.repeat, pass + " repeat", {}, pass);
      figure.rounding = Rounding::Down;
      forEachPass(preset_.passes, [&](const Pass& said) {
        const bool isOwn = step.launch >= 0 ? said.label() == pass : !said.passes.empty();
        if (isOwn && !said.repeat.empty()) figure.said.push_back(said.repeat);
      });
      addRepeats(step.steps);
    }
  }

  Figure& add(const Place& place, std::size_t size, const std::string& name, const std::vector<std::string>& said,
              const std::string& pass) {
    return figures_.emplace_back(Figure{place, static_cast<double>(size), Rounding::ToSize, name, said, pass});
  }

  const Binding& binding_;
  const Plan& plan_;
  const Preset& preset_;
  const std::vector<Unit>& units_;
  std::vector<Figure> figures_;
  std::size_t stepsSeen_ = 0;
};

}  // namespace

std::vector<Figure> figuresOf(const Binding& binding, const Preset& preset, const std::vector<Unit>& units) {
  return FigureList(binding, preset, units).make();
}

std::optional<double> valueOfName(const std::string& name, const std::string& pass, const Binding& binding,
                                  const std::vector<Unit>& units) {
  const Plan& plan = *binding.plan;
  if (name == "width") return plan.size.width;
  if (name == "height") return plan.size.height;
  const auto launch = std::ranges::find(plan.launches, pass, &Launch::name);
  if (launch != plan.launches.end() && (name == "local_x" || name == "local_y" || name == "local_z")) {
    const std::size_t axis = name.back() - 'x';
    return axis < launch->local.size() ? launch->local[axis] : 1;
  }
  const ArgumentBinding* argument = argumentNamed(name, pass, binding);
  if (argument != nullptr && !argument->values.empty()) return argument->values[0];
  if (const std::size_t dot = name.rfind('.'); dot != std::string::npos)
    return measureOf(name.substr(0, dot), name.substr(dot + 1), pass, binding);
  for (const Unit& unit : units) {
    if (unit.analysis.macroValues.contains(name)) return unit.analysis.macroValues.at(name);
  }
  return name == "depth" ? std::optional<double>(plan.size.depth) : std::nullopt;
}

}  // namespace kiln::host
