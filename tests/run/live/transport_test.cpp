// Playing, pausing, stepping and holding, the clock, and the pace of frames.
#include "core/run/live/frame_time.h"
#include "tests/run/live/loop_fixture.h"

namespace kiln {
namespace {

TEST_F(LiveLoop, AStillPictureIsDrawnOnceThenReadAndLeftAlone) {
  open(kStill);
  comeToRest();
  EXPECT_EQ(frames.size(), 1);
  EXPECT_TRUE(playback.valuesAreCurrent());
  EXPECT_EQ(roster.freeSpares(), 2);
}

TEST_F(LiveLoop, AMovingPictureRunsAtAboutSixtyFramesASecondOfRealTime) {
  open(kMoving);
  wait(2000);
  EXPECT_NEAR(frameNumber(), 2000.0 / 16, 1);
  EXPECT_NEAR(time(), 2, 0.02);
}

TEST_F(LiveLoop, APausedPictureSetsNoTimerAndItsClockStands) {
  open(kMoving);
  wait(1000);
  send(playback::Pause());
  comeToRest();
  const double paused = time();
  wait(20000);
  send(playback::Play());
  waitForFrame(frameNumber() + 1);
  EXPECT_DOUBLE_EQ(time(), paused + 1.0 / 60);
}

TEST_F(LiveLoop, APictureThatNobodySeesRestsAndThenGoesOn) {
  open(kSimulation);
  wait(1000);
  send(playback::SetSeen{false});
  comeToRest();
  EXPECT_TRUE(playback.playing());
  const Frame last = playback.frame();
  wait(20000);
  send(playback::SetSeen{true});
  waitForFrame(last.inputs.frame + 1);
  EXPECT_EQ(count(), countIn(last) + 1);
  EXPECT_DOUBLE_EQ(time(), last.inputs.time + 1.0 / 60);
}

TEST_F(LiveLoop, StepsAreCountedAndRestartGoesBackToTheStart) {
  open(kSimulation);
  wait(100);
  send(playback::Pause());
  send(playback::Restart());
  for (int i = 0; i < 3; ++i) send(playback::StepOnce());
  comeToRest();
  // The first of them drew frame 0.
  EXPECT_EQ(frameNumber(), 2);
  EXPECT_EQ(count(), 3);
  EXPECT_DOUBLE_EQ(time(), 2.0 / 60);

  send(playback::Restart());
  comeToRest();
  EXPECT_EQ(count(), 1);
  EXPECT_EQ(time(), 0);
}

TEST_F(LiveLoop, WaitingStepsAreBounded) {
  open(kMoving);
  send(playback::Hold());
  wait(100);
  const int before = frameNumber();
  for (int i = 0; i < 5000; ++i) send(playback::StepOnce());
  send(playback::Release());
  comeToRest();
  EXPECT_EQ(frameNumber(), before + 100);
}

TEST_F(LiveLoop, ANewDocumentStartsAtTimeZero) {
  open(kStill);
  setValue(1);
  wait(20000);
  send(editing::Clear());
  open(kMoving);
  waitForFrame(1);
  EXPECT_DOUBLE_EQ(time(), 1.0 / 60);
}

TEST_F(LiveLoop, TimeDoesNotPassWhileThePictureIsStill) {
  open(kStill);
  setValue(1);
  wait(20000);
  open(kMoving);
  waitForFrame(1);
  EXPECT_DOUBLE_EQ(time(), 1.0 / 60);
}

TEST_F(LiveLoop, NothingRunsUntilEveryHoldIsReleased) {
  open(kMoving);
  send(playback::Hold());
  send(playback::Hold());
  comeToRest();
  const std::size_t before = requests.size();
  const std::size_t edit = define(kStill);
  type(edit);
  send(playback::Release());
  comeToRest();
  EXPECT_EQ(requests.size(), before);
  send(playback::Release());
  EXPECT_TRUE(waitToSee(edit));
}

TEST_F(LiveLoop, AnotherViewIsShownWithNoLaunch) {
  open(kStill);
  comeToRest();
  send(playback::Show{"", {.exposure = 1}});
  comeToRest();
  EXPECT_EQ(playback.frame().view.exposure, 1);
  EXPECT_FALSE(playback.frame().timing);
  EXPECT_EQ(printedFrames, 1);
}

TEST_F(LiveLoop, ThePointerRedrawsAStillPictureEvenIfItMovesDuringTheTrial) {
  const std::size_t text = define({.frameTime = Milliseconds(100), .usesPointer = true});
  type(text);
  ASSERT_TRUE(waitUntil([&] { return !requests.empty(); }));
  send(playback::MovePointer{0.25, 0.5, 1});
  comeToRest();
  EXPECT_EQ(playback.frame().inputs.pointer.x, 0.25);
}

TEST_F(LiveLoop, ARestartDuringATrialIsNotUndoneByIt) {
  open(kMoving);
  wait(1000);
  send(playback::Pause());
  type(define({.kind = Kind::Moving, .frameTime = Milliseconds(100)}));
  ASSERT_TRUE(waitUntil([&] { return playback.behind(); }));
  send(playback::Restart());
  comeToRest();
  EXPECT_TRUE(showsPresentWork());
  EXPECT_EQ(frameNumber(), 0);
}

TEST_F(LiveLoop, AMovingPictureIsReadBackFiveTimesASecondAtMost) {
  open(kMoving);
  wait(1000);
  requests.clear();
  for (int i = 0; i < 100; ++i) {
    send(playback::WantValues());
    wait(10);
  }
  EXPECT_EQ(std::ranges::count(requests, true, &FrameRequest::read), 5);
}

TEST_F(LiveLoop, OnACpuFramesMakeRoomForABuild) {
  open({.kind = Kind::Moving, .frameTime = Milliseconds(20)});
  wait(2000);
  const int before = frameNumber();
  type(define({.buildTime = Milliseconds(2000)}));
  wait(1000);
  EXPECT_NEAR(frameNumber() - before, 1000.0 / (5 * 20), 2);
}

TEST_F(LiveLoop, AStillPictureThatSharedTheProcessorIsTimedAgainButPrintsOnce) {
  open(kStill);
  comeToRest();
  type(define({.frameTime = Milliseconds(800)}));
  ASSERT_TRUE(waitUntil([&] { return playback.behind(); }));
  printedFrames = 0;
  open(kStill);
  EXPECT_FALSE(mayKeepTime(playback.frame()));
  comeToRest();
  EXPECT_TRUE(mayKeepTime(playback.frame()));
  EXPECT_EQ(printedFrames, 1);
}

TEST_F(LiveLoop, SlowFramesOnAGpuOverlapAndEachIsShownOnceWithItsOwnPixels) {
  chooseDevice("gpu", DeviceType::Gpu);
  open({.kind = Kind::Simulation, .frameTime = Milliseconds(30)});
  waitForFrame(8);
  send(playback::Pause());
  comeToRest();
  EXPECT_GE(std::ranges::count(requests, true, &FrameRequest::showLast), 7);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    EXPECT_EQ(frames[i].inputs.frame, i);
    EXPECT_EQ(countIn(frames[i]), i + 1);
  }
  // The last was left on the device, and is fetched with no launch.
  EXPECT_FALSE(frames.back().timing);
}

TEST_F(LiveLoop, FramesDoNotOverlapOnACpu) {
  open({.kind = Kind::Moving, .frameTime = Milliseconds(30)});
  waitForFrame(8);
  EXPECT_EQ(std::ranges::count(requests, true, &FrameRequest::showLast), 0);
}

}  // namespace
}  // namespace kiln
