#include "core/tools/profile/lines.h"

#include <bit>
#include <map>

namespace kiln {
namespace {

// What a warp pays, in turns of local memory. These are about the ratios of a GPU's throughputs.
constexpr double kSectorCost = 4;
constexpr double kOperationCost = 0.25;

// A line is marked once its warps take half as much again as they need, and at least this much more.
constexpr double kWastefulRatio = 1.5;
constexpr double kFewestWastedSectors = 2;
constexpr double kDivergentShare = 0.75;

// Sums over a frame, for one line.
struct LineSums {
  struct Presence {
    double visits = 0;
    double lanes = 0;
    double population = 0;
    WarpLanes thinnest{~0U};
  };

  Presence first;   // of its first statement
  Presence access;  // of its busiest access, for a line that only continues a statement
  bool hasStatement = false;
  double askedBytes = 0;
  double sectors = 0;
  double localRuns = 0;
  double turns = 0;
  double cost = 0;
  std::optional<WarpAccess> scattering;
  std::optional<WarpAccess> conflict;
};

// One site of one pass, scaled to the frame.
struct SiteInFrame {
  double visits;
  const SiteTally& tally;

  // With no log of the site, its warps are taken to be full.
  double warpRuns() const { return tally.lanes > 0 ? visits * tally.runs / tally.lanes : visits / kWarpLanes; }
  double scaled(double sum) const { return tally.lanes > 0 ? visits * sum / tally.lanes : 0; }

  void addTo(LineSums::Presence& presence) const {
    presence.visits += visits;
    presence.lanes += scaled(tally.lanes);
    presence.population += scaled(tally.population);
    if (tally.runs > 0 && std::popcount(tally.thinnest.running) <= std::popcount(presence.thinnest.running))
      presence.thinnest = tally.thinnest;
  }

  bool wastes(double leastForEachRun) const {
    return tally.runs > 0 && tally.taken >= kWastefulRatio * tally.needed &&
           tally.taken - tally.needed >= leastForEachRun * tally.runs;
  }
};

void keepWorse(std::optional<WarpAccess>& kept, const WarpAccess& other) {
  if (!kept || other.taken - other.needed > kept->taken - kept->needed) kept = other;
}

class LineAdder {
public:
  void add(const PassCounts& pass) {
    const TracedProgram& program = *pass.program;
    totals_.memoryBytes += pass.sectors * kSectorBytes;
    for (const TracedStatement& statement : program.statements) {
      const SiteInFrame site{pass.visits[statement.site], pass.tallies[statement.site]};
      LineSums& line = lineAt(statement.where);
      line.cost += kOperationCost * statement.operations * site.warpRuns();
      totals_.operations += statement.operations * site.warpRuns() * kWarpLanes;
      line.hasStatement |= statement.leadsLine;
      if (statement.leadsLine) site.addTo(line.first);
    }
    for (std::size_t i = 0; i < program.sites.size(); ++i) {
      if (program.sites[i].kind == SiteKind::Access) addAccess(program.sites[i], {pass.visits[i], pass.tallies[i]});
    }
  }

  Profile finish() const {
    Profile profile{.totals = totals_};
    for (const auto& [place, sums] : lines_) profile.totals.cost += sums.cost;
    for (const auto& [place, sums] : lines_) {
      if (place.second > 0) profile.lines.push_back(lineFrom({place.first, place.second}, sums, profile.totals.cost));
    }
    return profile;
  }

private:
  LineSums& lineAt(const Location& where) { return lines_[{where.file, where.line}]; }

  void addAccess(const TraceSite& access, const SiteInFrame& site) {
    LineSums& line = lineAt(access.where);
    if (site.visits > line.access.visits) site.addTo(line.access = {});
    const double taken = site.scaled(site.tally.taken);
    const double trips = access.reads && access.writes && !access.isAtomic ? 2 : 1;
    if (access.space == AddressSpace::Global) {
      line.askedBytes += trips * site.scaled(site.tally.askedBytes);
      line.sectors += trips * taken;
      line.cost += kSectorCost * trips * taken;
      if (site.wastes(kFewestWastedSectors)) keepWorse(line.scattering, site.tally.worst);
    } else {
      line.localRuns += trips * site.scaled(site.tally.runs);
      line.turns += trips * taken;
      line.cost += trips * taken;
      totals_.operations += trips * taken / kOperationCost * kWarpLanes;
      if (site.wastes(0)) keepWorse(line.conflict, site.tally.worst);
    }
  }

  static LineProfile lineFrom(const Location& where, const LineSums& sums, double wholeCost) {
    const LineSums::Presence& presence = sums.hasStatement ? sums.first : sums.access;
    LineProfile line{
        .where = where, .visits = presence.visits, .scattering = sums.scattering, .conflict = sums.conflict};
    line.active = presence.visits > 0 ? 1 : 0;
    if (presence.population > 0) line.active = presence.lanes / presence.population;
    if (presence.visits > 0 && line.active < kDivergentShare) line.divergence = presence.thinnest;
    if (sums.sectors > 0) line.coalescing = sums.askedBytes / (sums.sectors * kSectorBytes);
    if (sums.localRuns > 0) line.bankConflicts = sums.turns / sums.localRuns;
    if (wholeCost > 0) line.share = sums.cost / wholeCost;
    return line;
  }

  std::map<std::pair<std::string, int>, LineSums> lines_;
  ProfileTotals totals_;
};

}  // namespace

Profile profileFrom(const std::vector<PassCounts>& passes) {
  LineAdder adder;
  for (const PassCounts& pass : passes) adder.add(pass);
  return adder.finish();
}

}  // namespace kiln
