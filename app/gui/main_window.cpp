#include "app/gui/main_window.h"

#include <QCloseEvent>
#include <QMimeData>
#include <QSettings>
#include <QStatusBar>

#include "app/gui/assist/editor_assist.h"
#include "app/gui/capture/capture_panel.h"
#include "app/gui/check/check_panel.h"
#include "app/gui/check/remark_maker.h"
#include "app/gui/console/console_panel.h"
#include "app/gui/controls/controls_panel.h"
#include "app/gui/course/course_panel.h"
#include "app/gui/cuda/translation_window.h"
#include "app/gui/devices/device_box.h"
#include "app/gui/export/export_commands.h"
#include "app/gui/gallery/gallery.h"
#include "app/gui/generated/generated_panel.h"
#include "app/gui/inspector/inspector_panel.h"
#include "app/gui/log/error_count.h"
#include "app/gui/log/log_panel.h"
#include "app/gui/measure/compare_panel.h"
#include "app/gui/measure/drivers_dialog.h"
#include "app/gui/measure/tuner_panel.h"
#include "app/gui/measure/versions_panel.h"
#include "app/gui/motion/keyboard.h"
#include "app/gui/motion/sound_menu.h"
#include "app/gui/motion/time_bar.h"
#include "app/gui/pipeline/pipeline_panel.h"
#include "app/gui/profile/profile_panel.h"
#include "app/gui/record/recorder.h"
#include "app/gui/run/run_commands.h"
#include "app/gui/scene/scene_view.h"
#include "app/gui/script/script_commands.h"
#include "app/gui/stage/stage.h"
#include "app/gui/step/step_panel.h"
#include "app/gui/style/theme.h"
#include "app/gui/timing/timing_panel.h"
#include "app/gui/verdicts/difference_bar.h"
#include "app/gui/verdicts/test_mark.h"
#include "app/gui/verdicts/tests_panel.h"
#include "app/gui/watch/watch_panel.h"
#include "app/gui/window/command_search.h"
#include "app/gui/window/help_commands.h"
#include "app/gui/workbench/workbench.h"
#include "core/base/files/files.h"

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
  editors_ = new EditorArea(workbench.document(), workbench.session(), workbench.messages());
  viewer_ = new Viewer(workbench.document(), workbench.session(), workbench.live(), workbench.devices(),
                       workbench.edits(), workbench.messages());
  files_ = new FileCommands(workbench.document(), workbench.drafts(), workbench.diskWatch(), workbench.live(),
                            workbench.inputs(), workbench.messages(), this);
  setCentre(editors_, viewer_);
  addCommands();
  addDeviceBox();
  addFeatures();
  addCourse();
  addMotion();
  addLayouts();
  menus().file->addSeparator();
  menus().file->addAction(command(this, "&Quit", "", QKeySequence("Ctrl+Q"), [this] { close(); }));
  restoreLayout();
  files_->start(file);
}

