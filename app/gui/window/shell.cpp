#include "app/gui/window/shell.h"

#include <QGuiApplication>
#include <QMenuBar>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QTimer>
#include <ranges>

#include "app/gui/widgets/label.h"
#include "app/gui/widgets/parts.h"

namespace kiln::gui {
namespace {

constexpr int kLow = 150;  // the usual height of the bottom dock

// A dock behind another's tab counts as visible, but lies outside the window.
bool isInFront(const QDockWidget* dock) {
  return dock->isVisible() && (dock->isFloating() || dock->parentWidget()->rect().intersects(dock->geometry()));
}

QWidget* titleBarOf(QDockWidget* dock) {
  QToolButton* close = toolButton("close", "Close this panel", [dock] { dock->hide(); });
  close->setIconSize({11, 11});
  close->setFocusPolicy(Qt::NoFocus);
  auto* title = new QWidget;
  title->setObjectName("Title");
  title->setLayout(row({new Label(dock->windowTitle(), Tone::Heading), nullptr, close}));
  title->layout()->setContentsMargins(10, 3, 4, 1);
  auto* bar = new QWidget;
  bar->setLayout(row({title}));
  return bar;
}

}  // namespace

Shell::Shell() : toolBar_(addToolBar("Tool Bar")), notices_(new Notices) {
  QMenuBar& bar = *menuBar();
  menus_ = {bar.addMenu("&File"),  bar.addMenu("&Edit"),   bar.addMenu("&View"), bar.addMenu("&Run"),
            bar.addMenu("&Tools"), bar.addMenu("&Panels"), bar.addMenu("&Help")};
  toolBar_->setObjectName("Tool bar");
  toolBar_->setMovable(false);
  toolBar_->setIconSize({18, 18});
  setDockOptions(AllowNestedDocks | AllowTabbedDocks | GroupedDragging);
  setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
  setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
  const QSize titleBar(0, 30);
  resize(QSize(1500, 900).boundedTo(screen()->availableSize() - titleBar));
}

void Shell::setCentre(QWidget* left, QWidget* right) {
  auto* splitter = new QSplitter;
  splitter->setObjectName("Centre");
  splitter->addWidget(left);
  splitter->addWidget(right);
  splitter->setSizes({10000, 10000});
  auto* centre = new QWidget;
  QVBoxLayout* rows = column({notices_, splitter});
  rows->setStretch(1, 1);
  centre->setLayout(rows);
  setCentralWidget(centre);
}

void Shell::addPanel(const QString& title, QWidget* panel, Place place, bool shown, const QKeySequence& shortcut) {
  auto* dock = new QDockWidget(QString(title).remove('&'), this);
  dock->setObjectName(dock->windowTitle() + " panel");
  dock->setWidget(panel);
  dock->setTitleBarWidget(titleBarOf(dock));
  const auto [first, isFirst] = firstIn_.try_emplace(place, dock);
  if (isFirst) {
    addDockWidget(place == Place::Bottom ? Qt::BottomDockWidgetArea : Qt::RightDockWidgetArea, dock);
  } else {
    tabifyDockWidget(first->second, dock);
  }
  if (!shown) dock->hide();
  // A panel in front is closed; one that is closed or behind another comes forward.
  QAction* action = command(this, title, "", shortcut, [dock, panel] {
    if (isInFront(dock)) return dock->hide();
    bringForward(panel);
    panel->setFocus();
  });
  menus_.panels->addAction(action);
  connect(dock, &QDockWidget::visibilityChanged, this, [this, panel](bool visible) {
    QTimer::singleShot(0, this, &Shell::dressDocks);
    QTimer::singleShot(0, this, &Shell::giveRoomBack);
    // Picking a tab makes room for its panel.
    if (visible && QGuiApplication::mouseButtons() != Qt::NoButton)
      QTimer::singleShot(0, panel, [panel] { bringForward(panel); });
  });
}

void Shell::bringForward(QWidget* widget) {
  while (widget != nullptr && qobject_cast<QDockWidget*>(widget) == nullptr) widget = widget->parentWidget();
  auto* dock = qobject_cast<QDockWidget*>(widget);
  if (dock == nullptr) return;
  dock->show();
  dock->raise();
  if (auto* shell = dynamic_cast<Shell*>(dock->parentWidget())) shell->makeRoomFor(dock);
}

int Shell::heightWantedBy(const QDockWidget* dock) const {
  return std::min(dock->widget()->sizeHint().height(), height() * 2 / 5);
}

// Qt counts a row of tabs as a part of the dock, so the first try tells how much that takes.
void Shell::setHeightOf(QDockWidget* dock, int height) {
  resizeDocks({dock}, {height}, Qt::Vertical);
  layout()->activate();
  resizeDocks({dock}, {2 * height - dock->height()}, Qt::Vertical);
  layout()->activate();
}

void Shell::makeRoomFor(QDockWidget* dock) {
  layout()->activate();
  const int before = dock->height();
  if (before >= heightWantedBy(dock)) return;
  setHeightOf(dock, heightWantedBy(dock));
  if (dockWidgetArea(dock) != Qt::BottomDockWidgetArea) return;
  growth_ = {growth_ && growth_->to == before ? growth_->from : before, dock->height()};
}

// Unless the user has dragged its edge since, which is a wish for that height.
void Shell::giveRoomBack() {
  if (!growth_) return;
  layout()->activate();
  for (QDockWidget* dock : findChildren<QDockWidget*>(Qt::FindDirectChildrenOnly)) {
    if (dockWidgetArea(dock) != Qt::BottomDockWidgetArea || dock->isFloating() || !isInFront(dock)) continue;
    const int enough = std::max(heightWantedBy(dock), growth_->from);
    if (dock->height() != growth_->to || enough >= dock->height()) return;
    setHeightOf(dock, enough);
    growth_->to = dock->height();
    return;
  }
}

QAction* Shell::addLayout(const QString& title, const QKeySequence& shortcut, const QStringList& panels) {
  panelsOfLayouts_ << panels;
  QAction* action = command(this, title + " Layout", "", shortcut, [this, panels] {
    const auto dockOf = [this](const QString& panel) { return findChild<QDockWidget*>(panel + " panel"); };
    for (const QString& panel : panels) dockOf(panel)->show();
    for (QDockWidget* dock : findChildren<QDockWidget*>()) {
      if (panelsOfLayouts_.contains(dock->windowTitle()) && !panels.contains(dock->windowTitle())) dock->hide();
    }
    for (const QString& panel : std::views::reverse(panels)) dockOf(panel)->raise();
    layout()->activate();
    growth_.reset();
    resizeDocks({dockOf(panels.first())}, {kLow}, Qt::Vertical);
    bringForward(dockOf(panels.first()));
  });
  action->setIconText(title);
  menus_.panels->addAction(action);
  return action;
}

// A dock that has a tab needs no title bar as well. Its tab can be dragged instead.
void Shell::dressDocks() {
  for (QDockWidget* dock : findChildren<QDockWidget*>(Qt::FindDirectChildrenOnly)) {
    if (dock->titleBarWidget() == nullptr) continue;
    const bool hasNeighbour = std::ranges::any_of(tabifiedDockWidgets(dock), std::not_fn(&QWidget::isHidden));
    const bool tabbed = hasNeighbour && !dock->isFloating();
    dock->titleBarWidget()->findChild<QWidget*>("Title")->setVisible(!tabbed);
  }
}

void Shell::restoreLayout() {
  for (const auto& [place, dock] : firstIn_) dock->raise();
  resetLayout();
  defaultLayout_ = saveState();
  menus_.panels->addSeparator();
  menus_.panels->addAction(command(this, "Reset the Layout", "", {}, [this] {
    restoreState(defaultLayout_);
    resetLayout();
  }));
  const QSettings settings;
  restoreGeometry(settings.value("window/geometry").toByteArray());
  restoreState(settings.value("window/docks").toByteArray());
  findChild<QSplitter*>("Centre")->restoreState(settings.value("window/centre").toByteArray());
}

void Shell::resetLayout() {
  resizeDocks({firstIn_[Place::Side]}, {290}, Qt::Horizontal);
  resizeDocks({firstIn_[Place::Bottom]}, {kLow}, Qt::Vertical);
  resizeDocks({firstIn_[Place::Side], firstIn_[Place::Corner]}, {height() - kLow - 100, kLow}, Qt::Vertical);
  findChild<QSplitter*>("Centre")->setSizes({10000, 10000});
}

void Shell::saveLayout() const {
  QSettings settings;
  settings.setValue("window/geometry", saveGeometry());
  settings.setValue("window/docks", saveState());
  settings.setValue("window/centre", findChild<QSplitter*>("Centre")->saveState());
}

}  // namespace kiln::gui
