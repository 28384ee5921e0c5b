#include "app/gui/watch/watch_panel.h"

#include <QEvent>
#include <QHeaderView>

#include "app/gui/document/document.h"
#include "app/gui/style/icons.h"
#include "app/gui/widgets/words.h"
#include "app/gui/window/shell.h"
#include "app/gui/workbench/messages.h"
#include "app/gui/workbench/stale_mark.h"
#include "core/run/live/live_session.h"

namespace kiln::gui {
namespace {

const QString kWatchHint = "Put the caret on a variable and press F9, or click a pixel to follow its work-item.";

QString spanOf(const Summary& summary) {
  double least = INFINITY;
  double greatest = -INFINITY;
  std::size_t invalid = 0;
  for (const ComponentSummary& lane : summary.components) {
    invalid += lane.nans + lane.infinities;
    if (lane.finite == 0) continue;
    least = std::min(least, lane.least);
    greatest = std::max(greatest, lane.greatest);
  }
  QStringList parts;
  if (least <= greatest) parts << QString("%1 to %2").arg(least, 0, 'g', 5).arg(greatest, 0, 'g', 5);
  if (invalid > 0) parts << QString("%1 NaN or infinite").arg(invalid);
  return parts.join(", ");
}

}  // namespace

WatchPanel::WatchPanel(const Document& document, LiveSession& session, const LiveWork& live, Messages& messages,
                       EditorArea& editors, Viewer& viewer, QMenu& tools)
    : document_(document),
      session_(session),
      messages_(messages),
      viewer_(viewer),
      status_(new Label(kWatchHint, Tone::Muted)),
      pass_(new Dropdown("Watched pass", 7)),
      quantity_(new Dropdown("Watched quantity", 5)),
      visit_(new QSpinBox),
      fit_(new QCheckBox("Fit range")),
      item_(new TextField("Followed work-item", "Work-item", [this](const std::string& text) { followTyped(text); })),
      list_(new QTreeWidget),
      watcher_(document, session, live) {
  layOut();
  tools.addAction(command(this, "&Watch the Variable at the Caret", "eye", Qt::Key_F9,
                          [this, &editors] { watch(*editors.current(), editors.current()->caret()); }));
  tools.addAction(command(this, "&Follow a Clicked Pixel", "", QKeySequence("Ctrl+F9"), [this] {
    Shell::bringForward(this);
    messages_.say("Click a pixel to see its work-item's variables in the editor.");
  }));
  tools.addAction(command(this, "Stop Watching", "", QKeySequence("Shift+F9"), [this] { stop(); }));
  tools.addSeparator();

  followOpenness(this, [this](bool isOpen) {
    if (!isOpen) stop();
  });
  connect(&editors, &EditorArea::editorOpened, this, &WatchPanel::adopt);
  connect(&viewer.canvas(), &Canvas::pixelClicked, this, &WatchPanel::followPixel);
  connect(&document, &Document::opened, this, &WatchPanel::stop);
  connect(&document, &Document::textEdited, this, &WatchPanel::followEdit);
  connect(&session, &LiveSession::read, this, &WatchPanel::listPasses);
  connect(&watcher_, &Watcher::saw, this, [this](const Sight& sight) {
    sight_ = sight;
    showSight();
  });
  connect(pass_, &QComboBox::activated, this, [this] { look(watcher_.target(), std::nullopt); });
  connect(visit_, &QSpinBox::valueChanged, this, [this] { look(watcher_.target(), watcher_.item()); });
  connect(quantity_, &QComboBox::activated, this, &WatchPanel::showPicture);
  connect(fit_, &QCheckBox::toggled, this, &WatchPanel::showPicture);
  connect(list_, &QTreeWidget::itemClicked, this, [this, &editors](QTreeWidgetItem* row) {
    editors.reveal(Location(sight_.histories.at(list_->indexOfTopLevelItem(row)).where));
  });
}

void WatchPanel::layOut() {
  status_->setObjectName("Watch status");
  status_->setWordWrap(true);
  pass_->setToolTip("The pass that is watched");
  pass_->setItems({"Any pass"}, 0);
  quantity_->setToolTip("Show the variable, or how often each work-item passes its line");
  quantity_->setItems({"Value", "Visits"}, 0);
  visit_->setObjectName("Watched visit");
  visit_->setRange(0, 99999);
  visit_->setPrefix("Visit ");
  visit_->setSpecialValueText("Last visit");
  visit_->setKeyboardTracking(false);
  visit_->setToolTip("In a loop or a helper function, which of a work-item's values is shown");
  fit_->setObjectName("Fit range");
  fit_->setChecked(true);
  fit_->setToolTip("Show the least value as black and the greatest as white");
  item_->setFixedWidth(90);
  item_->setToolTip("The global id of the work-item that is followed");
  list_->setObjectName("Followed values");
  list_->setColumnCount(3);
  list_->setHeaderHidden(true);
  list_->setRootIsDecorated(false);
  list_->setUniformRowHeights(true);
  list_->setFont(codeFont());
  list_->setMinimumHeight(30);
  list_->header()->setStretchLastSection(false);
  list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  QHBoxLayout* header =
      row({status_, quantity_, visit_, fit_, pass_, item_, toolButton("close", "Stop watching", [this] { stop(); })});
  header->insertWidget(1, new StaleMark(session_, "Watch"));
  header->setStretch(0, 1);
  header->setContentsMargins(10, 3, 6, 3);
  QVBoxLayout* rows = column({list_});
  rows->insertLayout(0, header);
  rows->setStretch(1, 1);
  setLayout(rows);
  for (QWidget* widget : std::initializer_list<QWidget*>{quantity_, visit_, fit_, pass_}) widget->hide();
}

void WatchPanel::adopt(CodeEditor* editor) {
  marks_.add(editor);
  marks_.showValues(sight_.histories);
  connect(editor, &CodeEditor::menuOpening, this, [this, editor](QMenu& menu, int position) {
    const std::string name = variableAt(*editor, position);
    if (!name.empty())
      menu.addAction(icon("eye"), "Watch " + qt(name) + "\tF9", editor, [=, this] { watch(*editor, position); });
  });
}

void WatchPanel::changeEvent(QEvent* event) {
  if (event->type() != QEvent::StyleChange) return;
  QTimer::singleShot(0, this, [this] {
    marks_.markLine(watcher_.target() ? watcher_.target()->where : Location());
    showHistories();
  });
}

std::string WatchPanel::chosenPass() const {
  return pass_->currentIndex() > 0 ? pass_->currentText().toStdString() : "";
}

std::string WatchPanel::followedPass() const { return sight_.watched ? sight_.watched->pass : chosenPass(); }

void WatchPanel::listPasses() {
  const QStringList names = QStringList("Any pass") + passNamesOf(session_);
  pass_->setItems(names, std::max<int>(0, names.indexOf(pass_->currentText())));
  pass_->setVisible(names.size() > 2);
}

void WatchPanel::watch(const CodeEditor& editor, int position) {
  const std::string name = variableAt(editor, position);
  if (name.empty()) return messages_.say("Put the caret on a variable to watch it.");
  Shell::bringForward(this);
  const QSignalBlocker quiet(visit_);
  visit_->setValue(0);
  look(WatchTarget{{editor.key(), editor.locationOf(position).line}, name}, watcher_.item());
}

void WatchPanel::follow(const WorkItem& item) {
  Shell::bringForward(this);
  look(std::nullopt, item);
}

void WatchPanel::followPixel(const QPoint& pixel) {
  const std::optional<Plan> plan = isVisible() ? watcher_.plan() : std::nullopt;
  const QSize size = viewer_.canvas().image().size();
  if (!plan) return;
  messages_.attempt([&] {
    const Extent extent{static_cast<std::size_t>(size.width()), static_cast<std::size_t>(size.height())};
    look(watcher_.target(), workItemAt(*plan, followedPass(), pixel.x(), pixel.y(), extent));
    viewer_.canvas().setMarkedPixel(pixel);
    // Numbers that change with every frame cannot be read.
    if (plan->animated) session_.player().setPlaying(false);
  });
}

void WatchPanel::followTyped(const std::string& text) {
  viewer_.canvas().setMarkedPixel(std::nullopt);
  if (text.empty()) return look(watcher_.target(), std::nullopt);
  messages_.attempt([&] { look(watcher_.target(), WorkItem{followedPass(), parseId(text)}); });
}

// The values stay until new ones come, so that the text does not jump under the user's hands.
void WatchPanel::followEdit() {
  std::optional<WatchTarget> target = watcher_.target();
  if (!target && !watcher_.item()) return;
  const int line = marks_.markedLine();
  if (target && line > 0) target->where.line = line;
  watcher_.look(target, watcher_.item());
  status_->setTone(Tone::Warning);
  status_->setText("These values are from before the edit. They follow once the code builds.");
}

void WatchPanel::look(std::optional<WatchTarget> target, std::optional<WorkItem> item) {
  if (target) {
    target->pass = chosenPass();
    target->visit = visit_->value();
  }
  if (target == watcher_.target() && item == watcher_.item()) return;
  if (!item && watcher_.item()) viewer_.canvas().setMarkedPixel(std::nullopt);
  marks_.markLine(target ? target->where : Location());
  item_->follow(item ? qt(describe(*item)) : "");
  watcher_.look(target, item);
  if (!target && !item) {
    sight_ = {};
    return showSight();
  }
  status_->setTone(Tone::Muted);
  status_->setText(watcher_.plan() ? "Running a copy that records the values…" : "Waiting for the code to build.");
}

void WatchPanel::stop() { look(std::nullopt, std::nullopt); }

void WatchPanel::showStatus() {
  const bool troubled = !sight_.problem.empty();
  const std::optional<WorkItem>& item = watcher_.item();
  QStringList parts;
  if (troubled) parts << qt(sight_.problem);
  if (sight_.watched) parts << qt(describe(*sight_.watched)) + ".";
  if (item && !troubled) {
    const QString ofPass = item->pass.empty() ? QString() : " of '" + qt(item->pass) + "'";
    parts << "Work-item " + qt(describe(*item)) + ofPass + ".";
  }
  if (parts.empty()) {
    status_->setTone(Tone::Muted);
    return status_->setText(kWatchHint);
  }
  const std::shared_ptr<const Runnable>& source = session_.player().frame().source;
  if (!troubled && source && source->plan.animated) parts << QString("Frame %1.").arg(sight_.frame);
  status_->setTone(troubled ? Tone::Warning : Tone::Plain);
  status_->setText(parts.join(' '));
}

void WatchPanel::showSight() {
  showStatus();
  const bool repeats = sight_.watched && sight_.watched->mostVisits > 1;
  quantity_->setVisible(sight_.watched.has_value());
  fit_->setVisible(sight_.watched.has_value());
  visit_->setVisible(repeats || (sight_.watched && visit_->value() > 0));
  showPicture();
  showHistories();
}

void WatchPanel::showPicture() {
  if (inViewer_ && !sight_.watched) viewer_.showOutput();
  inViewer_ = sight_.watched.has_value();
  if (!sight_.watched) return;
  const Watched& watched = *sight_.watched;
  const View& own = document_.preset().view;
  const QString line = QString("line %1").arg(watcher_.target() ? watcher_.target()->where.line : 0);
  if (quantity_->currentIndex() == 1) {
    return viewer_.showInstead(QString("Visits to %1: 0 to %2").arg(line).arg(watched.mostVisits), watched.visits,
                               {.slice = own.slice,
                                .colorMap = ColorMap::Heat,
                                .range = ValueRange{0, 1.0 * std::max(watched.mostVisits, 1U)}});
  }
  viewer_.showInstead(QString("%1 at %2: %3").arg(qt(watched.name), line, spanOf(sight_.summary)), watched.values,
                      {.slice = own.slice,
                       .channel = own.channel,
                       .colorMap = own.colorMap,
                       .range = own.range,
                       .autoRange = fit_->isChecked(),
                       .markInvalid = true});
}

void WatchPanel::showHistories() {
  const std::vector<VariableHistory>& histories = sight_.histories;
  marks_.showValues(histories);
  // Rows are changed in place, so that the list keeps its scroll position.
  while (list_->topLevelItemCount() > std::ssize(histories)) delete list_->topLevelItem(list_->topLevelItemCount() - 1);
  for (int i = 0; i < std::ssize(histories); ++i) {
    QTreeWidgetItem* row = i < list_->topLevelItemCount() ? list_->topLevelItem(i) : new QTreeWidgetItem(list_);
    const VariableHistory& history = histories[i];
    row->setText(0, QString("%1:%2 ").arg(fileNameOf(history.where.file)).arg(history.where.line));
    row->setForeground(0, colors().muted);
    row->setText(1, qt(history.name) + ' ');
    row->setText(2, qt(describe(history)));
  }
}

}  // namespace kiln::gui
