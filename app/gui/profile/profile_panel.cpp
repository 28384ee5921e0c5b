#include "app/gui/profile/profile_panel.h"

#include <QHeaderView>
#include <QScrollArea>
#include <QSplitter>
#include <ranges>

#include "app/gui/widgets/words.h"
#include "app/gui/window/shell.h"
#include "core/base/model/text.h"
#include "core/run/live/live_session.h"

namespace kiln::gui {
namespace {

QStringList cellsOf(const LineProfile& line) {
  const std::vector<LineHint> hints = hintsFor(line);
  return {QString("%1:%2").arg(fileNameOf(line.where.file)).arg(line.where.line),
          qt(describeShare(line.share)),
          qt(describeCount(line.visits)),
          qt(describeShare(line.active)),
          line.coalescing ? qt(describeShare(*line.coalescing)) : "",
          line.bankConflicts ? QString::number(*line.bankConflicts, 'g', 3) : "",
          hints.empty() ? "" : qt(hints.front().remedy)};
}

}  // namespace

ProfilePanel::ProfilePanel(const Document& document, LiveSession& session, const LiveWork& live, EditorArea& editors,
                           Viewer& viewer)
    : session_(session),
      viewer_(viewer),
      action_(
          command(this, "&Profile the Lines", "flame", QKeySequence("Ctrl+F7"), [this] { Shell::bringForward(this); })),
      verdict_(new Label),
      figures_(new Label({}, Tone::Muted)),
      status_(new Label({}, Tone::Muted)),
      map_(new QCheckBox("Work map")),
      list_(new QTreeWidget),
      side_(document, session, live, SideRun::Rhythm::EachChange, [this](const Error& error) {
        clear();
        markStale(qt(error.what()), Tone::Warning);
      }) {
  layOut();
  followOpenness(this, [this](bool) { renewJob(); });
  connect(map_, &QCheckBox::toggled, this, &ProfilePanel::renewJob);
  connect(&editors, &EditorArea::editorOpened, this, [this](CodeEditor* editor) {
    std::erase(margins_, nullptr);
    margins_.emplace_back(new HeatMargin(editor))->setLines(lines_);
  });
  connect(&document, &Document::opened, this, &ProfilePanel::renewJob);
  connect(&document, &Document::textEdited, this, [this] {
    markStale("These figures are from before the edit. They follow once the code builds.", Tone::Warning);
  });
  connect(list_, &QTreeWidget::itemClicked, this, [this, &editors](QTreeWidgetItem* row) {
    editors.reveal(Location(lines_.at(list_->indexOfTopLevelItem(row)).where));
  });
}

void ProfilePanel::layOut() {
  verdict_->setObjectName("Profile verdict");
  figures_->setObjectName("Profile figures");
  status_->setObjectName("Profile status");
  for (Label* label : {verdict_, figures_, status_}) label->setWordWrap(true);
  map_->setObjectName("Work map");
  map_->setToolTip("Show on the picture how many operations and accesses each work-item makes");
  list_->setObjectName("Profiled lines");
  list_->setHeaderLabels({"Line", "Cost", "Visits", "Active", "Coalescing", "Bank turns", "What would help"});
  const std::array tips{"",
                        "The line's share of the frame, as the model counts it",
                        "How often work-items run its first statement",
                        "The share of a warp that runs it together; 100% is no divergence",
                        "The share of the global memory that moves which is asked for; 100% is best",
                        "The turns that an access to local memory takes; 1 is best"};
  for (int i = 0; i < std::ssize(tips); ++i) list_->headerItem()->setToolTip(i, tips[i]);
  for (int i = 1; i < std::ssize(tips); ++i)
    list_->headerItem()->setTextAlignment(i, Qt::AlignRight | Qt::AlignVCenter);
  list_->setRootIsDecorated(false);
  list_->header()->setStretchLastSection(false);
  list_->setUniformRowHeights(true);
  list_->setMinimumHeight(30);
  list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);

