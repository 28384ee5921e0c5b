#include "app/gui/assist/editor_assist.h"

#include <QMouseEvent>
#include <QToolTip>

#include "app/gui/assist/apply_edits.h"
#include "app/gui/widgets/parts.h"
#include "app/gui/widgets/words.h"
#include "app/gui/workbench/messages.h"
#include "core/code/source/quoted_code.h"
#include "core/code/source/text_scan.h"

namespace kiln::gui {

EditorAssist::EditorAssist(const LiveSession& session, const LiveWork& live, Messages& messages, EditorArea& editors,
                           QMenu& edit)
    : QObject(&editors), session_(session), messages_(messages), editors_(editors), adviser_(session, live, messages) {
  connect(&editors, &EditorArea::editorOpened, this, &EditorAssist::adopt);
  QMenu* menu = edit.addMenu("C&ode");
  const auto add = [&](const QString& text, const char* keys, const std::function<void(CodeEditor&)>& act) {
    menu->addAction(command(this, text, "", QKeySequence(keys), [this, act] { act(*editors_.current()); }));
  };
  add("&Complete the Word", "Ctrl+Space", [this](CodeEditor& editor) {
    editor.setFocus();
    aids_.at(&editor).completions->demand();
  });
  add("Show the Call's &Arguments", "Ctrl+Shift+Space",
      [this](CodeEditor& editor) { aids_.at(&editor).callTip->open(); });
  add("&Explain the Name", "Ctrl+K", [this](CodeEditor& editor) {
    const QPoint caret = editor.pointOf(editor.caret());
    explain(editor, editor.caret(), editor.viewport()->mapToGlobal(caret), true);
  });
  add("Go to the &Definition", "F12", [this](CodeEditor& editor) { goToDefinition(editor, editor.caret()); });
  add("Apply the Fi&x", "Alt+Return", [this](CodeEditor& editor) {
    if (!aids_.at(&editor).fixes->applyNearest()) messages_.say("Clang has no repair to offer.");
  });
  add("&Format the Code", "Ctrl+Shift+I", [this](CodeEditor& editor) { format(editor); });
}

void EditorAssist::adopt(CodeEditor* editor) {
  aids_[editor] = {new CompletionList(*editor, adviser_), new CallTipLabel(*editor, adviser_),
                   new FixButtons(*editor, adviser_, session_)};
  editor->viewport()->installEventFilter(this);
  connect(editor, &QObject::destroyed, this, [this, editor] { aids_.erase(editor); });
  connect(editor, &CodeEditor::hovered, this,
          [this, editor](int position, const QPoint& onScreen) { explain(*editor, position, onScreen, false); });
  connect(editor, &CodeEditor::menuOpening, this, [this, editor](QMenu& menu, int position) {
    menu.addAction("Go to the Definition\tF12", editor, [=, this] { goToDefinition(*editor, position); });
    menu.addAction("Format the Code\tCtrl+Shift+I", editor, [=, this] { format(*editor); });
  });
}

bool EditorAssist::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::MouseButtonPress) return false;
  const auto& press = *static_cast<QMouseEvent*>(event);
  if (press.button() != Qt::LeftButton || press.modifiers() != Qt::ControlModifier) return false;
  CodeEditor& editor = *editors_.current();
  const int position = editor.positionAt(press.pos());
  if (position >= 0) goToDefinition(editor, position);
  return false;
}

void EditorAssist::withSymbolAt(CodeEditor& editor, int position, bool demanded,
                                const std::function<void(const Symbol&)>& use) {
  adviser_.ask(
      demanded ? Adviser::Topic::Symbol : Adviser::Topic::Hover, editor, demanded,
      [where = editor.locationOf(position)](auto& assistant) { return assistant.symbolAt(where); },
      [=, this](const std::optional<Symbol>& symbol) {
        if (symbol) return use(*symbol);
        if (demanded) messages_.say("There is no name here that is declared earlier.");
      });
}

void EditorAssist::explain(CodeEditor& editor, int position, const QPoint& onScreen, bool demanded) {
  withSymbolAt(editor, position, demanded, [&editor, onScreen](const Symbol& symbol) {
    QToolTip::showText(onScreen, explanationOf(symbol.declaration, symbol.help), &editor);
  });
}

void EditorAssist::goToDefinition(CodeEditor& editor, int position) {
  withSymbolAt(editor, position, true, [this](const Symbol& symbol) {
    if (symbol.where.line > 0) return editors_.reveal(symbol.where);
    const std::string& about = symbol.help.empty() ? symbol.declaration : symbol.help;
    messages_.say(qt(symbol.name + " is not defined in your files. " + about));
  });
}

void EditorAssist::format(CodeEditor& editor) {
  if (editor.syntax() == Syntax::Lua) return messages_.say("Kiln formats kernels, but not scripts.");
  const std::string text = editor.bytesBetween(0, editor.length());
  adviser_.post(
      Adviser::Topic::Format, editor, true,
      [request = FormatText{text, editor.key()}](Analyzer& analyzer, const Deadline& deadline) {
        if (findQuotedCode(withPlainLines(request.text), request.path))
          throw Error("This kernel is kept in a string. Formatting would change the program around it instead.");
        return analyzer.ask(request, deadline);
      },
      [this, &editor, text](const std::vector<TextEdit>& edits) {
        if (text != editor.bytesBetween(0, editor.length())) return;
        applyEdits(editor, edits);
        messages_.say(edits.empty() ? "The code is formatted already." : "Formatted. Ctrl+Z undoes it.");
      });
}

}  // namespace kiln::gui
