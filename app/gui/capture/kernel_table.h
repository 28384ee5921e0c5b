// Lists a program's kernels, the longest first.
#pragma once

#include <QTreeWidget>

#include "core/tools/capture/trace.h"

namespace kiln::gui {

class KernelTable : public QTreeWidget {
  Q_OBJECT
public:
  KernelTable();

  // `unedited` is from before any kernel was sent. `beforeSend` is the part of `kernels` from before the last one was.
  void setKernels(const std::vector<KernelTotal>& kernels, const std::vector<KernelTotal>& unedited,
                  const std::vector<KernelTotal>& beforeSend);

Q_SIGNALS:
  void kernelChosen(const std::string& name);

protected:
  void keyPressEvent(QKeyEvent* event) override;
};

}  // namespace kiln::gui
