#include "core/run/live/playhead.h"

#include <cmath>

namespace kiln {

std::optional<State> Playhead::moveOn(Move move, bool stateful, Instant now) {
  // A simulation draws the same frame again from its checkpoint. With none at hand it has to move on by one.
  if (stateful && move == Move::Redraw && present_ == Present::HasRun) {
    if (checkpointIsOld()) {
      move = Move::Step;
    } else {
      home_ = Home::Checkpoint;
    }
  }

  std::optional<State> restore;
  if (home_ == Home::Checkpoint && stateful) {
    restore = checkpoint_.state;
    inputs_.frame = checkpoint_.frame;
    present_ = Present::ToRun;
  } else if (home_ == Home::Checkpoint) {
    restore = State();
  }
  home_ = Home::Runner;
  moveClock(move, now);
  return restore;
}

void Playhead::moveClock(Move move, Instant now) {
  constexpr Seconds kStep(1.0 / 60);
  if (move != Move::Redraw && present_ == Present::HasRun) {
    const Seconds passed = move == Move::Play && lastPlayed_ ? Seconds(now - *lastPlayed_) : kStep;
    inputs_.time += passed.count();
    ++inputs_.frame;
  }
  present_ = Present::HasRun;
  if (move == Move::Play) lastPlayed_ = now;
}

void Playhead::restart() {
  startAfresh();
  checkpoint_ = {};
  home_ = Home::Checkpoint;
}

void Playhead::startAfresh() {
  inputs_.time = 0;
  inputs_.frame = 0;
  present_ = Present::ToRun;
  checkpoint_.frame = 0;
  // The runner has newer contents than the checkpoint, which would pass for those of frame 0.
  if (home_ == Home::Runner) checkpoint_.state = {};
  stopClock();
}

void Playhead::seek(double seconds, bool stateful) {
  constexpr double kFramesPerSecond = 60;
  inputs_.time = seconds;
  if (!stateful) inputs_.frame = static_cast<int>(std::lround(seconds * kFramesPerSecond));
  stopClock();
}

void Playhead::movePointer(double x, double y, int buttons) {
  Pointer& pointer = inputs_.pointer;
  const double dx = pointer.dx + x - pointer.x;
  const double dy = pointer.dy + y - pointer.y;
  pointer = {x, y, dx, dy, buttons};
}

void Playhead::consumeMovement() {
  inputs_.pointer.dx = 0;
  inputs_.pointer.dy = 0;
}

void Playhead::attachDrawn() {
  home_ = Home::Runner;
  present_ = Present::HasRun;
}

}  // namespace kiln
