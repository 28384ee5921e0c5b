// Gives names to the addresses in a recorded run, and text to its bytes.
#pragma once

#include <map>

#include "core/tools/stepping/recorded_run.h"

namespace kiln {

struct NamedPlace {
  const TracedVariable* variable;
  std::string name;  // "tile[3][4]" or "ray.origin"
  bool isIndexed;    // it lies in an array or a buffer
};

// The variables and buffers that a run has made known, up to some event.
class AddressBook {
public:
  explicit AddressBook(const RecordedRun& run) : run_(run) {}

  // Takes each event in turn.
  void learn(const RecordedEvent& event);
  std::optional<NamedPlace> nameOf(AddressSpace space, std::uint64_t address, std::size_t bytes) const;
  // Addresses in two spaces have nothing to do with each other, unless this gives the same for both.
  AddressSpace realmOf(AddressSpace space) const;

private:
  struct Entry {
    const TracedVariable* variable;
    bool isBuffer;  // the place that the variable points to, whose size is not known
  };

  const RecordedRun& run_;
  std::map<std::pair<AddressSpace, std::uint64_t>, Entry> entries_;
};

// All of a variable that is no pointer.
std::size_t byteCountOf(const TracedVariable& variable);

// "3" or "(0.5, 1)"; and "{x = 1, y = 2}" for a struct. A number with a byte that `isSet` lacks is "?". That may be
// empty, if all are set.
std::string describeBytes(const Element& element, std::span<const std::byte> bytes, std::span<const char> isSet = {});

}  // namespace kiln
