// The manual's chapter on the matrix product, step by step in the window. KILN_TEST_DEVICE names another device.
#include <QLineEdit>
#include <QSpinBox>

#include "core/base/files/files.h"
#include "core/base/ipc/child.h"
#include "core/data/media/media.h"
#include "tests/gui/measuring.h"

namespace kiln::gui {
namespace {

std::string listingInChapter(const QString& name) {
  const QString page = QString::fromStdString(readFile(dataFolder() + "/docs/matrix-product.md"));
  return page.section("```c " + name + "\n", 1).section("```", 0, 0).toStdString();
}

template <class Cell>
Array matrixWith(std::size_t rows, std::size_t columns, const Cell& cellAt) {
  Array matrix = Array::zeros({Element::tight(Scalar::Float), {columns, rows}});
  for (std::size_t i = 0; i < rows * columns; ++i)
    matrix.bytes.writableAs<float>()[i] = static_cast<float>(cellAt(i / columns, i % columns));
  return matrix;
}

TEST_F(Measuring, AMatrixProductGoesFromAnArchiveToATunedVerifiedReport) {
  const auto a = [](std::size_t row, std::size_t k) { return (row * 7 + k * 3) % 11; };
  const auto b = [](std::size_t k, std::size_t column) { return (k * 5 + column) % 13; };
  writeArchive(path("data.npz"), {{"A", matrixWith(192, 128, a)}, {"B", matrixWith(128, 256, b)}});
  writeArray(path("right.npy"), matrixWith(192, 256, [&](std::size_t row, std::size_t column) {
               std::size_t sum = 0;
               for (std::size_t k = 0; k < 128; ++k) sum += a(row, k) * b(k, column);
               return sum;
             }));
  launch(write("plain.cl", listingInChapter("plain.cl")),
         qEnvironmentVariable("KILN_TEST_DEVICE", "pocl").toStdString());
  find("C role");
  drop(window(), path("data.npz"));
  waitUntil("the product", [&] { return canvas().image().size() == QSize(256, 192); });
  drop(*find("C role").parentWidget(), path("right.npy"));
  auto& menu = find<QMenu>("Use of the dropped file");
  menu.setActiveAction(menu.actions().at(1));
  QTest::keyClick(&menu, Qt::Key_Return);
  waitForMark("pass");

  command("Pin as Baseline");
  editor().selectAll();
  editor().replaceSelectedText(QString::fromStdString(listingInChapter("blocked.cl")));
  click("Launch");
  enter("Global size", "N / COLUMNS, M / ROWS");
  waitUntil("the blocked code", [&] { return player().frame().source->plan.launches[0].global == Range{128, 96}; });
  waitForMark("pass");

  waitForStatus("Measure", "same output");
  command("Versions");  // closes it
  command("Compare");
  enter("Flops", "2 * M * N * K");
  command("Tuner");
  find<QSpinBox>("Most variants").setValue(6);
  find<QLineEdit>("Restrictions").setText("ROWS * COLUMNS <= 64");
  enter("Defines to vary", "ROWS=1,2,4,8 COLUMNS=1,2,4,8,16");
  std::puts(waitForStatus("Tune", "Best").c_str());
  if (find("Apply").isEnabled()) click("Apply");
  waitUntil("the tuned code", [&] { return !player().behind() && !workbench().session().building(); });
  waitForMark("pass");

  command("Compare Devices");
  std::puts(waitForStatus("Compare", "than").c_str());
  EXPECT_THAT(cells("Device results", kOutput), testing::Each(testing::StartsWith("same output")));
  answerFileDialog(path("report.html"), "html");
  click("Save the results as a page, CSV or JSON");
  EXPECT_THAT(readFile(path("report.html")), testing::HasSubstr("GFLOP/s"));
}

}  // namespace
}  // namespace kiln::gui
