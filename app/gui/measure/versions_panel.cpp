#include "app/gui/measure/versions_panel.h"

#include <QHeaderView>
#include <QSplitter>

#include "app/gui/document/document.h"
#include "app/gui/style/icons.h"
#include "app/gui/widgets/file_dialogs.h"
#include "app/gui/widgets/words.h"
#include "app/gui/workbench/devices.h"
#include "core/base/model/cuda_names.h"
#include "core/run/live/live_session.h"
#include "core/run/session/decoder.h"
#include "core/tools/measure/comparison.h"
#include "core/tools/measure/wording.h"

namespace kiln::gui {

namespace {

QString timeTextOf(const Version& version, const DeviceInfo* present) {
  if (!version.time) return {};
  QString text = timeText(version.time->time);
  if (present == nullptr || present->name != version.device) return text + " (other device)";
  if (version.time->clock == Clock::Host) text += " (host)";
  return text;
}

}  // namespace

VersionsPanel::VersionsPanel(Document& document, LiveSession& session, Devices& devices, Messages& messages,
                             Measurer& measurer, OutputViews views)
    : document_(document),
      session_(session),
      devices_(devices),
      measurer_(measurer),
      history_(document, session, messages),
      bar_(new MeasureBar(measurer, "Measure", [this] { measure(); })),
      chooser_(toolButton("pin", "Choose the baseline")),
      automatic_(new QCheckBox("After each edit")),
      list_(new QTreeWidget),
      results_(new ResultsView("Code", measurer, *bar_, views, verdictOf)) {
  auto* baselines = new QMenu(this);
  connect(baselines, &QMenu::aboutToShow, this, [this, baselines] { listBaselines(*baselines); });
  chooser_->setMenu(baselines);
  chooser_->setPopupMode(QToolButton::InstantPopup);
  chooser_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  automatic_->setObjectName(automatic_->text());
  automatic_->setToolTip("Measures against the baseline whenever you pause, while this panel is in front.");
  automatic_->setChecked(true);
  bar_->addWidget(chooser_);
  bar_->addWidget(automatic_);
  auto* splitter = new QSplitter;
  splitter->addWidget(makeList());
  splitter->addWidget(results_);
  splitter->setSizes({3900, 6700});
  QVBoxLayout* rows = column({bar_, splitter});
  rows->setStretch(1, 1);
  setLayout(rows);

  pause_.setSingleShot(true);
  pause_.setInterval(1200);
  connect(&pause_, &QTimer::timeout, this, &VersionsPanel::measureIfDue);
  connect(&measurer, &Measurer::workChanged, this, [this] {
    due_ = true;
    pause_.stop();
    considerMeasuring();
  });
  // Each of these may end what kept a measurement that is due from starting.
  connect(&session, &LiveSession::read, this, &VersionsPanel::considerMeasuring);
  connect(&session.player(), &Player::frameReady, this, &VersionsPanel::considerMeasuring);
  connect(&session.player(), &Player::changed, this, &VersionsPanel::considerMeasuring);
  connect(&measurer, &Measurer::busyChanged, this, &VersionsPanel::considerMeasuring);
  connect(automatic_, &QCheckBox::toggled, this, &VersionsPanel::considerMeasuring);
  connect(&devices, &Devices::timesChanged, this, [this] {
    const std::optional<DeviceTime> time = devices_.index() < 0 ? std::nullopt : devices_.timeOf(devices_.index());
    if (time && session_.prepared()) history_.noteTime(session_.prepared()->keys, *time, devices_.current()->name);
  });
  connect(&devices, &Devices::chosen, this, [this] { races_.clear(); });
  connect(&history_, &History::changed, this, &VersionsPanel::listVersions);
  connect(&document, &Document::opened, this, [this] { setBaseline({}, {}); });
  setBaseline({}, {});
}

// A panel behind another's tab counts as visible to Qt, so being painted is the sign that it has come forward.
void VersionsPanel::paintEvent(QPaintEvent* /*event*/) { considerMeasuring(); }

void VersionsPanel::considerMeasuring() {
  if (due_ && hasBaseline() && !pause_.isActive()) pause_.start();
}

void VersionsPanel::measureIfDue() {
  const std::shared_ptr<const Prepared>& prepared = session_.prepared();
  const bool drawn = prepared && prepared->good() && session_.whyStale().empty() && !session_.player().behind();
  const bool wanted = due_ && automatic_->isChecked() && !visibleRegion().isEmpty();
  if (wanted && drawn && measurer_.owner() == nullptr) measure();
}

QWidget* VersionsPanel::makeList() {
  list_->setObjectName("Versions");
  list_->setHeaderLabels({"Version", "Alone", "Edit", "Side by side"});
  list_->headerItem()->setToolTip(1, "Each time is from its own moment, so these cannot be ranked.");
  list_->headerItem()->setToolTip(3, "Against the baseline, from samples taken in turns with it.");
  list_->header()->moveSection(3, 2);
  list_->setRootIsDecorated(false);
  list_->setUniformRowHeights(true);
  for (const int column : {0, 1, 3}) list_->header()->setSectionResizeMode(column, QHeaderView::ResizeToContents);
  QPushButton* restore = pushButton("Restore", "Brings this version's code back. Undo returns to yours.", [this] {
    if (selected() != nullptr) history_.restore(*selected());
  });
  QPushButton* baseline =
      pushButton("Pin as baseline", "Measures the present code against this version.", [this] { pin(selected()); });
  QHBoxLayout* buttons = row({restore, baseline, nullptr});
  buttons->setContentsMargins(8, 4, 8, 4);
  QVBoxLayout* rows = column({list_});
  rows->addLayout(buttons);
  auto* side = new QWidget;
  side->setLayout(rows);
  return side;
}

// The newest first. Rows are reused, so that a time can change while the user is choosing.
void VersionsPanel::listVersions() {
  if (!isVisible()) return;
  const std::vector<Version>& versions = history_.versions();
  const int count = static_cast<int>(versions.size());
  const bool grown = list_->topLevelItemCount() != count;
  if (list_->topLevelItemCount() > count) list_->clear();
  while (list_->topLevelItemCount() < count) list_->insertTopLevelItem(0, new QTreeWidgetItem);
  const auto* pinned = std::get_if<Version>(&baseline_);
  const DeviceInfo* device = devices_.current();
  for (int i = 0; i < count; ++i) {
    const Version& version = versions[count - 1 - i];
    QTreeWidgetItem& item = *list_->topLevelItem(i);

    QFont face = font();
    face.setBold(version.number == history_.present());
    item.setData(0, Qt::UserRole, version.number);
    item.setText(0, QString("%1 · %2").arg(version.number).arg(version.builtAt.toString("HH:mm")));
    item.setFont(0, face);
    item.setText(1, timeTextOf(version, device));
    item.setForeground(1, colors().muted);
    item.setToolTip(1, asTip(qt(version.device)));
    item.setText(3, races_.contains(version.number) ? races_.at(version.number) : QString());
    item.setText(2, qt(version.change));
    item.setToolTip(2, asTip(qt(version.change)));
    const bool isPinned = pinned != nullptr && pinned->number == version.number;
    const bool hasPin = !item.icon(2).isNull();
    if (isPinned != hasPin) item.setIcon(2, isPinned ? icon("pin", &Colors::accent) : QIcon());
  }
  if (grown) list_->setCurrentItem(list_->topLevelItem(0));
}

const Version* VersionsPanel::selected() const {
  return list_->currentItem() != nullptr ? history_.find(list_->currentItem()->data(0, Qt::UserRole).toInt()) : nullptr;
}

void VersionsPanel::listBaselines(QMenu& menu) {
  menu.clear();
  menu.addAction("The Code as It Is Now", this, &VersionsPanel::pinPresent);
  const std::shared_ptr<const Prepared>& prepared = session_.lastGood();
  if (prepared && prepared->request.preset.passes.empty()) {
    for (const Kernel& kernel : prepared->code.units.at(0).analysis.kernels) {
      if (kernel.name == translatedNameOf(prepared->binding.passes.at(0).kernel)) continue;
      menu.addAction("Kernel " + qt(kernel.name), this, [this, name = kernel.name] {
        setBaseline(OtherKernel{name}, "kernel " + qt(name));
        measure();
      });
    }
  }
  menu.addAction("A Reference Picture…", this, [this] {
    const std::string path = askToOpen(this, "Choose the Reference Picture", "pictures", kInputFilter);
    if (path.empty()) return;
    setBaseline(PictureFile{path}, fileNameOf(path));
    measure();
  });
  menu.addSeparator();
  menu.addAction("None", this, [this] { setBaseline({}, {}); });
}

void VersionsPanel::pinPresent() { pin(history_.find(history_.present())); }

void VersionsPanel::pin(const Version* version) {
  if (version == nullptr) return bar_->say("There is no good build to pin yet.", Tone::Error);
  setBaseline(*version, QString("version %1").arg(version->number));
  if (version->number != history_.present()) return measure();
  bar_->say("Pinned. Now edit the code or its launch, and Kiln tells you whether that helped.");
}

void VersionsPanel::setBaseline(Baseline baseline, const QString& label) {
  if (measurer_.owner() == bar_) measurer_.cancel({});
  baseline_ = std::move(baseline);
  baselineLabel_ = label;
  races_.clear();
  due_ = false;
  chooser_->setText(label.isEmpty() ? "Baseline…"
                                    : asCaption("Baseline: " + fontMetrics().elidedText(label, Qt::ElideMiddle, 140)));
  results_->setResults({});
  bar_->say("Pin a version, or choose another kernel or a picture as the baseline.");
  listVersions();
}

void VersionsPanel::measure() {
  if (!hasBaseline()) return bar_->say("Choose a baseline first.", Tone::Error);
  due_ = false;
  std::vector<Candidate> candidates(2, measurer_.present());
  Candidate& base = candidates[0];
  base.label = baselineLabel_.toStdString();
  candidates[1].label = "present code";
  std::string file;
  if (const auto* version = std::get_if<Version>(&baseline_)) {
    base.preset = version->withValuesOf(document_.preset());
    base.open = version->texts;
  } else if (const auto* kernel = std::get_if<OtherKernel>(&baseline_)) {
    base.preset = withOtherKernel(base.preset, kernel->name);
  } else {
    file = std::get<PictureFile>(baseline_).path;
    candidates.erase(candidates.begin());
  }
  results_->setResults({});
  bar_->start([this, candidates, file, version = history_.present()](Benchmark& benchmark, Method method) {
    if (!file.empty()) method.picture = Decoder().read(file, {method.stop});
    return [this, version, method, results = compare(benchmark, candidates, method)] {
      if (results.back().ran()) devices_.noteMeasurement({results.back()});
      results_->setResults(results, method);
      noteRace(version, results);
    };
  });
}

void VersionsPanel::noteRace(int version, const std::vector<Result>& results) {
  const Result& present = results.back();
  if (!present.speedup) return;
  races_[version] = present.isWrong() ? "wrong output" : qt(describe(*present.speedup));
  listVersions();
}

}  // namespace kiln::gui
