#include "app/gui/stage/stage.h"

#include <QGuiApplication>
#include <QKeyEvent>

#include "app/gui/scene/scene_view.h"
#include "app/gui/stage/code_overlay.h"
#include "app/gui/viewer/viewer.h"
#include "app/gui/widgets/words.h"
#include "core/run/live/live_session.h"

namespace kiln::gui {

Stage::Stage(Viewer& viewer, const EditorArea& editors, const LiveSession& session, QWidget* window)
    : QWidget(window, Qt::Window), viewer_(viewer), code_(new CodeOverlay(editors, this)) {
  setObjectName("Stage");
  setWindowTitle("Kiln");
  setLayout(column({}));
  code_->hide();
  connect(&session, &LiveSession::read, code_, qOverload<>(&QWidget::update));
}

void Stage::addCommands(QMenu& view, const QList<QAction*>& others) {
  QAction* alone = command(this, "F&ull Screen", "full-screen", QKeySequence("Ctrl+Shift+F"), [this] {
    if (!isVisible()) return openOn(parentWidget()->screen());
    close();
  });
  QAction* withCode = command(this, "Full Screen with the C&ode", "", QKeySequence("Ctrl+Alt+F"), [this] {
    if (!isVisible()) openOn(parentWidget()->screen());
    showCode(code_->isHidden());
  });
  view.addActions({alone, withCode});
  QMenu* screens = view.addMenu("Full Screen on a &Monitor");
  connect(screens, &QMenu::aboutToShow, this, [this, screens] { listScreens(*screens); });
  viewer_.addToItsBar(alone);
  addActions(others + QList{alone, withCode});
}

void Stage::listScreens(QMenu& menu) {
  menu.clear();
  for (QScreen* screen : QGuiApplication::screens()) {
    const QString size = QString(" (%1×%2)").arg(screen->size().width()).arg(screen->size().height());
    menu.addAction(asCaption(screen->name()) + size, screen, [this, screen] { openOn(screen); });
  }
}

void Stage::openOn(QScreen* screen) {
  if (isVisible()) close();
  layout()->addWidget(viewer_.lendPages());
  viewer_.canvas().setBare(true);
  viewer_.scene().setBare(true);
  setScreen(screen);
  setGeometry(screen->geometry());
  showFullScreen();
  activateWindow();
  showCode(false);
}

void Stage::showCode(bool shown) {
  code_->setVisible(shown);
  code_->raise();
  QWidget* picture = viewer_.scene().isVisible() ? static_cast<QWidget*>(&viewer_.scene()) : &viewer_.canvas();
  (shown ? code_ : picture)->setFocus();
}

void Stage::closeEvent(QCloseEvent* /*event*/) {
  code_->hide();
  viewer_.takePagesBack();
  viewer_.canvas().setBare(false);
  viewer_.scene().setBare(false);
  parentWidget()->activateWindow();
}

void Stage::resizeEvent(QResizeEvent* /*event*/) { code_->setGeometry(rect()); }

void Stage::keyPressEvent(QKeyEvent* event) {
  if (event->key() != Qt::Key_Escape) return QWidget::keyPressEvent(event);
  close();
}

}  // namespace kiln::gui
