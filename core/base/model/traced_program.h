// A copy of a program that records what its work-items do, with the tables that give meaning to the record. Its
// kernels run as the Shadow of a launch. The device's side of the layouts here is in core/code/tracing/runtime.cpp.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/base/model/element.h"
#include "core/base/model/frame.h"

namespace kiln {

enum class TraceAim {
  Costs,   // the statements and addresses of a sample of work-items
  Values,  // all that one work-item does
  Hits,    // which work-items meet the condition of a breakpoint
};

struct Breakpoint {
  Location where;         // a file and a line
  std::string condition;  // OpenCL C; empty for none
  bool operator==(const Breakpoint&) const = default;
};

enum class SiteKind {
  Start,      // of a kernel
  Statement,  // for costs, a run of statements with no branch between them
  Round,      // a loop comes round to its test
  Call,
  Access,  // to global or local memory
  // The rest are for values, and all but the last carry bytes.
  Buffer,  // where a kernel's pointer argument leads
  Declaration,
  Store,
  ImagePlace,  // the coordinates of the ImageStore that follows
  ImageStore,
  LocalContents,  // of one variable, after a barrier
  ConditionMet,
};

// A place that reports when a work-item passes it. Sites are numbered so that the lanes of a warp stay together if
// those at the lowest site always go first: a function comes before its callers, and a loop's Round after its body.
struct TraceSite {
  SiteKind kind = SiteKind::Statement;
  Location where;  // without a column
  int function = 0;
  int subject = -1;  // the function that is called, or the variable
  AddressSpace space = AddressSpace::Private;
  std::string memory;              // the buffer, array or image, as the code names it here
  std::optional<Element> element;  // what is stored
  // Of an access.
  std::uint32_t offset = 0;  // from the recorded address, where only some lanes of a vector are meant
  std::uint32_t bytes = 0;
  bool reads = false;
  bool writes = false;
  bool isAtomic = false;
};

struct TracedStatement {
  Location where;
  std::uint32_t site = 0;
  double operations = 0;   // of one work-item, as multiples of an addition
  bool leadsLine = false;  // it is its function's first on that line
};

struct TracedFunction {
  std::string name;
  Location end;  // of its body
};

struct TracedVariable {
  std::string name;
  std::string type;
  AddressSpace space = AddressSpace::Private;
  std::vector<std::size_t> sides;  // of an array, outermost first
  // For a pointer, these three describe what it points to.
  std::optional<Element> element;
  std::size_t elementBytes = 1;
  std::optional<AddressSpace> pointee;
  std::uint32_t lastSite = 0;  // in its scope
};

struct TracedProgram {
  std::optional<Diagnostic> error;  // why there is no copy
  std::string text;
  std::vector<TraceSite> sites;
  std::vector<TracedStatement> statements;
  std::vector<TracedFunction> functions;
  std::vector<TracedVariable> variables;
  std::vector<Location> untraced;  // accesses that were left as they are
  bool hasOneSpace = false;        // all addresses are generic ones
};

constexpr std::size_t kWarpLanes = 32;

// TraceAim::Costs. A shadow's orders are this, and then a LogPlace for each slot of each turn, if there are logs.
// Places count words of the record.
struct CostOrders {
  std::uint32_t sampledItems = 0;  // in each turn. With 0, every work-item only adds up its work, in the map
  std::uint32_t slots = 0;         // in each turn
  std::uint32_t countsAt = 0;      // a word for each site of each slot; or the map
  std::uint32_t hasLogs = 0;
  std::uint32_t mapWidth = 0;
  std::uint32_t mapHeight = 0;
  // Hides from the compiler that an address is constant. PoCL crashes on a vector constant that holds a local one.
  std::uint32_t zero = 0;
};

struct LogPlace {
  std::uint32_t at = 0;
  std::uint32_t events = 0;  // that there is room for, besides one that takes the overflow
};

struct CostEvent {
  std::uint32_t site;
  std::uint32_t address;  // its low bits
};

// The record starts with this many events that nobody reads, and then has a SampledTurn for each turn.
constexpr std::size_t kSpareEvents = 4096;

// Work-groups are taken in runs of `stride`, and one of each run is sampled. Where the launch has no work-groups to
// speak of, 32 consecutive work-items stand for one.
struct SampledTurn {
  std::uint32_t groupItems = 0;  // 0: the turn did not run
  std::uint32_t lastGroupItems = 0;
  std::uint32_t stride = 0;
  std::uint32_t runs = 0;
  std::uint32_t lastRunGroups = 0;
  std::uint32_t unused = 0;
};

// TraceAim::Values. The record is a ValueLogHead and then events. Each is its site and, for the kinds that carry
// bytes, their count, the two words of their address, and the bytes, padded to a word.
struct ValueOrders {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t z = 0;
  std::uint32_t roomWords = 0;
};

struct ValueLogHead {
  std::uint32_t usedWords = 0;
  std::uint32_t isCut = 0;
};

// TraceAim::Hits. The record is a byte for each work-item.
struct HitOrders {
  std::uint32_t mapWidth = 0;
  std::uint32_t mapHeight = 0;
};

}  // namespace kiln
