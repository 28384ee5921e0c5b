// When text is built, and on which spare.
#include "tests/run/live/loop_fixture.h"

namespace kiln {
namespace {

using testing::ElementsAre;

class Typing : public LiveLoop {
protected:
  void SetUp() override {
    first_ = open(kStill);
    comeToRest();
    builds.clear();
  }

  // Types the texts 50 ms apart, and returns their numbers.
  std::vector<std::size_t> typeQuickly(const std::vector<MadeUpCode>& codes) {
    std::vector<std::size_t> texts;
    for (const MadeUpCode& code : codes) {
      texts.push_back(define(code));
      type(texts.back());
      wait(50);
    }
    return texts;
  }

  std::size_t first_ = 0;
};

TEST_F(Typing, TheFirstKeystrokeIsBuiltAtOnceAndTheLastAfterAPause) {
  const std::vector<std::size_t> texts = typeQuickly({kStill, kStill, kStill, kStill});
  EXPECT_THAT(builds, ElementsAre(texts[0]));
  EXPECT_TRUE(editing.building());
  comeToRest();
  EXPECT_THAT(builds, ElementsAre(texts[0], texts[3]));
  EXPECT_TRUE(shows(texts[3]));
}

TEST_F(Typing, TextThatClangRefusesWaitsForAPauseAndKeepsThePicture) {
  const std::size_t broken = typeQuickly({{.flaw = Flaw::SyntaxError}})[0];
  EXPECT_THAT(builds, ElementsAre());
  EXPECT_EQ(editing.whyStale(), "the code has errors");
  comeToRest();
  EXPECT_THAT(builds, ElementsAre(broken));
  setValue(4);
  EXPECT_TRUE(waitToSee(first_));
}

TEST_F(Typing, AStaleBuildIsKilledOnlyWhenNoSpareIsLeftAndItIsOverdue) {
  const MadeUpCode endless{.buildTime = Seconds(50)};
  typeQuickly({endless});
  wait(5000);
  typeQuickly({endless});
  wait(200);
  EXPECT_EQ(killedProcesses, 0);
  typeQuickly({kStill});
  wait(200);
  // The second has not yet taken twice the 300 ms of the last good build.
  EXPECT_EQ(killedProcesses, 1);
  wait(400);
  EXPECT_TRUE(showsPresentWork());
}

TEST_F(Typing, ACrashOfTheCompilerIsADiagnosticAndIsNotRepeated) {
  typeQuickly({{.flaw = Flaw::CrashesCompiler}});
  comeToRest();
  EXPECT_EQ(builds.size(), 1);
  EXPECT_FALSE(editing.building());
  EXPECT_EQ(editing.prepared()->code.diagnostics.at(0).message, "The compiler crashed.");
}

TEST_F(Typing, StopEndsABuild) {
  typeQuickly({{.buildTime = Seconds(50)}});
  send(editing::Stop());
  wait(200);
  EXPECT_EQ(killedProcesses, 1);
  EXPECT_EQ(builds.size(), 1);
  EXPECT_NE(editing.whyStale(), "");
}

TEST_F(Typing, UndoGoesBackToTheWorkerThatRanThatText) {
  const std::optional<WorkerId> runner = roster.runner();
  open(kStill);
  comeToRest();
  type(first_);
  wait(20);
  EXPECT_TRUE(shows(first_));
  EXPECT_EQ(roster.runner(), runner);
}

TEST_F(Typing, ANumberIsMadeLiveOnlyWhenBothSparesAreFree) {
  typeQuickly({{.buildTime = Seconds(5)}});
  type(first_);
  send(editing::WantNumber{{"k.cl", 1, 1}});
  wait(4000);
  EXPECT_EQ(liveNumbers, 0);
  comeToRest();
  EXPECT_EQ(liveNumbers, 1);
  EXPECT_TRUE(shows(first_));
}

TEST_F(Typing, ALiveNumberShowsItsVariantAtOnceAndIsBuiltAfterALongerPause) {
  send(editing::WantNumber{{"k.cl", 1, 1}});
  comeToRest();
  const std::shared_ptr<const Runnable> variant = requests.back().source;
  const std::size_t edit = define(kStill);
  readsAsLiveNumber(edit, variant);
  type(edit);
  wait(20);
  EXPECT_EQ(playback.frame().source, variant);
  wait(500);
  EXPECT_THAT(builds, ElementsAre());
  EXPECT_TRUE(waitToSee(edit));
}

TEST(Editing, AReadingThatIsStuckGivesWayToTheNextEdit) {
  Roster roster;
  Playback playback(roster);
  Editing editing(roster, playback);
  const auto tasksOfAnEditAt = [&](double seconds) {
    return editing.advance(editing::Submit(), Instant(Seconds(seconds))).forPlanner;
  };
  EXPECT_THAT(tasksOfAnEditAt(0), ElementsAre(testing::VariantWith<editing::Read>(testing::_)));
  EXPECT_THAT(tasksOfAnEditAt(1), ElementsAre());
  EXPECT_THAT(tasksOfAnEditAt(3), ElementsAre(testing::VariantWith<editing::InterruptPlanner>(testing::_)));

  const editing::ReadFailed cancelled{{}, Error(Fault::Cancelled, "It was stopped.")};
  EXPECT_THAT(editing.advance(cancelled, Instant(Seconds(3))).forPlanner,
              ElementsAre(testing::VariantWith<editing::Read>(testing::_)));
  EXPECT_EQ(editing.prepared(), nullptr);
}

}  // namespace
}  // namespace kiln
