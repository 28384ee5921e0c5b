#include "core/run/runtime/tracer.h"

#include <algorithm>

namespace kiln {
namespace {

// A simulator runs the steps, and builds a program for each range.
constexpr int kMostOfAPass = 16;
constexpr std::size_t kMostRanges = 12;
constexpr std::size_t kMostSteps = 4096;

}  // namespace

void Tracer::add(int pass, const Launch& launch) {
  Range& widest = trace_.widest[pass];
  widest.resize(std::max(widest.size(), launch.global.size()), 1);
  for (std::size_t i = 0; i < launch.global.size(); ++i) widest[i] = std::max(widest[i], launch.global[i]);

  std::set<Range>& ranges = ranges_[pass];
  const bool isListed = ranges.contains(launch.global) ? listed_[pass] < kMostOfAPass : ranges.size() < kMostRanges;
  trace_.isCut |= !isListed;
  if (!isListed) return;
  ranges.insert(launch.global);
  ++listed_[pass];
  trace_.steps.push_back({.launch = static_cast<int>(trace_.launches.size())});
  for (BoundArgument& argument : trace_.launches.emplace_back(launch).arguments) {
    if (auto* value = std::get_if<ValueArgument>(&argument))
      value->bytes = Blob::copyOf(value->bytes.data(), value->bytes.size());
  }
}

void Tracer::add(const Step& transfer) {
  if (trace_.steps.size() < kMostSteps) return trace_.steps.push_back(transfer);
  trace_.isCut = true;
}

}  // namespace kiln
