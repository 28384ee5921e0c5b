// Completion, call tips, help, definitions, fixes and formatting, from the keyboard and the pointer.
#include <QApplication>
#include <QTest>
#include <QToolTip>
#include <QTreeWidget>

#include "tests/gui/window_test.h"

namespace kiln::gui {
namespace {

using testing::HasSubstr;

const std::string kWithHeader = R"(#include "tone.h"
kernel void paint(global float4* out, int width, int height) {
  float4 color = (float4)(dimmed(0.4f), 0.4f, 0, 1);
  /* größe */ out[get_global_id(1) * width + get_global_id(0)] = color;
  // here
}
)";

void launchWithHeader(User& user) {
  user.write("tone.h", "// Half as <bright>.\nfloat dimmed(float x) { return x / 2; }\n");
  user.launchOn(kWithHeader);
}

void waitForOffer(User& user, const QString& name) {
  user.waitUntil("the offer of " + name, [&] {
    return user.sees("Completions") && user.find<QTreeWidget>("Completions").currentItem()->text(0) == name;
  });
}

QPoint pointOf(CodeEditor& editor, const std::string& text) {
  const auto at = static_cast<long>(editor.bytes().find(text)) + 1;
  return {editor.ask(CodeEditor::SCI_POINTXFROMPOSITION, 0, at) + 2,
          editor.ask(CodeEditor::SCI_POINTYFROMPOSITION, 0, at) + 5};
}

TEST_F(Window, CompletesNamesAndShowsTheArgumentsOfACall) {
  launchWithHeader(*this);
  retype("// here", "col");
  waitForOffer(*this, "color");
  type("\n.");
  waitForOffer(*this, "x");
  type("x");
  press(Qt::Key_Down);
  press(Qt::Key_Tab);
  type(" = smoo");
  waitForOffer(*this, "smoothstep");
  type("\n(0.0f, ");
  waitUntil("the second argument", [&] { return find<QLabel>("Call tip").text().contains(">T high</b>"); });
  type("1.0f, col");
  waitForOffer(*this, "color");
  press(Qt::Key_Escape);
  EXPECT_FALSE(sees("Completions"));
  type("or.zw); // co");
  wait(200);
  EXPECT_FALSE(sees("Completions") || sees("Call tip"));
  EXPECT_THAT(editor().bytes(), HasSubstr("\n  color.xy = smoothstep(0.0f, 1.0f, color.zw); // co\n}"));
}

TEST_F(Window, ExplainsANameAndGoesToItsDefinition) {
  launchWithHeader(*this);
  for (const auto& [name, words] :
       {std::pair{"get_global_id", "place in the whole launch"}, {"dimmed", "Half as &lt;bright&gt;."}}) {
    const QPoint at = pointOf(editor(), name);
    QHelpEvent rest(QEvent::ToolTip, at, editor().viewport()->mapToGlobal(at));
    QApplication::sendEvent(editor().viewport(), &rest);
    waitUntil("help", [words = words] { return QToolTip::text().contains(words); });
  }
  editor().goTo({{}, 4, 68});
  command("Go to the Definition");
  waitUntil("the variable", [&] { return editor().locationOf(editor().caret()) == Location{path("k.cl"), 3, 10}; });
  QTest::mouseClick(editor().viewport(), Qt::LeftButton, Qt::ControlModifier, pointOf(editor(), "dimmed"));
  waitUntil("the header", [&] { return editor().locationOf(editor().caret()) == Location{path("tone.h"), 2, 7}; });
}

TEST_F(Window, AFixIsOneClickAndFormattingOneUndo) {
  launchWithHeader(*this);
  retype("= color;", "= colour;");
  EXPECT_EQ(find<QToolButton>("Fix").text().toStdString(), "Change colour to color");
  click("Fix");
  EXPECT_EQ(editor().bytes(), kWithHeader);
  retype("0, 1);", "0, 1)");
  EXPECT_EQ(find<QToolButton>("Fix").text().toStdString(), "Insert ;");
  press(QKeySequence("Alt+Return"));
  EXPECT_EQ(editor().bytes(), kWithHeader);
  EXPECT_FALSE(sees("Fix"));

  retype("color = (float4)(dimmed(0.4f), 0.4f, 0, 1)", "color=(float4)( dimmed(0.4f),0.4f,0,1 )");
  const std::string untidy = editor().bytes();
  press(QKeySequence("Ctrl+Shift+I"));
  waitUntil("tidy code", [&] { return editor().bytes() != untidy; });
  EXPECT_EQ(editor().bytes(), kWithHeader);
  press(QKeySequence::Undo);
  EXPECT_EQ(editor().bytes(), untidy);
}

}  // namespace
}  // namespace kiln::gui
