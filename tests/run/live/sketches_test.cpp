// When sketches stand in for exact frames, and how coarse they are.
#include "tests/run/live/loop_fixture.h"

namespace kiln {
namespace {

class Sketches : public LiveLoop {
protected:
  static MadeUpCode sketchable(Kind kind, double frameMs) {
    return {.kind = kind, .frameTime = Milliseconds(frameMs), .sketches = MadeUpCode::Sketches::Yes};
  }

  static std::size_t cellOf(const Sketch& sketch) { return sketch.lattice.stepX * sketch.lattice.stepY; }

  void forgetPictures() {
    frames.clear();
    sketches.clear();
  }
};

TEST_F(Sketches, ASlowAnimationHoldsItsRateOnOneLatticeAndIsExactWhenPaused) {
  const std::size_t text = open(sketchable(Kind::Moving, 900));
  wait(6000);
  forgetPictures();
  const double before = playback.sketch()->inputs.time;
  wait(10000);
  EXPECT_GT(sketches.size(), 300);
  EXPECT_THAT(frames, testing::IsEmpty());
  EXPECT_NEAR(playback.sketch()->inputs.time - before, 10, 0.05);
  // A whole sketch takes 450 ms, and 27 are allowed: 1 in 16 is too many pixels, and 1 in 20 is not.
  for (const Sketch& sketch : sketches) ASSERT_EQ(cellOf(sketch), 20);

  send(playback::Pause());
  comeToRest();
  EXPECT_TRUE(shows(text));
  EXPECT_EQ(time(), sketches.back().inputs.time);
  EXPECT_FALSE(playback.frame().crowded);
}

TEST_F(Sketches, AQuickKernelIsSketchedOnlyUntilItsBuildHasDrawn) {
  open(sketchable(Kind::Moving, 2));
  wait(3000);
  EXPECT_THAT(sketches, testing::IsEmpty());
  const std::size_t edited = define(sketchable(Kind::Moving, 2));
  type(edited);
  wait(100);
  EXPECT_TRUE(sketchIsOf(edited));
  EXPECT_EQ(cellOf(sketches.back()), 1);
  EXPECT_TRUE(waitToSee(edited));
  forgetPictures();
  wait(3000);
  EXPECT_THAT(sketches, testing::IsEmpty());
}

TEST_F(Sketches, ADragIsSketchedAndItsEndDrawnExactlyOnce) {
  const std::size_t text = open(sketchable(Kind::Still, 400));
  comeToRest();
  forgetPictures();
  for (int value = 1; value <= 50; ++value) {
    setValue(value);
    wait(40);
  }
  EXPECT_GE(sketches.size(), 45);
  EXPECT_THAT(frames, testing::IsEmpty());
  EXPECT_FALSE(playback.valuesAreCurrent());
  comeToRest();
  EXPECT_TRUE(shows(text));
  EXPECT_EQ(frames.size(), 1);
}

TEST_F(Sketches, OnlyWhatIsVisibleIsDrawnAndSoMoreFinely) {
  open(sketchable(Kind::Moving, 900));
  wait(6000);
  const PixelRect visible{400, 200, 160, 90};
  send(playback::SetViewport{{visible, 6}});
  wait(200);
  EXPECT_EQ(playback.sketch()->lattice.region, visible);
  EXPECT_LE(cellOf(*playback.sketch()), 2);
}

TEST_F(Sketches, AKernelThatScattersIsTriedOnceAndThenDrawnExactly) {
  MadeUpCode code = sketchable(Kind::Moving, 200);
  code.sketches = MadeUpCode::Sketches::Scatter;
  open(code);
  wait(10000);
  EXPECT_THAT(sketches, testing::IsEmpty());
  EXPECT_GT(frames.size(), 40);
  const auto isSketch = [](const FrameRequest& request) { return request.source->sketch.has_value(); };
  EXPECT_EQ(std::ranges::count_if(requests, isSketch), 1);
}

TEST_F(Sketches, AFailingEditLeavesTheLastGoodCodeRunning) {
  const std::size_t good = open(sketchable(Kind::Moving, 2));
  wait(3000);
  MadeUpCode crashing = sketchable(Kind::Moving, 2);
  crashing.flaw = Flaw::Crashes;
  type(define(crashing));
  wait(3000);
  EXPECT_EQ(errors.size(), 1);
  EXPECT_TRUE(shows(good));
  EXPECT_EQ(editing.whyStale(), "the kernel failed");
}

TEST_F(Sketches, WhoeverNeedsTheExactPictureGetsItWhileTheClockRuns) {
  const std::size_t text = open(sketchable(Kind::Moving, 900));
  wait(6000);
  const double sketched = playback.sketch()->inputs.time;
  send(playback::HoldExact());
  EXPECT_TRUE(waitToSee(text));
  EXPECT_NEAR(time(), sketched, 0.1);
  send(playback::ReleaseExact());
  EXPECT_TRUE(waitUntil([&] { return sketchIsOf(text); }));
}

TEST_F(Sketches, BriefExactFramesGoOnBeingTimedBetweenThem) {
  open(sketchable(Kind::Moving, 40));
  wait(6000);
  forgetPictures();
  wait(10000);
  EXPECT_THAT(frames.size(), testing::AllOf(testing::Ge(4), testing::Le(5)));
  for (const Frame& frame : frames) EXPECT_FALSE(frame.crowded);
  EXPECT_GT(sketches.size(), 580);
}

TEST_F(Sketches, IdleWorkersGoAndComeBackWithTheNextEdit) {
  open(sketchable(Kind::Still, 400));
  setValue(1);
  wait(20000);
  EXPECT_GE(liveProcesses(), 3);
  wait(30000);
  EXPECT_EQ(liveProcesses(), 2);
  wait(300000);
  EXPECT_EQ(liveProcesses(), 1);
  EXPECT_FALSE(roster.wakeAt());
  open(sketchable(Kind::Still, 400));
  wait(5000);
  EXPECT_EQ(liveProcesses(), 4);
}

}  // namespace
}  // namespace kiln
