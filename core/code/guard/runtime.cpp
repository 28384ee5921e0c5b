#include "core/code/guard/runtime.h"

#include <fmt/core.h>

namespace kiln {
namespace {

// The first three mirror the structs of guarded_program.h.
constexpr const char* kTypes = R"(
typedef struct { uint item, check, region, trouble, id[4]; long facts[3]; } kiln_witness;
typedef struct { uint key, invertedFirstItem, witnessCount, unused; kiln_witness witnesses[KILN_WITNESSES]; } kiln_slot;
typedef struct {
  uchar sink[2 * KILN_SINK];
  kiln_slot slots[KILN_SLOTS];
  uint overflowed, unused;
  uint cellsNeeded[KILN_REGIONS];
  uint metUnknown[KILN_SITES];
} kiln_record;

// The memory that a pointer belongs to. A mapped address has the cell (address >> cellShift) + cellBias.
typedef struct { ulong begin, bytes, cellBias; uint region, cellShift, mapped; } kiln_span;
#define KILN_SPAN __private kiln_span*

// What a work-item hands down to its functions.
typedef struct {
  __global kiln_record* record;
  __global uint* marks;
  __global uchar* cells;  // two bytes each: read, and written
  __local uchar* localSink;
  __private uchar* privateSink;
  KILN_SPAN buffers;
  KILN_SPAN returned;
  uint bufferCount, item;
  uint4 id;
} kiln_run;
#define KILN_RUN __private kiln_run*

#define KILN_INLINE __attribute__((always_inline))
#define KILN_READ 1
#define KILN_WRITE 2
__constant uchar kiln_constant_sink[KILN_SINK] __attribute__((aligned(128))) = {0};
)";

constexpr const char* kRecording = R"(
KILN_INLINE uint kiln_item(void) {
  ulong item = get_global_id(2) - get_global_offset(2);
  item = item * get_global_size(1) + get_global_id(1) - get_global_offset(1);
  item = item * get_global_size(0) + get_global_id(0) - get_global_offset(0);
  return (uint)item;
}

// Takes no lock, since the work-items of a GPU cannot wait for one another.
__attribute__((noinline))
void kiln_witness_fault(__global kiln_record* record, __global uint* marks, uint item, uint4 id, uint check, uint region,
                        uint trouble, long first, long second, long third) {
  __global uint* mine = marks + item % KILN_MARKS;
  if (KILN_SEEKS_VALUES && (trouble != KILN_SOUGHT || *mine != 0)) return;
  const uint key = 1 + trouble + 4 * (region + KILN_REGIONS * (check >> KILN_COLUMN_BITS));
  for (uint i = 0; i < KILN_SLOTS; ++i) {
    volatile __global kiln_slot* slot = record->slots + i;
    uint owner = slot->key;
    if (owner == 0) owner = atomic_cmpxchg(&slot->key, 0u, key);
    if (owner != 0 && owner != key) continue;
    *mine |= 1u << i;
    if (slot->invertedFirstItem >= ~item || atomic_max(&slot->invertedFirstItem, ~item) >= ~item) return;
    volatile __global kiln_witness* witness = slot->witnesses + atomic_inc(&slot->witnessCount) % KILN_WITNESSES;
    witness->item = item + 1;
    witness->id[0] = id.x;
    witness->id[1] = id.y;
    witness->id[2] = id.z;
    witness->id[3] = id.w;
    witness->check = check;
    witness->region = region;
    witness->trouble = trouble;
    witness->facts[0] = first;
    witness->facts[1] = second;
    witness->facts[2] = third;
    return;
  }
  record->overflowed = 1;
}

KILN_INLINE void kiln_fault(KILN_RUN run, uint check, uint region, uint trouble, long first, long second, long third) {
  kiln_witness_fault(run->record, run->marks, run->item, run->id, check, region, trouble, first, second, third);
}

KILN_INLINE void kiln_divisor(KILN_RUN run, uint check, int isZero) {
  if (isZero) kiln_fault(run, check, 0, KILN_ZERO_DIVISOR, 0, 0, 0);
}

KILN_INLINE void kiln_result(KILN_RUN run, uint check, int isSought) {
  if (isSought) kiln_fault(run, check, 0, KILN_SOUGHT, 0, 0, 0);
}

KILN_INLINE int kiln_in_image(KILN_RUN run, uint check, KILN_SPAN image, int x, int y, int z,
                              uint width, uint height, uint depth) {
#if KILN_SEEKS_WRITER
  if (image->region == KILN_WRITTEN_REGION && ((long)z * height + y) * width + x == KILN_WRITTEN_PLACE)
    kiln_fault(run, check, image->region, KILN_SOUGHT, x, y, z);
#endif
  if ((uint)x < width && (uint)y < height && (uint)z < depth) return 1;
  kiln_fault(run, check, image->region, KILN_OUTSIDE, x, y, z);
  return 0;
}
)";

