// How new code takes over, what becomes of the kept state, and what the loop survives.
#include "tests/run/live/loop_fixture.h"

namespace kiln {
namespace {

using testing::HasSubstr;

TEST_F(LiveLoop, OldCodeRunsOnUntilNewCodeHasDrawnOnASpare) {
  const std::size_t old = open(kMoving);
  const std::optional<WorkerId> oldRunner = roster.runner();
  const std::size_t edit = define({.kind = Kind::Moving, .frameTime = Milliseconds(500)});
  type(edit);
  ASSERT_TRUE(waitUntil([&] { return playback.behind(); }));
  const int atTheOffer = frameNumber();
  wait(400);
  EXPECT_TRUE(shows(old));
  EXPECT_NEAR(frameNumber() - atTheOffer, 400.0 / 16, 1);
  ASSERT_TRUE(waitToSee(edit));
  EXPECT_NE(roster.runner(), oldRunner);
  EXPECT_EQ(killedProcesses, 0);
}

TEST_F(LiveLoop, ANewValueNeedsNeitherABuildNorASpare) {
  const std::size_t text = open(kStill);
  const std::optional<WorkerId> runner = roster.runner();
  setValue(7);
  EXPECT_TRUE(waitToSee(text));
  EXPECT_EQ(roster.runner(), runner);
  EXPECT_EQ(builds.size(), 1);
}

TEST_F(LiveLoop, APlanWithTheSameResourcesKeepsTheState) {
  open(kSimulation);
  waitForFrame(20);
  open(kSimulation);
  setValue(3);
  wait(500);
  // Through both swaps, no frame was skipped or run twice.
  EXPECT_GT(frames.size(), 50);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    EXPECT_EQ(frames[i].inputs.frame, i);
    EXPECT_EQ(countIn(frames[i]), i + 1);
  }
}

TEST_F(LiveLoop, TheStateMovesToAnotherDevice) {
  const std::size_t text = open(kSimulation);
  waitForFrame(20);
  chooseDevice("second", DeviceType::Gpu);
  ASSERT_TRUE(waitToSee(text));
  EXPECT_GT(count(), 21);
  EXPECT_EQ(count(), frameNumber() + 1);
}

TEST_F(LiveLoop, ASlowSimulationKeepsItsStateWhenAnEditMakesItQuick) {
  open({.kind = Kind::Simulation, .frameTime = Milliseconds(5000)});
  waitForFrame(3);
  open(kSimulation);
  EXPECT_EQ(frameNumber(), 5);
  EXPECT_EQ(count(), 6);
}

TEST_F(LiveLoop, APlanThatKeepsSomethingNewStartsFromFrameZero) {
  open(kSimulation);
  waitForFrame(20);
  open({.kind = Kind::Simulation, .keptResource = 2});
  EXPECT_EQ(frameNumber(), 0);
  EXPECT_EQ(time(), 0);
  EXPECT_EQ(count(), 1);
}

TEST_F(LiveLoop, ASimulationThatComesBackAfterOtherCodeHasNoOldState) {
  open(kSimulation);
  waitForFrame(20);
  send(playback::Pause());
  open(kStill);
  open(kSimulation);
  EXPECT_EQ(frameNumber(), 0);
  EXPECT_EQ(count(), 1);
}

TEST_F(LiveLoop, AnEditOfAPausedSimulationDrawsTheSameFrameAgain) {
  open(kSimulation);
  send(playback::Pause());
  comeToRest();
  send(playback::StepOnce());
  comeToRest();
  const int paused = frameNumber();
  open(kSimulation);
  setValue(1);
  comeToRest();
  EXPECT_EQ(frameNumber(), paused);
  EXPECT_EQ(count(), paused + 1);
}

TEST_F(LiveLoop, AFailedSaveIsToldWithEveryFrameUntilTheNextEdit) {
  open(kSimulation);
  waitForFrame(20);
  sabotageNextSave();
  open(kSimulation);
  EXPECT_EQ(count(), 1);
  wait(500);
  ASSERT_EQ(playback.frame().diagnostics.size(), 1);
  EXPECT_THAT(playback.frame().diagnostics[0].message,
              testing::AllOf(HasSubstr("to frame 0"), HasSubstr("Saving crashed.")));
  open(kSimulation);
  EXPECT_THAT(playback.frame().diagnostics, testing::IsEmpty());
}

TEST_F(LiveLoop, TheStateForASideRunComesFromTheRunnerOnlyIfTheCheckpointIsOld) {
  open(kSimulation);
  waitForFrame(20);
  const Playback::StateSource playing = playback.stateSource();
  EXPECT_TRUE(std::get<FrameRequest>(playing.state).save);
  EXPECT_EQ(playing.inputs.frame, 21);

  send(playback::Pause());
  comeToRest();
  const Playback::StateSource paused = playback.stateSource();
  EXPECT_EQ(std::get<State>(paused.state).kept.at(1).size(), 21);
  EXPECT_EQ(paused.inputs.frame, 21);
}

TEST_F(LiveLoop, ACrashInATrialLeavesTheOldCodeRunningAndMarked) {
  const std::size_t old = open(kMoving);
  type(define({.flaw = Flaw::Crashes}));
  wait(1000);
  ASSERT_EQ(errors.size(), 1);
  EXPECT_EQ(errors[0].fault(), Fault::Crash);
  EXPECT_EQ(editing.whyStale(), "the kernel failed");
  waitForFrame(frameNumber() + 5);
  EXPECT_TRUE(shows(old));
  open(kStill);
  EXPECT_EQ(editing.whyStale(), "");
}

TEST_F(LiveLoop, TheRunnersDeathHaltsUntilTheNextEditAndKeepsThePicture) {
  const std::size_t text = open(kSimulation);
  waitForFrame(20);
  kill(*roster.runner());
  comeToRest();
  EXPECT_TRUE(playback.halted());
  EXPECT_EQ(editing.whyStale(), "the kernel failed");
  EXPECT_EQ(count(), 21);
  setValue(1);
  ASSERT_TRUE(waitToSee(text));
  EXPECT_EQ(count(), 1);
  EXPECT_THAT(playback.frame().diagnostics.at(0).message, HasSubstr("went back"));
}

TEST_F(LiveLoop, AnEndlessLoopEndsAtTheTimeLimit) {
  type(define({.frameTime = Seconds(1e6)}));
  wait(10000);
  EXPECT_THAT(errors, testing::IsEmpty());
  wait(1000);
  ASSERT_EQ(errors.size(), 1);
  EXPECT_EQ(errors[0].fault(), Fault::Timeout);
}

TEST_F(LiveLoop, NewerCodeEndsTheTrialOfAnEndlessLoopWithNoComplaint) {
  type(define({.frameTime = Seconds(1e6)}));
  wait(1000);
  open(kStill);
  wait(1500);
  EXPECT_EQ(killedProcesses, 1);
  EXPECT_THAT(errors, testing::IsEmpty());
}

TEST_F(LiveLoop, StopEndsASlowFrameButLetsAQuickOneFinish) {
  open(kMoving);
  send(editing::Stop());
  comeToRest();
  EXPECT_EQ(killedProcesses, 0);
  EXPECT_EQ(editing.whyStale(), "stopped");

  open({.kind = Kind::Moving, .frameTime = Seconds(5)});
  wait(100);
  send(editing::Stop());
  wait(200);
  EXPECT_EQ(killedProcesses, 1);
  EXPECT_EQ(editing.whyStale(), "stopped");
}

TEST_F(LiveLoop, RunningAgainRightAfterAStopIsNotLostToIt) {
  const std::size_t text = open({.kind = Kind::Moving, .frameTime = Seconds(5)});
  wait(100);
  send(editing::Stop());
  type(text);
  frames.clear();
  EXPECT_TRUE(waitUntil([&] { return !frames.empty(); }));
  EXPECT_EQ(editing.whyStale(), "");
}

TEST_F(LiveLoop, UndoDuringASlowFrameBringsTheSlowCodeBack) {
  const std::size_t slow = open({.kind = Kind::Moving, .frameTime = Seconds(5)});
  waitForFrame(1);
  const WorkerId doomed = *roster.runner();
  open(kMoving);
  EXPECT_NE(roster.spareFor({slow}), doomed);
  type(slow);
  EXPECT_TRUE(waitToSee(slow));
  EXPECT_THAT(errors, testing::IsEmpty());
}

}  // namespace
}  // namespace kiln
