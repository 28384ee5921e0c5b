#include "app/gui/watch/watcher.h"

namespace kiln::gui {
namespace {

// A variable that cannot be watched must not hide a work-item that can be followed, nor the other way round.
void notingRefusal(Sight& sight, const std::function<void()>& look) {
  try {
    look();
  } catch (const Error& error) {
    if (error.fault() != Fault::Input) throw;
    sight.problem = error.what();
  }
}

Sight sightOf(const SideErrand& errand, const std::optional<WatchTarget>& target, const std::optional<WorkItem>& item) {
  Engine& engine = errand.engine;
  Sight sight{errand.snapshot.inputs.frame};
  if (item)
    notingRefusal(sight,
                  [&] { sight.histories = runCopy(engine, errand.snapshot, following(*item), errand.deadline); });
  if (target)
    notingRefusal(sight, [&] { sight.watched = runCopy(engine, errand.snapshot, watching(*target), errand.deadline); });
  if (sight.watched) sight.summary = summaryOf(sight.watched->values);
  return sight;
}

}  // namespace

Watcher::Watcher(const Document& document, LiveSession& session, const LiveWork& live)
    : side_(document, session, live, SideRun::Rhythm::EachFrame,
            [this](const Error& error) { Q_EMIT saw({.problem = error.what()}); }) {}

void Watcher::look(std::optional<WatchTarget> target, std::optional<WorkItem> item) {
  if (target == target_ && item == item_) return;
  target_ = std::move(target);
  item_ = std::move(item);
  if (!target_ && !item_) return side_.setJob({});
  side_.setJob([this, target = target_, item = item_](const SideErrand& errand) {
    errand.show([this, sight = sightOf(errand, target, item)] { Q_EMIT saw(sight); });
  });
}

}  // namespace kiln::gui