constexpr const char* kSpans = R"(
KILN_INLINE KILN_SPAN kiln_whole(KILN_SPAN span, ulong begin, ulong bytes, uint region) {
  span->begin = begin;
  span->bytes = bytes;
  span->region = region;
  span->cellBias = span->cellShift = span->mapped = 0;
  return span;
}

// Gives a buffer the cells from `firstCell` on, and returns the first cell after them.
KILN_INLINE ulong kiln_map(KILN_SPAN span, uint cellShift, ulong firstCell) {
  span->mapped = 1;
  span->cellShift = cellShift;
  span->cellBias = firstCell - (span->begin >> cellShift);
  return firstCell + (span->bytes >> cellShift) + 1;
}

KILN_INLINE int kiln_holds(KILN_SPAN span, long offset, ulong bytes) {
  return bytes <= span->bytes & (ulong)offset <= span->bytes - bytes;
}

// Narrows a span to an array inside a struct. If the struct itself is out of bounds, that is the fault to tell.
KILN_INLINE void kiln_narrow(KILN_SPAN span, ulong begin, ulong bytes, uint region) {
  if (!kiln_holds(span, begin - span->begin, bytes)) return;
  span->begin = begin;
  span->bytes = bytes;
  span->region = region;
}

KILN_INLINE KILN_SPAN kiln_nearest_buffer(KILN_RUN run, ulong address) {
  uint nearest = 0;
  ulong least = ~0UL;
  for (uint i = 0; i < run->bufferCount; ++i) {
    const ulong begin = run->buffers[i].begin;
    const ulong end = begin + run->buffers[i].bytes;
    const ulong distance = address < begin ? begin - address : address >= end ? address - end + 1 : 0;
    if (distance < least) nearest = i;
    if (distance < least) least = distance;
  }
  return run->buffers + nearest;
}

// Most cells are reached more than once, and a load keeps the cores from fighting over them.
KILN_INLINE void kiln_reach(KILN_RUN run, KILN_SPAN span, ulong address, ulong bytes, uint use) {
  const ulong last = (address + bytes - 1) >> span->cellShift;
  for (ulong cell = address >> span->cellShift; cell <= last; ++cell) {
    __global uchar* flags = run->cells + 2 * (cell + span->cellBias);
    if ((use & KILN_READ) && !flags[0]) flags[0] = 1;
    if (use & KILN_WRITE) flags[1] = 1;
  }
}

KILN_INLINE int kiln_allows(KILN_RUN run, uint check, KILN_SPAN given, ulong address, ulong bytes, uint alignment,
                            uint use, int isGlobal, int isShortPointer) {
  kiln_span span = *given;
  if (KILN_UNKNOWN_REGIONS && span.region == KILN_UNKNOWN) {
    if (!isGlobal || run->bufferCount == 0) {
      run->record->metUnknown[check >> KILN_COLUMN_BITS] = 1;
      return 1;
    }
    span = *kiln_nearest_buffer(run, address);
  }
  const long offset = isShortPointer ? (long)(int)(address - span.begin) : (long)(address - span.begin);
  const int inside = kiln_holds(&span, offset, bytes);
  if (__builtin_expect(inside & (address % alignment == 0), 1)) {
#if KILN_SEEKS_WRITER
    if ((use & KILN_WRITE) && span.region == KILN_WRITTEN_REGION && (ulong)(KILN_WRITTEN_PLACE - offset) < bytes)
      kiln_fault(run, check, span.region, KILN_SOUGHT, offset, bytes, span.bytes);
#endif
    if (KILN_SEEKS_REACH && span.mapped) kiln_reach(run, &span, address, bytes, use);
    return 1;
  }
  if (KILN_SEEKS_REACH && span.mapped && offset >= 0) {
    const ulong cells = ((offset + bytes - 1) >> span.cellShift) + 1;
    atomic_max(run->record->cellsNeeded + span.region, (uint)min(cells, (ulong)UINT_MAX));
  }
  kiln_fault(run, check, span.region, inside ? KILN_MISALIGNED : KILN_OUTSIDE, offset, bytes, span.bytes);
  return 0;
}

// A sink has one half for reads, which stays zero, and one for writes. It is cleared for each use, or a loop around
// a compare-and-swap would never end.
#define KILN_SINK_OF(space, sink) \
  KILN_INLINE space uchar* kiln_sink##space(KILN_RUN run, uint bytes, uint use) { \
    space uchar* part = (sink) + (use & KILN_WRITE ? KILN_SINK : 0); \
    for (uint i = 0; i < bytes; ++i) part[i] = 0; \
    return part; \
  }
