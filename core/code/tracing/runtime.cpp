#include "core/code/tracing/runtime.h"

#include <fmt/core.h>

#include <cmath>

namespace kiln {
namespace {

constexpr const char* kEveryAim = R"(
#define KILN_RUN __private kiln_run*
#define KILN_INLINE __attribute__((always_inline))
#define KILN_APART __attribute__((noinline))

KILN_INLINE ulong kiln_place_in(ulong width, ulong height) {
  const ulong z = get_global_id(2) - get_global_offset(2);
  const ulong y = get_global_id(1) - get_global_offset(1);
  return (z * height + y) * width + get_global_id(0) - get_global_offset(0);
}
)";

// A report has no branch, which keeps the build short: a work-item with no log writes to a spare event. As a call it
// builds sooner still, but runs half as fast on a processor.
constexpr const char* kForCosts = R"(
#ifdef KILN_REPORTS_APART
#define KILN_REPORT KILN_APART
#else
#define KILN_REPORT KILN_INLINE
#endif

typedef struct {
  uint sampledItems, slots, countsAt, hasLogs, mapWidth, mapHeight, zero;
} kiln_cost_orders;

typedef struct {
  __global uint* counts;
  __global uint2* next;
  __global uint2* last;
  uint bySite, zero;
} kiln_run;

KILN_INLINE uint kiln_scatter(uint number) {
  number = (number + 1) * 0x9E3779B1u;
  number = (number ^ number >> 15) * 0x85EBCA77u;
  return number ^ number >> 13;
}

KILN_REPORT bool kiln_begin(KILN_RUN run, __global uint* record, __global const uint* words, uint turn, uint hasGroups) {
  __global const kiln_cost_orders* orders = (__global const kiln_cost_orders*)words;
  const ulong item = kiln_place_in(get_global_size(0), get_global_size(1));
  const ulong items = (ulong)get_global_size(0) * get_global_size(1) * get_global_size(2);
  const ulong ownGroup = ((ulong)get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
  const uint ownMember = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
  const uint groupItems = hasGroups ? get_local_size(0) * get_local_size(1) * get_local_size(2) : 32;
  const uint group = hasGroups ? ownGroup : item / 32;
  const uint member = hasGroups ? ownMember : item % 32;
  const uint groups = hasGroups ? get_num_groups(0) * get_num_groups(1) * get_num_groups(2) : (items + 31) / 32;

  run->bySite = orders->sampledItems != 0;
  run->zero = orders->zero;
  const uint taken = max(orders->sampledItems / groupItems, 1u);
  const uint stride = (groups + taken - 1) / taken;
  const uint itsRun = group / stride;
  const uint chosen = itsRun * stride + kiln_scatter(itsRun) % min(stride, groups - itsRun * stride);
  if (run->bySite && group != chosen) return false;

  const uint slot = turn * orders->slots + itsRun * groupItems + member;
  const ulong own = run->bySite ? (ulong)slot * KILN_SITES : kiln_place_in(orders->mapWidth, orders->mapHeight);
  run->counts = record + orders->countsAt + own;
  run->next = run->last = (__global uint2*)record + item % KILN_SPARE_EVENTS;
  __global const uint* place = words + sizeof(kiln_cost_orders) / 4 + 2 * slot;
  if (orders->hasLogs && place[1] > 0) {
    run->next = (__global uint2*)(record + place[0]);
    run->last = run->next + place[1];
  }
  if (run->bySite && itsRun == 0 && member == 0) {
    __global uint* head = record + 2 * KILN_SPARE_EVENTS + 6 * turn;
    head[0] = groupItems;
    head[1] = items - (ulong)(groups - 1) * groupItems;
    head[2] = stride;
    head[3] = (groups + stride - 1) / stride;
    head[4] = groups - (head[3] - 1) * stride;
  }
  return true;
}

KILN_REPORT void kiln_note(KILN_RUN run, uint site, uint address) {
  run->counts[run->bySite ? site : 0] += run->bySite ? 1 : kiln_work[site];
  *run->next = (uint2)(site, address ^ run->zero);
  run->next += run->next < run->last;
}

KILN_INLINE KILN_RUN kiln_pass(KILN_RUN run, uint site) {
  kiln_note(run, site, 0);
  return run;
}

KILN_INLINE __global uchar* kiln_touch__global(KILN_RUN run, uint site, __global uchar* pointer) {
  kiln_note(run, site, (size_t)pointer);
  return pointer;
}

KILN_INLINE __local uchar* kiln_touch__local(KILN_RUN run, uint site, __local uchar* pointer) {
  kiln_note(run, site, (size_t)pointer);
  return pointer;
}

#if KILN_GENERIC
KILN_INLINE __generic uchar* kiln_touch__generic(KILN_RUN run, uint site, __generic uchar* pointer) {
  if (to_global(pointer)) kiln_touch__global(run, site, to_global(pointer));
  if (to_local(pointer)) kiln_touch__local(run, site + 1, to_local(pointer));
  return pointer;
}
#endif
)";

// The other work-items of the group have no log. They run so that local memory holds what it should.
constexpr const char* kForValues = R"(
typedef struct {
  __global uint* log;
  uint room;
  __local uchar* regions[KILN_REGIONS];
  uint regionSites[KILN_REGIONS];
  uint regionBytes[KILN_REGIONS];
} kiln_run;

KILN_INLINE bool kiln_begin(KILN_RUN run, __global uint* record, __global const uint* orders, uint turn, uint hasGroups) {
#define KILN_IS_ITEM(side) (get_global_id(side) == orders[side])
#define KILN_IS_GROUP(side) (get_group_id(side) == (orders[side] - get_global_offset(side)) / get_local_size(side))
  const bool isItem = KILN_IS_ITEM(0) & KILN_IS_ITEM(1) & KILN_IS_ITEM(2);
  if (hasGroups ? !(KILN_IS_GROUP(0) & KILN_IS_GROUP(1) & KILN_IS_GROUP(2)) : !isItem) return false;
  run->log = record;
  run->room = isItem ? orders[3] : 0;
  for (int i = 0; i < KILN_REGIONS; ++i) run->regionBytes[i] = 0;
  return true;
}

// Once one event has found no room, none is recorded.
KILN_APART __global uint* kiln_reserve(KILN_RUN run, uint words) {
  if (run->room == 0) return 0;
  __global uint* head = run->log;
  if (head[1] || head[0] + words > run->room) {
    head[1] = 1;
    run->room = 0;
    return 0;
  }
  head[0] += words;
  return head + 2 + head[0] - words;
}

KILN_APART KILN_RUN kiln_pass(KILN_RUN run, uint site) {
  __global uint* event = kiln_reserve(run, 1);
  if (event) *event = site;
  return run;
}

KILN_INLINE int kiln_met(int isMet, KILN_RUN run, uint site) {
  if (isMet) kiln_pass(run, site);
  return 0;
}

KILN_INLINE void kiln_keep(KILN_RUN run, uint index, uint site, __local uchar* start, uint bytes) {
  run->regions[index] = start;
  run->regionSites[index] = site;
  run->regionBytes[index] = bytes;
}
)";

