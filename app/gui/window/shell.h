// The frame of the window: menus, tool bar, notices and docks. Features add themselves to it.
#pragma once

#include <QDockWidget>
#include <QMainWindow>
#include <QMenu>
#include <QToolBar>
#include <optional>

#include "app/gui/widgets/notices.h"

namespace kiln::gui {

class Shell : public QMainWindow {
public:
  // Where a panel starts. Panels in one place are tabs.
  enum class Place { Side, Corner, Bottom };
  struct Menus {
    QMenu *file, *edit, *view, *run, *tools, *panels, *help;
  };

  Shell();

  const Menus& menus() const { return menus_; }
  QToolBar& toolBar() { return *toolBar_; }
  Notices& notices() { return *notices_; }

  // `title` may mark a letter with "&", for the Panels menu. A panel that is not `shown` waits there to be called.
  void addPanel(const QString& title, QWidget* panel, Place place, bool shown = true,
                const QKeySequence& shortcut = {});
  // Brings to the front the panel that holds `widget`, with room to be seen.
  static void bringForward(QWidget* widget);

protected:
  void setCentre(QWidget* left, QWidget* right);
  // A command that shows these panels, by their titles, and hides those of the other layouts. Of those in one place,
  // the first is in front.
  QAction* addLayout(const QString& title, const QKeySequence& shortcut, const QStringList& panels);
  // Once every panel has been added.
  void restoreLayout();
  void saveLayout() const;

private:
  // The bottom dock, after it has grown for a panel.
  struct Growth {
    int from = 0;
    int to = 0;
  };

  void resetLayout();
  void dressDocks();
  void setHeightOf(QDockWidget* dock, int height);
  void makeRoomFor(QDockWidget* dock);
  void giveRoomBack();
  int heightWantedBy(const QDockWidget* dock) const;

  Menus menus_;
  QToolBar* toolBar_;
  Notices* notices_;
  std::map<Place, QDockWidget*> firstIn_;
  QByteArray defaultLayout_;
  QStringList panelsOfLayouts_;
  std::optional<Growth> growth_;
};

}  // namespace kiln::gui
