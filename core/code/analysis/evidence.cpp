#include "core/code/analysis/evidence.h"

#include <algorithm>

namespace kiln {
namespace {

// The first place whose address follows the work-item speaks for them all.
void noteStrides(Usage& usage, const Trace& address) {
  constexpr std::int64_t kLargestPixel = 64;
  if (usage.pixelStride) return;
  const auto& [x, y, z, derived] = address.ids;
  usage.rowsFirst = x && y && isShorter(*y, *x);
  const bool pixelsFollowY = usage.rowsFirst || !x;
  usage.pixelStride = pixelsFollowY ? y : x;
  if (x && y) usage.rowStride = usage.rowsFirst ? x : y;
  if (!derived || usage.rowStride) return;
  // A coordinate that was computed, as in a warp or in "y = i / width", stands in for the missing id.
  const std::optional<Stride> known = usage.pixelStride;
  const bool stepsOnePixel = known && known->arguments.empty() && known->constant <= kLargestPixel;
  if (known && isShorter(*known, *derived)) {
    usage.rowStride = derived;
  } else if (!stepsOnePixel) {
    usage.rowStride = known;
    usage.pixelStride = derived;
  }
}

}  // namespace

void Evidence::touch(const Trace& address, Access access, int loopDepth) {
  Usage& usage = usageOf(address.memory);
  usage.read |= access != Access::Write;
  usage.written |= access != Access::Read;
  usage.onlyFirst &= !address.moved;
  usage.indexedById |= address.varies;
  usage.loopDepth = std::max(usage.loopDepth, loopDepth);
  if (address.countsTo >= 0 && usageOf(address.countsTo).counted < 0)
    usageOf(address.countsTo).counted = address.memory;
  noteStrides(usage, address);
}

void Evidence::add(const Trace& left, const Trace& right) {
  if (left.varies == right.varies) return;
  const Trace& fixed = left.varies ? right : left;
  for (const int argument : fixed.arguments()) usageOf(argument).addedToId = true;
}

void Evidence::compare(const Trace& index, const Trace& bound, bool inLoopCondition) {
  for (const int argument : bound.arguments()) {
    usageOf(argument).boundsLoop |= inLoopCondition;
    for (unsigned d = 0; d < Trace::kDerived; ++d) {
      if (index.ids[d]) usageOf(argument).comparedWithIds |= 1U << d;
    }
  }
}

void Evidence::divide(const Trace& whole, const Trace& divisor, Division kind) {
  for (const int argument : divisor.arguments()) usageOf(argument).divisor = true;
  if (divisor.arguments().size() != 1 || divisor.factor->constant != 1) return;
  Usage& usage = usageOf(divisor.arguments()[0]);
  const auto& [x, y, z, derived] = whole.ids;
  const bool isOfX = x && !y && !derived;
  usage.findsColumn |= kind == Division::Remainder && isOfX && *x == Stride{};
  usage.findsRow |= kind == Division::Whole && isOfX && *x == Stride{};
  if (kind == Division::Real && isOfX) usage.normalisesIds |= 1U << 0;
  if (kind == Division::Real && !x && (kernel_.dimensions == 1 ? derived : y)) usage.normalisesIds |= 1U << 1;
}

void Evidence::unpack(int argument, unsigned shifts) {
  unpacked_.at(argument) |= shifts;
  usageOf(argument).packed |= unpacked_[argument] == Trace::kPacked;
}

}  // namespace kiln
