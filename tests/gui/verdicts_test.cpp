// Tested outputs, differences, sweeps, searches and the user's own data, in the window.
#include <QSpinBox>

#include "app/gui/measure/heat_map.h"
#include "core/base/files/files.h"
#include "core/data/media/media.h"
#include "tests/gui/measuring.h"

namespace kiln::gui {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kTwoOutputs = R"(kernel void k(global float* out, global int* index, int width) {
  int x = get_global_id(0), y = get_global_id(1);
  out[y * width + x] = 0.2f;
  index[y * width + x] = y * width + x;
})";

class Verdicts : public Measuring {
protected:
  void waitForLastValue(double value) {
    waitUntil("the value", [&] {
      player().wantValues();
      const std::optional<RawValues>& values = player().values();
      return values && std::abs(values->array.at(values->array.shape.extent.count() - 1) - value) < 1e-6;
    });
  }

  static Array matrixOf(float value, Extent extent) {
    Array matrix = Array::zeros({Element::tight(Scalar::Float), extent});
    std::fill_n(matrix.bytes.writableAs<float>(), extent.count(), value);
    return matrix;
  }
};

TEST_F(Verdicts, TheMarkFollowsEditsAndLeadsToTheWorkItemThatIsWrong) {
  launchSmall(kTwoOutputs);
  EXPECT_FALSE(sees("Test mark"));
  choose("index role", "What Is Expected");
  enter("index.expect", "i");
  waitForMark("pass");
  retype("= y * width + x;", "= y * width + x + x / 3 * y;");
  waitForMark("fail");
  click("Test mark");
  EXPECT_THAT(cells("Tested outputs", 2), ElementsAre("", HasSubstr("1 of 8")));
  click("Show where");
  click("Follow it");
  EXPECT_THAT(find<QLabel>("First wrong value").text().toStdString(),
              AllOf(HasSubstr("is 8 and should be 7"), HasSubstr("(3, 1)"), HasSubstr("line 4")));
  EXPECT_THAT(canvas().badge().toStdString(), HasSubstr("Where 'index' differs"));
  waitUntil("its variables", [&] { return !cells("Followed values", 2).empty(); });
  EXPECT_THAT(cells("Followed values", 2), testing::IsSupersetOf({"3", "1"}));
  retype(" + x / 3 * y", " ");
  waitForMark("pass");
  EXPECT_FALSE(sees("First wrong value"));
  waitForPixel({3, 1}, qRgb(51, 51, 51));
}

TEST_F(Verdicts, OneClickKeepsEveryOutputAsTheReferenceAndNeverReplacesAnEarlierOne) {
  launchSmall(kTwoOutputs);
  command("Tests");
  click("Keep as reference");
  waitForMark("pass");
  EXPECT_EQ(readArray(path("p-reference.npz:index")).at(7), 7);
  retype("0.2f", "0.4f");
  waitForMark("fail");
  click("Keep as reference");
  waitForMark("pass");
  EXPECT_FLOAT_EQ(readArray(path("p-reference.npz:out")).at(0), 0.2F);
  command("Save");
  EXPECT_THAT(readFile(path("p.kiln")), HasSubstr("\"p-reference-2.npz:out\""));
}

TEST_F(Verdicts, AnAnimationIsTestedInItsFirstFrameAndABrokenTestIsNoPass) {
  launchSmall("kernel void k(global float* out /*@ expect=1 */, int frame) { out[get_global_id(0)] = frame + 1; }");
  waitUntil("later frames", [&] { return player().frame().inputs.frame > 3; });
  waitForMark("pass");
  write("short.csv", "1,1,1\n");
  choose("out role", "What Is Expected");
  enter("out.reference", path("short.csv"));
  waitForMark("fail");
  write("short.csv", "1,1\n1\n");
  enter("out.tolerance", "0");
  waitUntil("the mark to be no verdict",
            [&] { return !QStringList{"pass", "fail"}.contains(find<QToolButton>("Test mark").text()); });
}

TEST_F(Verdicts, DroppedFilesGoToTheArgumentsByNameOrToTheRowTheyFallOn) {
  launchOn(R"(kernel void k(global const float* a, global const float* b, global float* c, int width) {
  int i = get_global_id(1) * width + get_global_id(0);
  c[i] = a[i] - b[i];
})");
  writeArchive(path("d.npz"),
               {{"b", matrixOf(0.1F, {5, 3})}, {"a", matrixOf(0.7F, {5, 3})}, {"other", matrixOf(0.3F, {5, 3})}});
  drop(window(), path("d.npz"));
  waitForLastValue(0.6);
  EXPECT_EQ(canvas().image().size(), QSize(5, 3));
  EXPECT_TRUE(workbench().document().preset().view.autoRange);
  writeArchive(path("e.npz"), {{"first", matrixOf(0.5F, {5, 3})}, {"second", matrixOf(0.3F, {5, 3})}});
  drop(*find("b role").parentWidget(), path("e.npz"));
  click("first");
  waitForLastValue(0.2);
  answerFileDialog(path("c.csv"), "csv");
  command("Save the Picture");
  waitUntil("the table", [&] { return QFile::exists(QString::fromStdString(path("c.csv"))); });
  EXPECT_NEAR(readArray(path("c.csv")).at(14), 0.2, 1e-6);
}

TEST_F(Verdicts, ASweepIsChartedForEveryDeviceAndSavedAsAPage) {
  launchSmall(kTwoOutputs);
  command("Compare");
  enter("Sweep", "absent=1,2");
  waitForStatus("Compare", "cannot be swept");
  enter("Flops", "width * height");
  enter("Sweep", "size=4x4,16x16");
  find("Sweep chart");
  answerFileDialog(path("r.html"), "html");
  click("Save the results as a page, CSV or JSON");
  EXPECT_THAT(readFile(path("r.html")),
              AllOf(HasSubstr("size=16x16"), HasSubstr("llvmpipe"), HasSubstr("Flops for each byte")));
}

TEST_F(Verdicts, AStoppedSearchKeepsWhatItFoundAgainstAnotherKernel) {
  launchSmall(R"(#ifndef LEVEL
#define LEVEL 0
#endif
kernel void k(global float* out) { out[get_global_id(0)] = LEVEL > 0 ? 0.2f : 1; }
kernel void right(global float* out) { out[get_global_id(0)] = 0.2f; })");
  command("Tuner");
  choose("Tuner reference", "right");
  find<QSpinBox>("Most variants").setValue(60);
  find<QLineEdit>("Restrictions").setText("LEVEL > 0; local_x < 8");
  enter("Defines to vary", "LEVEL=0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30");
  const auto& map = find<HeatMap>("Heat map");
  waitUntil("the first cell", [&] { return !map.variants().empty(); });
  click("Tune");
  EXPECT_THAT(waitForStatus("Tune", "Stopped after"), HasSubstr("and wrong"));
  EXPECT_TRUE(find("Apply").isEnabled());
  answerFileDialog(path("t4.json"), "T4");
  click("Save the tuner's results as a page, T4 or JSON");
  EXPECT_THAT(readFile(path("t4.json")), HasSubstr("schema_version"));
}

}  // namespace
}  // namespace kiln::gui
