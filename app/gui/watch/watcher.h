// Keeps a watched variable and a followed work-item in step with the picture.
#pragma once

#include "app/gui/workbench/side_run.h"
#include "core/data/display/summary.h"
#include "core/run/instrument/watch.h"
#include "core/run/instrument/work_item.h"

namespace kiln::gui {

struct Sight {
  int frame = 0;
  std::optional<Watched> watched;
  Summary summary;  // of its values
  std::vector<VariableHistory> histories;
  std::string problem;  // why a part is missing
};

class Watcher : public QObject {
  Q_OBJECT
public:
  Watcher(const Document& document, LiveSession& session, const LiveWork& live);

  const std::optional<WatchTarget>& target() const { return target_; }
  const std::optional<WorkItem>& item() const { return item_; }
  // With neither, the worker is let go.
  void look(std::optional<WatchTarget> target, std::optional<WorkItem> item);

  std::optional<Plan> plan() const { return side_.plan(); }

Q_SIGNALS:
  void saw(const kiln::gui::Sight& sight);

private:
  std::optional<WatchTarget> target_;
  std::optional<WorkItem> item_;
  SideRun side_;
};

}  // namespace kiln::gui
