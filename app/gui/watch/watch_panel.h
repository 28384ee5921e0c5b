// Chooses what is watched, puts its values in the viewer, and lists those of the work-item whose pixel was clicked.
#pragma once

#include <QCheckBox>
#include <QSpinBox>
#include <QTreeWidget>

#include "app/gui/editor/editor_area.h"
#include "app/gui/viewer/viewer.h"
#include "app/gui/watch/editor_marks.h"
#include "app/gui/watch/watcher.h"
#include "app/gui/widgets/text_field.h"

namespace kiln {
class LiveSession;
}

namespace kiln::gui {

class Document;
class LiveWork;
class Messages;

// Watching lasts while the panel is open.
class WatchPanel : public QWidget {
public:
  WatchPanel(const Document& document, LiveSession& session, const LiveWork& live, Messages& messages,
             EditorArea& editors, Viewer& viewer, QMenu& tools);

  // Brings the panel forward, with that work-item's variables.
  void follow(const WorkItem& item);

  QSize sizeHint() const override { return {600, 190}; }

protected:
  void changeEvent(QEvent* event) override;

private:
  void layOut();
  void adopt(CodeEditor* editor);
  void watch(const CodeEditor& editor, int position);
  void followPixel(const QPoint& pixel);
  void followTyped(const std::string& text);
  void followEdit();
  void look(std::optional<WatchTarget> target, std::optional<WorkItem> item);
  void stop();
  std::string chosenPass() const;
  std::string followedPass() const;
  void listPasses();
  void showStatus();
  void showSight();
  void showPicture();
  void showHistories();

  const Document& document_;
  LiveSession& session_;
  Messages& messages_;
  Viewer& viewer_;
  Label* status_;
  Dropdown *pass_, *quantity_;
  QSpinBox* visit_;
  QCheckBox* fit_;
  TextField* item_;
  QTreeWidget* list_;
  EditorMarks marks_;
  Sight sight_;
  bool inViewer_ = false;
  Watcher watcher_;
};

}  // namespace kiln::gui
