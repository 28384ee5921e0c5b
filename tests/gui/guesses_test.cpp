// What the window shows of Kiln's guesses, and the clicks that settle them.
#include <QImage>
#include <QToolButton>

#include "core/code/preset/preset_file.h"
#include "tests/gui/window_test.h"

namespace kiln::gui {
namespace {

TEST_F(Window, ADefaultIsMarkedUntilItIsSet) {
  launchOn("kernel void k(global float* out, int width, float shade) { out[get_global_id(0)] = shade; }");
  EXPECT_TRUE(find("shade is a default").isVisible());
  EXPECT_FALSE(sees("width is a default"));
  enter("shade", "0.2");
  waitUntil("the mark to go", [&] { return !sees("shade is a default"); });
}

TEST_F(Window, OneClickAcceptsABoxFilterOfTheSizeThatTheKernelReads) {
  write("k.cl", R"(kernel void k(global float* out, constant float* weights) {
  float sum = 0;
  for (int i = 0; i < 5; ++i) sum += weights[i] * (i < 2);
  out[get_global_id(0)] = sum;
})");
  launch(write("p.kiln", "kiln = 1\nsource = 'k.cl'\nsize = [8, 4]\n"));
  click("weights: A box filter");
  waitForPixel({3, 2}, qRgb(102, 102, 102));  // two fifths
}

TEST_F(Window, AnOutputThatATrialShowsToBeTooShortIsLengthened) {
  launchOn(
      "kernel void k(global const int* in /*@ values=1,2,3,4,5,6,7,8 */, global float* out) {\n"
      "  int n = in[get_global_id(0)]; out[n * n - 1] = n; }");
  waitUntil("64 elements", [&] { return player().frame().source->plan.find("out")->shape.extent.count() == 64; });
}

TEST_F(Window, TwoReadingsAreShownAsThumbnailsAndAClickChooses) {
  QImage red(8, 4, QImage::Format_RGB888);
  red.fill(Qt::red);
  ASSERT_TRUE(red.save(QString::fromStdString(path("red.png"))));
  write("k.cl",
        "kernel void k(global const uchar* in, global uchar* out) { out[get_global_id(0)] = ~in[get_global_id(0)]; }");
  launch(write("p.kiln", "kiln = 1\nsource = 'k.cl'\n[args]\nin.file = 'red.png'\n"));
  waitForPixel({3, 2}, qRgb(179, 179, 179));  // 255 less the luma of red
  const auto colorOf = [&](const QString& reading) {
    waitUntil("a thumbnail", [&] { return !find<QToolButton>(reading).icon().isNull(); });
    return find<QToolButton>(reading).icon().pixmap(32).toImage().pixel(4, 4);
  };
  EXPECT_EQ(colorOf("In gray"), qRgb(179, 179, 179));
  EXPECT_EQ(colorOf("Each channel"), qRgb(0, 255, 255));
  click("Each channel");
  waitForPixel({3, 2}, qRgb(0, 255, 255));
  EXPECT_FALSE(sees("In gray"));
}

TEST_F(Window, EachKernelOfAFileKeepsItsOwnValuesAndRangesAlsoInThePreset) {
  write("k.cl", R"(kernel void first(global float* out, float shade) { out[get_global_id(0)] = shade; }
kernel void second(global float* out, float shade) { out[get_global_id(0)] = 2 * shade * get_local_size(0) / 4; })");
  launch(write("p.kiln", "kiln = 1\nsource = 'k.cl'\nsize = [8, 4]\nlocal = 8\n[args]\nshade = 0.2\n"));
  waitForPixel({1, 1}, qRgb(51, 51, 51));
  choose("Kernel", "second");
  find("shade is a default");
  enter("shade", "0.4");
  click("Launch");
  enter("Local size", "2");
  waitForPixel({1, 1}, qRgb(102, 102, 102));
  choose("Kernel", "first");
  waitForPixel({1, 1}, qRgb(51, 51, 51));

  press(QKeySequence::Save);
  waitUntil("the save", [&] { return loadPreset(path("p.kiln")).kernels.contains("second"); });
  launch(path("p.kiln"));
  waitForPixel({1, 1}, qRgb(51, 51, 51));
  choose("Kernel", "second");
  waitForPixel({1, 1}, qRgb(102, 102, 102));
}

}  // namespace
}  // namespace kiln::gui
