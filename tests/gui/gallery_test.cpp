// Browsing the gallery, opening from it, and the user's own folder.
#include <QDir>
#include <QTest>
#include <fstream>

#include "app/gui/gallery/gallery.h"
#include "core/base/files/files.h"
#include "core/code/preset/preset_file.h"
#include "tests/gui/window_test.h"

namespace kiln::gui {
namespace {

class Browsing : public Window {
protected:
  void openGallery() {
    command("Gallery");
    waitUntil("the gallery", [&] { return find("gallery search").hasFocus() && cards().count() > 0; });
  }
  CardGrid& cards() { return find<CardGrid>("cards"); }
  static void clickRow(QListWidget& list, int row) {
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualItemRect(list.item(row)).center());
  }
  void chooseTopic(const QString& topic) {
    auto& topics = find<QListWidget>("topics");
    clickRow(topics, topics.row(topics.findItems(topic, Qt::MatchExactly).at(0)));
  }
  std::vector<std::string> titles() {
    std::vector<std::string> shown(cards().count());
    for (int row = 0; row < cards().count(); ++row) shown[row] = cards().entryAt(row).title.toStdString();
    return shown;
  }
};

TEST_F(Browsing, AShippedPresetIsFoundOpenedAndNeverOverwritten) {
  launchOn(kFlat);
  openGallery();
  int shipped = 0;
  for (const QFileInfo& topic : QDir(KILN_SOURCE_FOLDER "/kernels").entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
    shipped += static_cast<int>(QDir(topic.filePath()).entryList({"*.kiln"}).size());
  }
  ASSERT_EQ(cards().count(), shipped);
  for (int row = 0; row < shipped; ++row) EXPECT_EQ(cards().entryAt(row).thumbnail.size(), QSize(320, 180));
  chooseTopic("Filters");
  EXPECT_THAT(titles(), testing::AllOf(testing::Contains("Bloom"), testing::Not(testing::Contains("Ember"))));

  click("gallery search");
  type("GRADIENT first");
  EXPECT_THAT(titles(), testing::ElementsAre("1. A first gradient"));
  type("\n");
  EXPECT_FALSE(sees("gallery"));
  waitUntil("its picture", [&] { return canvas().image().size() == QSize(960, 540); });

  const std::string source = workbench().document().preset().source.path;
  const std::string before = readFile(source);
  window().activateWindow();
  waitUntil("the window", [&] { return window().isActiveWindow(); });
  retype("0.085f", "0.05f");
  answerFileDialog(path("mine.kiln"));
  command("Save");
  EXPECT_EQ(readFile(source), before);
  EXPECT_THAT(loadPreset(path("mine.kiln")).source.code.value_or(""), testing::HasSubstr("0.05f"));
}

TEST_F(Browsing, TheUsersFolderIsListedWithoutRunningAnything) {
  write("kiln/presets/a b/loud.kiln",
        "\xEF\xBB\xBFkiln = 1\r\ntitle = \"<b>R&D</b>\"\r\nsource = \"../linked.cl\"\r\n");
  write("kiln/presets/linked.cl", "kernel void loud(global float* out) { printf(\"ran\"); }");
  write("kiln/presets/broken.kiln", "kiln = 1\ntitel = \"x\"\n");
  write("kiln/presets/broken.jpg", "not a picture");
  write("kiln/presets/plain.cl", kFlat);
  launchOn(kFlat);
  const int revision = workbench().live().revision();
  openGallery();
  chooseTopic("My presets");
  ASSERT_THAT(titles(), testing::ElementsAre("<b>R&D</b> (loud)", "broken.kiln", "plain.cl"));
  EXPECT_THAT(cards().entryAt(1).description.toStdString(), testing::HasSubstr("titel"));
  cards().setFocus();
  press(Qt::Key_Right);
  EXPECT_EQ(cards().currentRow(), 1);
  EXPECT_EQ(workbench().live().revision(), revision);

  clickRow(cards(), 2);
  EXPECT_EQ(workbench().document().path(), path("kiln/presets/plain.cl"));
}

TEST_F(Browsing, AHugeFolderIsListedInPartAndSaysSo) {
  QDir().mkpath(QString::fromStdString(path("kiln/presets")));
  for (int i = 0; i <= kMostInTopic; ++i) std::ofstream(path("kiln/presets/" + std::to_string(i) + ".cl")) << kFlat;
  launch(write("k.cl", kFlat));
  openGallery();
  chooseTopic("My presets");
  EXPECT_EQ(cards().count(), kMostInTopic);
  EXPECT_THAT(find<Label>("gallery status").text().toStdString(), testing::StartsWith("Only 500 files"));
}

TEST_F(Browsing, AKeptCopyHasItsValuesAndAThumbnailAndReplacesNothing) {
  write("kiln/presets/k.jpg", "someone's photograph");
  launchOn(kFlat);
  enter("gain", "1");
  waitForPixel({0, 0}, qRgb(255, 102, 0));
  openGallery();
  click("keep a copy");
  waitUntil("the copy", [&] { return titles() == std::vector<std::string>{"k-2"}; });
  const QColor left = cards().entryAt(0).thumbnail.pixelColor(20, 90);
  EXPECT_NEAR(left.red(), 255, 4);
  EXPECT_NEAR(left.green(), 102, 4);
  EXPECT_EQ(loadPreset(path("kiln/presets/k-2.kiln")).args.at("gain").text, "1");
  EXPECT_EQ(readFile(path("kiln/presets/k.jpg")), "someone's photograph");

  setOwnPresetFolder(QString::fromStdString(path("k.cl/inside a file")));
  click("keep a copy");
  waitUntil("the refusal", [&] { return find<Label>("gallery status").text().contains("Cannot make the folder"); });
}

}  // namespace
}  // namespace kiln::gui