  auto* summary = new QWidget;
  summary->setLayout(column({verdict_, figures_, map_, status_, nullptr}, 4));
  summary->layout()->setContentsMargins(10, 6, 10, 6);
  auto* scroll = new QScrollArea;
  scroll->setWidget(summary);
  scroll->setWidgetResizable(true);
  scroll->setFrameShape(QFrame::NoFrame);
  auto* splitter = new QSplitter;
  splitter->addWidget(scroll);
  splitter->addWidget(list_);
  splitter->setSizes({4400, 5600});
  setLayout(column({splitter}));
}

void ProfilePanel::renewJob() {
  if (!map_->isChecked()) hideMap();
  if (sender() != map_) clear();
  if (!isVisible()) return side_.setJob({});
  status_->setTone(Tone::Muted);
  status_->setText(side_.plan() ? "Counting…" : "Waiting for the code to build.");
  side_.setJob([this, withMap = map_->isChecked()](const SideErrand& errand) { work(errand, withMap); });
}

// On the side run's thread. The lines come first, since they are what an edit is waiting for.
void ProfilePanel::work(const SideErrand& errand, bool withMap) {
  const Profile profile = profileOf(errand.engine, errand.snapshot, errand.deadline);
  if (!errand.show([this, profile] { showProfile(profile); })) return;
  if (withMap) errand.show([this, map = workMapOf(errand.engine, errand.snapshot, errand.deadline)] { showMap(map); });
  if (!errand.show([this] { quiet_ = session_.player().hold(); })) return;
  const DeviceRates rates = ratesOf(errand.engine.device(), errand.deadline);
  const Milliseconds timed = timeOfFrame(errand.engine, errand.snapshot, errand.deadline);
  errand.show([this, bound = boundOf(profile.totals, rates, timed)] { showBound(bound); });
}

void ProfilePanel::clear() {
  quiet_.reset();
  hideMap();
  showProfile({});
  verdict_->clear();
  figures_->clear();
}

void ProfilePanel::markStale(const QString& why, Tone tone) {
  quiet_.reset();
  status_->setTone(tone);
  status_->setText(why);
  verdict_->setTone(Tone::Muted);
  for (HeatMargin* margin : margins_) {
    if (margin != nullptr) margin->setStale(true);
  }
}

void ProfilePanel::showProfile(const Profile& profile) {
  constexpr std::ptrdiff_t kMostRows = 200;
  lines_ = profile.lines;
  std::ranges::stable_sort(lines_, std::greater(), &LineProfile::share);
  for (HeatMargin* margin : margins_) {
    if (margin != nullptr) margin->setLines(lines_);
  }
  list_->clear();
  for (const LineProfile& line : lines_ | std::views::take(kMostRows)) {
    auto* row = new QTreeWidgetItem(list_, cellsOf(line));
    for (int cell = 1; cell + 1 < row->columnCount(); ++cell)
      row->setTextAlignment(cell, Qt::AlignRight | Qt::AlignVCenter);
    const std::vector<LineHint> hints = hintsFor(line);
    if (!hints.empty()) row->setToolTip(row->columnCount() - 1, asTip(qt(hints[0].finding + " " + hints[0].remedy)));
  }
  verdict_->setTone(Tone::Muted);
  if (verdict_->text().isEmpty()) verdict_->setText("Timing the frame and the device…");
  status_->setTone(Tone::Muted);
  status_->setText(qt("The lines are counted by a model of a GPU, and not timed. " + joined(profile.notes, " ")));
}

void ProfilePanel::showBound(const FrameBound& bound) {
  quiet_.reset();
  verdict_->setTone(Tone::Plain);
  verdict_->setText(qt(describe(bound)));
  figures_->setText(qt(joined(figuresBehind(bound), "\n")));
}

void ProfilePanel::showMap(const Array& work) {
  const auto [least, most] = std::ranges::minmax(std::span(work.bytes.as<std::uint32_t>(), work.shape.extent.count()));
  inViewer_ = true;
  viewer_.showInstead(QString("Work of each work-item: %1 to %2 operations").arg(least).arg(most), work,
                      {.colorMap = ColorMap::Heat, .range = ValueRange{0, 1.0 * std::max(most, 1U)}});
}

void ProfilePanel::hideMap() {
  if (std::exchange(inViewer_, false)) viewer_.showOutput();
}

}  // namespace kiln::gui
