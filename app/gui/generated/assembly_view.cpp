#include "app/gui/generated/assembly_view.h"

#include <QScrollBar>
#include <QTextBlock>

#include "app/gui/style/theme.h"
#include "app/gui/widgets/words.h"

namespace kiln::gui {

AssemblyView::AssemblyView() {
  setObjectName("Generated code");
  setReadOnly(true);
  setFont(codeFont());
  setLineWrapMode(NoWrap);
}

void AssemblyView::replaceText(QString text, bool isCut) {
  if (isCut) text += "\n… kiln-cli cost --code prints the rest.";
  const int scrolled = verticalScrollBar()->value();
  setPlainText(text);
  verticalScrollBar()->setValue(scrolled);
  mark();
}

void AssemblyView::showText(const std::string& text) {
  constexpr std::size_t kMostBytes = 500000;
  lines_.clear();
  replaceText(qt(std::string_view(text).substr(0, kMostBytes)), text.size() > kMostBytes);
}

void AssemblyView::showLines(std::vector<ChangedLine> lines) {
  constexpr std::size_t kMostLines = 10000;
  const bool isCut = lines.size() > kMostLines;
  lines_ = std::move(lines);
  if (isCut) lines_.resize(kMostLines);
  QStringList rows;
  for (const auto& [line, change] : lines_) {
    const QString number = line.where.line > 0 ? QString::number(line.where.line) : "";
    const QChar sign = QString(" +−").at(static_cast<int>(change));
    rows << number.rightJustified(4) + ' ' + sign + qt(line.text);
  }
  replaceText(rows.join('\n'), isCut);
}

bool AssemblyView::isFollowed(const ChangedLine& line) const {
  return line.line.where.line > 0 && line.line.where.line == followed_.line && line.line.where.file == followed_.file;
}

void AssemblyView::mark() {
  QList<QTextEdit::ExtraSelection> marks;
  QTextBlock block = document()->firstBlock();
  for (const ChangedLine& line : lines_) {
    QColor tint = line.change == LineChange::Added ? colors().good : colors().error;
    if (isFollowed(line)) tint = colors().accent;
    tint.setAlpha(50);
    QTextEdit::ExtraSelection marked{QTextCursor(block)};
    marked.format.setBackground(tint);
    marked.format.setProperty(QTextFormat::FullWidthSelection, true);
    if (isFollowed(line) || line.change != LineChange::Same) marks << marked;
    block = block.next();
  }
  setExtraSelections(marks);
}

void AssemblyView::follow(const Location& where) {
  if (where.line == followed_.line && where.file == followed_.file) return;
  followed_ = where;
  if (!isVisible()) return;
  mark();
  const auto first = std::ranges::find_if(lines_, [this](const ChangedLine& line) { return isFollowed(line); });
  if (first != lines_.end()) verticalScrollBar()->setValue(static_cast<int>(first - lines_.begin()) - 1);
}

void AssemblyView::mouseReleaseEvent(QMouseEvent* event) {
  QPlainTextEdit::mouseReleaseEvent(event);
  const int row = textCursor().blockNumber();
  if (textCursor().hasSelection() || row >= std::ssize(lines_) || lines_[row].line.where.line == 0) return;
  followed_ = lines_[row].line.where;
  mark();
  Q_EMIT placeChosen(followed_);
}

}  // namespace kiln::gui