// Each feature that has a panel or a menu entry of its own.
void MainWindow::addFeatures() {
  Document& document = workbench_.document();
  LiveSession& session = workbench_.session();
  LiveWork& live = workbench_.live();
  PresetEdits& edits = workbench_.edits();
  Messages& messages = workbench_.messages();
  Canvas& canvas = viewer_->canvas();

  auto* capture = new CapturePanel(document, session, workbench_.devices(), messages);
  connect(capture, &CapturePanel::launchChosen, this, [this, &document](const KeptLaunch& launch) {
    if (document.path() != launch.preset) files_->open(launch.preset);
    if (document.path() == launch.preset) editors_->reveal(launch.where);
  });
  menus().file->addActions({capture->captureAction(), capture->sendAction()});
  menus().file->addSeparator();

  auto* recorder = new Recorder(document, session, live, messages, viewer_->scene());
  statusBar()->addPermanentWidget(recorder);
  menus().file->addAction(recorder->action());
  auto* translation = new TranslationWindow(document, session, messages, *editors_);
  menus().tools->addAction(translation->action());

  auto* controls = new ControlsPanel(document, session, live, edits, workbench_.inputs());
  addPanel("&Controls", controls, Place::Side, true, QKeySequence("Alt+1"));
  auto* tester = new Tester(session, this);
  auto* mark = new TestMark(*tester);
  addPanel("&Timing", new TimingPanel(session, mark), Place::Corner);
  auto* log = new LogPanel(document, session);
  connect(log, &LogPanel::placeChosen, editors_, &EditorArea::reveal);
  addPanel("Build &Log", log, Place::Bottom, true, QKeySequence("Alt+2"));
  statusBar()->addPermanentWidget(new ErrorCount(*log));
  addPanel("&Inspector", new InspectorPanel(document, session, edits, messages, canvas), Place::Side);
  addPanel("C&onsole", new ConsolePanel(document, session, live, canvas), Place::Bottom, false);
  addPanel("Generated Co&de", new GeneratedPanel(document, session, *editors_), Place::Bottom, false);

  auto* check = new CheckPanel(document, session, live, messages, *editors_, *viewer_);
  addPanel("Chec&k", check, Place::Bottom, false);
  menus().tools->addAction(check->action());
  toolBar().addAction(check->action());
  auto* remarks = new RemarkMaker(session, this);
  connect(remarks, &RemarkMaker::remarked, log, &LogPanel::setRemark);
  connect(remarks, &RemarkMaker::outputsAreTooShort, &live, &LiveWork::makeRoom);
  connect(log, &LogPanel::originWanted, check, [check, remarks] {
    if (remarks->notFinite()) check->traceOrigin(*remarks->notFinite());
  });

  auto* scripting = new ScriptCommands(document, session, messages, *editors_);
  menus().tools->addActions({scripting->scriptAction(), scripting->removeAction()});
  auto* pipeline = new PipelinePanel(document, session, live, edits, messages, scripting->scriptAction());
  connect(pipeline, &PipelinePanel::placeChosen, editors_, &EditorArea::reveal);
  addPanel("&Pipeline", pipeline, Place::Bottom, true, QKeySequence("Alt+3"));

  new ExportCommands(document, session.player(), live, messages, this, *menus().file);
  auto* differences = new DifferenceBar(session, live, *viewer_);
  auto* tests = new TestsPanel(document, session, edits, messages, *tester, *differences);
  addPanel("Te&sts", tests, Place::Bottom, false);
  connect(mark, &QToolButton::clicked, tests, [tests] { bringForward(tests); });
  menus().tools->addAction(
      command(this, "Keep the Outputs as the &Reference", "check", {}, [tests] { tests->keepAsReference(); }));
  addMeasuring(*differences);
  auto* watch = new WatchPanel(document, session, live, messages, *editors_, *viewer_, *menus().tools);
  addPanel("&Watch", watch, Place::Bottom, false);
  connect(differences, &DifferenceBar::placeChosen, editors_, &EditorArea::reveal);
  connect(differences, &DifferenceBar::workItemChosen, watch, &WatchPanel::follow);
  auto* step = new StepPanel(document, session, live, messages, *editors_, canvas, *menus().tools->addMenu("&Step"));
  addPanel("St&ep", step, Place::Bottom, false);
  auto* profile = new ProfilePanel(document, session, live, *editors_, *viewer_);
  addPanel("P&rofile", profile, Place::Bottom, false);
  menus().tools->addAction(profile->action());
  toolBar().addAction(profile->action());
  addPanel("C&apture", capture, Place::Bottom, false);
  new EditorAssist(session, live, messages, *editors_, *menus().edit);
}

