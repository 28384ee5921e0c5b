#include "app/gui/assist/completion_list.h"

#include <QHeaderView>
#include <QKeyEvent>

#include "app/gui/style/theme.h"
#include "app/gui/widgets/words.h"

namespace kiln::gui {
namespace {

QColor colorOf(SymbolKind kind) {
  switch (kind) {
    case SymbolKind::BuiltIn: return colors().builtIn;
    case SymbolKind::Type: return colors().type;
    case SymbolKind::Macro: return colors().directive;
    case SymbolKind::Keyword: return colors().keyword;
    default: return colors().text;
  }
}

}  // namespace

CompletionList::CompletionList(CodeEditor& editor, Adviser& adviser)
    : QTreeWidget(&editor), editor_(editor), adviser_(adviser) {
  setObjectName("Completions");
  setFocusPolicy(Qt::NoFocus);
  setColumnCount(2);
  setHeaderHidden(true);
  setRootIsDecorated(false);
  setUniformRowHeights(true);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  hide();
  editor.installEventFilter(this);
  editor.viewport()->installEventFilter(this);
  // Queued, because the document hears of a keystroke only once the editor has dealt with it.
  connect(&editor, &CodeEditor::SCN_CHARADDED, this, &CompletionList::followTyping, Qt::QueuedConnection);
  connect(&editor, &CodeEditor::cursorPositionChanged, this, &CompletionList::narrow);
  connect(&editor, &CodeEditor::edited, this, &CompletionList::narrow);
  connect(this, &QTreeWidget::itemClicked, this, &CompletionList::accept);
}

int CompletionList::wordStart() const { return editor_.ask(CodeEditor::SCI_WORDSTARTPOSITION, editor_.caret(), 1); }

void CompletionList::demand() { open(true); }

void CompletionList::followTyping(int character) {
  constexpr int kLettersNeeded = 2;
  const int start = wordStart();
  const std::string before = editor_.bytesBetween(std::max(start - 2, 0), start);
  const bool member = before.ends_with('.') || before == "->";
  const bool newWord = start != start_ && character != ' ';
  const bool longEnough = editor_.caret() - start >= kLettersNeeded;
  if (newWord && (member || longEnough)) open(false);
}

void CompletionList::open(bool demanded) {
  dismiss();
  start_ = wordStart();
  adviser_.ask(
      Adviser::Topic::Completion, editor_, demanded,
      [where = editor_.locationOf(editor_.caret())](auto& assistant) { return assistant.completions(where); },
      [this](const std::vector<Symbol>& symbols) {
        symbols_ = symbols;
        narrow();
      });
}

void CompletionList::dismiss() {
  if (start_ >= 0) adviser_.drop(Adviser::Topic::Completion);
  start_ = -1;
  symbols_.clear();
  hide();
}

void CompletionList::narrow() {
  constexpr std::size_t kMostListed = 200;
  if (start_ != wordStart()) return dismiss();
  const std::string typed = editor_.bytesBetween(start_, editor_.caret());
  const std::vector<Symbol> matches = matching(symbols_, typed);
  clear();
  for (std::size_t i = 0; i < std::min(matches.size(), kMostListed); ++i) {
    const Symbol& symbol = matches[i];
    const QString declaration = qt(symbol.declaration).section('\n', 0, 0);
    auto* row = new QTreeWidgetItem(this, {qt(symbol.name), declaration == qt(symbol.name) ? "" : declaration});
    row->setForeground(0, colorOf(symbol.kind));
    row->setForeground(1, colors().muted);
    for (const int column : {0, 1}) row->setToolTip(column, asTip(qt(symbol.help)));
  }
  setCurrentItem(topLevelItem(0));
  // A word that is complete, and starts no other, needs no list.
  const bool finished = matches.size() == 1 && matches[0].name == typed;
  if (matches.empty() || finished) return hide();
  place();
  show();
  raise();
}

void CompletionList::place() {
  constexpr int kRows = 8;
  constexpr int kWidest = 460;
  setFont(codeFont());
  setColumnWidth(0, sizeHintForColumn(0) + 12);
  const QRect room = editor_.viewport()->geometry();
  const QSize size(std::min({columnWidth(0) + sizeHintForColumn(1) + 20, kWidest, room.width()}),
                   std::min(topLevelItemCount(), kRows) * sizeHintForRow(0) + 2 * frameWidth());
  const QPoint word = editor_.pointOf(start_);
  const int below = word.y() + editor_.textHeight(0);
  const bool fitsBelow = below + size.height() <= room.height();
  const int left = std::clamp(word.x() - 4, 0, room.width() - size.width());
  const int top = fitsBelow ? below : word.y() - size.height();
  setGeometry({{left, top}, size});
}

void CompletionList::accept() {
  const std::string name = currentItem()->text(0).toStdString();
  const int start = start_;
  dismiss();
  editor_.replaceBetween(start, editor_.caret(), name);
  editor_.ask(CodeEditor::SCI_GOTOPOS, start + std::ssize(name));
}

bool CompletionList::takeKey(int key) {
  if (key == Qt::Key_Up || key == Qt::Key_Down) {
    const int count = topLevelItemCount();
    const int step = key == Qt::Key_Up ? -1 : 1;
    setCurrentItem(topLevelItem((currentIndex().row() + step + count) % count));
  } else if (key == Qt::Key_Escape) {
    symbols_.clear();  // and so it stays shut for the rest of this word
    hide();
  } else if (key == Qt::Key_Tab || key == Qt::Key_Return || key == Qt::Key_Enter) {
    // After a word that is typed in full, Return is meant as a new line.
    const bool typedInFull = currentItem()->text(0) == qt(editor_.bytesBetween(start_, editor_.caret()));
    if (typedInFull && key != Qt::Key_Tab) return false;
    accept();
  } else {
    return false;
  }
  return true;
}

bool CompletionList::eventFilter(QObject* watched, QEvent* event) {
  if (watched != &editor_ && watched->parent() != &editor_) return QTreeWidget::eventFilter(watched, event);
  const QEvent::Type type = event->type();
  if (type == QEvent::FocusOut || type == QEvent::MouseButtonPress || type == QEvent::Wheel) dismiss();
  return type == QEvent::KeyPress && isVisible() && takeKey(static_cast<QKeyEvent*>(event)->key());
}

}  // namespace kiln::gui
