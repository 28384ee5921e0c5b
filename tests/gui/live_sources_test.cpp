// Animation, sound, the keyboard, meshes and full screen, in the window.
#include <QTest>

#include "app/gui/motion/scrubber.h"
#include "app/gui/scene/scene_view.h"
#include "core/code/preset/preset_file.h"
#include "tests/gui/window_test.h"
#include "tests/support/stand_in.h"

namespace kiln::gui {
namespace {

using testing::HasSubstr;

class Performing : public Window {
protected:
  // No test may reach the machine's own speakers or microphone.
  Performing() {
    qputenv("ALSA_CONFIG_PATH", write("alsa.conf", "pcm.default { type null }").c_str());
    write("flat.cl", kFlat);
  }

  void launchFlat(const std::string& more = "") {
    launchOn("kiln = 1\nsource = \"flat.cl\"\nsize = [16, 8]\n" + more, "p.kiln");
  }
  void pause() {
    player().setPlaying(false);
    waitUntil("a rest", [&] { return player().valuesAreCurrent(); });
  }
  void seek(double seconds) {
    auto& scrubber = find<Scrubber>("Scrubber");
    QTest::mouseClick(&scrubber, Qt::LeftButton, {}, {qRound(scrubber.xOf(seconds)), 10});
    waitUntil("that time", [&] { return player().frame().inputs.time == seconds; });
  }
  int red() { return qRed(canvas().image().pixel(0, 0)); }
};

TEST_F(Performing, ASliderSetsAKeyframeAtTheScrubbersTimeAndTheLoopEndsAtTheLast) {
  launchFlat();
  pause();
  EXPECT_FALSE(sees("Scrubber"));
  choose("gain role", "Animate>Keyframes");
  seek(4);
  wait(200);
  find("gain keyframe slider 0").setFocus();
  press(Qt::Key_End);
  waitForPixel({0, 0}, qRgb(255, 102, 0));
  seek(1);
  waitForPixel({0, 0}, qRgb(102, 102, 0));
  choose("gain.ease", "step");
  waitForPixel({0, 0}, qRgb(51, 102, 0));

  command("Loop");
  waitUntil("the loop", [&] { return player().frame().source->plan.loop.has_value(); });
  auto& scrubber = find<Scrubber>("Scrubber");
  drag(scrubber, {qRound(scrubber.xOf(0)), 4}, {qRound(scrubber.xOf(2)), 4});
  press(QKeySequence::Save);
  const Preset saved = loadPreset(path("p.kiln"));
  EXPECT_EQ(saved.args.at("gain.keyframes").text, "0:0.2, 4:1");
  EXPECT_EQ(saved.loop, (Loop{2, 4}));
}

TEST_F(Performing, AWaveSweepsTheSlidersRangeUntilItIsHeldStill) {
  launchFlat();
  choose("gain role", "Animate>A Wave");
  waitUntil("the top", [&] { return red() > 240; });
  waitUntil("the bottom", [&] { return red() < 15; });
  pause();
  const int held = red();
  choose("gain role", "Animate>Hold Still");
  waitUntil("a still picture", [&] { return !player().frame().source->plan.animated; });
  EXPECT_NEAR(red(), held, 1);
  find("gain slider");
}

TEST_F(Performing, TheSoundIsPlayedFromWhereTheClockStands) {
  const StandIn ffmpeg("ffmpeg");
  const auto playings = [&] { return ffmpeg.calls().filter("-f alsa default"); };
  launchFlat();
  pause();
  choose("gain role", "Animate>The Sound>Bass");
  seek(5.05);
  EXPECT_GT(red(), 128) << "the drum has just been struck";
  seek(5.45);
  EXPECT_LT(red(), 128);
  EXPECT_TRUE(playings().empty());

  press(Qt::Key_F5);
  waitUntil("the speakers", [&] { return !playings().empty(); });
  EXPECT_THAT(playings()[0].toStdString(), HasSubstr("atrim=start=546"));
  command("Mute the Speakers");
  wait(100);
  const qsizetype before = playings().size();
  player().seek(1);
  wait(300);
  EXPECT_EQ(playings().size(), before);
}

TEST_F(Performing, APresetWaitsForLeaveToUseTheMicrophone) {
  const StandIn ffmpeg("ffmpeg");
  launch(
      write("p.kiln", "kiln = 1\nsource = \"flat.cl\"\nsound = \"kiln:microphone\"\n[args]\ngain.role = \"level\"\n"));
  waitUntil("the question", [&] { return notices().contains("wants to use the microphone"); });
  EXPECT_TRUE(ffmpeg.calls().empty());
  for (QPushButton* answer : window().notices().findChildren<QPushButton*>()) {
    if (answer->text().startsWith("Allow")) answer->click();
  }
  waitUntil("a frame", [&] { return player().frame().source != nullptr; });
  EXPECT_FALSE(ffmpeg.calls().filter("-f alsa -i default").empty());
}

TEST_F(Performing, KeysReachTheKernelWhileTheyAreDownOverThePicture) {
  launchOn(R"(kernel void k(global float4* out, int width, int height, global const uchar* keys) { //@ role=keys
    out[get_global_id(1) * width + get_global_id(0)] = (float4)(keys['W'], keys[37], keys[' '], 1); })");
  canvas().setFocus();
  QTest::keyPress(&canvas(), Qt::Key_W);
  QTest::keyPress(&canvas(), Qt::Key_Left);
  waitForPixel({0, 0}, qRgb(255, 255, 0));
  QTest::keyRelease(&canvas(), Qt::Key_W);
  waitForPixel({0, 0}, qRgb(0, 255, 0));
  editor().setFocus();
  waitForPixel({0, 0}, qRgb(0, 0, 0));
}

TEST_F(Performing, FullScreenTakesThePictureAndItsCodeCanBeEdited) {
  launchFlat();
  const int digit = static_cast<int>(editor().bytes().find("0.4f")) + 2;
  editor().ask(QsciScintillaBase::SCI_SETSEL, digit, digit + 1);
  command("Full Screen with the Code");
  QWidget& stage = find("Stage");
  EXPECT_TRUE(stage.isFullScreen());
  waitUntil("the picture on the stage", [&] { return canvas().size() == stage.size(); });
  waitUntil("the keyboard", [&] { return find("Code over the picture").hasFocus(); });
  type("8");
  waitForPixel({0, 0}, qRgb(51, 204, 0));
  press(Qt::Key_Escape);
  EXPECT_FALSE(sees("Stage"));
  EXPECT_EQ(canvas().window(), &window());
  waitUntil("the picture in the window", [&] { return canvas().isVisible(); });
}

TEST_F(Performing, AGridIsShownAsAMeshAndSavedAsOne) {
  launchOn(R"(kernel void k(global float4* out /*@ size=4,3 */, int width) {
    int x = get_global_id(0), y = get_global_id(1); out[y * width + x] = (float4)(x, y, 0, 1); })");
  choose("Shown as", "Mesh");
  auto& scene = find<SceneView>("Points");
  const auto litShare = [&] {
    const QImage& image = scene.image();
    int lit = 0;
    for (int x = 0; x < image.width(); ++x) lit += image.pixelColor(x, image.height() / 2 + 9).value() > 60 ? 1 : 0;
    return lit / (image.width() + 1.0);
  };
  waitUntil("the surface", [&] { return litShare() > 0.3; });
  click("Wireframe");
  waitUntil("its wires", [&] { return litShare() > 0 && litShare() < 0.1; });

  answerFileDialog(path("grid.obj"), "*.obj");
  command("Save the Picture");
  waitUntil("the file", [&] { return QFileInfo::exists(QString::fromStdString(path("grid.obj"))); });
  EXPECT_THAT(readFile(path("grid.obj")), HasSubstr("v 3 2 0\nf 1 2 6 5\n"));
}

}  // namespace
}  // namespace kiln::gui