void MainWindow::addCourse() {
  auto* course = new CoursePanel(workbench_.document(), workbench_.session(), workbench_.live(), workbench_.messages());
  connect(course, &CoursePanel::openingWanted, files_, &FileCommands::open);
  addPanel("Course", course, Place::Bottom, false);
  QAction* take = command(this, "Take the C&ourse", "book", {}, [course] { course->resume(); });
  take->setIconText("Course");
  take->setToolTip("Learn OpenCL in short lessons, with exercises that Kiln marks");
  menus().help->insertAction(menus().help->actions().first(), take);
  toolBar().insertAction(toolBar().actions().at(1), take);
  qobject_cast<QToolButton*>(toolBar().widgetForAction(take))->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
}

// The clock, the sound, the keyboard and full screen.
void MainWindow::addMotion() {
  LiveSession& session = workbench_.session();
  auto* sound = new SoundMenu(session, workbench_.live(), workbench_.edits(), workbench_.messages(), this);
  auto* time = new TimeBar(session, workbench_.edits(), sound);
  viewer_->addBarBelow(time);
  menus().run->addSeparator();
  menus().run->addAction(time->loopAction());
  menus().run->addMenu(sound);
  new Keyboard(session.player(), {&viewer_->canvas(), &viewer_->scene()});
  QList<QAction*> onStage;
  for (const char* name : {"Build and Run", "Play or Pause", "Step One Frame", "Restart", "Stop", "Save"})
    onStage << findChild<QAction*>(name);
  auto* stage = new Stage(*viewer_, *editors_, session, this);
  menus().view->addSeparator();
  stage->addCommands(*menus().view, onStage);
}

void MainWindow::addLayouts() {
  auto* gap = new QWidget;
  gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  toolBar().addWidget(gap);
  menus().panels->addSeparator();
  toolBar().addActions(
      {addLayout("Create", QKeySequence("Ctrl+Alt+1"), {"Build Log", "Pipeline", "Controls", "Inspector", "Timing"}),
       addLayout("Debug", QKeySequence("Ctrl+Alt+2"),
                 {"Check", "Step", "Watch", "Console", "Tests", "Build Log", "Inspector", "Controls"}),
       addLayout("Optimise", QKeySequence("Ctrl+Alt+3"),
                 {"Profile", "Generated Code", "Compare", "Versions", "Tuner", "Build Log", "Controls", "Timing"})});
  QAction* search = command(this, "&Search the Commands…", "search", QKeySequence("Ctrl+Shift+P"),
                            [this] { searchCommands(*menuBar()); });
  menus().help->insertAction(menus().help->actions().first(), search);
  toolBar().addAction(search);
}

// The Compare, Versions and Tuner panels, which share one measurer, and the dialog for drivers.
void MainWindow::addMeasuring(DifferenceBar& differences) {
  Document& document = workbench_.document();
  LiveSession& session = workbench_.session();
  Devices& devices = workbench_.devices();

  auto* measurer = new Measurer(session, workbench_.live(), devices, this);
  auto* comparison = new ComparePanel(document, devices, workbench_.edits(), *measurer, {*viewer_, differences});
  auto* versions =
      new VersionsPanel(document, session, devices, workbench_.messages(), *measurer, {*viewer_, differences});
  auto* tuner = new TunerPanel(document, session, devices, workbench_.edits(), *measurer);
  connect(deviceBox_, &DeviceBox::listOpened, comparison, [this, comparison] {
    // Work that is stale has failed or been stopped, and must not be run unasked.
    const std::shared_ptr<const Prepared>& prepared = workbench_.session().prepared();
    if (prepared && prepared->good() && workbench_.session().whyStale().empty()) comparison->survey();
    deviceBox_->setMeasuring(comparison->isSurveying());
  });
  connect(deviceBox_, &DeviceBox::listClosed, comparison, &ComparePanel::endSurvey);
  connect(measurer, &Measurer::busyChanged, comparison,
          [this, comparison] { deviceBox_->setMeasuring(comparison->isSurveying()); });
  addPanel("Co&mpare", comparison, Place::Bottom, false);
  addPanel("&Versions", versions, Place::Bottom, false);
  addPanel("T&uner", tuner, Place::Bottom, false);

  QAction* compare = command(this, "Co&mpare Devices", "gauge", {}, [comparison] {
    bringForward(comparison);
    comparison->compareDevices();
  });
  QAction* pin = command(this, "Pin as &Baseline", "pin", {}, [versions] {
    bringForward(versions);
    versions->pinPresent();
  });
  QAction* tune = command(this, "T&une the Work-Group Size", "sliders", {}, [tuner] {
    bringForward(tuner);
    tuner->sweep();
  });
  menus().tools->addSeparator();
  menus().tools->addActions({compare, pin, tune});
  menus().tools->addSeparator();
  toolBar().addAction(compare);
  menus().run->addAction(command(this, "Dri&vers…", "", {}, [this, &devices] {
    auto* dialog = new DriversDialog(devices, this);
    dialog->show();
  }));
}

