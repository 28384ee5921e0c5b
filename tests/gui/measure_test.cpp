// The Compare, Versions and Tuner panels, and added drivers.
#include <QComboBox>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTreeWidget>

#include "app/gui/measure/heat_map.h"
#include "core/base/files/files.h"
#include "core/data/media/media.h"
#include "core/run/session/added_drivers.h"
#include "tests/gui/measuring.h"

namespace kiln::gui {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

// Of the two drivers, only PoCL has doubles.
TEST_F(Measuring, CompareShowsAWrongDeviceFollowsTheToleranceAndSaves) {
  launchSmall(R"(kernel void k(global float* out, float time) {
#ifdef cl_khr_fp64
  out[get_global_id(0)] = time * 0;
#else
  out[get_global_id(0)] = 0.25f;
#endif
})");
  command("Compare Devices");
  waitForStatus("Compare", "Timing");
  const int held = player().frame().inputs.frame;
  wait(200);
  if (find<QPushButton>("Compare").text() == "Cancel") {
    EXPECT_EQ(player().frame().inputs.frame, held);
  }
  waitForStatus("Compare", "1 of 2 failed");
  waitUntil("the preview to go on", [&] { return player().frame().inputs.frame > held; });
  EXPECT_THAT(cells("Device results", kOutput), ElementsAre("reference", HasSubstr("8 of 8 (largest error 0.25")));
  // One device with no timer, as under Mesa 22, puts all on the host's clock.
  const auto lacksTimer = [](const DeviceInfo& device) { return device.timerResolutionNs == 0; };
  for (const std::string& time : cells("Device results", kMedian)) {
    EXPECT_EQ(time.ends_with("(host)"), std::ranges::any_of(workbench().devices().all(), lacksTimer)) << time;
  }
  EXPECT_TRUE(workbench().devices().timeOf(1 - workbench().devices().index()));
  clickHeading("Device results", kOutput);
  clickHeading("Device results", kOutput);
  EXPECT_THAT(cells("Device results", 0).at(0), StartsWith("llvmpipe"));

  enter("Compare tolerance", "0.3");
  waitUntil("the new verdict",
            [&] { return cells("Device results", kOutput).at(0).starts_with("same output within 0.3"); });
  answerFileDialog(path("r.csv"));
  click("Save the results as a page, CSV or JSON");
  EXPECT_THAT(readFile(path("r.csv")), HasSubstr(",true,0.25,0.3,0,"));
  retype("0.25f", "0.5f");
  EXPECT_TRUE(sees("Compare is old"));
}

TEST_F(Measuring, VersionsMeasureAnEditAgainstThePinnedCodeAndRestoreIt) {
  write("green.h", "#define GREEN 0.4f\n");
  launchSmall(R"(#include "green.h"
kernel void k(global float4* out, float gain /*@ value=0.2 */) {
  volatile int idle = 0;
  for (int i = 0; i < 900000; ++i) idle += i;
  out[get_global_id(0)] = (float4)(gain, GREEN, 0, 1);
})");
  // The version is recorded once its header has been read, which may be after the first picture.
  command("Versions");
  waitUntil("the first version", [&] { return cells("Versions", 0).size() == 1; });
  command("Pin as Baseline");
  // The baseline keeps its code, but takes the new value.
  enter("gain", "0.6");
  retype("900000", "9");
  EXPECT_THAT(waitForStatus("Measure", "faster"), testing::EndsWith("× faster, same output"));
  EXPECT_THAT(cells("Versions", 2), ElementsAre(HasSubstr("i < 9;"), "as opened"));
  EXPECT_THAT(cells("Versions", 1).at(1), testing::EndsWith("s"));
  EXPECT_THAT(cells("Versions", 3), ElementsAre(testing::EndsWith("× faster"), ""));

  write("green.h", "#define GREEN 0.8f\n");
  EXPECT_THAT(waitForStatus("Measure", "different output"), HasSubstr("largest error 0.4"));
  click("Compare the picture with this output");
  choose("Way of comparing", "Difference");
  waitForPixel({0, 0}, qRgb(0, 255, 0));
  click("Stop comparing");

  click("After each edit");
  auto& versions = find<QTreeWidget>("Versions");
  versions.setCurrentItem(versions.topLevelItem(2));
  click("Restore");
  waitForPixel({0, 0}, qRgb(153, 102, 0));
  EXPECT_THAT(workbench().document().texts().at(path("k.cl")).bytes, HasSubstr("900000"));
  EXPECT_EQ(readFile(path("green.h")), "#define GREEN 0.8f\n");
}

TEST_F(Measuring, AnotherKernelOrAPictureCanBeTheBaseline) {
  launchSmall(
      "kernel void first(global float* out) { out[get_global_id(0)] = 0.2f; }\n"
      "kernel void second(global float* out) { out[get_global_id(0)] = 0.7f; }");
  command("Versions");
  choose("Choose the baseline", "second");
  EXPECT_THAT(waitForStatus("Measure", "different output"), HasSubstr("largest error 0.5"));
  Array gray = Array::zeros({Element::tight(Scalar::UChar), {4, 2}});
  std::fill_n(gray.bytes.writableAs<std::uint8_t>(), 8, 51);
  writeArray(path("gray.png"), gray);
  answerFileDialog(path("gray.png"));
  choose("Choose the baseline", "Reference Picture");
  EXPECT_EQ(waitForStatus("Measure", "same"), "same output");
}

