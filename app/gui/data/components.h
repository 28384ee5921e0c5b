// The numbers of an element under the names that tables and plots give them.
#pragma once

#include "core/model/array.h"

namespace kiln::gui {

inline std::vector<Field> labelledComponents(const ArrayShape& shape) {
  std::vector<Field> components = componentsOf(shape.element);
  if (shape.element.isStruct()) return components;
  if (components.size() == 1) {
    components[0].name = "value";
  } else if (shape.picture && components.size() <= 4) {
    for (std::size_t i = 0; i < components.size(); ++i) components[i].name = "RGBA"[i];
  }
  return components;
}

}  // namespace kiln::gui
