// Capturing from a program in the window, and sending a kernel back.
#include <QDialogButtonBox>
#include <QTest>

#include "app/gui/capture/capture_panel.h"
#include "app/gui/capture/kernel_table.h"
#include "app/gui/capture/timeline_view.h"
#include "core/base/files/files.h"
#include "tests/gui/window_test.h"

namespace kiln::gui {
namespace {

// Each launch paints with its own number. With FOREVER, it goes on until it is stopped.
constexpr const char* kPainter = R"(
import itertools, time
from client import *
paint = build("""// A first line.
kernel void paint(global float* out, int width, int height, float level) {
  out[get_global_id(1) * width + get_global_id(0)] = level * 0.2f;
}""").paint
data, pixel = buffer([0] * 16 * 8), np.empty(1, "f4")
for level in itertools.repeat(1) if "FOREVER" in os.environ else (1, 2, 3):
    paint(queue, (16, 8), None, data, np.int32(16), np.int32(8), np.float32(level))
    cl.enqueue_copy(queue, pixel, data)
    print(f"pixel {pixel[0]:.1f}", flush=True)
    time.sleep(0.1)
)";

class CaptureWindow : public Window {
protected:
  CaptureWindow() {
    write("painter.py", kPainter);
    launchOn(kFlat);
  }

  void captureFrom(const QString& command, const QString& variables = {}) {
    inNextDialog([&](QWidget& dialog) {
      dialog.findChild<QLineEdit*>("command")->setText(command);
      dialog.findChild<QLineEdit*>("folder")->setText(QString::fromStdString(path("")));
      dialog.findChild<QPlainTextEdit*>("environment")
          ->setPlainText("PYTHONPATH=" KILN_SOURCE_FOLDER "/tests/cli/fixtures\n" + variables);
      dialog.findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Ok)->click();
    });
    User::command("Capture from a Program");
  }

  void waitForOutput(const QString& text) {
    waitUntil("the program to print " + text,
              [&] { return find<QPlainTextEdit>("Program output").toPlainText().contains(text); });
  }

  void waitForTheEnd() {
    waitUntil("the capture to end", [&] { return !window().findChild<CapturePanel*>()->isBusy(); });
  }

  void clickFirstKernel() {
    auto& table = find<KernelTable>("Captured kernels");
    waitUntil("a kernel", [&] { return table.topLevelItemCount() > 0; });
    QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualItemRect(table.topLevelItem(0)).center());
  }
};

TEST_F(CaptureWindow, AnEditedKernelGoesIntoTheRunningProgram) {
  captureFrom("/usr/bin/python3 -B painter.py", "FOREVER=1");
  clickFirstKernel();
  waitForPixel({15, 7}, qRgb(51, 51, 51));
  EXPECT_EQ(find<KernelTable>("Captured kernels").topLevelItem(0)->text(0), "paint");
  retype("0.2f", "0.8f");
  waitForPixel({15, 7}, qRgb(204, 204, 204));
  click("Send to Program");
  waitForOutput("pixel 0.8");
  retype("float level", "int level");
  waitUntil("the button", [&] { return find<QPushButton>("Send to Program").isEnabled(); });
  click("Send to Program");
  waitUntil("the refusal", [&] { return notices().contains("its argument 4 is int"); });
  click("Stop");
  waitForLabel(*this, "Capture state", "python3 was stopped");
}

TEST_F(CaptureWindow, AProgramThatHasEndedRunsAgainWithTheEdit) {
  captureFrom("/usr/bin/python3 -B painter.py");
  waitForTheEnd();
  clickFirstKernel();
  waitForPixel({0, 0}, qRgb(51, 51, 51));
  retype("0.2f", "3.0f");
  waitForPixel({0, 0}, qRgb(255, 255, 255));
  command("Send to Program");
  waitForOutput("pixel 9.0");
}

TEST_F(CaptureWindow, TheTimelineZoomsAndOpensTheLaunchThatIsClicked) {
  captureFrom("/usr/bin/python3 -B painter.py");
  waitForTheEnd();
  auto& timeline = find<TimelineView>("Timeline");
  const double whole = timeline.shown().length();
  QTest::keyClick(&timeline, Qt::Key_Plus);
  EXPECT_NEAR(timeline.shown().length(), whole / 2, 1);
  QTest::keyClick(&timeline, Qt::Key_Home);
  // The build comes first, and then a launch and a read in turns.
  QTest::mouseClick(&timeline, Qt::LeftButton, {}, timeline.rectOf(5).center());
  EXPECT_TRUE(notices().contains("launch 3 of paint"));
  click("Run again, and open it");
  waitForPixel({0, 0}, qRgb(153, 153, 153));
}

TEST_F(CaptureWindow, TheDialogRemembersAndAWrongCommandIsExplained) {
  captureFrom("no-such-program --flag", "A=b c");
  waitForLabel(*this, "Capture state", "no-such-program failed, with the exit code 127");
  waitForOutput("not found");
  inNextDialog([&](QWidget& dialog) {
    EXPECT_EQ(dialog.findChild<QLineEdit*>("command")->text(), "no-such-program --flag");
    auto* variables = dialog.findChild<QPlainTextEdit*>("environment");
    EXPECT_TRUE(variables->toPlainText().endsWith("A=b c"));
    variables->setPlainText("oops");
    dialog.findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Ok)->click();
    EXPECT_TRUE(dialog.isVisible());
    dialog.close();
  });
  command("Capture from a Program");
}

}  // namespace
}  // namespace kiln::gui
