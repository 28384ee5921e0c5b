// One launch as the solver sees it: the kernel's indices, the memory that they must fit, and what may be chosen.
#pragma once

#include <array>
#include <optional>

#include "core/base/model/index_model.h"

namespace kiln::solving {

// Sizes are doubles here, as in the model's terms.
using Sides = std::array<double, 3>;

inline double productOf(const Sides& sides) { return sides[0] * sides[1] * sides[2]; }

// One way for a buffer's contents to lie in memory. A list is one row.
struct Arrangement {
  double pixelBytes = 1;
  double rowBytes = 1;
  double sliceBytes = 1;
  double bytes = 1;
  double cost = 0;  // of choosing it
  bool hasRows() const { return rowBytes < bytes; }
  bool operator==(const Arrangement&) const = default;
};

enum class Sizing {
  Ignored,  // no buffer, or one whose accesses are not all known
  Given,    // by a file, by the user or by an earlier pass
  Sample,   // an input that Kiln supplies, at any size
  Free,     // an output, or an input that is still to be asked for
  LocalArray,
  LocalPointer,  // that has no count yet
};

struct Buffer {
  Sizing sizing = Sizing::Ignored;
  double elementBytes = 1;
  std::vector<Arrangement> arrangements;  // the first is the one that names and types suggest
  std::vector<double> axes;               // of an array file, the outermost first
  double hostBytes = 0;                   // that CUDA host code allocates for it, if known
  bool holdsRowStarts = false;            // and the end of the last row, so it has one entry more than there are rows
  bool isLocal() const { return sizing == Sizing::LocalArray || sizing == Sizing::LocalPointer; }
  bool operator==(const Buffer&) const = default;
};

// An Argument term.
struct Parameter {
  TermId term = kNoTerm;
  bool isOpen = false;
  bool isPosition = false;  // its name makes it pick one of several rows or blocks
  bool isWidth = false;
  double cost = 0;                  // of leaving its first value
  bool mayBeASide = false;          // it is open, and its name does not say otherwise
  bool isDefault = false;           // nothing speaks for its first value
  bool hasRole = false;             // its name makes it a width, a count or the like
  bool isWindow = false;            // its name makes it the side of a filter, which is small
  bool mayBeAStep = false;          // its name makes it a row's length or else a window's step, which is 1 or 2
  bool isOfTheResult = false;       // its name makes it a side of the output, which need not be the input's
  bool mayCountPlanes = false;      // its name makes it a count of channels, which no picture's tell
  double expected = 0;              // if not 0, any other value is suspect: a channel count should be the file's
  std::optional<double> hostValue;  // what CUDA host code passes
  bool operator==(const Parameter&) const = default;
};

// A value for everything that may be chosen.
struct Choice {
  std::vector<double> numbers;            // for each parameter
  std::vector<std::size_t> arrangements;  // for each buffer
  Sides global{1, 1, 1};                  // 0: as far as the kernel's own guard lets work-items in
  Sides local{1, 1, 1};
  auto operator<=>(const Choice&) const = default;
};

struct Puzzle {
  IndexModel model;
  std::vector<Buffer> buffers;  // as the model counts its memory
  std::vector<Parameter> parameters;
  Choice first;  // what names and types suggest
  int dimensions = 1;
  bool globalIsOpen = false;
  int dimensionsOfImage = 0;  // the first few follow an image, whose accesses the model does not hold
  double costOfLeavingImage = 10;
  bool localIsOpen = false;
  double largestGroup = 1;
  std::optional<Sides> hostGlobal;  // as CUDA host code launches it
  std::optional<Sides> hostLocal;
  bool operator==(const Puzzle&) const = default;

  const Arrangement& arrangementOf(std::size_t buffer, const Choice& choice) const {
    return buffers[buffer].arrangements[choice.arrangements[buffer]];
  }

  bool hasGivenBuffer() const {
    for (const Buffer& buffer : buffers) {
      if (buffer.sizing == Sizing::Given) return true;
    }
    return false;
  }
};

}  // namespace kiln::solving