// Nothing is made or read until the gallery is first asked for.
void MainWindow::browseGallery() {
  if (gallery_ == nullptr) {
    gallery_ = new Gallery(workbench_.document(), workbench_.player(), workbench_.live(), this);
    connect(gallery_, &Gallery::chosen, files_, &FileCommands::open);
  }
  gallery_->browse();
}

void MainWindow::addCommands() {
  const Menus& to = menus();
  QAction* gallery = command(this, "&Gallery…", "gallery", QKeySequence("Ctrl+G"), [this] { browseGallery(); });
  to.file->addAction(gallery);
  files_->addCommands(*to.file);
  editors_->addCommands(*to.edit, *to.view);
  for (QMenu* menu : {to.file, to.edit, to.view}) menu->addSeparator();
  viewer_->addCommands(*to.file, *to.edit, *to.view);
  to.edit->addAction(command(this, "Paste as the Input Picture", "", QKeySequence("Ctrl+Shift+V"),
                             [this] { workbench_.inputs().paste(); }));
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
  addRunCommands(workbench_.session(), workbench_.live(), *to.run, toolBar());
  addHelpCommands(*to.help, this);
}

void MainWindow::addDeviceBox() {
  deviceBox_ = new DeviceBox(workbench_.devices(), workbench_.messages());
  DeviceBox* box = deviceBox_;
  QAction* details = command(this, "Device Deta&ils…", "info", {}, [box] { box->showDetails(); });
  toolBar().addSeparator();
  toolBar().addWidget(box);
  toolBar().addAction(details);
  menus().run->addSeparator();
  menus().run->addAction(command(this, "Choose a &Device", "chip", Qt::Key_F4, [box] {
    box->setFocus();
    box->showPopup();
  }));
  menus().run->addAction(details);
  menus().run->addAction(command(this, "C&heck the Drivers…", "", {}, [box] { box->showDoctor(); }));
}

void MainWindow::followWorkbench() {
  constexpr int kStatusMs = 8000;
  const Document& document = workbench_.document();
  const Messages& messages = workbench_.messages();
  connect(&messages, &Messages::posted, &notices(), &Notices::post);
  connect(&messages, &Messages::withdrawn, &notices(), &Notices::withdraw);
  connect(&messages, &Messages::said, statusBar(),
          [this](const QString& text) { statusBar()->showMessage(text, kStatusMs); });
  connect(&document, &Document::opened, &notices(), [this] { notices().clearAllBut("devices"); });
  connect(&document, &Document::changed, &notices(), [this, &document] {
    // Qt puts the mark of unsaved changes in the place of "[*]", and a file's name may hold that too.
    QString title = document.title().replace("[*]", "[*][*]");
    if (isShipped(document.path())) title += " (example)";
    setWindowTitle(title + "[*] — Kiln");
    setWindowModified(document.modified());
    const bool isTheUsers = !document.path().empty() && !isShipped(document.path());
    setWindowFilePath(isTheUsers ? QString::fromStdString(absolutePath(document.path())) : QString());
  });
}

void MainWindow::changeEvent(QEvent* event) {
  if (event->type() == QEvent::WindowStateChange) workbench_.player().setSeen(!isMinimized());
  Shell::changeEvent(event);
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