// A GPU may give a pointer another number when it becomes generic, so all numbers are taken in the `common` space.
constexpr const char* kBytesOfASpace = R"(
KILN_APART void kiln_put{space}(KILN_RUN run, uint site, {space} uchar* start, uint bytes) {{
  __global uint* event = kiln_reserve(run, 4 + (bytes + 3) / 4);
  if (!event) return;
  const ulong address = (size_t)({common} uchar*)start;
  event[0] = site;
  event[1] = bytes;
  event[2] = address;
  event[3] = address >> 32;
  for (uint i = 0; i < bytes; ++i) ((__global uchar*)(event + 4))[i] = start[i];
}}
)";

// Past half of the log, the room is left to the steps, and only the address is recorded.
constexpr const char* kLocalRegions = R"(
KILN_APART void kiln_put_regions(KILN_RUN run) {
  for (int i = 0; i < KILN_REGIONS && run->room > 0; ++i) {
    const bool hasRoom = run->log[0] < run->room / 2;
    if (run->regionBytes[i]) kiln_put__local(run, run->regionSites[i], run->regions[i], hasRoom ? run->regionBytes[i] : 0);
  }
}
)";

constexpr const char* kForHits = R"(
typedef struct {
  __global uchar* hit;
} kiln_run;

KILN_INLINE bool kiln_begin(KILN_RUN run, __global uint* record, __global const uint* orders, uint turn, uint hasGroups) {
  run->hit = (__global uchar*)record + kiln_place_in(orders[0], orders[1]);
  return true;
}

KILN_INLINE int kiln_met(int isMet, KILN_RUN run, uint site) {
  if (isMet) *run->hit = 1;
  return 0;
}
)";

// What each site adds to the map: its operations, or one for an access.
std::string workTableOf(const TracedProgram& program) {
  std::vector<double> work(program.sites.size());
  for (const TracedStatement& statement : program.statements) work[statement.site] += statement.operations;
  std::string table = "__constant uint kiln_work[] = {";
  for (std::size_t site = 0; site < work.size(); ++site)
    table += fmt::format("{},", program.sites[site].kind == SiteKind::Access ? 1 : std::lround(work[site]));
  return table + "0};\n";
}

}  // namespace

std::string traceRuntimeFor(const TracedProgram& program, TraceAim aim, std::size_t localRegions) {
  std::string text = fmt::format(
      "#define KILN_SITES {}\n#define KILN_SPARE_EVENTS {}\n#define KILN_REGIONS {}\n#define KILN_GENERIC {:d}\n{}",
      program.sites.size(), kSpareEvents, std::max<std::size_t>(localRegions, 1), program.hasOneSpace, kEveryAim);
  if (aim == TraceAim::Costs) return text + workTableOf(program) + kForCosts;
  if (aim == TraceAim::Hits) return text + kForHits;
  text += kForValues;
  for (const std::string space : {"__global", "__local", "__private", "__constant", "__generic"}) {
    if (space == "__generic" && !program.hasOneSpace) continue;
    const std::string common = program.hasOneSpace && space != "__constant" ? "__generic" : space;
    text += fmt::format(kBytesOfASpace, fmt::arg("space", space), fmt::arg("common", common));
  }
  return text + kLocalRegions;
}

}  // namespace kiln
