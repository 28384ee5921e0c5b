#include "app/cli/watch.h"

#include <cmath>
#include <cstdio>

#include "app/cli/run_review.h"
#include "core/base/model/text.h"
#include "core/tools/stepping/moment.h"

namespace kiln::cli {
namespace {

void printValue(const Location& where, const std::string& name, const std::string& value) {
  std::printf("%s:%d: %s = %s\n", where.file.c_str(), where.line, name.c_str(), value.c_str());
}

// As for variables, a line that is passed many times lists its first stores and its last.
void printStores(const RecordedRun& run) {
  const std::vector<ListedStore> stores = storesOf(run);
  std::map<std::pair<std::string, int>, std::size_t> counts;
  for (const ListedStore& store : stores) ++counts[{store.where.file, store.where.line}];
  std::map<std::pair<std::string, int>, std::size_t> seen;
  for (const ListedStore& store : stores) {
    const std::size_t count = counts[{store.where.file, store.where.line}];
    const std::size_t number = ++seen[{store.where.file, store.where.line}];
    if (number <= kListedVisits) printValue(store.where, store.place, store.value);
    if (number > kListedVisits && number == count)
      printValue(store.where, store.place, store.value + " (the last of " + std::to_string(count) + " stores)");
  }
  if (run.isCut) print({{Severity::Note, {}, "The work-item runs long, so its later stores are not listed."}});
}

}  // namespace

WatchTarget watchTargetOf(const std::string& flag, const Preset& preset) {
  const std::size_t beforeName = flag.rfind(':');
  const std::string place = flag.substr(0, beforeName);
  const std::size_t beforeLine = place.rfind(':');
  const bool hasFile = beforeLine != std::string::npos;
  const double line = parseNumber(hasFile ? place.substr(beforeLine + 1) : place).value_or(0);
  const bool hasName = beforeName != std::string::npos && beforeName + 1 < flag.size();
  const bool hasLine = line >= 1 && line <= 1e9 && line == std::floor(line);
  if (!hasName || !hasLine) throw Error("--watch takes [FILE:]LINE:NAME, as in 12:sum, not '" + flag + "'.");
  const std::string file = hasFile ? place.substr(0, beforeLine) : sourcesOf(preset).at(0).path;
  return {{file, static_cast<int>(line)}, flag.substr(beforeName + 1)};
}

Exit runFollow(const JobFlags& flags, const FollowFlags& follow) {
  const Deadline deadline = flags.deadline();
  const WorkItem item{follow.pass, parseId(follow.item)};
  Preset preset = presetOf(flags);
  Engine engine = openEngine(flags, deadline);
  engine.setOutput([](Stream, std::string_view) {});  // what every work-item prints would bury the one that is followed
  const Planned planned = prepareTriedPlan(flags, preset, engine, deadline);
  const ReviewedFrame last = reviewUpToLastFrame(flags, engine, planned, deadline);
  for (const VariableHistory& history : runCopy(engine, last.snapshot, following(item), deadline))
    printValue(history.where, history.name, describe(history));
  try {
    printStores(runCopy(engine, last.snapshot, recordingOf(item, {}), deadline));
  } catch (const Error& error) {
    if (error.fault() != Fault::Input) throw;
    print({{Severity::Note, error.where(),
            std::string("Stores into arrays and buffers are not listed. ") + error.what()}});
  }
  return last.exit;
}

}  // namespace kiln::cli
