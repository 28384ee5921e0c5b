// The course, the layouts, the command search, and what the window remembers.
#include <QDockWidget>
#include <QFileDialog>

#include "app/gui/gallery/catalogue.h"
#include "core/base/files/files.h"
#include "tests/gui/window_test.h"

namespace kiln::gui {
namespace {

using testing::HasSubstr;

QDockWidget& dockOf(User& user, const QString& title) {
  return *user.window().findChild<QDockWidget*>(title + " panel");
}

bool isInFront(User& user, const QString& title) {
  const QDockWidget& dock = dockOf(user, title);
  return dock.isVisible() && user.window().rect().intersects(dock.geometry());
}

TEST_F(Window, ALearnerIsMarkedGivenAHintAndLedToTheNextLesson) {
  launchOn(kFlat);
  command("Take the Course");
  waitForLabel(*this, "Task", "on its side");
  click("Mark It");
  waitForLabel(*this, "Answer", "Not yet");
  click("Hint");
  waitForLabel(*this, "Answer", "how far across");
  retype("place.y * place.y", "pow(place.x, 2.0f)");
  click("Mark It");
  waitForLabel(*this, "Answer", "That is right");

  click("Next");
  waitForLabel(*this, "Task", "rise and sink");
  EXPECT_THAT(editor().bytes(), HasSubstr("place.y * place.y"));
  click("Solution");
  EXPECT_THAT(editor().bytes(), HasSubstr("cos(time)"));
  click("Mark It");
  waitForLabel(*this, "Answer", "That is right");
  click("Start Over");
  click("Next");
  waitForLabel(*this, "Task", "Mirror the cat");
  EXPECT_EQ(workbench().document().title(), "02-buffers.kiln");
  click("Back");
  waitForLabel(*this, "Task", "rise and sink");
}

TEST_F(Window, TheLastWorkIsOpenedAgainUnlessItHasGone) {
  launchOn(kFlat);
  window().close();
  launch();
  EXPECT_EQ(workbench().document().title(), "k.cl");
  window().close();
  std::filesystem::remove(path("k.cl"));
  launch();
  EXPECT_EQ(workbench().document().title(), "ember.kiln");
  EXPECT_EQ(notices(), "");
}

TEST_F(Window, DialogsStartBesideTheDocumentAndASavedPresetIsAmongMyPresets) {
  const auto folderOffered = [&](const QString& commandName) {
    QString folder;
    inNextDialog([&](QWidget& dialog) {
      folder = dynamic_cast<QFileDialog&>(dialog).directory().absolutePath();
      dialog.close();
    });
    command(commandName);
    return folder.toStdString();
  };
  launch();
  EXPECT_EQ(folderOffered("Save as Preset"), ownPresetFolder().toStdString());
  std::filesystem::create_directory(path("work"));
  launchOn(kFlat, "work/k.cl");
  EXPECT_EQ(folderOffered("Open an Input"), path("work"));

  answerFileDialog(path("work/mine.kiln"));
  command("Save as Preset");
  const GalleryEntry last = readCatalogue(ownPresetFolder(), {}).entries.back();
  EXPECT_EQ(last.topic, kOwnTopic);
  EXPECT_EQ(last.title, "mine");
}

TEST_F(Window, AHiddenBuildLogCountsItsErrors) {
  launchOn(kFlat);
  command("Pipeline");
  EXPECT_FALSE(sees("Error count"));
  retype("0.4f", "one + two");
  waitUntil("the count", [&] { return find<QToolButton>("Error count").text() == "2 errors"; });
  click("Error count");
  waitUntil("the log", [&] { return isInFront(*this, "Build Log") && !sees("Error count"); });
}

TEST_F(Window, TheBottomDockGivesBackTheRoomThatAPanelTook) {
  launchOn(kFlat);
  const int before = editor().height();
  command("Pipeline");
  waitUntil("a taller dock", [&] { return editor().height() < before - 30; });
  command("Build Log");
  waitUntil("the editor's room", [&] { return editor().height() == before; });
}

TEST_F(Window, TheSearchFindsALayoutAndThatShowsOnlyItsPanels) {
  launchOn(kFlat);
  EXPECT_TRUE(dockOf(*this, "Profile").isHidden());
  press(QKeySequence("Ctrl+Shift+P"));
  find("Finder");
  type("layout opti\n");
  waitUntil("the profile", [&] { return isInFront(*this, "Profile"); });
  EXPECT_TRUE(dockOf(*this, "Pipeline").isHidden());
  command("Debug Layout");
  waitUntil("the check", [&] { return isInFront(*this, "Check"); });
  EXPECT_TRUE(dockOf(*this, "Profile").isHidden());
  command("Create Layout");
  waitUntil("the log", [&] { return isInFront(*this, "Build Log") && isInFront(*this, "Controls"); });
}

}  // namespace
}  // namespace kiln::gui
