// Where playback stands: the time and number of the present frame, and where a simulation's kept state is. Pure.
#pragma once

#include "core/run/live/job.h"

namespace kiln {

class Playhead {
public:
  // A copy of the kept state that outlives any worker.
  struct Checkpoint {
    State state;
    int frame = 0;  // the one that starts from it
  };

  // How the next frame follows from the present one.
  enum class Move {
    Redraw,  // the same frame again
    Step,    // on by one frame, and a sixtieth of a second
    Play,    // on by one frame, and the time that has passed
  };

  const FrameInputs& inputs() const { return inputs_; }
  const Checkpoint& checkpoint() const { return checkpoint_; }
  // Whether the runner holds kept state that the checkpoint lacks.
  bool checkpointIsOld() const { return home_ == Home::Runner && checkpoint_.frame < inputs_.frame; }

  // Goes to the frame that is to run now. Returns the state that the runner must be given first, if any.
  std::optional<State> moveOn(Move move, bool stateful, Instant now);
  // The same for a sketch, which leaves the runner as it is.
  void moveClock(Move move, Instant now);
  // The time until the next frame does not count.
  void stopClock() { lastPlayed_.reset(); }
  // To frame 0, with no kept state.
  void restart();
  // To frame 0, for a plan that keeps new resources. Those that it shares with the plan before keep their contents.
  void startAfresh();

  // A simulation keeps its frame and its state, since only running it could tell what they are at another time.
  void seek(double seconds, bool stateful);

  void setKeys(std::set<int> down) { inputs_.keys = std::move(down); }
  void movePointer(double x, double y, int buttons);
  // A frame has been given the pointer's movement so far.
  void consumeMovement();

  void keep(Checkpoint checkpoint) { checkpoint_ = std::move(checkpoint); }
  // The runner is gone or new, so the next frame starts from the checkpoint.
  void detach() { home_ = Home::Checkpoint; }
  // A new runner has drawn the present frame already, of a plan that keeps nothing.
  void attachDrawn();

private:
  enum class Home { Runner, Checkpoint };  // of the kept state that the next frame starts from
  enum class Present { ToRun, HasRun };

  FrameInputs inputs_;
  Present present_ = Present::ToRun;
  Home home_ = Home::Runner;
  Checkpoint checkpoint_;
  std::optional<Instant> lastPlayed_;
};

}  // namespace kiln
