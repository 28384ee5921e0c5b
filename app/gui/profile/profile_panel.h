// The Profile panel: what holds the frame back, and its costliest lines. While it is open, the editors' margins show
// each line's cost, and all of it follows edits.
#pragma once

#include <QCheckBox>
#include <QTreeWidget>

#include "app/gui/editor/editor_area.h"
#include "app/gui/profile/heat_margin.h"
#include "app/gui/viewer/viewer.h"
#include "app/gui/workbench/side_run.h"
#include "core/tools/profile/limiter.h"

namespace kiln::gui {

class ProfilePanel : public QWidget {
public:
  ProfilePanel(const Document& document, LiveSession& session, const LiveWork& live, EditorArea& editors,
               Viewer& viewer);

  QAction* action() const { return action_; }
  QSize sizeHint() const override { return {600, 210}; }

private:
  void layOut();
  void renewJob();
  void work(const SideErrand& errand, bool withMap);
  void clear();
  void markStale(const QString& why, Tone tone);
  void showProfile(const Profile& profile);
  void showBound(const FrameBound& bound);
  void showMap(const Array& work);
  void hideMap();

  LiveSession& session_;
  Viewer& viewer_;
  QAction* action_;
  Label *verdict_, *figures_, *status_;
  QCheckBox* map_;
  QTreeWidget* list_;
  std::vector<QPointer<HeatMargin>> margins_;
  std::vector<LineProfile> lines_;  // the costliest first
  bool inViewer_ = false;
  std::shared_ptr<const Player> quiet_;  // while the frame is timed
  SideRun side_;
};

}  // namespace kiln::gui
