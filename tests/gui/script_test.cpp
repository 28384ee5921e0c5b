// A host script in the window.
#include <QLineEdit>
#include <QTreeWidget>

#include "core/base/files/files.h"
#include "tests/gui/window_test.h"

namespace kiln::gui {
namespace {

using testing::HasSubstr;

class ScriptTab : public Window {
protected:
  // Red is 20 for each launch of `grow`, and green is `green` in levels.
  void start(const std::string& script) {
    write("k.cl",
          "kernel void grow(global uchar4* out, int green) { int i = get_global_id(0); out[i] = (uchar4)(out[i].x + "
          "20, green, 0, 255); }\n"
          "kernel void blue(global uchar4* other) { other[get_global_id(0)] = (uchar4)(0, 0, 200, 255); }\n");
    write("host.lua", script);
    launchOn(
        "kiln = 1\nsource = \"k.cl\"\nscript = \"host.lua\"\nsize = [8, 8]\nshow = \"out\"\nargs = { out.fill = 0, "
        "green = 0 }\n"
        "[[passes]]\nkernel = \"grow\"\n[[passes]]\nkernel = \"blue\"\n",
        "p.kiln");
    window().editors().reveal({path("host.lua"), 1});
  }
};

TEST_F(ScriptTab, AnEditShowsWithNoBuildAndAFailureLeavesTheLastGoodScriptRunning) {
  start("function on_frame(now)\n  local _ = now.time\n  for _ = 1, 2 do run('grow') end\nend\n");
  waitForPixel({0, 0}, qRgb(40, 0, 0));
  waitForLabel(*this, "Pass times", "grow ×2");
  int builds = 0;
  QObject::connect(&workbench().session(), &LiveSession::read,
                   [&](const Prepared& read) { builds += read.judged ? 0 : 1; });
  retype("2 do", "3 do");
  waitForPixel({0, 0}, qRgb(60, 0, 0));

  retype("grow", "gorw");
  waitUntil("the error", [&] {
    return !editor().diagnostics().empty() && editor().diagnostics()[0].message.find("'gorw'") != std::string::npos;
  });
  EXPECT_EQ(editor().diagnostics()[0].where.line, 3);
  const int frame = player().frame().inputs.frame;
  waitUntil("more frames", [&] { return player().frame().inputs.frame > frame + 3; });
  retype("gorw'", "grow', { green = 90 }");
  waitForPixel({0, 0}, qRgb(60, 90, 0));
  waitUntil("the error to go", [&] { return editor().diagnostics().empty(); });
  EXPECT_EQ(builds, 0);
}

TEST_F(ScriptTab, AnEndlessEditCostsOnlyItsWorker) {
  start("function on_frame(now)\n  local _ = now.time\n  run('grow')\nend\n");
  workbench().session().pool().setTimeLimit(Seconds(2));
  editor().setBytes("function on_frame(now)\n  while true do end\nend\n");
  waitUntil("the time-out", [&] { return notices().contains("The script"); });
  const int frame = player().frame().inputs.frame;
  waitUntil("the old script to go on", [&] { return player().frame().inputs.frame > frame + 3; });
}

TEST_F(ScriptTab, ItsControlsAppearAndItChoosesThePicture) {
  start(
      "function on_frame()\n  run('grow', { green = control('level', { value = 50, max = 255 }) })\n  run('blue')\n"
      "  if control('level', { value = 50, max = 255 }) > 200 then show('other') else show('out') end\nend\n");
  waitForPixel({0, 0}, qRgb(20, 50, 0));
  EXPECT_EQ(find<QLineEdit>("level").text(), "50");
  enter("level", "120");
  waitForPixel({0, 0}, qRgb(20, 120, 0));
  enter("level", "220");
  waitForPixel({0, 0}, qRgb(0, 0, 200));
}

TEST_F(ScriptTab, VariablesOutliveEditsOfTheScriptAndOfTheKernel) {
  start(
      "local born\nfunction on_start(now) starts = 0 end\nfunction on_frame(now)\n  born = born or now.frame\n"
      "  starts = starts + (now.frame == 0 and 1 or 0)\n  run('grow', { green = born == 0 and starts == 1 and 100 or 0 "
      "})\nend\n");
  waitUntil("a few frames", [&] { return player().frame().inputs.frame > 5; });
  editor().setBytes(QString::fromStdString(editor().bytes()).replace("100", "150").toStdString());
  waitForPixel({0, 0}, qRgb(20, 150, 0));
  window().editors().reveal({path("k.cl"), 1});
  retype("20", "30");
  waitForPixel({0, 0}, qRgb(30, 150, 0));
  EXPECT_GT(player().frame().inputs.frame, 5);
}

TEST_F(ScriptTab, ItCompletesFunctionsAndPassesAndCommentsInLua) {
  start("function on_frame()\n  run('grow')\n  \nend\n");
  editor().goTo({{}, 3, 3});
  const auto offers = [&](const QString& name) {
    waitUntil(name,
              [&] { return sees("Completions") && find<QTreeWidget>("Completions").currentItem()->text(0) == name; });
  };
  type("swa");
  offers("swap");
  type("p(\"oth");
  offers("other");
  press(Qt::Key_Escape);
  command("Toggle Comment");
  EXPECT_THAT(editor().bytes(), HasSubstr("  -- swap("));
}

TEST_F(Window, ScriptThisPipelineDrawsTheSameAndIsSavedWithThePreset) {
  launchOn(R"(kiln = 1
size = [4, 4]
code = """
kernel void seed(global uchar4* out) { out[get_global_id(0)] = (uchar4)(0, 0, 77, 255); }
kernel void grow(global const uchar4* from, global uchar4* to, int red) { int i = get_global_id(0); to[i] = from[i] + (uchar4)(red, 5, 0, 0); }
"""
[[passes]]
kernel = "seed"
run = "once"
args = { out = "first" }
[[passes]]
kernel = "grow"
args = { from = "first", to = "last", red = 100 }
[[passes]]
name = "a \"b\""
repeat = 1
[[passes.passes]]
name = "round"
repeat = 3
[[passes.passes.passes]]
kernel = "grow"
repeat = "round.iteration + 1"
args = { from = "last", to = "last", red = "10 * round.iteration + iteration" }
)",
           "p.kiln");
  // Six launches add 0, 10, 11, 20, 21 and 22.
  waitForPixel({0, 0}, qRgb(184, 35, 77));
  command("Script this Pipeline");
  EXPECT_THAT(editor().bytes(), HasSubstr("function on_start()\n  run(\"seed\")"));
  waitUntil("a scripted frame", [&] { return player().frame().source && player().frame().source->plan.script; });
  waitForPixel({0, 0}, qRgb(184, 35, 77));

  retype("0, 2 do", "0, 1 do");
  waitForPixel({0, 0}, qRgb(121, 20, 77));
  command("Save");
  EXPECT_THAT(readFile(path("p.kiln")), HasSubstr("lua = "));
  launch(path("p.kiln"));
  waitForPixel({0, 0}, qRgb(121, 20, 77));
}

TEST_F(ScriptTab, UnsavedEditsComeBackAfterACrash) {
  start("function on_frame()\n  run('grow', { green = 10 })\nend\n");
  retype("10", "99");
  waitForPixel({0, 0}, qRgb(20, 99, 0));
  launch();
  waitUntil("the draft", [&] { return workbench().document().texts().contains(path("host.lua")); });
  EXPECT_THAT(workbench().document().texts().at(path("host.lua")).bytes, HasSubstr("green = 99"));
}

}  // namespace
}  // namespace kiln::gui
