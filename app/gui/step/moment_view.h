// One step of a recorded run: the call stack, the variables of the chosen call, the stores, and local memory.
#pragma once

#include <QListWidget>
#include <QSplitter>
#include <QTabWidget>
#include <QTreeWidget>

#include "app/gui/step/local_memory_view.h"

namespace kiln::gui {

class MomentView : public QSplitter {
  Q_OBJECT
public:
  MomentView();

  // `stores` are those of the run, which may be null.
  void setRun(std::shared_ptr<const RecordedRun> run, std::vector<ListedStore> stores);
  void showStep(std::size_t step);
  QTabWidget& tabs() { return *tabs_; }

Q_SIGNALS:
  void placeChosen(const kiln::Location& where);
  void stepChosen(std::size_t step);

private:
  void showVariables();
  void showStores(std::size_t step);

  std::shared_ptr<const RecordedRun> run_;
  std::vector<ListedStore> stores_;
  std::vector<StackEntry> stack_;
  QListWidget* calls_;
  QTreeWidget *variables_, *storeList_;
  LocalMemoryView* local_;
  QTabWidget* tabs_;
};

// A list with no header, in the code's font.
QTreeWidget* codeList(const QString& name, int columns);

}  // namespace kiln::gui