KILN_SINK_OF(__global, run->record->sink)
KILN_SINK_OF(__local, run->localSink)
KILN_SINK_OF(__private, run->privateSink)
KILN_INLINE __constant uchar* kiln_sink__constant(KILN_RUN run, uint bytes, uint use) { return kiln_constant_sink; }
#define kiln_sink__generic kiln_sink__global
)";

// Each takes a span by its address, and so reads it only after the pointer beside it has been computed.
constexpr const char* kAddressSpace = R"(
KILN_INLINE ulong kiln_address{space}(const volatile {qualifier} void* pointer) {{
  return (size_t)(const volatile {common} void*)pointer;
}}

KILN_INLINE {qualifier} void* kiln_bind{space}(const volatile {qualifier} void* pointer, KILN_SPAN to, KILN_SPAN from) {{
  *to = *from;
  return ({qualifier} void*)pointer;
}}

KILN_INLINE {qualifier} void* kiln_member{space}(const volatile {qualifier} void* array, KILN_SPAN to, KILN_SPAN from,
                                             ulong bytes, uint region) {{
  *to = *from;
  kiln_narrow(to, kiln_address{space}(array), bytes, region);
  return ({qualifier} void*)array;
}}

KILN_INLINE int kiln_fits{space}(KILN_RUN run, uint check, const volatile {qualifier} void* pointer, KILN_SPAN span,
                                 ulong bytes, uint alignment, uint use) {{
  const int isShortPointer = sizeof({common} void*) < 8;
  return kiln_allows(run, check, span, kiln_address{space}(pointer), bytes, alignment, use, {isGlobal}, isShortPointer);
}}

KILN_INLINE {qualifier} void* kiln_at{space}(KILN_RUN run, uint check, const volatile {qualifier} void* pointer, long offset,
                                         KILN_SPAN span, uint bytes, uint alignment, uint use) {{
  {qualifier} uchar* target = ({qualifier} uchar*)pointer + offset;
  if (kiln_fits{space}(run, check, target, span, bytes, alignment, use)) return target;
  return kiln_sink{space}(run, bytes, use);
}}
)";

std::string constantsFor(const GuardedProgram& program, const RuntimeNeeds& needs) {
  const auto number = [](auto value) { return static_cast<std::size_t>(value); };
  const std::pair<const char*, std::size_t> constants[] = {
      {"SLOTS", kGuardSlots},
      {"WITNESSES", kGuardWitnesses},
      {"MARKS", kMostMarks},
      {"COLUMN_BITS", kColumnBits},
      {"UNKNOWN", kUnknownRegion},
      {"OUTSIDE", number(Trouble::Outside)},
      {"MISALIGNED", number(Trouble::Misaligned)},
      {"ZERO_DIVISOR", number(Trouble::ZeroDivisor)},
      {"SOUGHT", number(Trouble::Sought)},
      {"SINK", program.sinkBytes / 2},
      {"REGIONS", program.regions.size()},
      {"SITES", program.sites.size() + 1},  // an array may not be empty
      {"UNKNOWN_REGIONS", number(needs.unknownRegions)},
      {"SEEKS_REACH", number(needs.aim == GuardAim::FaultsAndReach)},
      {"SEEKS_VALUES", number(needs.aim != GuardAim::Faults && needs.aim != GuardAim::FaultsAndReach)},
      {"SEEKS_WRITER", number(needs.aim == GuardAim::Writer)},
  };
  std::string text;
  for (const auto& [name, value] : constants) text += fmt::format("#define KILN_{} {}\n", name, value);
  return text;
}

}  // namespace

std::string runtimeFor(const GuardedProgram& program, const RuntimeNeeds& needs) {
  std::string text = constantsFor(program, needs) + kTypes + kRecording + kSpans;
  for (const std::string space : {"__global", "__local", "__private", "__constant", "__generic"}) {
    if (space == "__generic" && !needs.genericSpace) continue;
    // A GPU may give a pointer another number when it becomes generic, so all numbers are taken in that space.
    // A driver may have that space where Clang saw none, as PoCL 6 does. A pointer with no qualifier suits both.
    const std::string qualifier = space == "__private" && !needs.genericSpace ? "" : space;
    const std::string common = needs.genericSpace && space != "__constant" ? "__generic" : qualifier;
    text += fmt::format(kAddressSpace, fmt::arg("space", space), fmt::arg("qualifier", qualifier),
                        fmt::arg("common", common), fmt::arg("isGlobal", space == "__global" ? 1 : 0));
  }
  return text;
}

}  // namespace kiln
