#include "app/cli/profile.h"

#include <fmt/core.h>

#include <cmath>
#include <filesystem>

#include "app/cli/json.h"
#include "app/cli/run_review.h"
#include "core/tools/profile/hints.h"
#include "core/tools/profile/limiter.h"

namespace kiln::cli {
namespace {

nlohmann::json numberOrNull(const std::optional<double>& number) {
  return number ? nlohmann::json(*number) : nlohmann::json();
}

nlohmann::json lineAsJson(const LineProfile& line) {
  nlohmann::json hints = nlohmann::json::array();
  for (const LineHint& hint : hintsFor(line)) hints.push_back(hint.finding + " " + hint.remedy);
  return {{"file", line.where.file},
          {"line", line.where.line},
          {"visits", std::llround(line.visits)},
          {"active", line.active},
          {"coalescing", numberOrNull(line.coalescing)},
          {"bank_conflicts", numberOrNull(line.bankConflicts)},
          {"share", line.share},
          {"hints", hints}};
}

void printProfileAsJson(const Profile& profile, const FrameBound& bound) {
  nlohmann::json lines = nlohmann::json::array();
  for (const LineProfile& line : profile.lines) lines.push_back(lineAsJson(line));
  const nlohmann::json counted{{"cost", profile.totals.cost},
                               {"bytes", profile.totals.memoryBytes},
                               {"operations", profile.totals.operations},
                               {"launches", profile.totals.launches}};
  const nlohmann::json timed{{"kernel_ms", bound.timed.count()},
                             {"copy_bytes_per_second", bound.rates.bytesPerSecond},
                             {"peak_operations_per_second", bound.rates.operationsPerSecond},
                             {"launch_ms", bound.rates.launch.count()}};
  printJson({{"lines", lines},
             {"bound", nameOf(bound.limiter)},
             {"counted", counted},
             {"timed", timed},
             {"notes", profile.notes}});
}

std::string placeText(const Location& where) {
  return fmt::format("{}:{}", std::filesystem::path(where.file).filename().string(), where.line);
}

void printProfileAsText(const Profile& profile, const FrameBound& bound) {
  constexpr const char* kRow = "{:<24} {:>5} {:>14} {:>7} {:>11} {:>11}\n";
  fmt::print(kRow, "line", "cost", "visits", "active", "coalescing", "bank turns");
  for (const LineProfile& line : profile.lines) {
    if (line.visits == 0) continue;
    fmt::print(kRow, placeText(line.where), describeShare(line.share), describeCount(line.visits),
               describeShare(line.active), line.coalescing ? describeShare(*line.coalescing) : "-",
               line.bankConflicts ? fmt::format("{:.3g}", *line.bankConflicts) : "-");
  }
  // A line that costs next to nothing is not worth mending.
  constexpr double kWorthAHint = 0.02;
  for (const LineProfile& line : profile.lines) {
    for (const LineHint& hint : line.share < kWorthAHint ? std::vector<LineHint>() : hintsFor(line))
      fmt::print("\n{}: {}\n  {}\n", placeText(line.where), hint.finding, hint.remedy);
  }
  fmt::print("\n{}\n", describe(bound));
  for (const std::string& figure : figuresBehind(bound)) fmt::print("  {}\n", figure);
}

}  // namespace

Exit runProfile(const JobFlags& flags) {
  const Deadline deadline = flags.deadline();
  Preset preset = presetOf(flags);
  Engine engine = openEngine(flags, deadline);
  engine.setOutput([](Stream, std::string_view) {});
  const Planned planned = prepareTriedPlan(flags, preset, engine, deadline);
  const ReviewedFrame last = reviewUpToLastFrame(flags, engine, planned, deadline);
  const Profile profile = profileOf(engine, last.snapshot, deadline);
  const Milliseconds timed = timeOfFrame(engine, last.snapshot, deadline);
  const FrameBound bound = boundOf(profile.totals, ratesOf(engine.device(), deadline), timed);
  for (const std::string& note : profile.notes) print({{Severity::Note, {}, note}});
  if (flags.json) {
    printProfileAsJson(profile, bound);
  } else {
    printProfileAsText(profile, bound);
  }
  return last.exit;
}

}  // namespace kiln::cli
