// The editor alone: comments, and what it gives up for a large text.
#include <gmock/gmock.h>

#include <QTest>

#include "app/gui/editor/code_editor.h"
#include "tests/user/user.h"

namespace kiln::gui {
namespace {

bool coloursFirstKeyword(CodeEditor& editor) {
  editor.recolor();
  return editor.ask(CodeEditor::SCI_GETSTYLEAT, 0) == QsciLexerCPP::Keyword;
}

TEST(Editor, TogglesCommentsAtTheShallowestIndentAsOneEdit) {
  startApplication();
  const std::string code = "{\r\n  a;\r\n\r\n    b;\r\n}";
  CodeEditor editor("k.cl", code);
  editor.setSelection(1, 3, 4, 0);
  editor.toggleComment();
  EXPECT_EQ(editor.bytes(), "{\r\n  // a;\r\n\r\n  //   b;\r\n}");
  editor.toggleComment();
  EXPECT_EQ(editor.bytes(), code);

  editor.setCursorPosition(1, 3);
  editor.toggleComment();
  EXPECT_EQ(editor.locationOf(editor.caret()), (Location{"k.cl", 2, 7}));
  editor.undo();
  EXPECT_EQ(editor.bytes(), code);
}

TEST(Editor, StopsWrappingALargeTextAndKeepsItsColours) {
  startApplication();
  CodeEditor editor("k.cl", "kernel void k() {}");
  editor.setWrapping(true);
  editor.insertAt(QString(CodeEditor::kMostWrappedBytes, '\n'), 0, 18);
  EXPECT_EQ(editor.wrapMode(), CodeEditor::WrapNone);
  EXPECT_TRUE(coloursFirstKeyword(editor));
  editor.undo();
  EXPECT_EQ(editor.wrapMode(), CodeEditor::WrapWord);
}

TEST(Editor, IsPlainOnlyWhileALineIsOverlong) {
  startApplication();
  const std::string longest = "kernel void k() {}\n" + std::string(CodeEditor::kLongestColouredLine, 'x');
  CodeEditor editor("k.cl", longest);
  editor.setWrapping(true);
  EXPECT_TRUE(coloursFirstKeyword(editor));
  editor.insertAt("é", 1, CodeEditor::kLongestColouredLine);
  EXPECT_FALSE(coloursFirstKeyword(editor));
  EXPECT_EQ(editor.wrapMode(), CodeEditor::WrapNone);
  EXPECT_EQ(editor.bytes(), longest + "é");
  editor.undo();
  EXPECT_TRUE(QTest::qWaitFor([&] { return coloursFirstKeyword(editor); }, 60000));
  EXPECT_EQ(editor.wrapMode(), CodeEditor::WrapWord);
}

}  // namespace
}  // namespace kiln::gui
