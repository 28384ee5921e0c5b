// An expression that is worked out while a frame runs, because it uses the clock, the pointer or a counter.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace kiln {

using Constants = std::map<std::string, double>;

struct LiveFormula {
  std::string expression;
  Constants constants;  // of its other names
};

// "iteration", or "GROUP.iteration" for an enclosing group.
constexpr std::string_view kCounter = "iteration";
inline std::string counterOf(const std::string& group) { return group + ".iteration"; }
inline bool isCounter(std::string_view name) { return name == kCounter || name.ends_with(".iteration"); }

}  // namespace kiln
