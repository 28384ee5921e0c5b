// What the tests of the state machines share.
#pragma once

#include <gmock/gmock.h>

#include "tests/run/live/simulated_loop.h"

namespace kiln {

class LiveLoop : public testing::Test, public SimulatedLoop {
protected:
  using Kind = MadeUpCode::Kind;
  using Flaw = MadeUpCode::Flaw;

  static constexpr MadeUpCode kStill{Kind::Still};
  static constexpr MadeUpCode kMoving{Kind::Moving};
  static constexpr MadeUpCode kSimulation{Kind::Simulation};

  void comeToRest() {
    ASSERT_TRUE(waitUntil([this] { return isAtRest(); }));
  }
  void waitForFrame(int number) {
    ASSERT_TRUE(waitUntil([&] { return frameNumber() == number; }));
  }
  double time() const { return playback.frame().inputs.time; }
};

}  // namespace kiln
