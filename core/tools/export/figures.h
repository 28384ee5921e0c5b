// The numbers of a plan that may follow a size, each with what the user said of it; private to this folder.
#pragma once

#include <compare>
#include <string>
#include <vector>

#include "core/plan/binding/binding.h"

namespace kiln::host {

// Where a number stands, in this plan and in the same plan at any other size.
struct Place {
  enum class Kind {
    Side,          // `owner` is a resource; `index` is 0 for its width, 1 for its height, 2 for its depth
    Stride,        // the same three, and then each lane's offset
    FillConstant,  // `name` in a resource's fill
    Global,        // `owner` is a launch, and `index` a dimension
    Local,
    Offset,
    LocalBytes,    // `index` is an argument of the launch
    Value,         // the same, with the byte's `offset` in it
    LiveConstant,  // `name` in the expression of such a value
    Repeat,        // `owner` counts the steps, a group before its members
  };
  Kind kind = Kind::Side;
  std::size_t owner = 0;
  std::size_t index = 0;
  std::size_t offset = 0;
  std::string name;
  auto operator<=>(const Place&) const = default;
};

// How a formula's result becomes the number.
enum class Rounding {
  ToSize,  // down, and at least 1
  Down,
  None,
};

struct Figure {
  Place place;
  double value = 0;
  Rounding rounding = Rounding::ToSize;
  std::string name;               // for a variable, and for a message
  std::vector<std::string> said;  // expressions that may have given it
  std::string pass;               // whose names those use
  std::size_t multipleOf = 1;     // a range may be rounded up to whole work-groups
  bool isDefault = false;         // any value would do, so it may stay as it is
};

// `binding` must have a plan.
std::vector<Figure> figuresOf(const Binding& binding, const Preset& preset, const std::vector<Unit>& units);

// What `name` stands for in an expression of that pass. Nothing if it is unknown.
std::optional<double> valueOfName(const std::string& name, const std::string& pass, const Binding& binding,
                                  const std::vector<Unit>& units);

}  // namespace kiln::host
