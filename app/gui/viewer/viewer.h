// Shows the running plan's output: as a picture, a table, a plot or a scene, and says when it is stale.
#pragma once

#include <QMenu>
#include <QStackedWidget>

#include "app/gui/data/array_plot.h"
#include "app/gui/data/array_table.h"
#include "app/gui/viewer/canvas.h"
#include "app/gui/viewer/comparison_bar.h"
#include "app/gui/viewer/view_bar.h"
#include "core/run/live/request.h"
#include "core/run/live/task_queue.h"

namespace kiln {
class LiveSession;
class Player;
}  // namespace kiln

namespace kiln::gui {

class Devices;
class Document;
class LiveWork;
class Messages;
class PresetEdits;

class SceneView;

class Viewer : public QWidget {
  Q_OBJECT
public:
  Viewer(const Document& document, LiveSession& session, const LiveWork& live, const Devices& devices,
         PresetEdits& edits, Messages& messages);
  ~Viewer() override;

  Canvas& canvas() { return *canvas_; }
  SceneView& scene() { return *scene_; }
  // Compares the picture with other values until the user closes the bar.
  void compareWith(const QString& label, const Array& other);
  // Shows these values, with `label` on them, in place of the output until `showOutput`.
  void showInstead(const QString& label, const Array& values, const View& view);
  void showOutput();
  // Puts it above the picture.
  void addBar(QWidget* bar);
  void addBarBelow(QWidget* bar);
  // What shows the output, for another window to hold until `takePagesBack`.
  QWidget* lendPages() { return pages_; }
  void takePagesBack() { home_->addWidget(pages_); }
  void addToItsBar(QAction* action) { bar_->addAction(action); }
  void addCommands(QMenu& file, QMenu& edit, QMenu& view);

private:
  struct Substitute {
    QString label;
    Array values;
    QImage image;
  };

  void showFrame(const Frame& frame);
  void showValues(const RawValues& values);
  void paintPicture();
  void showSketch();
  void followViewport();
  void copyPicture();
  void showState();
  QString whyNoPicture(const QString& stale) const;
  void showReadout();
  void listComparisons(QMenu& menu);
  void fetchCompared();
  void savePicture();
  void saveValues(const Plan& plan, const NamedArrays& values);

  const Document& document_;
  LiveSession& session_;
  const LiveWork& live_;
  const Devices& devices_;
  PresetEdits& edits_;
  Messages& messages_;
  ViewBar* bar_;
  ComparisonBar* comparison_;
  QStackedWidget* pages_;
  QVBoxLayout* home_;  // of the pages
  Canvas* canvas_;
  ArrayTable* table_;
  ArrayPlot* plot_;
  SceneView* scene_;
  Label *readout_, *state_;
  std::optional<Substitute> substitute_;
  std::string compared_;  // a resource of the running plan
  bool fetching_ = false;
  std::shared_ptr<const Player> exactHold_;  // while the picture is compared with another
  TaskQueue tasks_, reading_, saving_;
};

}  // namespace kiln::gui
