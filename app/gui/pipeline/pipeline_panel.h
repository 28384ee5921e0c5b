// The Pipeline panel: the graph, the commands that change it, and the fields of the selected pass.
#pragma once

#include <QMenu>
#include <QScrollArea>

#include "app/gui/pipeline/graph_view.h"
#include "app/gui/pipeline/rewirer.h"
#include "core/run/live/request.h"

namespace kiln {
class LiveSession;
}

namespace kiln::gui {

class Document;
class LiveWork;
class Messages;
class PresetEdits;

class PipelinePanel : public QWidget {
  Q_OBJECT
public:
  PipelinePanel(const Document& document, LiveSession& session, const LiveWork& live, PresetEdits& edits,
                Messages& messages, QAction* script);
  QSize sizeHint() const override { return {600, 215}; }

Q_SIGNALS:
  // The user wants to see this place in the code.
  void placeChosen(const kiln::Location& where);

protected:
  bool event(QEvent* event) override;

private:
  QWidget* makeCommands(QAction* script);
  std::vector<std::string> kernelsOf(const Source& source) const;
  void listAdditions(QMenu& menu);
  void findNode(const QString& typed);
  void addViewCommands();
  void follow();
  void layOutAgain();
  void followFrame(const Frame& frame);
  void showForm();

  const Document& document_;
  LiveSession& session_;
  PresetEdits& edits_;
  Rewirer rewirer_;
  GraphView* view_;
  QScrollArea *scroll_, *form_;
  Preset pipeline_;  // the document's, with a lone kernel as one pass
  Binding binding_;  // of that
  std::vector<QAction*> needSelection_;
  std::optional<std::pair<int, Pass>> formFor_;
};

}  // namespace kiln::gui
