#include "core/tools/profile/hints.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace kiln {
namespace {

// The distance in bytes from one lane's place to the next one's, if most of them keep to one.
std::optional<std::int64_t> usualStrideOf(const WarpAccess& access) {
  std::map<std::int64_t, int> strides;
  int steps = 0;
  std::optional<std::uint32_t> last;
  for (const std::optional<std::uint32_t>& place : access.places) {
    if (!place) continue;
    if (last) ++strides[std::abs(std::int64_t{*place} - *last)];
    steps += last ? 1 : 0;
    last = place;
  }
  const auto usual = std::ranges::max_element(strides, {}, [](const auto& entry) { return entry.second; });
  return usual != strides.end() && 3 * usual->second >= 2 * steps ? std::optional(usual->first) : std::nullopt;
}

std::string deedOf(const WarpAccess& access) {
  return fmt::format("{} '{}'", access.writes ? "write" : "read", access.memory);
}

LineHint hintOnScattering(const WarpAccess& access) {
  constexpr std::int64_t kLargestRecord = 64;
  const std::string waste = fmt::format("so a warp moves {} sectors where {} would do.", access.taken, access.needed);
  const std::optional<std::int64_t> stride = usualStrideOf(access);
  if (!stride) {
    return {LineTrouble::Scattering, fmt::format("Work-items {} in no order, {}", deedOf(access), waste),
            "Sort the data so that neighbours want neighbouring elements, or keep a small table in local memory."};
  }
  if (*stride <= access.bytes) {
    return {LineTrouble::Scattering, fmt::format("Work-items {} in several short runs, {}", deedOf(access), waste),
            "Make the work-group 32 wide, or let each work-item take a vector."};
  }
  const std::string finding =
      fmt::format("Neighbouring work-items {} {} bytes apart, {}", deedOf(access), *stride, waste);
  if (*stride <= kLargestRecord) {
    return {LineTrouble::Scattering, finding,
            "Move a work-item's whole share as one vector, or keep each field in an array of its own."};
  }
  return {LineTrouble::Scattering, finding,
          "Let the first id step through adjacent elements, or turn a tile round in local memory."};
}

LineHint hintOnConflict(const WarpAccess& access) {
  const std::string finding =
      fmt::format("Several work-items {} in one bank, so a warp takes {} turns where {} would do.", deedOf(access),
                  access.taken, access.needed);
  if (access.isAtomic)
    return {LineTrouble::BankConflicts, finding,
            "Add up in private variables first, or keep several copies of the bins."};
  const std::optional<std::int64_t> stride = usualStrideOf(access);
  const bool walksAColumn = stride && *stride > 0 && *stride % (kBanks * kBankBytes / 2) == 0;
  return {LineTrouble::BankConflicts, finding,
          walksAColumn ? "If it is a tile, make each of its rows one element longer. Otherwise let neighbouring "
                         "work-items take neighbouring words."
                       : "Let neighbouring work-items take neighbouring words."};
}

}  // namespace

std::vector<LineHint> hintsFor(const LineProfile& line) {
  std::vector<LineHint> hints;
  if (line.scattering) hints.push_back(hintOnScattering(*line.scattering));
  if (line.conflict) hints.push_back(hintOnConflict(*line.conflict));
  if (line.divergence) {
    hints.push_back(
        {LineTrouble::Divergence,
         fmt::format("On average {} of a warp runs this line, while the rest wait.", describeShare(line.active)),
         "Give the same branch, and loops of the same length, to neighbouring work-items."});
  }
  return hints;
}

std::string describeCount(double count) {
  if (count >= 1e9) return fmt::format("{:.3g} billion", count / 1e9);
  if (count >= 1e6) return fmt::format("{:.3g} million", count / 1e6);
  const long whole = std::lround(count);
  return whole >= 1000 ? fmt::format("{},{:03}", whole / 1000, whole % 1000) : std::to_string(whole);
}

std::string describeShare(double share) {
  return share > 0 && share < 0.005 ? "<1%" : fmt::format("{:.0f}%", 100 * share);
}

}  // namespace kiln
