// Evaluates expressions, and works out the numbers that each value argument gets.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/binding/binder.h"
#include "core/expression/formula.h"
#include "core/model/limits.h"
#include "core/model/text.h"

namespace kiln::binding {
namespace {

template <class Work>
auto located(const Location& where, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(error.fault(), error.what(), error.where().file.empty() ? where : error.where());
  }
}

bool isWhole(const std::string& text) {
  return parseNumber(text) && text.find_first_not_of("-0123456789") == std::string::npos;
}

std::vector<Number> fixed(std::initializer_list<std::size_t> values, int lanes) {
  std::vector<Number> numbers;
  for (const std::size_t value : values) numbers.push_back({static_cast<double>(value)});
  numbers.resize(lanes, {1});
  return numbers;
}

// A choice is its own value where all of them are numbers, and its place in the list otherwise.
bool areNumbers(const std::vector<std::string>& choices) {
  return std::ranges::all_of(choices, [](const std::string& choice) { return parseNumber(choice).has_value(); });
}

void checkRepresentable(const Slot& slot, const std::string& text, double value) {
  const Scalar scalar = slot.element.scalar;
  if (isFloat(scalar)) return;
  if (parseNumber(text) && value != std::floor(value)) {
    throw Error(fmt::format("'{}' is of type {}, so it cannot be {}.", slot.name, nameOf(scalar), text));
  }
  const double span = std::ldexp(1, static_cast<int>(8 * sizeOf(scalar)));
  const double low = isUnsigned(scalar) ? 0 : -span / 2;
  // At 64 bits the largest value rounds up to the bound itself.
  if (!(value >= low && (value < low + span || (sizeOf(scalar) == 8 && value == low + span)))) {
    throw Error(fmt::format("{} does not fit in '{}', which is of type {}.", text, slot.name, nameOf(scalar)));
  }
}

}  // namespace

double Binder::lookUp(const std::string& name, PassState& pass) {
  if (name == "width") return static_cast<double>(presetSize().width);
  if (name == "height") return static_cast<double>(presetSize().height);
  if (name == "local_x" || name == "local_y" || name == "local_z") {
    pass.localAskedFor = true;
    const Range& local = localOf(pass);
    const std::size_t axis = name.back() - 'x';
    return axis < local.size() ? static_cast<double>(local[axis]) : 1;
  }
  const std::size_t dot = name.rfind('.');
  const std::string head = name.substr(0, dot);
  const std::string tail = dot == std::string::npos ? "" : name.substr(dot + 1);
  const Slot* holder = pass.find(head);
  if (ResourceState* state = holder != nullptr && holder->memory != nullptr ? holder->memory : findResource(head)) {
    if (tail == "width") return static_cast<double>(extentOf(*state).width);
    if (tail == "height") return static_cast<double>(extentOf(*state).height);
    if (tail == "depth") return static_cast<double>(extentOf(*state).depth);
    if (tail == "count") return static_cast<double>(extentOf(*state).count());
  }
  std::vector<PassState*> order{&pass};
  for (PassState& other : passes_) order.push_back(&other);
  std::vector<std::string> known{"width", "height", "local_x", "local_y"};
  for (PassState* other : order) {
    const std::size_t lane =
        tail.size() == 1 && other->find(name) == nullptr ? std::string_view("xyzw").find(tail) : std::string::npos;
    Slot* slot = other->find(lane == std::string::npos ? name : head);
    if (slot != nullptr && slot->kind == ArgumentKind::Value) {
      const std::vector<Number>& numbers = numbersOf(*other, *slot);
      const Number& number = numbers.at(lane < numbers.size() ? lane : 0);
      if (!number.live.empty()) throw Error("'" + name + "' changes from frame to frame, so it cannot be used here.");
      return number.value;
    }
    const auto& macros = other->unit->analysis.macros;
    if (const auto macro = macros.find(name); macro != macros.end()) {
      return defines_[{other->unit, name}].get("The define " + name,
                                               [&] { return evaluateIn({macro->second}, *other); });
    }
    for (const Slot& candidate : other->slots)
      known.push_back(candidate.isMemory() ? candidate.name + ".count" : candidate.name);
    for (const auto& macro : macros) known.push_back(macro.first);
  }
  if (name == "depth") return static_cast<double>(presetSize().depth);
  std::ranges::sort(known);
  known.erase(std::unique(known.begin(), known.end()), known.end());
  throw Error(fmt::format("The name '{}' is not known in this expression.{}", name, suggestion(name, known)));
}

double Binder::evaluateIn(const Said& said, PassState& pass) {
  return located(said.where,
                 [&] { return evaluate(said.text, [&](const std::string& name) { return lookUp(name, pass); }); });
}

