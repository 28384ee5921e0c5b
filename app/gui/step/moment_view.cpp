#include "app/gui/step/moment_view.h"

#include <QHeaderView>
#include <QTimer>

#include "app/gui/style/theme.h"
#include "app/gui/widgets/words.h"

namespace kiln::gui {
namespace {

// Rows are changed in place, so that what is unfolded stays so, and a value that has changed can be told.
void showValues(QTreeWidgetItem& parent, const std::vector<ShownValue>& values) {
  while (parent.childCount() > std::ssize(values)) delete parent.child(parent.childCount() - 1);
  for (int i = 0; i < std::ssize(values); ++i) {
    QTreeWidgetItem* row = i < parent.childCount() ? parent.child(i) : new QTreeWidgetItem(&parent);
    const ShownValue& value = values[i];
    const bool hasChanged = row->text(0) != qt(value.name) || row->text(1) != qt(value.text);
    row->setText(0, qt(value.name));
    row->setText(1, qt(value.text));
    row->setToolTip(0, asTip(qt(value.type)));
    row->setToolTip(1, asTip(qt(value.text)));
    row->setForeground(1, hasChanged ? colors().accent : colors().text);
    showValues(*row, value.parts);
  }
}

}  // namespace

QTreeWidget* codeList(const QString& name, int columns) {
  auto* list = new QTreeWidget;
  list->setObjectName(name);
  list->setColumnCount(columns);
  list->setHeaderHidden(true);
  list->setRootIsDecorated(false);
  list->setUniformRowHeights(true);
  list->setFont(codeFont());
  list->setMinimumHeight(30);
  list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  return list;
}

MomentView::MomentView()
    : calls_(new QListWidget),
      variables_(codeList("Step variables", 2)),
      storeList_(codeList("Step stores", 3)),
      local_(new LocalMemoryView),
      tabs_(new QTabWidget) {
  calls_->setObjectName("Call stack");
  calls_->setToolTip("The call stack, innermost first");
  calls_->setMinimumHeight(30);
  variables_->setRootIsDecorated(true);
  variables_->setIndentation(14);
  tabs_->setObjectName("Step tabs");
  tabs_->setDocumentMode(true);
  tabs_->addTab(storeList_, "Stores");
  tabs_->addTab(local_, "Local Memory");
  addWidget(calls_);
  addWidget(variables_);
  addWidget(tabs_);
  setSizes({1600, 4000, 4400});
  connect(calls_, &QListWidget::itemClicked, this, [this] {
    showVariables();
    Q_EMIT placeChosen(stack_.at(calls_->currentRow()).where);
  });
  connect(storeList_, &QTreeWidget::itemClicked, this, [this](const QTreeWidgetItem* row) {
    // Later, since the step changes this list.
    QTimer::singleShot(0, this, [this, step = row->data(0, Qt::UserRole).toULongLong()] { Q_EMIT stepChosen(step); });
  });
}

void MomentView::setRun(std::shared_ptr<const RecordedRun> run, std::vector<ListedStore> stores) {
  run_ = std::move(run);
  stores_ = std::move(stores);
  if (run_) return;
  stack_.clear();
  calls_->clear();
  variables_->clear();
  storeList_->clear();
  local_->setContents({});
}

void MomentView::showStep(std::size_t step) {
  stack_ = stackAt(*run_, step);
  calls_->clear();
  for (const StackEntry& entry : stack_)
    calls_->addItem(QString("%1, line %2").arg(qt(entry.function)).arg(entry.where.line));
  calls_->setCurrentRow(0);
  showVariables();
  showStores(step);
  std::vector<LocalContents> local = localMemoryAt(*run_, step);
  if (!local.empty() && local.front().barrier == run_->steps[step].where) tabs_->setCurrentWidget(local_);
  local_->setContents(std::move(local));
}

void MomentView::showVariables() {
  showValues(*variables_->invisibleRootItem(), stack_.at(calls_->currentRow()).variables);
}

// The latest first.
void MomentView::showStores(std::size_t step) {
  constexpr int kMostRows = 200;
  storeList_->clear();
  auto store = std::ranges::lower_bound(stores_, step, {}, &ListedStore::step);
  while (store != stores_.begin() && storeList_->topLevelItemCount() < kMostRows) {
    --store;
    auto* row = new QTreeWidgetItem(storeList_,
                                    {QString("%1 ").arg(store->where.line), qt(store->place), qt("= " + store->value)});
    row->setForeground(0, colors().muted);
    row->setData(0, Qt::UserRole, QVariant::fromValue<qulonglong>(store->step));
  }
}

}  // namespace kiln::gui
