// What a recorded work-item had at one of its steps: its calls, their variables, its stores, and local memory.
#pragma once

#include "core/tools/stepping/recorded_run.h"

namespace kiln {

// A variable, or an element or a field of one.
struct ShownValue {
  std::string name;
  std::string type;  // only of a variable
  std::string text;
  std::vector<ShownValue> parts;
};

struct StackEntry {
  std::string function;
  Location where;
  std::vector<ShownValue> variables;  // those in scope, in the order of their declarations
};

// The innermost call comes first.
std::vector<StackEntry> stackAt(const RecordedRun& run, std::size_t step);

struct ListedStore {
  std::string place;  // "out[7]", "hits[2].normal" or "dst(40, 25)"
  std::string value;
  Location where;
  std::size_t step = 0;  // during which it is made
  AddressSpace space = AddressSpace::Global;
};

// Each store to a buffer, an image or an array, in order. Those to plain variables are left out.
std::vector<ListedStore> storesOf(const RecordedRun& run);

struct LocalContents {
  std::string name;
  std::optional<Array> values;  // nothing once the record has had to save its room
  Location barrier;
};

// The work-group's local memory as it was at the barrier of that step, or else at the last one before it.
std::vector<LocalContents> localMemoryAt(const RecordedRun& run, std::size_t step);

}  // namespace kiln
