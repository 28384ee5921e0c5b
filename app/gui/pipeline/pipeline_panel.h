// The Pipeline panel: the graph, the commands that change it, and the fields of the selected pass.
#pragma once

#include <QMenu>
#include <QScrollArea>

#include "app/gui/pipeline/graph_view.h"
#include "app/gui/pipeline/rewirer.h"

namespace kiln::gui {

class PipelinePanel : public QWidget {
public:
  explicit PipelinePanel(Workbench& workbench);
  QSize sizeHint() const override { return {600, 215}; }

protected:
  bool event(QEvent* event) override;

private:
  QWidget* makeCommands();
  void listAdditions(QMenu& menu);
  void follow();
  void followFrame(const Frame& frame);
  void showForm();

  Workbench& workbench_;
  Rewirer rewirer_;
  GraphView* view_;
  QScrollArea *scroll_, *form_;
  Preset pipeline_;  // the document's, with a lone kernel as one pass
  std::vector<QAction*> needSelection_;
  std::optional<std::pair<int, Pass>> formFor_;
};

}  // namespace kiln::gui
