#include "app/gui/stage/code_overlay.h"

#include <QApplication>
#include <QKeyEvent>
#include <QPainter>

#include "app/gui/editor/code_editor.h"
#include "app/gui/editor/editor_area.h"
#include "app/gui/style/theme.h"
#include "app/gui/widgets/words.h"

namespace kiln::gui {
namespace {

// Without it, the backing of a line would cover the underscores of the one above.
constexpr int kLeading = 2;

QColor backing() {
  QColor color = colors().base;
  color.setAlpha(205);
  return color;
}

}  // namespace

CodeOverlay::CodeOverlay(const EditorArea& editors, QWidget* parent) : QWidget(parent), editors_(editors) {
  setObjectName("Code over the picture");
  setAttribute(Qt::WA_TransparentForMouseEvents);
  setFocusPolicy(Qt::StrongFocus);
}

bool CodeOverlay::event(QEvent* event) {
  const bool isTyping = event->type() == QEvent::KeyPress && static_cast<QKeyEvent*>(event)->key() != Qt::Key_Escape;
  if (!isTyping) return QWidget::event(event);
  QApplication::sendEvent(editors_.current(), event);
  update();
  return true;
}

void CodeOverlay::paintLine(QPainter& painter, const CodeEditor& editor, int line, const QPoint& topLeft) const {
  using Editor = QsciScintillaBase;
  constexpr int kLongestLine = 400;
  const QFontMetrics metrics = painter.fontMetrics();
  const int start = editor.ask(Editor::SCI_POSITIONFROMLINE, line);
  const int end = std::min(editor.ask(Editor::SCI_GETLINEENDPOSITION, line), start + kLongestLine);
  const auto textOfBytes = [&](int from, int to) { return qt(editor.bytesBetween(from, to)).replace('\t', "    "); };
  const auto boxOf = [&](int from, int to) {
    const auto xOf = [&](int position) {
      return metrics.horizontalAdvance(textOfBytes(start, std::clamp(position, start, end)));
    };
    return QRect(topLeft + QPoint(xOf(from), 0), QSize(xOf(to) - xOf(from), metrics.height() + kLeading));
  };
  if (end > start) painter.fillRect(boxOf(start, end).adjusted(-4, 0, 4, 0), backing());
  painter.fillRect(boxOf(editor.ask(Editor::SCI_GETSELECTIONSTART), editor.ask(Editor::SCI_GETSELECTIONEND)),
                   colors().selection);
  editor.ask(Editor::SCI_COLOURISE, start, end);
  for (int from = start, to = start; from < end; from = to) {
    const int style = editor.ask(Editor::SCI_GETSTYLEAT, from);
    while (to < end && editor.ask(Editor::SCI_GETSTYLEAT, to) == style) ++to;
    // Scintilla has red in the lowest byte.
    const QColor swapped(static_cast<QRgb>(editor.ask(Editor::SCI_STYLEGETFORE, style)));
    painter.setPen(QColor(swapped.blue(), swapped.green(), swapped.red()));
    painter.drawText(boxOf(from, to).topLeft() + QPoint(0, metrics.ascent()), textOfBytes(from, to));
  }
  const int caret = editor.caret();
  if (caret >= start && caret <= end) painter.fillRect(boxOf(caret, caret).adjusted(-1, 0, 1, 0), colors().accent);
}

void CodeOverlay::paintEvent(QPaintEvent* /*event*/) {
  constexpr int kMargin = 32;
  constexpr int kLinesOnScreen = 52;
  constexpr int kLinesAroundCaret = 4;
  const CodeEditor& editor = *editors_.current();
  QPainter painter(this);
  QFont font = codeFont();
  font.setPixelSize(std::max(height() / kLinesOnScreen, 12));
  painter.setFont(font);
  const int pitch = painter.fontMetrics().height() + kLeading;
  const int rows = std::max((height() - 2 * kMargin) / pitch - 1, 2 * kLinesAroundCaret + 1);
  const int caretLine = editor.ask(QsciScintillaBase::SCI_LINEFROMPOSITION, editor.caret());
  firstLine_ =
      std::max(std::clamp(firstLine_, caretLine + kLinesAroundCaret + 1 - rows, caretLine - kLinesAroundCaret), 0);
  for (int line = firstLine_; line < std::min(firstLine_ + rows, editor.lines()); ++line)
    paintLine(painter, editor, line, {kMargin, kMargin + (line - firstLine_) * pitch});

  const Diagnostics& diagnostics = editor.diagnostics();
  const auto error = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
  if (error == diagnostics.end()) return;
  const QRect foot(0, height() - kMargin - pitch / 2, width(), pitch);
  painter.fillRect(foot, backing());
  painter.setPen(colors().error);
  painter.drawText(foot.adjusted(kMargin, 0, 0, 0), QString("Line %1: ").arg(error->where.line) + qt(error->message));
}

}  // namespace kiln::gui