std::size_t Binder::sizeIn(const Said& said, PassState& pass, const std::string& what) {
  const double value = evaluateIn(said, pass);
  if (std::isnan(value) || value > limits::kWorkItems || (parseNumber(said.text) && value <= 0)) {
    throw Error(
        fmt::format("{} cannot be {}: it must lie between 1 and {}.", what, formatNumber(value), limits::kWorkItems),
        said.where);
  }
  // The nudge keeps 0.1 * 30 from rounding down to 2.
  return static_cast<std::size_t>(std::max(1.0, std::floor(value + 1e-9)));
}

Constants Binder::constantsOf(const Said& said, PassState& pass, const std::vector<std::string>& free, bool* usesFree) {
  return located(said.where, [&] {
    Formula formula(said.text);
    Constants constants;
    for (const auto& [name, unused] : formula.variables()) {
      if (std::ranges::count(free, name) == 0) {
        constants[name] = lookUp(name, pass);
      } else if (usesFree != nullptr) {
        *usesFree = true;
      }
    }
    return constants;
  });
}

std::vector<Number> Binder::saidNumbers(PassState& pass, Slot& slot) {
  const Said& said = *slot.settings.value;
  const std::vector<std::string>& choices = slot.settings.choices;
  if (const auto choice = std::ranges::find(choices, said.text); choice != choices.end() && !areNumbers(choices)) {
    return std::vector<Number>(slot.element.lanes, {static_cast<double>(choice - choices.begin())});
  }
  if (!areNumbers(choices) && !parseNumber(said.text) && said.text.find_first_of("(+*/%") == std::string::npos) {
    throw Error(fmt::format("'{}' has no choice '{}'.{}", slot.name, said.text, suggestion(said.text, choices)));
  }
  std::vector<std::string> items = splitList(said.text);
  const std::size_t lanes = slot.element.lanes;
  if (items.size() == 1) items.resize(lanes, items[0]);
  if (items.size() == 3 && lanes == 4 && slot.settings.control == Control::Color)
    items.emplace_back(isFloat(slot.element.scalar) ? "1" : "255");
  if (items.size() != lanes) {
    throw Error(fmt::format("'{}' is of type {} and takes {}, but '{}' has {}.{}", slot.name, slot.type,
                            lanes == 1 ? "one number" : std::to_string(lanes) + " numbers", said.text, items.size(),
                            lanes == 1 ? " The decimal mark is a point, as in 0.5." : ""));
  }
  std::vector<Number> numbers;
  for (const std::string& item : items) {
    bool live = false;
    const Constants constants = parseNumber(item)
                                    ? Constants{}
                                    : constantsOf({item}, pass, {std::begin(kLiveNames), std::end(kLiveNames)}, &live);
    if (live) {
      numbers.push_back({.live = item, .constants = constants});
      continue;
    }
    const double value = evaluateIn({item}, pass);
    checkRepresentable(slot, item, value);
    numbers.push_back({isFloat(slot.element.scalar) ? value : std::floor(value + 1e-9), isWhole(item) ? item : ""});
  }
  return numbers;
}

// The resource whose size `slot` is: the one that its name points at, else the one that the pass follows.
ResourceState* Binder::ownerOf(PassState& pass, const Slot& slot) {
  const auto first = [&](const auto& test) -> ResourceState* {
    const auto found =
        std::ranges::find_if(pass.slots, [&](const Slot& other) { return other.memory != nullptr && test(other); });
    return found == pass.slots.end() ? nullptr : found->memory;
  };
  if (slot.owner.empty()) return leadOf(pass);
  if (ResourceState* named = first([&](const Slot& other) { return other.words == slot.owner; })) return named;
  const bool input = suggestsInput(slot.owner);
  if (!input && !suggestsOutput(slot.owner)) return leadOf(pass);
  ResourceState* found = first([&](const Slot& other) { return !other.table && other.writes != input; });
  return found != nullptr ? found : leadOf(pass);
}