TEST_F(Measuring, TheTunerCanBeCancelledAndAppliesOnlyARightVariant) {
  launchSmall(R"(#ifndef LEVEL
#define LEVEL 1
#endif
kernel void k(global float* out) {
  volatile int idle = 0;
  for (int i = 0; i < (LEVEL == 1 ? 200000 : 0); ++i) idle += i;
  out[get_global_id(0)] = LEVEL < 3 ? 0.2f : 1;
})");
  command("Tuner");
  enter("Defines to vary", "LEVEL");
  waitForStatus("Tune", "NAME=V1,V2");
  enter("Defines to vary", "LEVEL=2, 3");
  const auto& map = find<HeatMap>("Heat map");
  waitUntil("the first cell", [&] { return !map.variants().empty(); });
  // The first click asks it to stop, and the second gives up.
  click("Tune");
  click("Tune");
  waitForStatus("Tune", "Cancelled");
  EXPECT_FALSE(find("Apply").isEnabled());

  click("Tune");
  EXPECT_THAT(waitForStatus("Tune", "Best"), HasSubstr("LEVEL=2"));
  ASSERT_EQ(map.variants().size(), 8);  // local sizes of 1, 2, 4 and 8, twice
  EXPECT_EQ(map.variants()[7].result.status, Status::Wrong);
  EXPECT_EQ(map.cellOf(7).bottomRight(), QPoint(map.cellOf(3).right(), map.cellOf(4).bottom()));
  click("Apply");
  waitUntil("the tuned code to run", [&] { return !player().frame().source->plan.launches[0].local.empty(); });
  EXPECT_EQ(workbench().document().preset().devices.at(workbench().devices().current()->name).defines.at("LEVEL"), "2");
  waitForPixel({0, 0}, qRgb(51, 51, 51));
  EXPECT_EQ(find<QLineEdit>("Define LEVEL").text(), "2");
  click("Forget");
  EXPECT_TRUE(workbench().document().preset().devices.empty());
}

TEST_F(Measuring, TheOpenDropdownComparesTheDevicesAndAgreesWithThePanels) {
  // On PoCL alone it takes a long way round, and with `same` off it gives another result.
  launchSmall(R"(kernel void k(global float* out, int same /*@ value=1 */) {
  float result = 1;
#ifdef POCL_DEVICE_ADDRESS_BITS
  for (volatile int i = 0; i < 3000000; i++) result = same;
#endif
  out[get_global_id(1) * 4 + get_global_id(0)] = result;
})");
  auto& list = find<QComboBox>("Device");
  const auto entry = [&](const char* part) {
    return list.itemText(list.findText(part, Qt::MatchContains)).toStdString();
  };
  list.showPopup();
  EXPECT_THAT(entry("llvmpipe"), testing::AllOf(HasSubstr("[rusticl]"), HasSubstr("measuring…")));
  waitUntil("the ratio", [&] { return entry("llvmpipe").find("× faster") != std::string::npos; });
  list.hidePopup();
  const std::string ownEntry = entry("[PoCL]");
  const std::string otherEntry = entry("llvmpipe");
  EXPECT_THAT(notices().toStdString(), HasSubstr("faster, with the same output"));

  command("Compare");
  const std::vector<std::string> times = cells("Device results", kMedian);
  ASSERT_EQ(times.size(), 2);
  EXPECT_THAT(ownEntry, HasSubstr(times[0]));
  EXPECT_THAT(otherEntry, HasSubstr(times[1]));
  command("Versions");
  waitUntil("the same time", [&] { return cells("Versions", 1) == std::vector{times[0]}; });

  enter("same", "0");
  waitUntil("the new picture", [&] { return !sees("Use it") && !player().behind(); });
  list.showPopup();
  waitUntil("the mark", [&] { return entry("llvmpipe").ends_with("output differs"); });
  list.hidePopup();
  EXPECT_THAT(notices().toStdString(), HasSubstr("faster, with different output"));
  click("Use it");
  EXPECT_EQ(workbench().devices().current()->type, DeviceType::Rasteriser);
}

TEST_F(Measuring, TheDropdownStaysVisibleInANarrowWindow) {
  launchOn(kFlat);
  window().resize(720, 600);
  wait(100);
  EXPECT_EQ(window().width(), 720);
  const QWidget& list = find("Device");
  EXPECT_LE(list.mapTo(&window(), list.rect().topRight()).x(), 720);
}

TEST_F(Measuring, ADriverAddedInTheDialogReachesTheDropdown) {
  launchOn(kFlat);
  command("Drivers");
  enter("Driver library", path("absent.so"));
  waitForStatus("Driver", "does not exist");
  EXPECT_TRUE(addedDrivers().empty());
  find<QPlainTextEdit>("Driver environment").setPlainText("POCL_DEVICES=basic\n");
  enter("Driver library", "");
  waitForStatus("Driver", "Added");
  // Its name differs between versions of PoCL.
  const auto isAdded = [](const DeviceInfo& device) { return device.driver.environment.contains("POCL_DEVICES"); };
  const std::vector<DeviceInfo>& all = workbench().devices().all();
  waitUntil("its device", [&] { return std::ranges::any_of(all, isAdded); });
  choose("Device", QString::fromStdString(std::ranges::find_if(all, isAdded)->name).left(12));
  waitUntil("a frame from it", [&] { return isAdded(player().frame().source->device); });
  find<QListWidget>("Added drivers").setCurrentRow(0);
  click("Remove");
  waitUntil("a frame from another", [&] { return !isAdded(player().frame().source->device); });
  EXPECT_TRUE(addedDrivers().empty());
}

}  // namespace
}  // namespace kiln::gui
