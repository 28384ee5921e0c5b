#include "app/gui/main_window.h"

#include <QCloseEvent>
#include <QMimeData>
#include <QSettings>
#include <QStatusBar>

#include "app/gui/assist/editor_assist.h"
#include "app/gui/check/check_panel.h"
#include "app/gui/console/console_panel.h"
#include "app/gui/controls/controls_panel.h"
#include "app/gui/cuda/translation_window.h"
#include "app/gui/devices/device_box.h"
#include "app/gui/export/export_commands.h"
#include "app/gui/gallery/gallery.h"
#include "app/gui/generated/generated_panel.h"
#include "app/gui/inspector/inspector_panel.h"
#include "app/gui/log/log_panel.h"
#include "app/gui/measure/measure_commands.h"
#include "app/gui/pipeline/pipeline_panel.h"
#include "app/gui/record/recorder.h"
#include "app/gui/run/run_commands.h"
#include "app/gui/style/theme.h"
#include "app/gui/timing/timing_panel.h"
#include "app/gui/watch/watch_panel.h"
#include "app/gui/window/help_commands.h"
#include "app/gui/workbench/arguments.h"

namespace kiln::gui {
namespace {

bool prefersDark() { return QSettings().value("theme") != "light"; }

}  // namespace

MainWindow::MainWindow(Workbench& workbench, const std::string& file, const std::string& device)
    : workbench_(workbench) {
  workbench_.devices().search(device);
  applyTheme(prefersDark() ? Theme::Dark : Theme::Light);
  setWindowIcon(QIcon(":/kiln/icons/kiln.svg"));
  setAcceptDrops(true);
  followWorkbench();
  editors_ = new EditorArea(workbench_);
  viewer_ = new Viewer(workbench_);
  files_ = new FileCommands(workbench_, this);
  setCentre(editors_, viewer_);
  addCommands();
  addDeviceBox();
  addFeatures();
  menus().file->addSeparator();
  menus().file->addAction(command(this, "&Quit", "", QKeySequence("Ctrl+Q"), [this] { close(); }));
  restoreLayout();
  files_->start(file);
}

// Each feature that has a panel or a menu entry of its own.
void MainWindow::addFeatures() {
  auto* recorder = new Recorder(workbench_, viewer_->points());
  statusBar()->addPermanentWidget(recorder);
  menus().file->addAction(recorder->action());
  menus().tools->addAction((new TranslationWindow(workbench_, *editors_))->action());
  addPanel("&Controls", new ControlsPanel(workbench_), Place::Side, true, QKeySequence("Alt+1"));
  addPanel("&Timing", new TimingPanel(workbench_), Place::Corner);
  addPanel("Build &Log", new LogPanel(workbench_), Place::Bottom, true, QKeySequence("Alt+2"));
  addPanel("&Inspector", new InspectorPanel(workbench_, viewer_->canvas()), Place::Side);
  addPanel("C&onsole", new ConsolePanel(workbench_, viewer_->canvas()), Place::Bottom, false);
  addPanel("Generated Co&de", new GeneratedPanel(workbench_), Place::Bottom, false);
  auto* check = new CheckPanel(workbench_, *editors_);
  addPanel("Chec&k", check, Place::Bottom, false);
  menus().tools->addAction(check->action());
  toolBar().addAction(check->action());
  addPanel("&Pipeline", new PipelinePanel(workbench_), Place::Bottom, true, QKeySequence("Alt+3"));
  new ExportCommands(workbench_, this, *menus().file);
  addMeasuring(workbench_, *this, *viewer_);
  addPanel("&Watch", new WatchPanel(workbench_, *editors_, *viewer_, *menus().tools), Place::Bottom, false);
  new EditorAssist(workbench_, *editors_, *menus().edit);
}

void MainWindow::addCommands() {
  const Menus& to = menus();
  QAction* gallery = galleryCommand(workbench_, this);
  to.file->addAction(gallery);
  files_->addCommands(*to.file);
  editors_->addCommands(*to.edit, *to.view);
  for (QMenu* menu : {to.file, to.edit, to.view}) menu->addSeparator();
  viewer_->addCommands(*to.file, *to.edit, *to.view);
  to.edit->addAction(command(this, "Paste as the Input Picture", "", QKeySequence("Ctrl+Shift+V"),
                             [this] { pasteInput(workbench_); }));
  QAction* dark = command(this, "&Dark Theme", "", {}, [] {
    QSettings().setValue("theme", prefersDark() ? "light" : "dark");
    applyTheme(prefersDark() ? Theme::Dark : Theme::Light);
  });
  dark->setCheckable(true);
  dark->setChecked(prefersDark());
  to.view->addSeparator();
  to.view->addAction(dark);
  toolBar().addAction(gallery);
  qobject_cast<QToolButton*>(toolBar().widgetForAction(gallery))->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  for (const char* name : {"New", "Open", "Save"}) toolBar().addAction(files_->findChild<QAction*>(name));
  toolBar().addSeparator();
  addRunCommands(workbench_, *to.run, toolBar());
  addHelpCommands(*to.help, this);
}

void MainWindow::addDeviceBox() {
  auto* box = new DeviceBox(workbench_.devices());
  QAction* details = command(this, "Device Deta&ils…", "info", {}, [box] { box->showDetails(); });
  toolBar().addSeparator();
  toolBar().addWidget(box);
  toolBar().addAction(details);
  menus().run->addSeparator();
  menus().run->addAction(command(this, "Choose a &Device", "chip", Qt::Key_F4, [box] {
    box->setFocus();
    static_cast<QComboBox*>(box)->showPopup();
  }));
  menus().run->addAction(details);
}

void MainWindow::followWorkbench() {
  constexpr int kStatusMs = 8000;
  const Document& document = workbench_.document();
  connect(&workbench_, &Workbench::notify, &notices(), &Notices::post);
  connect(&workbench_, &Workbench::withdraw, &notices(), &Notices::withdraw);
  connect(&workbench_, &Workbench::say, statusBar(),
          [this](const QString& text) { statusBar()->showMessage(text, kStatusMs); });
  connect(&document, &Document::opened, &notices(), [this] { notices().clearAllBut("devices"); });
  connect(&document, &Document::changed, &notices(), [this, &document] {
    setWindowTitle(document.title().replace("[*]", "[*][*]") + (isShipped(document.path()) ? " (example)" : "") +
                   "[*] — Kiln");
    setWindowModified(document.modified());
  });
}

void MainWindow::closeEvent(QCloseEvent* event) {
  event->setAccepted(files_->mayClose());
  if (!event->isAccepted()) return;
  saveLayout();
  workbench_.drafts().discard();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  const QList<QUrl> urls = event->mimeData()->urls();
  if (!urls.empty() && urls[0].isLocalFile()) event->acceptProposedAction();
}

// Opening may ask a question, which must not hold up the program that the file was dragged from.
void MainWindow::dropEvent(QDropEvent* event) {
  QTimer::singleShot(
      0, this, [this, path = event->mimeData()->urls().at(0).toLocalFile().toStdString()] { files_->open(path); });
}

}  // namespace kiln::gui
