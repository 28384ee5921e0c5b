#include "app/gui/assist/call_tip_label.h"

#include <QKeyEvent>

#include "app/gui/style/theme.h"
#include "app/gui/widgets/words.h"

namespace kiln::gui {

QString explanationOf(const std::string& declaration, const std::string& help, const TextRange& marked) {
  constexpr std::size_t kLongest = 400;
  const auto escaped = [](const std::string& text) {
    return qt(text.size() > kLongest ? text.substr(0, kLongest) + "…" : text).toHtmlEscaped();
  };
  QString html =
      QString("<div style=\"white-space:pre-wrap; font-family:'%1'\">%2<b style='color:%3'>%4</b>%5</div>")
          .arg(QFontInfo(codeFont()).family(), escaped(declaration.substr(0, marked.begin)), colors().accent.name(),
               escaped(declaration.substr(marked.begin, marked.size())), escaped(declaration.substr(marked.end)));
  if (!help.empty()) html += QString("<div style='color:%1'>%2</div>").arg(colors().muted.name(), escaped(help));
  return html;
}

CallTipLabel::CallTipLabel(CodeEditor& editor, Adviser& adviser) : QLabel(&editor), editor_(editor), adviser_(adviser) {
  setObjectName("Call tip");
  setTextFormat(Qt::RichText);
  setAttribute(Qt::WA_TransparentForMouseEvents);
  hide();
  editor.installEventFilter(this);
  editor.viewport()->installEventFilter(this);
  connect(
      &editor, &CodeEditor::SCN_CHARADDED, this,
      [this](int character) {
        if (character == '(' || character == ',') open();
      },
      Qt::QueuedConnection);
  connect(&editor, &CodeEditor::cursorPositionChanged, this, [this] {
    if (open_) open();
  });
}

void CallTipLabel::open() {
  open_ = true;
  adviser_.ask(
      Adviser::Topic::CallTip, editor_, false,
      [where = editor_.locationOf(editor_.caret())](auto& assistant) { return assistant.callTip(where); },
      [this](const std::optional<CallTip>& tip) {
        if (!tip) return dismiss();
        showTip(*tip);
      });
}

void CallTipLabel::showTip(const CallTip& tip) {
  const QRect room = editor_.viewport()->geometry();
  setText(explanationOf(tip.declaration, tip.help, tip.argument));
  setWordWrap(false);
  const int wide = std::min(sizeHint().width(), room.width());
  setWordWrap(true);
  resize(wide, heightForWidth(wide));
  const QPoint caret = editor_.pointOf(editor_.caret());
  // Once shown it stays put, or it would slide along with each letter.
  const int left = isVisible() ? x() : caret.x() - wide / 3;
  const bool fitsAbove = caret.y() >= height();
  const int top = fitsAbove ? caret.y() - height() : caret.y() + editor_.textHeight(0);
  move(std::clamp(left, 0, room.width() - wide), top);
  show();
}

void CallTipLabel::dismiss() {
  if (open_) adviser_.drop(Adviser::Topic::CallTip);
  open_ = false;
  hide();
}

bool CallTipLabel::eventFilter(QObject* /*watched*/, QEvent* event) {
  const QEvent::Type type = event->type();
  const bool escape = type == QEvent::KeyPress && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape;
  if (escape || type == QEvent::FocusOut || type == QEvent::MouseButtonPress || type == QEvent::Wheel) dismiss();
  return false;
}

}  // namespace kiln::gui
