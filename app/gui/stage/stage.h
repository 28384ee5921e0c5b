// Full screen: the picture alone on a monitor, or with the code over it.
#pragma once

#include <QMenu>
#include <QScreen>

namespace kiln {
class LiveSession;
}

namespace kiln::gui {

class CodeOverlay;
class EditorArea;
class Viewer;

class Stage : public QWidget {
public:
  Stage(Viewer& viewer, const EditorArea& editors, const LiveSession& session, QWidget* window);

  // The stage is a window of its own, so it must be given the commands whose keys are to work on it.
  void addCommands(QMenu& view, const QList<QAction*>& others);

protected:
  void closeEvent(QCloseEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

private:
  void openOn(QScreen* screen);
  void showCode(bool shown);
  void listScreens(QMenu& menu);

  Viewer& viewer_;
  CodeOverlay* code_;
};

}  // namespace kiln::gui
