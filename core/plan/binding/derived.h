// What a pass's indices call for, where its names and types suggest something else. It ranks below all that is said.
#pragma once

#include <map>
#include <optional>

#include "core/base/model/plan.h"

namespace kiln::binding {

struct DerivedMemory {
  std::optional<Extent> extent;
  bool isPicture = true;
  int channels = 0;  // of a picture in a buffer of scalars; 0 leaves them to be guessed
  bool planar = false;
  bool operator==(const DerivedMemory&) const = default;
};

// Arguments go by name.
struct Derived {
  std::map<std::string, std::vector<double>> values;
  std::map<std::string, DerivedMemory> memory;
  std::map<std::string, std::size_t> localCounts;
  Range global;
  Range local;
  bool inputsAreJudged = false;  // by the indices, so a mere difference in their sizes needs no warning
  bool operator==(const Derived&) const = default;

  // Takes over whatever `earlier` says and this does not.
  void keep(const Derived& earlier) {
    values.insert(earlier.values.begin(), earlier.values.end());
    memory.insert(earlier.memory.begin(), earlier.memory.end());
    if (global.empty()) global = earlier.global;
  }
};

}  // namespace kiln::binding
