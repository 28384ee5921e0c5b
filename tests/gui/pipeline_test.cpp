// Building and changing a pipeline in its panel.
#include <QTest>

#include "app/gui/pipeline/graph_view.h"
#include "core/code/preset/preset_file.h"
#include "tests/gui/window_test.h"

namespace kiln::gui {
namespace {

using testing::HasSubstr;

constexpr const char* kChain = R"(
kernel void fill(global float4* dst, int width, int height) { dst[get_global_id(0)] = (float4)(0.1f, 0, 0, 1); }
kernel void twice(global const float4* src, global float4* dst) { dst[get_global_id(0)] = 2 * src[get_global_id(0)]; }
kernel void more(global const float4* src, global float4* dst) { dst[get_global_id(0)] = src[get_global_id(0)] + 0.2f; }
kernel void bytes(global const uchar4* src, global uchar4* dst) { dst[get_global_id(0)] = add_sat(src[get_global_id(0)], (uchar4)1); }
kernel void other(read_only image2d_t src, write_only image2d_t dst) {
  int2 p = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(dst, p, read_imagef(src, p).yxzw);
}
)";

class Pipeline : public Window {
protected:
  GraphView& view() { return find<GraphView>("Graph"); }
  Node node(const QString& title) {
    waitUntil("the node " + title, [&] { return std::ranges::count(view().graph().nodes, title, &Node::title) > 0; });
    return *std::ranges::find(view().graph().nodes, title, &Node::title);
  }
  QPoint socket(const QString& title, bool output) {
    const std::vector<Socket> sockets = node(title).sockets;
    return std::ranges::find(sockets, output, &Socket::output)->at.toPoint();
  }
  void pick(const QString& title) {
    QTest::mouseClick(&view(), Qt::LeftButton, {}, node(title).box.center().toPoint());
  }
  void start() {
    write("chain.cl", kChain);
    launchOn("kiln = 1\nsource = \"chain.cl\"\nsize = [16, 8]\n", "p.kiln");
    command("Pipeline");
    choose("Add a pass", "twice");
    waitForPixel({0, 0}, qRgb(51, 0, 0));
    choose("Add a pass", "more");
    waitForPixel({0, 0}, qRgb(102, 51, 51));
  }
};

TEST_F(Pipeline, PassesAreAddedRewiredBypassedAndDeleted) {
  start();
  waitUntil("a thumbnail", [&] { return view().thumbnails().contains(node("twice").shows); });
  EXPECT_EQ(view().thumbnails().at(node("twice").shows).pixel(0, 0), qRgb(51, 0, 0));

  drag(view(), socket("fill", true), socket("more", false));
  waitForPixel({0, 0}, qRgb(77, 51, 51));
  drag(view(), socket("more", true), socket("twice", false));
  waitUntil("the new order", [&] { return node("more").box.x() < node("twice").box.x(); });
  pick("twice");
  waitForPixel({0, 0}, qRgb(153, 102, 102));
  EXPECT_EQ(editor().locationOf(editor().caret()).line, 3);

  press(QKeySequence("Alt+B"));
  waitForPixel({0, 0}, qRgb(77, 51, 51));
  press(QKeySequence::Undo);
  waitForPixel({0, 0}, qRgb(153, 102, 102));
  pick("more");
  press(Qt::Key_Delete);
  waitUntil("two nodes", [&] { return view().graph().nodes.size() == 2; });
  pick("twice");
  waitForPixel({0, 0}, qRgb(51, 0, 0));

  press(QKeySequence::Save);
  const Preset saved = loadPreset(path("p.kiln"));
  ASSERT_EQ(saved.passes.size(), 2);
  EXPECT_EQ(saved.passes[1].args.at("src"), saved.passes[0].args.at("dst"));
}

TEST_F(Pipeline, AWireBackIsFeedbackAndAGroupRepeats) {
  start();
  press(Qt::Key_F5);
  drag(view(), socket("more", true), socket("twice", false));
  waitForPixel({0, 0}, qRgb(51, 51, 51));
  EXPECT_TRUE(std::ranges::any_of(view().graph().wires, &Wire::fedBack));
  press(Qt::Key_F6);
  waitForPixel({0, 0}, qRgb(153, 153, 153));

  pick("twice");
  press(QKeySequence("Alt+G"));
  waitUntil("the group", [&] { return view().graph().groups.size() == 1; });
  enter("Repeat", "2");
  press(QKeySequence("Ctrl+R"));
  waitUntil("frame 0", [&] { return player().frame().inputs.frame == 0; });
  waitForPixel({0, 0}, qRgb(102, 102, 102));
}

TEST_F(Pipeline, ANodeKeepsThePlaceThatItIsDraggedToAtAnyZoom) {
  start();
  pick("fill");
  press(Qt::Key_Minus);
  ASSERT_DOUBLE_EQ(view().zoom(), 0.8);
  const QRectF before = node("twice").box;
  const QPoint grip = (0.8 * before.center()).toPoint();
  drag(view(), grip, grip + QPoint(80, 40));
  const QPointF moved = node("twice").box.topLeft();
  EXPECT_LE((moved - before.topLeft() - QPointF(100, 50)).manhattanLength(), 2);
  EXPECT_EQ(workbench().document().preset().show, node("fill").shows);
  press(QKeySequence::Save);

  launch(path("p.kiln"));
  command("Pipeline");
  EXPECT_EQ(node("twice").box.topLeft(), moved);
  command("Line the Nodes Up");
  EXPECT_EQ(node("twice").box, before);
}

TEST_F(Pipeline, TypingOnTheGraphFindsANode) {
  start();
  pick("more");
  type("t");
  find("Finder");
  type("hresh\n");
  node("threshold");
  // Its brightness, 0.26, is below the usual level.
  waitForPixel({0, 0}, qRgb(0, 0, 0));
  enter("threshold:level", "0.05");
  waitForPixel({0, 0}, qRgb(255, 255, 255));
}

TEST_F(Pipeline, BuffersOfDifferentPixelsAreJoinedThroughACopy) {
  start();
  choose("Add a pass", "bytes");
  waitForPixel({0, 0}, qRgb(103, 52, 52));
  node("bytes");
  drag(view(), socket("twice", true), socket("bytes", false));
  waitUntil("the picture of twice", [&] { return qGreen(canvas().image().pixel(0, 0)) == 1; });
  EXPECT_EQ(canvas().image().pixel(0, 0), qRgb(52, 1, 1));
  EXPECT_FALSE(player().frame().source->plan.stateful);
}

TEST_F(Pipeline, AnImageIsWiredStraightToABuffer) {
  start();
  choose("Add a pass", "other");
  waitForPixel({0, 0}, qRgb(51, 102, 51));
  drag(view(), socket("fill", true), socket("other", false));
  waitForPixel({0, 0}, qRgb(0, 26, 0));
  EXPECT_EQ(workbench().document().preset().passes.size(), 4);
  press(QKeySequence::Undo);
  waitForPixel({0, 0}, qRgb(51, 102, 51));

  // Blurring one colour leaves it as it is.
  choose("Add a pass", "filters>gaussian");
  node("down");
  waitUntil("the blur", [&] { return player().frame().name == node("down").shows; });
  waitForPixel({5, 5}, qRgb(51, 102, 51));
  press(QKeySequence::Save);
  launch(path("p.kiln"));
  waitForPixel({5, 5}, qRgb(51, 102, 51));
}

}  // namespace
}  // namespace kiln::gui
