// Recording, and the point cloud.
#include <QApplication>
#include <QDialog>
#include <QDir>
#include <QDoubleSpinBox>
#include <QProgressBar>
#include <QScopeGuard>
#include <QStatusBar>
#include <QWheelEvent>

#include "app/gui/scene/scene_view.h"
#include "core/base/files/files.h"
#include "core/data/media/video.h"
#include "tests/gui/window_test.h"

namespace kiln::gui {
namespace {

using testing::HasSubstr;

// Red is the time, and green counts the frames since a restart.
constexpr const char* kClock = R"(kiln = 1
size = [32, 16]
code = '''
kernel void clock(global float4* out /*@ keep=true fill=0 */, float time) {
  int i = get_global_id(0);
  out[i] = (float4)(time, out[i].y + 0.1f, 0, 1);
}'''
)";

// A red clump to the right of a blue one.
constexpr const char* kClumps = R"(kiln = 1
show = "places"
code = '''
kernel void clumps(global float4* places /*@ count=100000 */, global float4* paint) {
  int i = get_global_id(0);
  places[i] = (float4)(i % 2 * 2 - 1, 0, 0, 0) + 0.1f * sin(i * (float4)(0.37f, 0.61f, 0.83f, 0));
  paint[i] = (float4)(i % 2, 0, 1 - i % 2, 1);
}'''
)";

void recordTo(User& user, const std::string& name, double seconds, const QString& filter = {}) {
  user.inNextDialog([&](QWidget& dialog) {
    dialog.findChild<QDoubleSpinBox*>("Length")->setValue(seconds);
    dialog.findChild<QDoubleSpinBox*>("Frame rate")->setValue(10);
    dialog.findChild<QDoubleSpinBox*>("Start time")->setValue(0.2);
    dynamic_cast<QDialog&>(dialog).accept();
    user.answerFileDialog(user.path(name), filter);
  });
  user.command("Record");
}

void waitForRecording(User& user) {
  user.waitUntil("the recording to end", [&] { return !user.sees("Recording progress"); });
}

// How far right of the middle the red light lies, less how far the blue does, in picture widths.
double redLead(const QImage& image) {
  std::array<double, 2> moments{};
  std::array<double, 2> totals{1e-9, 1e-9};
  for (int i = 0; i < image.width() * image.height(); i += 3) {
    const QRgb pixel = image.pixel(i % image.width(), i / image.width());
    const int redder = qRed(pixel) - qBlue(pixel);
    if (std::abs(redder) < 100) continue;
    moments[redder > 0] += static_cast<double>(i % image.width()) / image.width() - 0.5;
    totals[redder > 0] += 1;
  }
  return moments[1] / totals[1] - moments[0] / totals[0];
}

TEST_F(Window, ARecordingStepsTimeEvenlyFromARestart) {
  launchOn(kClock, "clock.kiln");
  player().setPlaying(false);
  for (const auto& [name, filter, written] :
       {std::tuple("a clip.mp4", "MP4", "a clip.mp4"), {"100% sure.png", "PNG", "100% sure%04d.png"}}) {
    recordTo(*this, name, 0.5, filter);
    waitForRecording(*this);
    EXPECT_THAT(window().statusBar()->currentMessage().toStdString(), HasSubstr("Recorded 5 frames"));
    const std::unique_ptr<FrameReader> reader = FrameReader::open(path(written));
    for (int frame = 0; frame < 6; ++frame) {
      EXPECT_NEAR(reader->frame(frame).at(0, 0), 25.5 * (2 + frame % 5), 4) << written << frame;
      EXPECT_NEAR(reader->frame(frame).at(0, 1), 25.5 * (1 + frame % 5), 4) << written << frame;
    }
  }
  recordTo(*this, "100% sure.png", 0.5, "PNG");
  EXPECT_THAT(notices().toStdString(), HasSubstr("100% sure0000.png on already"));
  EXPECT_FALSE(sees("Recording progress"));
}

TEST_F(Window, ARecordingThatIsCancelledOrLacksFfmpegLeavesTheOldFile) {
  launchOn(kClock, "clock.kiln");
  player().setPlaying(false);
  recordTo(*this, "long.webm", 86400, "WebM");
  auto& progress = find<QProgressBar>("Recording progress");
  waitUntil("some frames", [&] { return progress.value() > 2; });
  write("long.webm", "precious");
  click("Cancel the recording");
  waitForRecording(*this);
  EXPECT_EQ(readFile(path("long.webm")), "precious");
  EXPECT_EQ(QDir(QString::fromStdString(path(""))).entryList({"long*"}).size(), 1);

  const auto restore = qScopeGuard([usual = qgetenv("PATH")] { qputenv("PATH", usual); });
  qputenv("PATH", "/nowhere");
  recordTo(*this, "none.gif", 1, "GIF");
  waitForRecording(*this);
  EXPECT_THAT(notices().toStdString(), HasSubstr("apt install ffmpeg"));
}

TEST_F(Window, APointCloudTurnsZoomsAndIsRecordedAsItIsSeen) {
  launchOn(kClumps, "clumps.kiln");
  choose("Shown as", "Points");
  auto& points = find<SceneView>("Points");
  choose("Point colours", "paint");
  waitUntil("red on the right", [&] { return redLead(points.image()) > 0.2; });
  EXPECT_EQ(workbench().document().preset().view.colors, "paint");

  drag(points, {5, 100}, {398, 100});  // half a turn
  waitUntil("red on the left", [&] { return redLead(points.image()) < -0.2; });
  const double apart = redLead(points.image());
  QWheelEvent away({9, 9}, {9, 9}, {}, {0, -120 * 5}, {}, {}, Qt::NoScrollPhase, false);
  QApplication::sendEvent(&points, &away);
  waitUntil("smaller clumps", [&] { return redLead(points.image()) > 0.6 * apart; });

  recordTo(*this, "cloud.png", 0.1, "PNG");
  waitForRecording(*this);
  EXPECT_LT(redLead(QImage(QString::fromStdString(path("cloud0000.png")))), -0.1);
  command("Fit the Picture");
  waitUntil("the first view", [&] { return redLead(points.image()) > 0.2; });
}

}  // namespace
}  // namespace kiln::gui
