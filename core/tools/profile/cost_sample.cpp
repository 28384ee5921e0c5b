#include "core/tools/profile/cost_sample.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>

namespace kiln {
namespace {

constexpr std::size_t kWordBytes = sizeof(std::uint32_t);
constexpr std::size_t kEventWords = sizeof(CostEvent) / kWordBytes;
constexpr std::size_t kHeadsAt = kSpareEvents * kEventWords;

// For each pass. They keep a profile's time near that of a build.
constexpr std::size_t kMostCounters = std::size_t{2} << 20;
constexpr std::size_t kMostSampledItems = 16384;
constexpr std::size_t kFewestSampledItems = 512;  // in a turn
constexpr std::size_t kMostDrawnEvents = std::size_t{1} << 20;
constexpr std::size_t kMostLaneEvents = std::size_t{1} << 16;
constexpr std::size_t kMostEvents = std::size_t{8} << 20;

std::size_t productOf(const Range& range) {
  return std::accumulate(range.begin(), range.end(), std::size_t{1}, std::multiplies());
}

std::size_t sumOf(std::span<const std::uint32_t> counts) {
  return std::accumulate(counts.begin(), counts.end(), std::size_t{0});
}

}  // namespace

std::vector<int> sampledTurnsOf(int runs) {
  constexpr int kMostTurns = 8;
  const int count = std::min(runs, kMostTurns);
  std::vector<int> turns(count);
  for (int i = 0; i < count; ++i) turns[i] = (2 * i + 1) * runs / (2 * count);
  return turns;
}

CostSample::CostSample(const Plan& plan, int launch, int runs, TracedCopy copy, const DeviceInfo& device)
    : launch_(launch),
      pass_(plan.launches.at(launch).name),
      record_(fmt::format("(costs of pass {})", launch)),
      runs_(runs),
      turns_(sampledTurnsOf(runs)),
      copy_(std::move(copy)) {
  const Launch& planned = plan.launches[launch];
  const std::size_t items =
      std::max(std::min(kMostCounters / siteCount(), kMostSampledItems) / turns_.size(), kFewestSampledItems);
  // A whole work-group is always taken, however large.
  const bool knowsGroup = !plan.launchesVary() && !planned.local.empty();
  std::size_t slots = std::max(items, knowsGroup ? productOf(planned.local) : device.maxWorkGroup);
  if (!plan.launchesVary()) slots = std::min(slots, productOf(planned.global) + kWarpLanes);
  const std::size_t countsAt = kHeadsAt + turns_.size() * sizeof(SampledTurn) / kWordBytes;
  orders_ = {.sampledItems = static_cast<std::uint32_t>(items),
             .slots = static_cast<std::uint32_t>(slots),
             .countsAt = static_cast<std::uint32_t>(countsAt)};
  recordWords_ = countsAt + turns_.size() * slots * siteCount();
  recordWords_ += recordWords_ % kEventWords;
}

void CostSample::equip(Plan& plan, const DeviceInfo& device) const {
  const std::size_t placeBytes = places_.size() * sizeof(LogPlace);
  Blob orders = Blob::zeros(sizeof orders_ + placeBytes);
  std::memcpy(orders.writable(), &orders_, sizeof orders_);
  if (placeBytes > 0) std::memcpy(orders.writable() + sizeof orders_, places_.data(), placeBytes);
  const int record = addRecord(plan, record_, {Element::tight(Scalar::UInt), {recordWords_}, false}, false, device);
  plan.launches.at(launch_).shadow = Shadow{copy_.program, record, orders, turns_, endsTheFrame(plan, launch_)};
}

std::span<const std::uint32_t> CostSample::countsOf(const Array& record, std::size_t slot) const {
  return {record.bytes.as<std::uint32_t>() + orders_.countsAt + slot * siteCount(), siteCount()};
}

void CostSample::addWarps(const SampledTurn& turn, std::size_t firstSlot) {
  // A wild kernel may have written anywhere.
  if (turn.groupItems == 0 || std::size_t{turn.groupItems} * turn.runs > orders_.slots) return;
  groupItems_ = turn.groupItems;
  skipsGroups_ |= turn.stride > 1;
  const double turnWeight = static_cast<double>(runs_) / static_cast<double>(turns_.size());
  for (std::size_t run = 0; run < turn.runs; ++run) {
    const bool isLast = run + 1 == turn.runs;
    const double weight = turnWeight * (isLast ? turn.lastRunGroups : turn.stride);
    const bool mayBeShort = isLast && turn.lastRunGroups == 1;
    const std::size_t items = mayBeShort ? std::min(turn.lastGroupItems, turn.groupItems) : turn.groupItems;
    for (std::size_t first = 0; first < items; first += kWarpLanes)
      warps_.push_back({firstSlot + run * turn.groupItems + first, std::min(kWarpLanes, items - first), weight});
  }
}

void CostSample::readCounts(const RanCopy& ran) {
  const Array record = ran.worker.read(record_, ran.deadline).array;
  const auto* heads = reinterpret_cast<const SampledTurn*>(record.bytes.as<std::uint32_t>() + kHeadsAt);
  for (std::size_t turn = 0; turn < turns_.size(); ++turn) addWarps(heads[turn], turn * orders_.slots);
  visits_.assign(siteCount(), 0);
  for (SampledWarp& warp : warps_) {
    for (std::size_t lane = 0; lane < warp.population; ++lane) {
      const std::span<const std::uint32_t> counts = countsOf(record, warp.firstSlot + lane);
      for (std::size_t site = 0; site < counts.size(); ++site) visits_[site] += warp.weight * counts[site];
      warp.events += std::min(sumOf(counts), kMostLaneEvents);
    }
  }
  chooseLogged(record);
}

void CostSample::makeRoomFor(const SampledWarp& warp, const Array& record) {
  for (std::size_t slot = warp.firstSlot; slot < warp.firstSlot + warp.population; ++slot) {
    const std::size_t wanted = sumOf(countsOf(record, slot));
    const std::size_t events = std::min(wanted, kMostLaneEvents);
    cutsLogs_ |= events < wanted;
    places_[slot] = {static_cast<std::uint32_t>(recordWords_), static_cast<std::uint32_t>(events)};
    recordWords_ += (events + 1) * kEventWords;
  }
}

void CostSample::chooseLogged(const Array& record) {
  orders_.hasLogs = 1;
  places_.resize(turns_.size() * orders_.slots);
  // Every so many would fall in with the warps of a group, of which the first often does the most.
  std::vector<SampledWarp> shuffled = warps_;
  std::ranges::shuffle(shuffled, std::mt19937());
  std::vector<bool> isPassed(siteCount());
  std::size_t events = 0;
  for (const SampledWarp& warp : shuffled) {
    const bool isDrawn = events < kMostDrawnEvents;
    bool bringsASite = false;
    for (std::size_t lane = 0; lane < warp.population; ++lane) {
      const std::span<const std::uint32_t> counts = countsOf(record, warp.firstSlot + lane);
      for (std::size_t site = 0; site < counts.size(); ++site) {
        if (counts[site] == 0 || isPassed[site]) continue;
        isPassed[site] = true;
        bringsASite = true;
      }
    }
    if (!isDrawn && (!bringsASite || events > kMostEvents)) continue;
    (isDrawn ? drawn_ : sought_).push_back(warp);
    events += warp.events;
    makeRoomFor(warp, record);
  }
}

// A kernel whose work-items race may do more in the second run than it did in the first.
std::vector<LaneLog> CostSample::logsOf(const SampledWarp& warp, const Array& record) const {
  std::vector<LaneLog> logs;
  for (std::size_t slot = warp.firstSlot; slot < warp.firstSlot + warp.population; ++slot) {
    const LogPlace& place = places_[slot];
    const std::size_t made = sumOf(countsOf(record, slot));
    const auto* first = reinterpret_cast<const CostEvent*>(record.bytes.as<std::uint32_t>() + place.at);
    logs.push_back({{first, std::min<std::size_t>(made, place.events)}, made > place.events});
  }
  return logs;
}

PassCounts CostSample::readLogs(const RanCopy& ran) const {
  const Array record = ran.worker.read(record_, ran.deadline).array;
  const std::vector<TraceSite>& sites = copy_.tables->sites;
  PassCounts counts{copy_.tables, visits_, std::vector<SiteTally>(sites.size())};
  double drawnWeight = 0;
  for (const SampledWarp& warp : drawn_) {
    const std::size_t sectors = playWarp(logsOf(warp, record), sites, warp.weight, counts.tallies);
    counts.sectors += warp.weight * static_cast<double>(sectors);
    drawnWeight += warp.weight;
  }
  double allWeight = 0;
  for (const SampledWarp& warp : warps_) allWeight += warp.weight;
  if (drawnWeight > 0) counts.sectors *= allWeight / drawnWeight;

  std::vector<SiteTally> rare(sites.size());
  for (const SampledWarp& warp : sought_) playWarp(logsOf(warp, record), sites, warp.weight, rare);
  for (std::size_t site = 0; site < sites.size(); ++site) {
    if (counts.tallies[site].runs == 0) counts.tallies[site] = rare[site];
  }
  return counts;
}

void CostSample::addNotes(std::vector<std::string>& notes) const {
  std::size_t items = 0;
  for (const SampledWarp& warp : warps_) items += warp.population;
  const std::string ofRuns =
      std::ssize(turns_) < runs_ ? fmt::format(" in {} of its {} runs", turns_.size(), runs_) : "";
  if (skipsGroups_ || !ofRuns.empty()) {
    notes.push_back(
        fmt::format("'{}' is sampled: its counts are scaled up from {} work-items{}.", pass_, items, ofRuns));
  } else if (drawn_.size() < warps_.size()) {
    notes.push_back(fmt::format("The visits of '{}' are exact, and its other figures are sampled from {} of {} warps.",
                                pass_, drawn_.size(), warps_.size()));
  }
  if (cutsLogs_) {
    notes.push_back(
        fmt::format("The work-items of '{}' run long, so only their first {} steps are played in step. "
                    "Later lines have visits, but no other figures.",
                    pass_, kMostLaneEvents));
  }
  if (groupItems_ % kWarpLanes != 0) {
    notes.push_back(
        fmt::format("A work-group of '{}' has {} work-items, so its last warp is never full. A multiple of "
                    "{} wastes no lanes.",
                    pass_, groupItems_, kWarpLanes));
  }
}

}  // namespace kiln
