// The profile, stepping and real assembly, from the window.
#include <QListWidget>
#include <QPlainTextEdit>
#include <QTest>
#include <QTextBlock>
#include <QTreeWidget>

#include "tests/gui/window_test.h"

namespace kiln::gui {
namespace {

constexpr const char* kColumns = R"(float halved(float v) {
  return v / 2;
}
kernel void columns(global float* out, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  float v = halved(x);
  out[y * width + x] = 0;
  out[(x * 40 + y) % (width * height)] += 0;
  out[y * width + x] = v / 64;
}
)";

void launchOnColumns(User& user) {
  user.write("k.cl", kColumns);
  user.launchOn("kiln = 1\nsource = \"k.cl\"\nsize = [64, 32]\n", "p.kiln");
}

QString shownValueOf(User& user, const QString& name) {
  const QList<QTreeWidgetItem*> rows = user.find<QTreeWidget>("Step variables").findItems(name, Qt::MatchExactly);
  return rows.empty() ? "" : rows[0]->text(1);
}

TEST_F(Window, TheProfileMarksTheScatteredLineAndFollowsEdits) {
  launchOnColumns(*this);
  command("Profile the Lines");
  auto& list = find<QTreeWidget>("Profiled lines");
  const auto hottest = [&] { return list.topLevelItemCount() > 0 ? list.topLevelItem(0)->text(0) : ""; };
  waitUntil("the scattered line on top", [&] { return hottest() == "k.cl:8"; });
  EXPECT_EQ(list.topLevelItem(0)->text(2), "2,048");
  hover(find("Heat margin"), {5, editor().pointOf(editor().positionOf({{}, 8})).y() + 4});
  waitForLabel(*this, "Line hint", "160 bytes apart");
  EXPECT_TRUE(sees("Warp diagram"));
  waitForLabel(*this, "Profile figures", "A timed copy");

  editor().setFocus();
  retype("x * 40 + y", "y * 64 + x");
  retype("  float v =", "\n  float v =");
  waitUntil("the new profile", [&] { return hottest() == "k.cl:9" && list.topLevelItem(0)->text(4) == "100%"; });
  click("Work map");
  waitUntil("the map", [&] { return canvas().badge().contains("Work of each work-item"); });
  window().findChild<QDockWidget*>("Profile panel")->close();
  waitUntil("the margin and the map to go", [&] { return !sees("Heat margin") && canvas().badge().isEmpty(); });
}

TEST_F(Window, AClickedPixelIsSteppedThroughBothWays) {
  launchOnColumns(*this);
  QTest::mouseClick(&canvas(), Qt::LeftButton, {}, pointOfPixel({10, 3}));
  command("Step Over");
  waitForLabel(*this, "Step status", "Step 1 of 7");
  press(Qt::Key_F10);
  EXPECT_EQ(shownValueOf(*this, "x"), "10");
  press(Qt::Key_F11);
  EXPECT_EQ(find<QListWidget>("Call stack").item(1)->text(), "columns, line 6");
  press(QKeySequence("Shift+F11"));
  EXPECT_EQ(shownValueOf(*this, "v"), "5");
  EXPECT_EQ(editor().locationOf(editor().caret()).line, 7);
  press(QKeySequence("Ctrl+F11"));
  waitForLabel(*this, "Step status", "has ended");
  EXPECT_EQ(find<QTreeWidget>("Step stores").topLevelItem(0)->text(1), "out[202]");
  press(QKeySequence("Ctrl+F10"));
  EXPECT_EQ(editor().locationOf(editor().caret()).line, 9);
  EXPECT_EQ(editor().bytes(), kColumns);
}

TEST_F(Window, AConditionFindsItsFirstWorkItem) {
  launchOnColumns(*this);
  editor().goTo({{}, 7});
  command("Break When");
  enter("Break condition", "v > 30 && y >= 2");
  // Three columns of thirty rows.
  waitForLabel(*this, "Step status", "90 work-items meet a condition");
  EXPECT_EQ(find<QLineEdit>("Stepped work-item").text(), "61, 2");
  EXPECT_EQ(shownValueOf(*this, "v"), "30.5");
  enter("Break condition", "w > 3");
  waitForLabel(*this, "Step status", "undeclared identifier 'w'");
}

TEST_F(Window, AssemblyIsLinkedToTheSourceAndComparedWithTheVersionBefore) {
  launchOnColumns(*this);
  command("Generated Code");
  choose("Code target", "gfx1030");
  waitForLabel(*this, "Code form", "not a driver's");
  auto& code = find<QPlainTextEdit>("Generated code");
  editor().goTo({{}, 9});
  waitUntil("the line's instructions to be marked", [&] { return !code.extraSelections().empty(); });
  EXPECT_TRUE(code.extraSelections().back().cursor.block().text().startsWith("   9"));
  code.setTextCursor(code.document()->find("   8 "));
  QTest::mouseClick(code.viewport(), Qt::LeftButton, {}, code.cursorRect().center());
  EXPECT_EQ(editor().locationOf(editor().caret()).line, 8);

  retype("v / 64", "native_sqrt(v)");
  waitForLabel(*this, "Cost status", "in the version before");
  click("Code changes");
  EXPECT_TRUE(code.toPlainText().contains("+    v_sqrt_f32"));
}

}  // namespace
}  // namespace kiln::gui
