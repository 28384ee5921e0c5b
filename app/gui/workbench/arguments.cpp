#include "app/gui/workbench/arguments.h"

#include <QLocale>
#include <QString>
#include <cmath>

#include "core/base/model/text.h"

namespace kiln::gui {
namespace {

bool mentions(const Assignments& assignments, const std::string& name) {
  return !assignmentsAbout(assignments, name).empty();
}

bool isSharedByPasses(const Preset& preset, const ArgumentBinding& argument) {
  if (argument.kind != ArgumentKind::Value || !mentions(preset.args, argument.name)) return false;
  bool overruled = false;
  forEachPass(preset.passes, [&](const Pass& pass) {
    if (mentions(pass.args, argument.name)) overruled = true;
  });
  return !overruled;
}

}  // namespace

std::string targetOf(const Preset& preset, const PassBinding& pass, const ArgumentBinding& argument) {
  if (preset.passes.empty() || isSharedByPasses(preset, argument)) return argument.name;
  return Address{pass.name, argument.name}.text();
}

std::string targetOfResource(const Prepared& prepared, const std::string& resource) {
  for (const PassBinding& pass : prepared.binding.passes) {
    const auto found = std::ranges::find(pass.arguments, resource, &ArgumentBinding::resource);
    if (found != pass.arguments.end()) return targetOf(prepared.request.preset, pass, *found);
  }
  return {};
}

double onSlider(const ArgumentBinding& argument, double value, double span) {
  const bool stepped = argument.step > 0;
  const double thousandth = std::pow(10, std::floor(std::log10(std::abs(span)) - 2.5));
  const double grain = stepped ? argument.step : thousandth;
  if (!(grain > 0)) return value;
  const double origin = stepped ? argument.min : 0;
  const double rounded = origin + std::round((value - origin) / grain) * grain;
  // Through text, so that 0.1 + 0.2 comes out as 0.3.
  return QString::number(rounded, 'g', 12).toDouble();
}

std::string textOf(const std::vector<double>& values) {
  std::vector<std::string> items;
  items.reserve(values.size());
  for (const double value : values) {
    // An integer argument takes no exponent.
    const bool whole = value == std::floor(value) && std::abs(value) < 1e20;
    items.push_back(QString::number(value, whole ? 'f' : 'g', QLocale::FloatingPointShortest).toStdString());
  }
  return joined(items, ",");
}

}  // namespace kiln::gui
