#include "app/cli/watch.h"

#include <cmath>
#include <cstdio>

#include "app/cli/run_review.h"
#include "core/base/model/text.h"
#include "core/run/instrument/work_item.h"

namespace kiln::cli {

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
  const Plan& plan = planned.planOrThrow();
  FrameSnapshot snapshot{plan, {}, flags.frameInputs(flags.frames - 1)};
  RunReview review(flags, engine, planned);
  review.run(plan, deadline, [&, framesLeft = flags.frames](Worker& worker) mutable {
    if (--framesLeft == 1) snapshot.state = worker.save(deadline);
  });
  const Exit exit = review.conclude(deadline);
  for (const VariableHistory& history : runCopy(engine, snapshot, following(item), deadline)) {
    std::printf("%s:%d: %s = %s\n", history.where.file.c_str(), history.where.line, history.name.c_str(),
                describe(history).c_str());
  }
  return exit;
}

}  // namespace kiln::cli
