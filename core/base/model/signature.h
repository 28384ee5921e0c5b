// What reading a program tells: its kernels, their arguments, and what the code does with each.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/model/diagnostic.h"
#include "core/base/model/element.h"
#include "core/base/model/index_model.h"

namespace kiln {

enum class ArgumentKind { Value, Buffer, Image, Local, Sampler, Unsupported };
enum class Storage { Buffer, Image1d, Image1dBuffer, Image1dArray, Image2d, Image2dArray, Image3d };

// The distance that an index moves when one id grows by 1: a constant, times arguments and other run-time values.
struct Stride {
  std::int64_t constant = 1;
  std::vector<int> arguments;
  bool unknownFactor = false;
  std::int64_t scale = 1;  // the part of `constant` that scaled the id before any argument did, as in (2 * y) * step
  bool operator==(const Stride&) const = default;
};

struct Usage {
  bool read = false;
  bool written = false;
  bool onlyFirst = true;     // a pointer touched only as *p or p[0]
  bool indexedById = false;  // where it is touched depends on the work-item
  // What memory is touched as: the type that a pointer is cast to, or float4, int4 or uint4 by an image's built-ins.
  std::optional<Element> accessedAs;
  std::optional<Stride> pixelStride;  // in bytes, along the id that moves least
  std::optional<Stride> rowStride;    // along the other
  bool rowsFirst = false;             // dimension 0 indexes rows
  bool packed = false;                // built or taken apart with shifts by 8 and 16
  unsigned comparedWithIds = 0;       // a bit for each dimension whose id this number bounds
  bool boundsLoop = false;
  bool addedToId = false;
  bool divisor = false;
  bool findsColumn = false;  // as in "id % n"
  bool findsRow = false;     // as in "id / n"
  // A bit for each dimension whose id it makes a fraction of, as in "x / (float) n". A row that was found counts as 1.
  unsigned normalisesIds = 0;
  int loopDepth = 0;  // of the most deeply nested place that touches this memory
  int counted = -1;   // the buffer that this number is the length of: "for (j = 0; j < n; ++j) … p[j]"
};

struct Annotation {
  std::string text;  // what follows "//@"
  Location where;
  std::string field;  // where it stands in a struct's definition, the field that it describes
};

struct Argument {
  std::string name;
  std::string type;  // as the user would write it
  ArgumentKind kind = ArgumentKind::Value;
  Element element;  // the value, or what a pointer points to
  Storage storage = Storage::Buffer;
  bool readOnly = false;   // const, constant or read_only
  bool writeOnly = false;  // write_only
  bool constantSpace = false;
  Usage usage;
  std::vector<Annotation> annotations;
  Location where;
  // What a CUDA file says of it, where that is constant.
  std::optional<double> hostValue;  // that the launch passes
  std::size_t hostBytes = 0;        // that are allocated for it
};

struct Kernel {
  std::string name;
  Location where;
  std::vector<Argument> arguments;
  bool bodyKnown = true;  // false where Clang could not read the body, so `usage` says nothing
  int dimensions = 1;
  std::vector<std::size_t> requiredLocal;  // reqd_work_group_size
  std::vector<std::size_t> localArray;     // the shape of its first `local` array, innermost first
  std::size_t localBytes = 0;              // of all its `local` variables
  bool blueHigh = false;                   // packed colours have blue in bits 16 to 23
  bool hasBarrier = false;
  bool asksForItsId = false;  // of any kind, in an index or not
  bool serial = false;        // it loops over its data, and every work-item would do the same
  IndexModel indices;
  // Where it touches its 2-D images, in pixels. Each side of one counts as a memory of its own: see `sideOfImage`.
  IndexModel coordinates;
  // The three sides of each that CUDA host code launches it with, if they are constants.
  std::vector<std::size_t> hostGrid;
  std::vector<std::size_t> hostBlock;
  bool usesWarps = false;  // its threads exchange values in runs of 32
};

struct Analysis {
  Diagnostics diagnostics;
  std::vector<Kernel> kernels;
  std::map<std::string, std::string> macros;  // the program's own object-like ones
  std::vector<std::string> missingDefines;    // undeclared names in capitals
  std::map<std::string, double> macroValues;  // of the macros that are constant numbers, as the kernel computes them
};

}  // namespace kiln
