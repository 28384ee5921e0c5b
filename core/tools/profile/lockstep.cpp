#include "core/tools/profile/lockstep.h"

#include <algorithm>
#include <bit>

namespace kiln {
namespace {

constexpr std::uint32_t kNoSite = ~0U;

struct AccessCounts {
  std::size_t askedBytes = 0;
  std::size_t taken = 0;
  std::size_t needed = 0;
};

std::size_t wholeUnitsIn(std::size_t amount, std::size_t unit) { return (amount + unit - 1) / unit; }

// Calls `visit` once with each unit that the ranges touch. They all have the same length, and come in order.
template <class Visit>
void forEachUnit(std::span<const std::uint32_t> starts, std::uint32_t bytes, std::uint32_t unit, const Visit& visit) {
  std::uint64_t next = 0;
  for (const std::uint64_t start : starts) {
    const std::uint64_t end = (start + bytes - 1) / unit + 1;
    for (next = std::max(next, start / unit); next < end; ++next) visit(static_cast<std::uint32_t>(next));
  }
}

AccessCounts countsInGlobal(std::span<const std::uint32_t> starts, std::uint32_t bytes,
                            std::vector<std::uint32_t>& sectors) {
  AccessCounts counts{.askedBytes = bytes};
  for (std::size_t i = 1; i < starts.size(); ++i) counts.askedBytes += std::min(starts[i] - starts[i - 1], bytes);
  forEachUnit(starts, bytes, kSectorBytes, [&](std::uint32_t sector) {
    ++counts.taken;
    sectors.push_back(sector);
  });
  counts.needed = wholeUnitsIn(counts.askedBytes, kSectorBytes);
  return counts;
}

// A bank gives one word in a turn, to as many lanes as want it. Atomic operations take a turn each.
AccessCounts countsInLocal(std::span<const std::uint32_t> starts, const TraceSite& site) {
  std::array<std::size_t, kBanks> turns{};
  std::size_t words = 0;
  const auto take = [&](std::uint32_t word) {
    ++turns[word % kBanks];
    ++words;
  };
  if (site.isAtomic) {
    for (const std::uint32_t& start : starts) forEachUnit({&start, 1}, site.bytes, kBankBytes, take);
  } else {
    forEachUnit(starts, site.bytes, kBankBytes, take);
  }
  return {.taken = std::ranges::max(turns), .needed = wholeUnitsIn(words, kBanks)};
}

class WarpPlay {
public:
  WarpPlay(std::vector<LaneLog> lanes, double weight) : lanes_(std::move(lanes)), weight_(weight) {}

  // The lowest site that any lane has come to.
  std::uint32_t nextSite() const {
    std::uint32_t lowest = kNoSite;
    for (const LaneLog& lane : lanes_) {
      if (lane.events.empty() && lane.isCut) return kNoSite;
      if (!lane.events.empty()) lowest = std::min(lowest, lane.events.front().site);
    }
    return lowest;
  }

  void pass(std::uint32_t index, const TraceSite& site, SiteTally& tally) {
    running_ = 0;
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
      std::span<const CostEvent>& events = lanes_[lane].events;
      if (events.empty() || events.front().site != index) continue;
      running_ |= 1U << lane;
      places_[lane] = events.front().address + site.offset;
      events = events.subspan(1);
    }
    const int count = std::popcount(running_);
    if (tally.runs == 0 || count < std::popcount(tally.thinnest.running)) tally.thinnest = {running_, lanes_.size()};
    tally.runs += weight_;
    tally.lanes += weight_ * count;
    tally.population += weight_ * static_cast<double>(lanes_.size());
    if (site.kind == SiteKind::Access && site.bytes > 0) access(site, tally);
  }

  std::size_t distinctSectors() {
    std::ranges::sort(sectors_);
    return sectors_.size() - std::ranges::unique(sectors_).size();
  }

private:
  bool isRunning(std::size_t lane) const { return (running_ >> lane & 1) != 0; }

  void access(const TraceSite& site, SiteTally& tally) {
    starts_.clear();
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
      if (isRunning(lane)) starts_.push_back(places_[lane]);
    }
    std::ranges::sort(starts_);
    const AccessCounts counts = site.space == AddressSpace::Local ? countsInLocal(starts_, site)
                                                                  : countsInGlobal(starts_, site.bytes, sectors_);
    tally.askedBytes += weight_ * static_cast<double>(counts.askedBytes);
    tally.taken += weight_ * static_cast<double>(counts.taken);
    tally.needed += weight_ * static_cast<double>(counts.needed);
    if (counts.taken - counts.needed <= tally.worst.taken - tally.worst.needed) return;
    tally.worst = {site.space, site.memory, site.writes, site.isAtomic, site.bytes, {}, counts.taken, counts.needed};
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
      if (isRunning(lane)) tally.worst.places[lane] = places_[lane];
    }
  }

  std::vector<LaneLog> lanes_;
  double weight_;
  std::uint32_t running_ = 0;
  std::array<std::uint32_t, kWarpLanes> places_{};
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> sectors_;
};

}  // namespace

std::size_t playWarp(std::vector<LaneLog> lanes, const std::vector<TraceSite>& sites, double weight,
                     std::vector<SiteTally>& tallies) {
  WarpPlay play(std::move(lanes), weight);
  for (std::uint32_t site = play.nextSite(); site < sites.size(); site = play.nextSite())
    play.pass(site, sites[site], tallies[site]);
  return play.distinctSectors();
}

}  // namespace kiln
