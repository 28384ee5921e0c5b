// Under a moving picture: the scrubber, the switch of the loop, and the choice of sound.
#pragma once

#include <QAction>
#include <QMenu>

#include "app/gui/motion/scrubber.h"

namespace kiln {
class LiveSession;
struct Prepared;
}  // namespace kiln

namespace kiln::gui {

class PresetEdits;

class TimeBar : public QWidget {
public:
  TimeBar(LiveSession& session, PresetEdits& edits, QMenu* soundMenu);

  QAction* loopAction() const { return loop_; }

private:
  void follow(const Prepared& prepared);
  void switchLoop(bool on);

  PresetEdits& edits_;
  Scrubber* scrubber_;
  QAction* loop_;
  double lastKeyframe_ = 0;
};

}  // namespace kiln::gui
