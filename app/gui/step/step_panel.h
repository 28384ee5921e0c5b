// The Step panel: records the work-item of a clicked pixel, and walks through the record in either direction.
#pragma once

#include <QSlider>

#include "app/gui/editor/editor_area.h"
#include "app/gui/step/breakpoints.h"
#include "app/gui/step/moment_view.h"
#include "app/gui/widgets/text_field.h"
#include "app/gui/workbench/side_run.h"

namespace kiln::gui {

class StepPanel : public QWidget {
public:
  StepPanel(const Document& document, LiveSession& session, const LiveWork& live, Messages& messages,
            EditorArea& editors, Canvas& canvas, QMenu& menu);

  QSize sizeHint() const override { return {600, 240}; }

private:
  struct Recording {
    std::shared_ptr<const RecordedRun> run;
    std::vector<ListedStore> stores;
    std::optional<ConditionHits> hits;
  };

  QList<QAction*> addCommands(QMenu& menu);
  void layOut(const QList<QAction*>& moves);
  void adopt(CodeEditor* editor);
  void askForCondition(CodeEditor* editor, int line);
  void followBreakpoints();
  void listPasses();
  std::string chosenPass() const;
  void choosePixel(const QPoint& pixel);
  void stepThrough(const QPoint& pixel);
  void chooseTyped(const std::string& text);
  void choose(std::optional<WorkItem> item);
  void renewJob();
  void stop();
  void say(const QString& text, Tone tone);
  void showRecording(Recording recording);
  void move(StepMove move, bool backwards);
  void goTo(std::size_t step, bool reveals);

  LiveSession& session_;
  Messages& messages_;
  EditorArea& editors_;
  Canvas& canvas_;
  Label* status_;
  QSlider* position_;
  Dropdown* pass_;
  TextField *item_, *condition_;
  QTreeWidget* breakpointList_;
  MomentView* moment_;
  Breakpoints breakpoints_;
  std::vector<std::string> conditions_;  // that the job has
  std::optional<QPoint> lastClicked_;    // even while the panel was closed
  std::optional<WorkItem> chosen_;       // with none, the first that meets a condition is taken
  std::shared_ptr<const RecordedRun> run_;
  QString hitsText_;
  std::size_t step_ = 0;
  bool startsAfresh_ = true;  // the next record is of another work-item, or for another condition
  SideRun side_;
};

}  // namespace kiln::gui
