#include "app/gui/editor/number_dial.h"

#include <QMouseEvent>
#include <QRegularExpression>
#include <cmath>

#include "app/gui/style/theme.h"

namespace kiln::gui {
namespace {

constexpr int kLiveMark = CodeEditor::kFirstFreeMark - 1;
constexpr int kPixelsPerNotch = 4;

}  // namespace

NumberDial::NumberDial(CodeEditor& editor, LiveSession& session)
    : QObject(&editor), editor_(editor), session_(session) {
  editor.indicatorDefine(CodeEditor::StraightBoxIndicator, kLiveMark);
  editor.installEventFilter(this);
  editor.viewport()->installEventFilter(this);
  editor.viewport()->setMouseTracking(true);
  resting_.setSingleShot(true);
  resting_.setInterval(250);
  connect(&resting_, &QTimer::timeout, this, &NumberDial::rest);
  connect(&editor, &CodeEditor::cursorPositionChanged, this, [this] {
    restsAt_ = editor_.caret();
    resting_.start();
  });
  connect(&session, &LiveSession::built, &resting_, qOverload<>(&QTimer::start));
  connect(&session, &LiveSession::numberIsLive, this, [this](const Location& where) {
    const std::optional<Number> number = numberAt(restsAt_);
    markLive(number && where == editor_.locationOf(number->end));
  });
}

// Plain decimal numbers only: turning a hexadecimal mask or an exponent by steps makes no sense.
std::optional<NumberDial::Number> NumberDial::numberAt(int position) const {
  static const QRegularExpression kNumber(
      R"((?:(?<=[(,=?:*/+<>{]|[(,=?:*/+<>{-] )-)?(?<![\w.])(?:\d{1,15}\.?\d{0,15}|\.\d{1,15})(?=([fFhHuUlL]*)(?![\w.])))");
  if (position < 0 || position > editor_.length()) return std::nullopt;
  const int line = editor_.ask(CodeEditor::SCI_LINEFROMPOSITION, position);
  const int start = editor_.ask(CodeEditor::SCI_POSITIONFROMLINE, line);
  // As Latin-1, each character is one byte.
  const QString text =
      QString::fromLatin1(editor_.bytesBetween(start, editor_.ask(CodeEditor::SCI_GETLINEENDPOSITION, line)));
  for (const QRegularExpressionMatch& match : kNumber.globalMatch(text)) {
    if (position < start + match.capturedStart() || position > start + match.capturedEnd(1)) continue;
    const auto point = match.captured().indexOf('.');
    return Number{static_cast<int>(start + match.capturedStart()), static_cast<int>(start + match.capturedEnd()),
                  match.captured().toDouble(), static_cast<int>(point < 0 ? -1 : match.capturedLength() - point - 1),
                  match.captured(1).contains('u', Qt::CaseInsensitive)};
  }
  return std::nullopt;
}

void NumberDial::rest() {
  const std::optional<Number> number = numberAt(restsAt_);
  if (!number || editor_.ask(CodeEditor::SCI_INDICATORVALUEAT, kLiveMark, number->end - 1) == 0) markLive(false);
  if (number && editor_.isVisible()) session_.prepareNumber(editor_.locationOf(number->end));
}

void NumberDial::markLive(bool live) {
  editor_.setIndicatorForegroundColor(
      QColor(colors().accent.red(), colors().accent.green(), colors().accent.blue(), 60), kLiveMark);
  editor_.ask(CodeEditor::SCI_SETINDICATORCURRENT, kLiveMark);
  editor_.ask(CodeEditor::SCI_INDICATORCLEARRANGE, 0, editor_.length());
  const std::optional<Number> number = numberAt(restsAt_);
  if (live && number) editor_.ask(CodeEditor::SCI_INDICATORFILLRANGE, number->start, number->end - number->start);
}

// A notch is one unit in the last digit, and a float gets enough digits for that to be a small step.
void NumberDial::turn(Number& number, int notches) {
  if (notches == 0) return;
  if (number.decimals >= 0) number.decimals = std::max(number.decimals, std::abs(number.value) < 10 ? 2 : 1);
  const int decimals = std::max(number.decimals, 0);
  number.value += notches * std::pow(10, -decimals);
  // "a-1" must not become "a--1".
  const bool afterMinus = editor_.ask(CodeEditor::SCI_GETCHARAT, number.start - 1) == '-';
  if ((number.value < 0 && (number.isUnsigned || afterMinus)) || std::abs(number.value) < std::pow(10, -decimals) / 2)
    number.value = 0;
  const bool wasLive = editor_.ask(CodeEditor::SCI_INDICATORVALUEAT, kLiveMark, number.end - 1) != 0;
  const std::string text = QString::number(number.value, 'f', decimals).toStdString();
  editor_.replaceBetween(number.start, number.end, text);
  restsAt_ = number.end = number.start + static_cast<int>(text.size());
  editor_.ask(CodeEditor::SCI_SETEMPTYSELECTION, number.end);
  markLive(wasLive);
}

bool NumberDial::followMouse(QMouseEvent& event) {
  const int x = event.pos().x();
  if (dragged_ && event.type() == QEvent::MouseMove) {
    const int notches = (x - dragX_) / kPixelsPerNotch;
    dragX_ += notches * kPixelsPerNotch;
    turn(*dragged_, notches);
    return true;
  }
  if (event.type() == QEvent::MouseButtonRelease) {
    if (dragged_) editor_.endUndoAction();
    return std::exchange(dragged_, {}).has_value();
  }
  const int position = editor_.positionAt(event.pos());
  const std::optional<Number> number = numberAt(position);
  if (!number || dragged_) return false;
  restsAt_ = position;
  resting_.start();
  if (event.type() == QEvent::MouseMove || event.button() != Qt::LeftButton || event.modifiers() != Qt::ControlModifier)
    return false;
  dragged_ = number;
  dragX_ = x;
  editor_.setFocus();
  editor_.beginUndoAction();
  rest();
  return true;
}

bool NumberDial::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::KeyPress) {
    const auto* key = static_cast<QKeyEvent*>(event);
    const bool turns = key->modifiers() == Qt::AltModifier && (key->key() == Qt::Key_Up || key->key() == Qt::Key_Down);
    std::optional<Number> number = turns ? numberAt(editor_.caret()) : std::nullopt;
    if (number) turn(*number, key->key() == Qt::Key_Up ? 1 : -1);
    return number.has_value();
  }
  if (watched == &editor_) return false;  // The pointer's events go to its viewport.
  if (event->type() == QEvent::Wheel) {
    // Without Ctrl the caret has to be in the number too, or scrolling past one would change it.
    const auto* wheel = static_cast<QWheelEvent*>(event);
    std::optional<Number> number = numberAt(editor_.positionAt(wheel->position().toPoint()));
    const std::optional<Number> atCaret = numberAt(editor_.caret());
    if (!number || (wheel->modifiers() != Qt::ControlModifier && !(atCaret && atCaret->start == number->start)))
      return false;
    wheelAngle_ += wheel->angleDelta().y();
    turn(*number, wheelAngle_ / QWheelEvent::DefaultDeltasPerStep);
    wheelAngle_ %= QWheelEvent::DefaultDeltasPerStep;
    return true;
  }
  const bool mouse = event->type() == QEvent::MouseMove || event->type() == QEvent::MouseButtonPress ||
                     event->type() == QEvent::MouseButtonRelease;
  return mouse && followMouse(*static_cast<QMouseEvent*>(event));
}

}  // namespace kiln::gui
