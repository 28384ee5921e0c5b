#include "app/gui/assist/fix_buttons.h"

#include "app/gui/assist/apply_edits.h"
#include "app/gui/style/icons.h"
#include "app/gui/widgets/words.h"
#include "core/run/live/live_session.h"

namespace kiln::gui {

FixButtons::FixButtons(CodeEditor& editor, Adviser& adviser, const LiveSession& session)
    : QObject(&editor), editor_(editor), adviser_(adviser) {
  // A line that is still being typed lacks its semicolon, and nobody wants to hear of it.
  constexpr int kPauseMs = 500;
  pause_.setSingleShot(true);
  pause_.setInterval(kPauseMs);
  connect(&pause_, &QTimer::timeout, this, &FixButtons::fetch);
  connect(&session, &LiveSession::read, &pause_, qOverload<>(&QTimer::start));
  connect(&editor, &CodeEditor::SCN_FOCUSIN, &pause_, qOverload<>(&QTimer::start));
  connect(&editor, &CodeEditor::SCN_PAINTED, this, &FixButtons::place);
  connect(&editor, &CodeEditor::edited, this, [this] {
    ++edits_;
    offer({});
  });
  connect(&editor, &CodeEditor::menuOpening, this, [this](QMenu& menu, int position) {
    for (const Fix& fix : fixes_) {
      if (fix.diagnostic.where.line != editor_.locationOf(position).line) continue;
      menu.addAction(icon("check"), titleOf(fix), this, [this, fix, edits = edits_] {
        if (edits == edits_) apply(fix);
      });
    }
  });
}

void FixButtons::fetch() {
  if (editor_.diagnostics().empty()) return offer({});
  if (!editor_.isVisible()) return;
  adviser_.ask(
      Adviser::Topic::Fixes, editor_, false, [](auto& assistant) { return assistant.fixes(); },
      [this, edits = edits_](const std::vector<Fix>& fixes) {
        if (edits == edits_) offer(fixes);
      });
}

void FixButtons::offer(std::vector<Fix> fixes) {
  // An error that the driver has overruled is no longer listed, and needs no repair.
  std::erase_if(fixes, [&](const Fix& fix) {
    const auto elsewhere = [&](const Replacement& change) { return change.from.file != editor_.key(); };
    const auto onItsLine = [&](const Diagnostic& listed) { return listed.where.line == fix.diagnostic.where.line; };
    return std::ranges::any_of(fix.replacements, elsewhere) || std::ranges::none_of(editor_.diagnostics(), onItsLine);
  });
  // A line's button is its first repair, which should mend the code rather than only hush a warning.
  std::stable_partition(fixes.begin(), fixes.end(),
                        [](const Fix& fix) { return !qt(fix.diagnostic.message).contains("silence"); });
  fixes_ = std::move(fixes);
  for (const auto& [line, button] : std::exchange(buttons_, {})) {
    button->hide();
    button->deleteLater();
  }
  for (const Fix& fix : fixes_) {
    QToolButton*& button = buttons_[fix.diagnostic.where.line];
    if (button != nullptr) continue;
    button = new QToolButton(editor_.viewport());
    button->setObjectName("Fix");
    button->setText(titleOf(fix));
    button->setToolTip(asTip(qt(fix.diagnostic.message) + " (Alt+Return)"));
    button->setFocusPolicy(Qt::NoFocus);
    button->setCursor(Qt::PointingHandCursor);
    connect(button, &QToolButton::clicked, this, [this, fix] { apply(fix); });
  }
  place();
}

void FixButtons::place() {
  for (const auto& [line, button] : buttons_) {
    const QPoint end = editor_.pointOf(editor_.ask(CodeEditor::SCI_GETLINEENDPOSITION, line - 1));
    const int width = button->sizeHint().width();
    const int left = std::min(end.x() + 12, editor_.viewport()->width() - width);
    button->setGeometry(left, end.y(), width, editor_.textHeight(0));
    button->setVisible(editor_.ask(CodeEditor::SCI_GETLINEVISIBLE, line - 1) != 0);
  }
}

QString FixButtons::titleOf(const Fix& fix) const {
  constexpr int kLongest = 48;
  const Replacement& first = fix.replacements.front();
  const QString old = qt(editor_.bytesBetween(editor_.positionOf(first.from), editor_.positionOf(first.to)));
  const QString text = qt(first.text).trimmed();
  QString title = "Change " + old + " to " + text;
  if (text.isEmpty()) title = "Remove " + old;
  if (old.isEmpty()) title = "Insert " + text;
  if (fix.replacements.size() > 1) title = "Fix: " + qt(fix.diagnostic.message);
  return asCaption(title.size() > kLongest ? title.left(kLongest) + "…" : title);
}

void FixButtons::apply(const Fix& fix) {
  const auto offsetOf = [&](const Location& where) { return static_cast<std::size_t>(editor_.positionOf(where)); };
  std::vector<TextEdit> edits;
  edits.reserve(fix.replacements.size());
  for (const Replacement& change : fix.replacements)
    edits.push_back({{offsetOf(change.from), offsetOf(change.to)}, change.text});
  applyEdits(editor_, edits);
}

bool FixButtons::applyNearest() {
  if (buttons_.empty()) return false;
  auto nearest = buttons_.find(editor_.locationOf(editor_.caret()).line);
  if (nearest == buttons_.end()) nearest = buttons_.begin();
  nearest->second->click();
  return true;
}

}  // namespace kiln::gui
