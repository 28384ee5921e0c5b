// A copy of a program in which every access is checked, with the tables that give meaning to what it records.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/base/model/diagnostic.h"

namespace kiln {

// What the copy records. It skips bad accesses whatever the aim.
enum class GuardAim {
  Faults,
  FaultsAndReach,  // also which elements of each buffer are read and written
  FirstNan,        // for each work-item, the first operation that gives one
  FirstInfinity,
  Writer,  // the accesses that store one element
};

enum class Deed { Read, Write, Update, Divide, Compute };

// All the checks of one deed on one line.
struct GuardSite {
  Location where;  // without a column
  Deed deed = Deed::Read;
};

// What an access must stay inside: an argument, an array or a variable.
struct GuardRegion {
  std::string name;
  std::size_t elementBytes = 1;
  std::vector<std::size_t> sides;  // of an array, outermost first
  bool image = false;
};

// The first regions stand for no memory.
constexpr std::uint32_t kNoRegion = 0;       // of a null pointer, and of one that was never set
constexpr std::uint32_t kUnknownRegion = 1;  // of a pointer that was loaded from memory or made from a number

// A kernel's pointer or image.
struct GuardedArgument {
  std::size_t index = 0;
  std::uint32_t region = kNoRegion;
  bool mapped = false;          // a buffer, whose reach can be recorded
  std::uint32_t cellShift = 0;  // the map of what was reached has a cell for each 2^cellShift bytes
};

// After its own arguments it takes the record, the marks, the map, and the size in bytes behind each of its pointers.
struct GuardedKernel {
  std::string name;
  std::vector<GuardedArgument> arguments;
};

struct GuardedProgram {
  std::optional<Diagnostic> error;  // why there is no copy
  std::string text;
  std::vector<GuardSite> sites;
  std::vector<GuardRegion> regions;
  std::vector<GuardedKernel> kernels;
  std::vector<Location> unchecked;  // accesses that were left as they are
  std::size_t sinkBytes = 0;        // of the scratch memory that takes the place of a bad access's
};

// A check names itself by its site's index, with its column in the low bits.
constexpr std::uint32_t kColumnBits = 10;

// Each distinct fault takes a slot, and each work-item has a word of marks with a bit for each slot.
constexpr std::size_t kGuardSlots = 32;
constexpr std::size_t kMostMarks = std::size_t{1} << 26;  // later work-items share the marks of earlier ones
constexpr std::size_t kGuardWitnesses = 32;

// `Sought` is whatever the aim looks for.
enum class Trouble : std::uint32_t { Outside, Misaligned, ZeroDivisor, Sought };

// One work-item's account of a fault. The device's side of these structs is in core/code/guard/runtime.cpp.
struct GuardWitness {
  std::uint32_t item;  // counted from 1, row by row
  std::uint32_t check;
  std::uint32_t region;
  Trouble trouble;
  std::array<std::uint32_t, 3> id;
  std::uint32_t dimensions;
  // For memory: the offset and the size of the access, and the region's size, in bytes. For an image: x, y and z.
  std::array<std::int64_t, 3> facts;
};

struct GuardSlot {
  std::uint32_t key;  // 0 while the slot is free
  std::uint32_t invertedFirstItem;
  std::uint32_t witnessCount;
  std::uint32_t unused;
  // A ring, written by each work-item that is the lowest so far.
  std::array<GuardWitness, kGuardWitnesses> witnesses;
};

// The record buffer holds the sink, then this, then a word for each region, and then one for each site. A region's word
// is the number of cells that the furthest access past its end would need. A site's is set if it met an unknown region.
struct GuardRecord {
  std::array<GuardSlot, kGuardSlots> slots;
  std::uint32_t overflowed;  // there were more distinct faults than slots
  std::uint32_t unused;
};

}  // namespace kiln
