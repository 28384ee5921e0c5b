// What the capture layer and Kiln tell each other. Times are nanoseconds on the machine's monotonic clock.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace kiln::journal {

using CommandId = std::uint64_t;  // unique among all the processes of one capture
using Sizes = std::vector<std::size_t>;

enum class CommandKind { Launch, Transfer, Build };

struct Queued {
  CommandId id = 0;
  CommandKind kind = CommandKind::Launch;
  std::string name;  // the kernel's, or "read buffer"
  int process = 0;
  int queue = 0;  // from 1 in each process; 0 for a build
  std::int64_t time = 0;
  std::size_t bytes = 0;  // that are moved, or that a launch's buffers and images hold
  Sizes global;
  Sizes local;
};

struct Finished {
  CommandId id = 0;
  std::int64_t start = 0;
  std::int64_t end = 0;
  bool wasRefused = false;  // by the driver, so it never ran
};

// One text that was compiled.
struct SourceUnit {
  std::string text;
  std::string options;
  std::vector<std::string> includeFolders;          // absolute, in the order of the search
  std::map<std::string, std::string> headers;       // by absolute path, as they were at the build
  std::map<std::string, std::string> givenHeaders;  // by name: those that the program passed as text
  bool includesByMacro = false;                     // so `headers` may lack some
};

// Several if the program was linked, and none if it came as a binary.
using ProgramSource = std::vector<SourceUnit>;

// Tells apart the kernels of one name that a library generates from different texts.
using SourceKey = std::size_t;

inline SourceKey keyOf(const ProgramSource& source) {
  std::string texts;
  for (const SourceUnit& unit : source) texts += unit.text;
  return std::hash<std::string>()(texts);
}

struct ImageShape {
  std::uint32_t channelOrder = 0;  // OpenCL's own codes
  std::uint32_t channelType = 0;
  Sizes sides;  // three; an array's layers are the side after the last
};

struct Memory {
  std::size_t bytes = 0;
  ImageShape image;  // no sides for a buffer
  bool overlapsAnother = false;
};

struct Sampler {
  bool normalized = false;
  std::uint32_t addressing = 0;  // OpenCL's own codes
  std::uint32_t filter = 0;
};

enum class Passed { Bytes, Nothing, Memory, Sampler };

struct Argument {
  Passed passed = Passed::Bytes;  // Nothing is local memory, or a null pointer
  std::size_t size = 0;
  std::string bytes;
  std::size_t memory = 0;  // its place among the launch's
  Sampler sampler;
};

// Written before the launch starts, once the contents of its memory are in the spool.
struct Captured {
  CommandId id = 0;
  std::string kernel;
  std::size_t launch = 0;  // from 1, among the kernel's
  std::string device;
  ProgramSource source;
  Sizes global;
  Sizes local;
  Sizes offset;
  std::vector<Argument> arguments;
  std::vector<Memory> memories;
  SourceKey ownSource = 0;  // the program's, even if `source` is a replacement
};

// The contents after it are in the spool too, for each memory that it changed.
struct Completed {
  CommandId id = 0;
  std::vector<std::size_t> changed;
};

enum class Happening {
  NoSource,
  SharedVirtualMemory,
  OtherArgument,  // a pipe
  Unreadable,
  OverTheLimit,
  UnseenLaunches,  // `detail` names the function
  Replaced,
  ReplacesSeveral,          // kernels of one name from different texts
  ReplacementDoesNotBuild,  // `detail` is the build log
  ReplacementDiffers,
  ReplacementIsRefused,
};

struct Remark {
  Happening what = Happening::NoSource;
  std::string kernel;
  std::string detail;
  int version = 0;  // of a replacement
};

using Record = std::variant<Queued, Finished, Captured, Completed, Remark>;

// Kiln's side.

struct Orders {
  std::vector<std::string> kernels;  // none: all
  std::size_t skip = 0;
  std::size_t count = 1;
  bool refusesBinaries = false;
  std::string knownBinaries;  // a folder: the source of each binary that a program has been given
};

struct Replacement {
  int version = 0;
  std::string text;
  // Launches of this global size take `local`, and so do those that leave theirs to the driver.
  Sizes global;
  Sizes local;
  std::map<std::string, std::int64_t> stamps;  // of the files that it was made from
  SourceKey onlyFor = 0;                       // 0 for every kernel of the name
};

}  // namespace kiln::journal
