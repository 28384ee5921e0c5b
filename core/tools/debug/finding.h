// A fault that a checked run met.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/base/model/diagnostic.h"

namespace kiln {

enum class FindingKind { OutOfBounds, Misaligned, Race, Divergence, Uninitialized, DivisionByZero, Other };

struct Finding {
  FindingKind kind = FindingKind::Other;
  Location where;
  std::string message;
  std::string kernel;
  std::vector<std::size_t> workItem;  // the global id of the first that was seen to do it; empty for a whole group
  std::size_t count = 1;              // how often it happened on this line
  bool countsWorkItems = false;       // `count` is that of the work-items that did it, and the message says it
  std::string argument;               // the buffer, image or array, where it is known
  bool writes = false;
  bool writesBeforeTheStart = false;  // there no guard bytes take the blow

  Diagnostic diagnostic() const { return {Severity::Error, where, message}; }
};

inline std::string nameOf(FindingKind kind) {
  return std::array{"out-of-bounds", "misaligned", "race", "divergence", "uninitialized", "division-by-zero", "other"}
      .at(static_cast<std::size_t>(kind));
}

}  // namespace kiln
