#include "app/gui/widgets/finder.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QTimer>

#include "app/gui/style/theme.h"
#include "app/gui/widgets/parts.h"

namespace kiln::gui {
namespace {

// The best first.
enum class Fit { StartsTheTitle, InTheTitle, InTheDetail, Nowhere };

Fit fitOf(const Finder::Entry& entry, const QString& typed) {
  const auto hasEveryWord = [&](const QString& text) {
    return std::ranges::all_of(typed.split(' ', Qt::SkipEmptyParts),
                               [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
  };
  if (entry.title.startsWith(typed.trimmed(), Qt::CaseInsensitive)) return Fit::StartsTheTitle;
  if (hasEveryWord(entry.title)) return Fit::InTheTitle;
  return hasEveryWord(entry.title + " " + entry.detail) ? Fit::InTheDetail : Fit::Nowhere;
}

}  // namespace

Finder::Finder(QWidget* parent, const QString& prompt, std::vector<Entry> entries, const QString& typed)
    : QFrame(parent, Qt::Popup), entries_(std::move(entries)), field_(new QLineEdit(typed)), list_(new QTreeWidget) {
  setObjectName("Finder");
  setAttribute(Qt::WA_DeleteOnClose);
  field_->setPlaceholderText(prompt);
  list_->setColumnCount(2);
  list_->setHeaderHidden(true);
  list_->setRootIsDecorated(false);
  list_->setFocusPolicy(Qt::NoFocus);
  list_->header()->resizeSection(0, 250);
  setLayout(column({field_, list_}, 6));
  layout()->setContentsMargins(8, 8, 8, 8);
  connect(field_, &QLineEdit::textChanged, this, &Finder::narrow);
  connect(list_, &QTreeWidget::itemClicked, this, &Finder::take);
  narrow();
  const QWidget* window = parent->window();
  resize(640, 360);
  move(window->mapToGlobal(QPoint((window->width() - width()) / 2, 70)));
  show();
  field_->setFocus();
  field_->deselect();
}

void Finder::narrow() {
  list_->clear();
  for (const Fit fit : {Fit::StartsTheTitle, Fit::InTheTitle, Fit::InTheDetail}) {
    for (int i = 0; i < std::ssize(entries_); ++i) {
      if (fitOf(entries_[i], field_->text()) != fit) continue;
      auto* item = new QTreeWidgetItem(list_, {entries_[i].title, entries_[i].detail});
      item->setData(0, Qt::UserRole, i);
      item->setForeground(1, colors().muted);
    }
  }
  list_->setCurrentItem(list_->topLevelItem(0));
}

// It acts once the keyboard is back where it was, since many commands are for what has it.
void Finder::take(const QTreeWidgetItem* item) {
  if (item == nullptr) return;
  QTimer::singleShot(0, parentWidget(), entries_.at(item->data(0, Qt::UserRole).toInt()).act);
  close();
}

void Finder::keyPressEvent(QKeyEvent* event) {
  const int row = list_->indexOfTopLevelItem(list_->currentItem());
  const auto goTo = [this](int place) {
    if (QTreeWidgetItem* item = list_->topLevelItem(place)) list_->setCurrentItem(item);
  };
  switch (event->key()) {
    case Qt::Key_Return:
    case Qt::Key_Enter: return take(list_->currentItem());
    case Qt::Key_Up: return goTo(row - 1);
    case Qt::Key_Down: return goTo(row + 1);
    default: QFrame::keyPressEvent(event);
  }
}

}  // namespace kiln::gui
