#include "app/gui/step/breakpoints.h"

#include "app/gui/style/theme.h"

namespace kiln::gui {
namespace {

constexpr int kBreakMargin = 1;
constexpr int kPlainBreak = CodeEditor::kFirstFreeMark + 2;
constexpr int kConditionalBreak = CodeEditor::kFirstFreeMark + 3;
constexpr int kStepLine = CodeEditor::kFirstFreeMark + 4;
constexpr int kStepArrow = CodeEditor::kFirstFreeMark + 5;

}  // namespace

void Breakpoints::adopt(CodeEditor* editor) {
  if (editor->syntax() != Syntax::Kernels) return;
  std::erase(editors_, nullptr);
  editors_.emplace_back(editor);
  // Squares, since errors are round.
  editor->ask(CodeEditor::SCI_MARKERDEFINE, kPlainBreak, CodeEditor::SC_MARK_SMALLRECT);
  editor->ask(CodeEditor::SCI_MARKERDEFINE, kConditionalBreak, CodeEditor::SC_MARK_SMALLRECT);
  editor->ask(CodeEditor::SCI_MARKERDEFINE, kStepLine, CodeEditor::SC_MARK_BACKGROUND);
  editor->ask(CodeEditor::SCI_MARKERDEFINE, kStepArrow, CodeEditor::SC_MARK_SHORTARROW);
  const auto paint = [editor](int marker, const QColor& color) {
    editor->SendScintilla(CodeEditor::SCI_MARKERSETFORE, marker, color);
    editor->SendScintilla(CodeEditor::SCI_MARKERSETBACK, marker, color);
  };
  paint(kPlainBreak, colors().error);
  paint(kConditionalBreak, colors().keyword);
  paint(kStepLine, colors().warning);
  paint(kStepArrow, colors().warning);
  editor->ask(CodeEditor::SCI_MARKERSETALPHA, kStepLine, 45);
  editor->setMarginSensitivity(kBreakMargin, true);
  connect(editor, &QsciScintilla::marginClicked, this, [this, editor](int margin, int line) {
    if (margin == kBreakMargin) toggle(editor, line + 1);
  });
}

std::vector<Breakpoint> Breakpoints::all() const {
  std::vector<Breakpoint> breakpoints;
  for (const Marked& marked : marked_) {
    if (marked.line() > 0) breakpoints.push_back({{marked.editor->key(), marked.line()}, marked.condition});
  }
  return breakpoints;
}

void Breakpoints::dropLost() {
  std::erase_if(marked_, [](const Marked& marked) { return marked.line() == 0; });
}

void Breakpoints::toggle(CodeEditor* editor, int line) {
  const auto isHere = [&](const Marked& marked) { return marked.editor == editor && marked.line() == line; };
  if (std::erase_if(marked_, isHere) == 0) {
    ensure(editor, line);
    return;
  }
  for (const int marker : {kPlainBreak, kConditionalBreak}) editor->ask(CodeEditor::SCI_MARKERDELETE, line - 1, marker);
  Q_EMIT changed();
}

std::size_t Breakpoints::ensure(CodeEditor* editor, int line) {
  dropLost();
  const auto isHere = [&](const Marked& marked) { return marked.editor == editor && marked.line() == line; };
  const auto index = static_cast<std::size_t>(std::ranges::find_if(marked_, isHere) - marked_.begin());
  if (index < marked_.size()) return index;
  marked_.push_back({editor, editor->ask(CodeEditor::SCI_MARKERADD, line - 1, kPlainBreak)});
  Q_EMIT changed();
  return index;
}

void Breakpoints::setCondition(std::size_t index, const std::string& condition) {
  dropLost();
  if (index >= marked_.size()) return;
  Marked& marked = marked_[index];
  const int line = marked.line();
  marked.editor->markerDeleteHandle(marked.handle);
  marked.handle =
      marked.editor->ask(CodeEditor::SCI_MARKERADD, line - 1, condition.empty() ? kPlainBreak : kConditionalBreak);
  marked.condition = condition;
  Q_EMIT changed();
}

void Breakpoints::clear() {
  dropLost();
  for (const Marked& marked : std::exchange(marked_, {})) marked.editor->markerDeleteHandle(marked.handle);
  Q_EMIT changed();
}

void Breakpoints::markStep(const Location& where) {
  for (CodeEditor* editor : editors_) {
    if (editor == nullptr) continue;
    for (const int marker : {kStepLine, kStepArrow}) {
      editor->ask(CodeEditor::SCI_MARKERDELETEALL, marker);
      if (editor->key() == where.file && where.line > 0) editor->ask(CodeEditor::SCI_MARKERADD, where.line - 1, marker);
    }
  }
}

}  // namespace kiln::gui
