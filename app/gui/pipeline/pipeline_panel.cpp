#include "app/gui/pipeline/pipeline_panel.h"

#include <QDir>
#include <QDockWidget>
#include <QGridLayout>
#include <QScrollBar>

#include "app/gui/document/document.h"
#include "app/gui/pipeline/node_list.h"
#include "app/gui/pipeline/pass_form.h"
#include "app/gui/widgets/file_dialogs.h"
#include "app/gui/widgets/finder.h"
#include "app/gui/widgets/parts.h"
#include "app/gui/widgets/words.h"
#include "app/gui/workbench/preset_edits.h"
#include "app/gui/workbench/stale_mark.h"
#include "core/run/live/live_session.h"

namespace kiln::gui {

PipelinePanel::PipelinePanel(const Document& document, LiveSession& session, const LiveWork& live, PresetEdits& edits,
                             Messages& messages, QAction* script)
    : document_(document),
      session_(session),
      edits_(edits),
      rewirer_(session, live, edits, messages),
      view_(new GraphView),
      scroll_(new QScrollArea),
      form_(new QScrollArea) {
  scroll_->setWidget(view_);
  scroll_->setWidgetResizable(true);
  form_->setWidgetResizable(true);
  form_->setFixedWidth(250);
  form_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  form_->hide();
  auto* stale = new StaleMark(session, "Pipeline");
  stale->setContentsMargins(10, 3, 10, 3);
  QHBoxLayout* parts = row({makeCommands(script), form_}, 0);
  parts->insertLayout(1, column({stale, scroll_}), 1);
  setLayout(parts);
  setFocusProxy(view_);

  connect(&session, &LiveSession::read, this, &PipelinePanel::follow);
  connect(&document, &Document::opened, this, [this] {
    view_->setGraph({});
    view_->setThumbnails({});
    view_->select(-1);
  });
  connect(&session.player(), &Player::frameReady, this, &PipelinePanel::followFrame);
  connect(&session.player(), &Player::thumbnailsReady, this, [this](const std::map<std::string, Picture>& pictures) {
    std::map<std::string, QImage> images;
    for (const auto& [name, picture] : pictures) images[name] = imageOf(picture);
    view_->setThumbnails(std::move(images));
  });
  connect(view_, &GraphView::selected, this, &PipelinePanel::showForm);
  connect(view_, &GraphView::activated, this, [this](const Node& node) {
    if (!node.shows.empty()) edits_.show(node.shows);
    Q_EMIT placeChosen(node.where);
    scroll_->ensureVisible(qRound(view_->zoom() * node.box.center().x()), scroll_->verticalScrollBar()->value(),
                           qRound(view_->zoom() * node.box.width() / 2), 0);
  });
  connect(view_, &GraphView::connected, this, [this](const Port& from, const Port& to) { rewirer_.connect(from, to); });
  connect(view_, &GraphView::disconnected, this, [this](const Port& port) { rewirer_.disconnect(port); });
  addViewCommands();
  showForm();
}

void PipelinePanel::addViewCommands() {
  connect(view_, &GraphView::typed, this, &PipelinePanel::findNode);
  connect(view_, &GraphView::panned, this, [this](const QPoint& pixels) {
    scroll_->horizontalScrollBar()->setValue(scroll_->horizontalScrollBar()->value() - pixels.x());
    scroll_->verticalScrollBar()->setValue(scroll_->verticalScrollBar()->value() - pixels.y());
  });
  connect(view_, &GraphView::nodeDragged, this, [this](const std::string& key, const NodePlace& place) {
    edits_.edit("Move a node", [&](Preset& preset) { preset.graph[key] = place; }, " node " + qt(key));
  });
  // A move changes no plan, so nothing is read again after it.
  connect(&document_, &Document::presetChanged, this, [this](const Preset& before) {
    if (before.graph != document_.preset().graph) layOutAgain();
  });
  const auto offer = [this](const QString& text, const QList<QKeySequence>& keys, const std::function<void()>& act) {
    QAction* action = command(this, text, "", {}, act);
    action->setShortcuts(keys);
    action->setShortcutContext(Qt::WidgetShortcut);
    view_->addAction(action);
  };
  offer("Find a Node…", {Qt::Key_Space}, [this] { findNode({}); });
  offer("Zoom the Graph In", {Qt::Key_Plus, Qt::Key_Equal}, [this] { view_->setZoom(view_->zoom() * 1.25); });
  offer("Zoom the Graph Out", {Qt::Key_Minus}, [this] { view_->setZoom(view_->zoom() / 1.25); });
  offer("Fit the Graph", {Qt::Key_Home}, [this] {
    const QSizeF whole = view_->graph().size;
    const QSizeF room = scroll_->maximumViewportSize() - QSize(2, 2);
    if (!whole.isEmpty()) view_->setZoom(std::min({1.0, room.width() / whole.width(), room.height() / whole.height()}));
  });
  offer("Line the Nodes Up", {},
        [this] { edits_.edit("Line the nodes up", [](Preset& preset) { preset.graph.clear(); }); });
}

void PipelinePanel::findNode(const QString& typed) {
  std::vector<Finder::Entry> entries;
  const auto list = [&](const std::vector<NodeOffer>& offers) {
    for (const NodeOffer& offer : offers)
      entries.push_back({offer.title, offer.description, [this, path = offer.path] { rewirer_.addFile(path); }});
  };
  list(basicNodes());
  for (const Source& source : sourcesOf(document_.preset())) {
    for (const std::string& kernel : kernelsOf(source))
      entries.push_back({qt(kernel), "A kernel of this work", [=, this] { rewirer_.addKernel(source, kernel); }});
  }
  list(galleryNodes());
  new Finder(view_, "Add a node", std::move(entries), typed);
}

// Thumbnails cost a read of every resource, so they are made only while they can be seen.
bool PipelinePanel::event(QEvent* event) {
  auto* dock = qobject_cast<QDockWidget*>(parentWidget());
  if (dock != nullptr && event->type() == QEvent::ParentChange)
    connect(dock, &QDockWidget::visibilityChanged, &session_.player(), &Player::wantThumbnails);
  return QWidget::event(event);
}

QWidget* PipelinePanel::makeCommands(QAction* script) {
  auto* grid = new QGridLayout;
  grid->setContentsMargins(4, 4, 4, 4);
  grid->setSpacing(1);
  QToolButton* add = toolButton("plus", "Add a pass");
  auto* additions = new QMenu(add);
  add->setMenu(additions);
  add->setPopupMode(QToolButton::InstantPopup);
  connect(additions, &QMenu::aboutToShow, this, [this, additions] { listAdditions(*additions); });
  grid->addWidget(add, 0, 0);
  const auto offer = [&](const QString& text, const QString& glyph, const QKeySequence& keys,
                         const std::function<void()>& act) {
    QAction* action = needSelection_.emplace_back(command(this, text, glyph, keys, act));
    action->setShortcutContext(Qt::WidgetShortcut);
    view_->addAction(action);
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    grid->addWidget(button, grid->count() / 2, grid->count() % 2);
  };
  const auto editing = [this](const QString& label, const std::function<void(Preset&, int)>& change) {
    return [=, this] { rewirer_.edit(label, [&](Preset& preset) { change(preset, view_->selection()); }); };
  };
  // The selection follows the pass to its new place.
  const auto moving = [=, this](bool later) {
    return editing("Move a pass", [=, this](Preset& preset, int place) {
      const Pass moved = passAt(preset, place);
      movePass(preset, place, later);
      int newPlace = 0;
      while (passAt(preset, newPlace) != moved) ++newPlace;
      view_->select(newPlace);
    });
  };
  offer("Delete the Pass", "trash", Qt::Key_Delete, [this] { rewirer_.remove(view_->selection()); });
  offer("Run It Earlier", "left", QKeySequence("Ctrl+Left"), moving(false));
  offer("Run It Later", "right", QKeySequence("Ctrl+Right"), moving(true));
  offer("Group with the Next", "group", QKeySequence("Alt+G"), editing("Group passes", groupWithNext));
  offer("Ungroup", "gallery", QKeySequence("Alt+U"), editing("Ungroup passes", ungroup));
  offer("Bypass", "bypass", QKeySequence("Alt+B"), editing("Bypass a pass", [](Preset& preset, int place) {
          Pass& pass = passAt(preset, place);
          pass.enabled = !pass.enabled;
        }));
  auto* scripting = new QToolButton;
  scripting->setDefaultAction(script);
  grid->addWidget(scripting, grid->count() / 2, grid->count() % 2);
  grid->setRowStretch(grid->rowCount(), 1);
  auto* commands = new QWidget;
  commands->setLayout(grid);
  return commands;
}

std::vector<std::string> PipelinePanel::kernelsOf(const Source& source) const {
  std::vector<std::string> names;
  if (!session_.prepared()) return names;
  for (const Unit& unit : session_.prepared()->code.units) {
    if (unit.path == source.path)
      std::ranges::transform(unit.analysis.kernels, std::back_inserter(names), &Kernel::name);
  }
  return names;
}

void PipelinePanel::listAdditions(QMenu& menu) {
  menu.clear();
  qDeleteAll(menu.findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
  for (const Source& source : sourcesOf(document_.preset())) {
    for (const std::string& kernel : kernelsOf(source))
      menu.addAction(qt(kernel), this, [=, this] { rewirer_.addKernel(source, kernel); });
  }
  menu.addSeparator();
  for (const NodeOffer& node : basicNodes())
    menu.addAction(node.title, this, [this, node] { rewirer_.addFile(node.path); });
  menu.addSeparator();
  for (const QFileInfo& topic : QDir(qt(dataFolder()) + "/kernels").entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
    const QFileInfoList presets = QDir(topic.filePath()).entryInfoList({"*.kiln"});
    if (presets.empty()) continue;
    QMenu* list = menu.addMenu("Gallery: " + topic.fileName());
    for (const QFileInfo& file : presets)
      list->addAction(file.completeBaseName(), this, [this, file] { rewirer_.addFile(file.filePath().toStdString()); });
  }
  menu.addSeparator();
  menu.addAction("From a File…", this, [this] {
    const std::string path =
        askToOpen(this, "Add a Pass", "code", "Kernels and presets (*.cl *.cu *.cuh *.hip *.kiln)");
    if (!path.empty()) rewirer_.addFile(path);
  });
}

// The binding of older code says nothing of passes that have just been added, so the graph waits for the build.
void PipelinePanel::follow() {
  const Prepared& prepared = *session_.prepared();
  if (!prepared.judged) return;
  pipeline_ = prepared.request.preset;
  if (!prepared.binding.passes.empty()) makePipeline(pipeline_, prepared.binding.passes[0].kernel);
  binding_ = prepared.binding;
  layOutAgain();
  showForm();
}

void PipelinePanel::layOutAgain() {
  pipeline_.graph = document_.preset().graph;
  view_->setGraph(layOut(pipeline_, binding_));
}

void PipelinePanel::followFrame(const Frame& frame) {
  view_->setShown(frame.name);
  if (!frame.timing) return;
  const std::vector<Launch>& launches = frame.source->plan.launches;
  const std::vector<Milliseconds>& measured = frame.timing->launches;
  // The times come from the worker, whose memory a kernel may have damaged.
  if (measured.size() > launches.size()) return view_->setTimes({});
  std::map<std::string, Milliseconds> times;
  for (std::size_t i = 0; i < measured.size(); ++i) times[launches[i].name] += measured[i];
  view_->setTimes(std::move(times));
}

void PipelinePanel::showForm() {
  const int place = view_->selection();
  for (QAction* action : needSelection_) action->setEnabled(place >= 0);
  form_->setVisible(place >= 0);
  if (place < 0) return formFor_.reset();
  const std::pair subject(place, passAt(pipeline_, place));
  if (formFor_ == subject) return;
  formFor_ = subject;
  const QString focusName = nameOfFocusIn(*form_);
  if (QWidget* old = form_->takeWidget()) old->deleteLater();
  form_->setWidget(new PassForm(document_, session_, edits_, rewirer_, pipeline_, place));
  focusByName(*form_, focusName);
}

}  // namespace kiln::gui
