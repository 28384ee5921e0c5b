#include "app/gui/capture/kernel_table.h"

#include <QHeaderView>
#include <QKeyEvent>

#include "app/gui/capture/timeline_view.h"
#include "app/gui/widgets/words.h"
#include "core/base/model/text.h"

namespace kiln::gui {
namespace {

enum KernelColumn { kKernelName, kTotalTime, kTimeShare, kLaunchCount, kMeanTime, kUneditedTime, kBytesMoved, kRanges };

KernelTotal totalIn(const std::vector<KernelTotal>& kernels, const std::string& name) {
  const auto found = std::ranges::find(kernels, name, &KernelTotal::name);
  return found != kernels.end() ? *found : KernelTotal();
}

QString meanTimeText(const KernelTotal& kernel, const KernelTotal& leftOut = {}) {
  if (kernel.ended <= leftOut.ended) return {};
  return timeText((kernel.time - leftOut.time) / static_cast<double>(kernel.ended - leftOut.ended));
}

}  // namespace

KernelTable::KernelTable() {
  setObjectName("Captured kernels");
  setHeaderLabels({"Kernel", "Time", "Share", "Launches", "Each", "Unedited", "Bytes", "Range"});
  headerItem()->setToolTip(kMeanTime, "The mean time of a launch, since you last sent a kernel.");
  headerItem()->setToolTip(kUneditedTime, "The mean time of a launch before you sent any.");
  headerItem()->setToolTip(kBytesMoved, "The sizes of the buffers and images of all its launches.");
  header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  setRootIsDecorated(false);
  setUniformRowHeights(true);
  setColumnHidden(kUneditedTime, true);
  connect(this, &QTreeWidget::itemClicked, this,
          [this](const QTreeWidgetItem* item) { Q_EMIT kernelChosen(item->text(kKernelName).toStdString()); });
}

// Rows are reused, and the selection follows its kernel as the order changes.
void KernelTable::setKernels(const std::vector<KernelTotal>& kernels, const std::vector<KernelTotal>& unedited,
                             const std::vector<KernelTotal>& beforeSend) {
  const QString chosen = currentItem() != nullptr ? currentItem()->text(kKernelName) : QString();
  if (topLevelItemCount() > std::ssize(kernels)) clear();
  while (topLevelItemCount() < std::ssize(kernels)) addTopLevelItem(new QTreeWidgetItem);
  setColumnHidden(kUneditedTime, unedited.empty());
  Milliseconds total(1e-9);
  for (const KernelTotal& kernel : kernels) total += kernel.time;
  for (int i = 0; i < std::ssize(kernels); ++i) {
    const KernelTotal& kernel = kernels[i];
    QTreeWidgetItem& item = *topLevelItem(i);
    item.setText(kKernelName, qt(kernel.name));
    item.setData(kKernelName, Qt::DecorationRole, colorOfKernel(kernel.name));
    item.setText(kTotalTime, timeText(kernel.time));
    item.setText(kTimeShare, QString::number(100 * (kernel.time / total), 'f', 0) + "%");
    item.setText(kLaunchCount, QString::number(kernel.launches));
    item.setText(kMeanTime, meanTimeText(kernel, totalIn(beforeSend, kernel.name)));
    item.setText(kUneditedTime, meanTimeText(totalIn(unedited, kernel.name)));
    item.setText(kBytesMoved, qt(formatBytes(kernel.bytes)));
    item.setText(kRanges, qt(describeRanges(kernel)));
    for (int column = kTotalTime; column < kRanges; ++column)
      item.setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    if (item.text(kKernelName) == chosen && currentItem() != &item) setCurrentItem(&item);
  }
}

void KernelTable::keyPressEvent(QKeyEvent* event) {
  const bool chooses = currentItem() != nullptr && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter);
  if (!chooses) return QTreeWidget::keyPressEvent(event);
  Q_EMIT kernelChosen(currentItem()->text(kKernelName).toStdString());
}

}  // namespace kiln::gui
