#include "app/gui/script/script_controls.h"

#include <algorithm>
#include <cmath>

#include "core/base/model/text.h"

namespace kiln::gui {
namespace {

// Empty for an expression, which may change from frame to frame.
std::vector<double> valuesSaid(const ScriptControl& control, const std::string& text) {
  const auto word = std::ranges::find(control.choices, text);
  if (word != control.choices.end() && !parseNumber(text)) return {static_cast<double>(word - control.choices.begin())};
  if (text == "true" || text == "false") return {text == "true" ? 1.0 : 0.0};
  std::vector<double> values;
  for (const std::string& lane : splitList(text)) {
    const std::optional<double> number = parseNumber(lane);
    if (!number) return {};
    values.push_back(*number);
  }
  if (!values.empty()) values.resize(control.values.size(), values.front());
  return values;
}

Control kindOfControl(const ScriptControl& control) {
  const std::vector<std::string>& words = wordsFor(Control());
  const auto word = std::ranges::find(words, control.control);
  const auto said = word != words.end() ? static_cast<Control>(word - words.begin()) : Control::Slider;
  const std::size_t lanes = control.values.size();
  const bool suits = (said != Control::Color || lanes == 3 || lanes == 4) && (said != Control::Point || lanes == 2);
  if (control.isSwitch) return Control::Toggle;
  return suits ? said : Control::Slider;
}

ArgumentBinding argumentOfControl(const ScriptControl& control, const Preset& preset) {
  const bool isWhole = control.isWhole && control.control != "color";
  ArgumentBinding argument{
      .name = control.name,
      .element = Element::tight(isWhole ? Scalar::Int : Scalar::Float, static_cast<int>(control.values.size())),
      .reason = "the script asks for it",
      .values = control.values,
      .control = kindOfControl(control)};
  argument.type = nameOf(argument.element);
  argument.settings.choices = control.choices;
  argument.settings.control = argument.control;
  if (const auto said = preset.args.find(control.name); said != preset.args.end()) {
    argument.origin = Origin::Said;
    argument.settings.value = said->second;
    argument.values = valuesSaid(control, said->second.text);
  }
  const auto saidOr = [&](const char* key, const std::optional<double>& own) {
    const auto said = preset.args.find(control.name + "." + key);
    return said != preset.args.end() ? parseNumber(said->second.text) : own;
  };
  const auto [least, most] = std::ranges::minmax(control.values);
  argument.min = saidOr("min", control.min).value_or(std::min(0.0, 2 * least));
  argument.max =
      saidOr("max", control.max).value_or(std::max(argument.min + 1, control.control == "color" ? 1 : 2 * most));
  argument.step = saidOr("step", control.step).value_or(isWhole ? 1 : 0);
  return argument;
}

}  // namespace

std::vector<ArgumentBinding> argumentsOfControls(const std::vector<ScriptControl>& controls, const Preset& preset) {
  std::vector<ArgumentBinding> arguments;
  for (const ScriptControl& control : controls) {
    if (!control.values.empty()) arguments.push_back(argumentOfControl(control, preset));
  }
  return arguments;
}

}  // namespace kiln::gui
