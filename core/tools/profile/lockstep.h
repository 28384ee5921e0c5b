// Plays the logs of a warp's work-items in step, as a GPU would run them, and counts what each site takes.
#pragma once

#include <span>

#include "core/tools/profile/profile.h"

namespace kiln {

// Sums over the times that a warp passes one site.
struct SiteTally {
  double runs = 0;
  double lanes = 0;       // that took part
  double population = 0;  // that the warp has
  double askedBytes = 0;  // distinct ones
  double taken = 0;       // sectors, or turns
  double needed = 0;
  WarpLanes thinnest;
  WarpAccess worst;
};

struct LaneLog {
  std::span<const CostEvent> events;
  bool isCut = false;  // the play ends where such a log does
};

// Adds `weight` times the warp's counts to `tallies`, which has one for each site. Returns how many distinct sectors
// the warp touches in all.
std::size_t playWarp(std::vector<LaneLog> lanes, const std::vector<TraceSite>& sites, double weight,
                     std::vector<SiteTally>& tallies);

}  // namespace kiln
