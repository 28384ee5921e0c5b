#include "app/gui/data/array_table.h"

#include <QAction>
#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QTableView>

#include "app/gui/data/array_model.h"

namespace kiln::gui {

ArrayTable::ArrayTable(QWidget* parent)
    : QWidget(parent), model_(new ArrayModel(this)), view_(new QTableView), caption_(new QLabel), goTo_(new QLineEdit) {
  view_->setModel(model_);
  view_->setAlternatingRowColors(true);
  view_->setWordWrap(false);
  view_->setFrameShape(QFrame::NoFrame);
  view_->setSelectionMode(QAbstractItemView::ContiguousSelection);
  view_->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
  view_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
  view_->horizontalHeader()->setDefaultSectionSize(fontMetrics().horizontalAdvance("-1.2345678e-10") + 16);
  // At each paint a header would visit every row of a selected column, so the headers do not see the selection.
  for (QHeaderView* header : {view_->horizontalHeader(), view_->verticalHeader()})
    header->setSelectionModel(new QItemSelectionModel(model_, header));

  QAction* copy = view_->addAction(tr("Copy"), QKeySequence::Copy, this, &ArrayTable::copySelection);
  copy->setShortcutContext(Qt::WidgetShortcut);
  view_->setContextMenuPolicy(Qt::ActionsContextMenu);

  caption_->setTextFormat(Qt::PlainText);
  caption_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  goTo_->setPlaceholderText(tr("Go to index"));
  goTo_->setToolTip(tr("An element's index, or a pixel as x, y"));
  goTo_->setFixedWidth(fontMetrics().horizontalAdvance('0') * 16);
  connect(goTo_, &QLineEdit::returnPressed, this, &ArrayTable::goToTyped);

  auto* footer = new QHBoxLayout;
  footer->setContentsMargins(8, 4, 8, 4);
  footer->addWidget(caption_, 1);
  footer->addWidget(goTo_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(view_);
  layout->addLayout(footer);
}

void ArrayTable::setArray(const Array& array) {
  model_->setArray(array);
  showCaption();
}

void ArrayTable::showCaption() {
  const ArrayShape& shape = model_->array().shape;
  const std::size_t rows = model_->allRows();
  if (rows == 0) return caption_->clear();
  QString caption = QLocale().toString(qulonglong{shape.extent.count()}) + " × " + nameOf(shape.element).c_str();
  if (rows > ArrayModel::kPageRows) {
    caption += tr(". Rows %1 to %2 are listed; go to an index for the others.")
                   .arg(model_->firstRow())
                   .arg(model_->firstRow() + model_->rowCount() - 1);
  }
  caption_->setText(caption);
  // The header would measure only the rows at its two ends.
  const QString longest = model_->rowLabel(rows - 1);
  view_->verticalHeader()->setFixedWidth(fontMetrics().horizontalAdvance(longest + "00") + 8);
}

void ArrayTable::goToTyped() {
  const Extent& extent = model_->array().shape.extent;
  const std::size_t strides[] = {1, extent.width, extent.width * extent.height};
  const QStringList parts = goTo_->text().split(',');
  std::size_t element = 0;
  for (int axis = 0; axis < parts.size(); ++axis) {
    bool number = false;
    const std::size_t value = parts[axis].toULongLong(&number);
    if (!number || axis > 2) return caption_->setText(tr("Type an index, or a pixel as x, y."));
    element += value * strides[axis];
  }
  view_->setCurrentIndex(model_->reach(element));
  view_->scrollTo(view_->currentIndex(), QAbstractItemView::PositionAtCenter);
  showCaption();
}

void ArrayTable::copySelection() {
  constexpr qint64 kMostCells = 200'000;
  const QItemSelection selection = view_->selectionModel()->selection();
  if (selection.isEmpty()) return;
  const QItemSelectionRange& range = selection.front();
  if (qint64{range.width()} * range.height() > kMostCells) {
    caption_->setText(tr("At most %L1 values can be copied. Save the buffer as .npy instead.").arg(kMostCells));
    return;
  }
  QString text;
  for (int row = range.top(); row <= range.bottom(); ++row) {
    for (int column = range.left(); column <= range.right(); ++column)
      text += model_->index(row, column).data().toString() + (column == range.right() ? '\n' : '\t');
  }
  QGuiApplication::clipboard()->setText(text);
}

}  // namespace kiln::gui
