#include "core/tools/measure/restrictions.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/model/text.h"

namespace kiln {
namespace {

const std::vector<std::string> kLocalNames{"local_x", "local_y", "local_z"};

double numberOfDefine(const std::string& name, const std::string& value) {
  return evaluate(value, [&](const std::string&) -> double {
    throw Error(fmt::format("A restriction uses {}, but its value '{}' is no number.", name, value));
  });
}

}  // namespace

Restrictions::Restrictions(const std::vector<std::string>& texts, const std::vector<Varied>& varied, Constants fixed)
    : fixed_(std::move(fixed)) {
  std::vector<std::string> known = kLocalNames;
  std::ranges::transform(varied, std::back_inserter(known), &Varied::name);
  for (const std::string& text : texts) {
    for (const auto& [name, unused] : formulas_.emplace_back(text).variables()) {
      if (std::ranges::count(known, name) > 0 || fixed_.contains(name)) continue;
      throw Error(
          fmt::format("The restriction '{}' uses '{}', which is no define.{}", text, name, suggestion(name, known)));
    }
  }
}

bool Restrictions::allow(const Defines& defines, const Range& local) {
  for (Formula& formula : formulas_) {
    bool isKnown = true;
    for (auto& [name, value] : formula.variables()) {
      const std::size_t axis = std::ranges::find(kLocalNames, name) - kLocalNames.begin();
      if (const auto varied = defines.find(name); varied != defines.end()) {
        value = numberOfDefine(name, varied->second);
      } else if (fixed_.contains(name)) {
        value = fixed_.at(name);
      } else {
        isKnown &= !local.empty();
        value = axis < local.size() ? static_cast<double>(local[axis]) : 1;
      }
    }
    if (isKnown && formula.evaluate() == 0) return false;
  }
  return true;
}

}  // namespace kiln