std::vector<Number> Binder::roleNumbers(PassState& pass, Slot& slot) {
  const int lanes = slot.element.lanes;
  const auto live = [&](std::vector<std::string> expressions) {
    expressions.resize(lanes, expressions.size() == 1 ? expressions[0] : "0");
    std::vector<Number> numbers;
    std::ranges::transform(expressions, std::back_inserter(numbers),
                           [](const std::string& text) { return Number{.live = text}; });
    return numbers;
  };
  if (slot.role == Role::Time || slot.role == Role::Frame || slot.role == Role::Iteration)
    return live({wordFor(slot.role)});
  if (slot.role == Role::MouseButtons) return live({"pointer.buttons"});

  ResourceState* owner = ownerOf(pass, slot);
  const bool pointer = slot.role == Role::Mouse || slot.role == Role::MouseDelta;
  const bool flat = owner == nullptr || (owner->form == Form::List && slot.role != Role::Count);
  const Extent extent = !flat ? extentOf(*owner) : pointer || owner == nullptr ? presetSize() : gridOf(pass);
  if (pointer) {
    const char* delta = slot.role == Role::MouseDelta ? "d" : "";
    const std::string x = fmt::format("pointer.{}x * {}", delta, extent.width);
    const std::string y = fmt::format("pointer.{}y * {}", delta, extent.height);
    if (lanes == 1) return live({slot.words.back() == "y" ? y : x});
    return live({x, y, x + " * (pointer.buttons > 0)", y + " * (pointer.buttons > 0)"});
  }
  switch (slot.role) {
    case Role::Width: return fixed({extent.width}, lanes);
    case Role::Height: return fixed({extent.height}, lanes);
    case Role::Size: return fixed({extent.width, extent.height, extent.depth}, lanes);
    case Role::Count: return fixed({extent.count()}, lanes);
    default: break;
  }
  if (slot.role == Role::Input || slot.role == Role::Output) {
    throw Error(fmt::format("'{}' is a number, so it cannot be an {}.", slot.name, wordFor(slot.role)));
  }
  if (owner == nullptr) return fixed({slot.role == Role::Pitch ? extent.width : 1}, lanes);
  const Resource& resource = owner->resource;
  if (slot.role == Role::Channels) return fixed({static_cast<std::size_t>(resource.stored.lanes)}, lanes);
  const Slot& user = *std::ranges::find(pass.slots, owner, &Slot::memory);
  const std::size_t pixel = resource.layout == Layout::Planar ? sizeOf(resource.stored.scalar) : resource.stored.size;
  // In "(y * stride + x) * 4" the kernel multiplies by the pixel's size itself.
  const auto& row = user.usage().rowStride;
  const std::size_t unit =
      row && !row->unknownFactor && row->constant > 0 && row->arguments.size() == 1 ? row->constant : user.element.size;
  return fixed({(resource.transposed ? extent.height : extent.width) * pixel / (owner->isImage() ? pixel : unit)},
               lanes);
}

const std::vector<Number>& Binder::numbersOf(PassState& pass, Slot& slot) {
  return slot.numbers.get("The value of '" + slot.name + "'", [&] {
    const Settings& said = slot.settings;
    if (slot.role != Role::Control) return roleNumbers(pass, slot);
    if (said.value) return located(said.value->where, [&] { return saidNumbers(pass, slot); });
    const bool integer = !isFloat(slot.element.scalar);
    double value = slot.zero ? 0 : guessFor(slot.words, integer, slot.usage()).value;
    if (said.control == Control::Toggle) value = 0;
    if (!said.choices.empty()) value = areNumbers(said.choices) ? *parseNumber(said.choices[0]) : 0;
    // The sides of a matrix, whatever they are called, are those of the square that its elements make.
    ResourceState* lead = leadOf(pass);
    if (integer && lead != nullptr && pass.kernel->dimensions == 2 && slot.element.lanes == 1 && !slot.zero &&
        said.choices.empty() && slot.name.size() == 1 &&
        (slot.usage().comparedWithIds != 0 || lead->form == Form::List)) {
      const Extent grid = gridOf(pass);
      value = static_cast<double>(slot.usage().comparedWithIds == 2 ? grid.height : grid.width);
      slot.reason = "a single letter that bounds the range: taken as its side";
    }
    if (said.min) value = std::max(value, evaluateIn(*said.min, pass));
    if (said.max) value = std::min(value, evaluateIn(*said.max, pass));
    std::vector<Number> numbers(slot.element.lanes, {value});
    if ((numbers.size() == 3 || numbers.size() == 4) && (said.control == Control::Color || suggestsColor(slot.words))) {
      constexpr std::array kAmber{1.0, 0.6, 0.2, 1.0};
      for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i].value = kAmber.at(i) * (integer ? 255 : 1);
    }
    return numbers;
  });
}

void Binder::describeControl(PassState& pass, Slot& slot) {
  const Settings& said = slot.settings;
  const bool integer = !isFloat(slot.element.scalar);
  const Guess guess = guessFor(slot.words, integer, slot.usage());
  const bool color = (slot.element.lanes == 3 || slot.element.lanes == 4) && suggestsColor(slot.words);
  slot.control = said.control.value_or(color                       ? Control::Color
                                       : guess.toggle && !said.max ? Control::Toggle
                                                                   : Control::Slider);
  slot.min = said.min ? evaluateIn(*said.min, pass) : guess.min;
  slot.max = said.max ? evaluateIn(*said.max, pass) : std::max(guess.max, slot.min + 1);
  slot.step = said.step ? evaluateIn(*said.step, pass) : integer ? 1 : 0;
  for (const Number& number : numbersOf(pass, slot)) {
    if (!number.live.empty()) return slot.values.clear();
    slot.values.push_back(number.value);
    if (slot.control == Control::Toggle && !said.control && number.value != 0 && number.value != 1)
      slot.control = Control::Slider;
    // Ends that nobody gave grow by powers of two, so that they hold still while the slider is dragged.
    const double reach = std::exp2(std::ceil(std::log2(std::abs(number.value))));
    if (!said.max && number.value > slot.max) slot.max = reach;
    if (!said.min && number.value < slot.min) slot.min = number.value < 0 ? -reach : 0;
  }
}

}  // namespace kiln::binding
