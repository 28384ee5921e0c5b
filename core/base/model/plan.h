// A preset with everything resolved: what to allocate, and what to launch. Running one needs nothing else but the
// initial contents of its resources.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/base/model/array.h"
#include "core/base/model/live_sources.h"
#include "core/base/model/program.h"
#include "core/base/model/script.h"
#include "core/base/model/signature.h"

namespace kiln {

enum class Layout { Gray, Rgb, Bgr, Rgba, Bgra, Argb, Planar };

// At most one of `file`, `values` and `fill` is set; with none, the resource starts as zeros.
struct Contents {
  std::string file;
  std::vector<std::string> values;
  std::string fill;
  Constants constants;       // of the names that `values` or `fill` use
  std::optional<int> plane;  // the one channel of `file` to take, in place of its luma
  bool moving = false;       // `file` is a video
  bool asBytes = false;      // `file` holds the device's own bytes
  Feed feed = Feed::None;    // it takes the place of `fill` before each frame
  bool empty() const { return file.empty() && values.empty() && fill.empty(); }
};

struct Resource {
  std::string name;
  Storage storage = Storage::Buffer;
  ArrayShape shape;  // as the user sees it: tight RGBA rows
  Element stored;    // one pixel or element on the device, padding included
  Layout layout = Layout::Rgba;
  bool transposed = false;
  bool normalized = false;  // an integer image that kernels see as floats
  Contents contents;
  std::size_t slack = 0;  // guard bytes after a buffer
  bool written = false;
  bool keep = false;     // carried from frame to frame
  bool doubled = false;  // has a second copy
  // Changes whenever the shape or the initial contents do.
  std::uint64_t fingerprint = 0;

  std::size_t byteCount() const { return shape.extent.count() * stored.size; }
};

// A number that is computed for each launch, from kLiveNames, kSoundNames and `constants`.
struct LiveValue {
  std::size_t offset = 0;
  Scalar scalar = Scalar::Float;
  std::string expression;
  Constants constants;
};

// The pointer's position and movement are fractions of the picture.
constexpr const char* kLiveNames[] = {"time",      "frame",      "iteration",  "pointer.x",
                                      "pointer.y", "pointer.dx", "pointer.dy", "pointer.buttons"};

struct ValueArgument {
  Blob bytes;
  std::vector<LiveValue> live;  // written over `bytes`
  bool byPointer = false;
  std::size_t padding = 0;  // bytes after a struct's last field
  int sizeOfArgument = -1;  // if set, the value is that argument's size in bytes, which a script may change
};

struct MemoryArgument {
  int resource = 0;
  bool written = false;
  bool secondCopy = false;  // another argument reads the old contents
};

struct LocalArgument {
  std::size_t bytes = 0;
};

enum class Filter { Nearest, Linear };
enum class Addressing { Edge, Border, Repeat, Mirror };

struct SamplerArgument {
  Filter filter = Filter::Nearest;
  Addressing address = Addressing::Edge;
  bool normalized = false;
};

using BoundArgument = std::variant<ValueArgument, MemoryArgument, LocalArgument, SamplerArgument>;
using Range = std::vector<std::size_t>;

// Ranges that use a counter. Each list is empty, or has every side.
struct LiveRanges {
  std::vector<LiveFormula> global;
  std::vector<LiveFormula> local;
  std::vector<LiveFormula> offset;
  bool empty() const { return global.empty() && local.empty() && offset.empty(); }
};

// A kernel of the same name that runs just before a launch, with its arguments and ranges, but on copies of whatever it
// writes. It may thus record a part of the work, and leave the rest undone, with no effect on the frame. After the
// launch's own arguments it takes the record, the orders, the turn, whether the launch has a local size, and the
// bytes of each `local` argument.
struct Shadow {
  int program = 0;
  int record = 0;  // a resource
  Blob orders;
  // Which of the pass's runs in a frame get one, from 0 and in order; the kernel is told its place in this list.
  // Empty: all of them.
  std::vector<int> turns;
  bool standsAlone = false;  // the launch itself is left out
};

// Where a script or a counter decides the ranges, those here only stand for them: they are the first or the widest.
struct Launch {
  std::string name;
  int program = 0;
  // Empty for a copy of its first argument to its second: a bypassed pass, or a conversion between buffer and image.
  std::string kernel;
  std::vector<BoundArgument> arguments;
  Range global;
  Range local;  // empty: the driver's choice
  bool overwrite = false;
  Range offset;  // the first global id; empty for 0
  LiveRanges live;
  bool roundUp = false;  // to whole work-groups, for a range that is only known as the frame runs
  std::optional<Shadow> shadow;
};

struct ResourceWrite {
  int resource = 0;
  std::size_t offset = 0;
  Blob bytes;
};

struct ResourceSwap {
  int one = 0;
  int other = 0;
};

// One launch, or a group of steps, repeated.
struct Step {
  int launch = -1;
  std::vector<Step> steps;
  int repeat = 1;
  // Not 0 for a step that runs once. It runs again when this changes.
  std::uint64_t onceFingerprint = 0;
  std::string group;                                                   // its name, for its counter
  std::optional<LiveFormula> liveRepeat;                               // stands in place of `repeat`
  std::variant<std::monostate, ResourceWrite, ResourceSwap> transfer;  // only in the trace of a scripted frame
};

// A result of the plan. At most one of `expect` and `reference` is set.
struct Output {
  std::string resource;
  std::string expect;
  Constants constants;                       // of the names that `expect` uses
  std::map<std::string, std::string> lists;  // the resource behind each name that it indexes
  std::string reference;                     // a file
  std::optional<double> tolerance;
  bool isTested() const { return !expect.empty() || !reference.empty(); }
};

// Of one frame, as far as the user has said.
struct Work {
  std::optional<double> flops;
  std::optional<double> bytes;
};

struct Plan {
  std::vector<Program> programs;
  std::vector<Resource> resources;
  std::vector<Launch> launches;
  std::vector<Step> steps;
  Extent size;
  std::string show;       // empty if the kernels have no image or buffer
  bool animated = false;  // one frame differs from the next by itself
  bool stateful = false;  // a frame depends on the one before
  bool usesPointer = false;
  std::vector<Output> outputs;  // the shown one first
  Work work;
  double outliers = 0;           // the share of values in which devices may differ
  std::optional<Script> script;  // it decides what runs, and `steps` only lists each launch
  std::string sound;             // a file, or one of Kiln's sources; empty for silence
  bool usesSound = false;
  std::optional<Loop> loop;

  double timeAt(double clock) const { return loop ? loop->timeAt(clock) : clock; }
  // Whether only running a frame can tell which launches it makes, and over which ranges.
  bool launchesVary() const;
  const Resource* find(const std::string& name) const {
    for (const Resource& resource : resources) {
      if (resource.name == name) return &resource;
    }
    return nullptr;
  }
};

// One frame as it ran, with nothing left to decide.
struct FrameTrace {
  std::vector<Launch> launches;  // one for each time that a pass ran
  std::vector<Step> steps;
  bool isCut = false;         // a pass ran more often than is listed
  std::vector<Range> widest;  // for each of the plan's launches: a range that holds all of its own; empty if none ran
};

inline std::string describe(const Range& range) {
  std::string text;
  for (const std::size_t size : range) text += (text.empty() ? "" : "×") + std::to_string(size);
  return text;
}

inline std::string describe(const Extent& extent) {
  return describe(extent.depth > 1 ? Range{extent.width, extent.height, extent.depth}
                                   : Range{extent.width, extent.height});
}

}  // namespace kiln
