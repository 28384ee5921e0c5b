// The sample of one pass, in two runs. In the first, some work-groups count their visits to each site. That tells how
// long each work-item's log would be, so in the second as many warps as there is room for keep a whole one.
#pragma once

#include "core/run/instrument/shadowing.h"
#include "core/tools/profile/lockstep.h"

namespace kiln {

// What a pass does in one frame, scaled up from its sample.
struct PassCounts {
  std::shared_ptr<const TracedProgram> program;
  std::vector<double> visits;      // for each site
  std::vector<SiteTally> tallies;  // for each site; only their ratios mean anything
  double sectors = 0;              // distinct ones within each warp
};

// Up to eight of that many runs of a pass, evenly spread.
std::vector<int> sampledTurnsOf(int runs);

class CostSample {
public:
  // The pass runs so many times in the frame.
  CostSample(const Plan& plan, int launch, int runs, TracedCopy copy, const DeviceInfo& device);

  // Gives the launch its shadow for the next of the two runs.
  void equip(Plan& plan, const DeviceInfo& device) const;
  void readCounts(const RanCopy& ran);
  PassCounts readLogs(const RanCopy& ran) const;
  void addNotes(std::vector<std::string>& notes) const;

private:
  struct SampledWarp {
    std::size_t firstSlot = 0;
    std::size_t population = 0;
    double weight = 1;  // how many it stands for
    std::size_t events = 0;
  };

  std::size_t siteCount() const { return copy_.tables->sites.size(); }
  std::span<const std::uint32_t> countsOf(const Array& record, std::size_t slot) const;
  void addWarps(const SampledTurn& turn, std::size_t firstSlot);
  void chooseLogged(const Array& record);
  void makeRoomFor(const SampledWarp& warp, const Array& record);
  std::vector<LaneLog> logsOf(const SampledWarp& warp, const Array& record) const;

  int launch_;
  std::string pass_;
  std::string record_;
  int runs_;
  std::vector<int> turns_;
  TracedCopy copy_;
  CostOrders orders_;
  std::size_t recordWords_ = 0;
  // After the first run.
  std::vector<double> visits_;
  std::vector<SampledWarp> warps_;
  std::vector<SampledWarp> drawn_;   // by chance, so they stand for the rest
  std::vector<SampledWarp> sought_;  // for a site that none of those passes
  std::vector<LogPlace> places_;     // for each slot
  std::size_t groupItems_ = 0;
  bool skipsGroups_ = false;
  bool cutsLogs_ = false;
};

}  // namespace kiln
