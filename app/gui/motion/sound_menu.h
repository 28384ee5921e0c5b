// The Sound menu, and the question before a preset may use the microphone or the camera.
#pragma once

#include <QMenu>

#include "app/gui/motion/speaker.h"

namespace kiln {
class LiveSession;
struct Prepared;
}  // namespace kiln

namespace kiln::gui {

class LiveWork;
class PresetEdits;

class SoundMenu : public QMenu {
public:
  SoundMenu(LiveSession& session, LiveWork& live, PresetEdits& edits, Messages& messages, QWidget* window);

private:
  void choose(std::string_view sound);
  void askForConsent(const Prepared& prepared);

  LiveWork& live_;
  PresetEdits& edits_;
  Messages& messages_;
};

}  // namespace kiln::gui
