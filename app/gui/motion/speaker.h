// Plays the preset's sound in step with the frames that are shown.
#pragma once

#include <QElapsedTimer>
#include <QTimer>

#include "core/data/media/sound.h"
#include "core/run/live/task_queue.h"

namespace kiln {
class Player;
}

namespace kiln::gui {

class Messages;

class Speaker : public QObject {
public:
  Speaker(const Player& player, Messages& messages, QObject* parent);

  bool isMuted() const { return isMuted_; }
  void setMuted(bool muted);

private:
  void follow();
  void stop();

  const Player& player_;
  Messages& messages_;
  bool isMuted_;
  bool hasFailed_ = false;  // it is not tried again until the user switches the sound on anew
  std::optional<SoundTrack> playing_;
  QElapsedTimer sinceStart_;
  QTimer starved_;  // of frames
  TaskQueue tasks_;
};

}  // namespace kiln::gui
