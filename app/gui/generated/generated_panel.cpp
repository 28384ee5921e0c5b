#include "app/gui/generated/generated_panel.h"

#include <QHeaderView>

#include "app/gui/document/document.h"
#include "app/gui/editor/editor_area.h"
#include "app/gui/widgets/words.h"
#include "app/gui/workbench/stale_mark.h"
#include "core/run/live/live_session.h"

namespace kiln::gui {
namespace {

constexpr Seconds kLongestWait(60);

// After the intermediate code, which is the first choice.
constexpr std::array<std::pair<const char*, std::string_view>, 6> kTargets{{{"Assembly of this device", kOwnDevice},
                                                                            {"AMD gfx900 (Vega)", "gfx900"},
                                                                            {"AMD gfx90a (MI200)", "gfx90a"},
                                                                            {"AMD gfx942 (MI300)", "gfx942"},
                                                                            {"AMD gfx1030 (RX 6800)", "gfx1030"},
                                                                            {"AMD gfx1100 (RX 7900)", "gfx1100"}}};

QWidget* captioned(QHBoxLayout* header, QWidget* content, Label* mark = nullptr) {
  header->setContentsMargins(10, 3, 10, 3);
  header->itemAt(0)->widget()->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  header->setStretch(0, 1);
  content->setMinimumHeight(40);
  auto* both = new QWidget;
  QVBoxLayout* rows = column({content});
  rows->insertLayout(0, header);
  if (mark != nullptr) {
    mark->setContentsMargins(header->contentsMargins());
    rows->insertWidget(1, mark);
  }
  both->setLayout(rows);
  return both;
}

void noteChanges(Figures& figures, const Figures& before) {
  for (std::size_t i = 0; i < figures.rows.size(); ++i) {
    if (figures.rows[i] != before.rows.at(i)) figures.rows[i].second += ", was " + before.rows[i].second;
  }
}

auto instructionsIn(const MachineCode& code) { return std::ranges::count(code.lines, true, &CodeLine::isInstruction); }

}  // namespace

GeneratedPanel::GeneratedPanel(const Document& document, LiveSession& session, EditorArea& editors)
    : session_(session),
      figures_(new QTreeWidget),
      form_(new Label({}, Tone::Muted)),
      status_(new Label("Nothing has been built yet.", Tone::Muted)),
      target_(new Dropdown("Code target", 16)),
      changes_(new QCheckBox("Changes")),
      code_(new AssemblyView) {
  figures_->setObjectName("Cost figures");
  figures_->setColumnCount(2);
  figures_->setHeaderHidden(true);
  figures_->setIndentation(12);
  figures_->setUniformRowHeights(true);
  figures_->header()->resizeSection(0, 200);
  form_->setObjectName("Code form");
  status_->setObjectName("Cost status");
  QStringList targets{"Intermediate code"};
  for (const auto& [title, target] : kTargets) targets << title;
  target_->setItems(targets, 0);
  target_->setToolTip("Whose code to show. AMD's needs no such card");
  changes_->setObjectName("Code changes");
  changes_->setToolTip("Mark the instructions that have come and gone since the version before");
  changes_->hide();
  addWidget(captioned(row({status_}), figures_));
  addWidget(captioned(row({form_, changes_, target_}), code_, new StaleMark(session, "Generated Code")));
  setSizes({3600, 6400});

  soon_.setSingleShot(true);
  connect(&soon_, &QTimer::timeout, this, &GeneratedPanel::refresh);
  connect(&session, &LiveSession::read, this, [this] {
    if (session_.lastGood() == shown_ || visibleRegion().isEmpty()) return;
    tasks_.cancel();
    status_->setText("Updating…");
    soon_.start(700);
  });
  connect(target_, &QComboBox::activated, this, [this](int index) {
    machine_ = earlier_ = std::nullopt;
    changes_->setVisible(index > 0);
    refresh();
  });
  connect(changes_, &QCheckBox::toggled, this, &GeneratedPanel::showMachineCode);
  connect(&editors, &EditorArea::caretMoved, code_, &AssemblyView::follow);
  connect(code_, &AssemblyView::placeChosen, &editors, &EditorArea::reveal);
  connect(&document, &Document::opened, this, [this] {
    tasks_.cancel();
    machine_ = earlier_ = std::nullopt;
    figures_->clear();
    code_->showText({});
    status_->setText("Nothing has been built yet.");
  });
}

// A panel behind another's tab counts as visible to Qt, so being painted is the sign that it has come forward.
void GeneratedPanel::paintEvent(QPaintEvent* event) {
  QSplitter::paintEvent(event);
  if (session_.lastGood() != shown_ && !soon_.isActive()) soon_.start(0);
}

// Closing the panel stops its work, which starts again when it is next painted.
void GeneratedPanel::hideEvent(QHideEvent* event) {
  QSplitter::hideEvent(event);
  soon_.stop();
  if (tasks_.busy()) shown_.reset();
  tasks_.cancel();
}

void GeneratedPanel::refresh() {
  tasks_.cancel();
  shown_ = session_.lastGood();
  if (!shown_) return;
  status_->setText("Updating…");
  if (target_->currentIndex() > 0) return makeMachineCode(std::string(kTargets.at(target_->currentIndex() - 1).second));
  tasks_.post(
      [prepared = shown_](const std::stop_token& stop) {
        Engine engine(prepared->request.device);
        return generate(*prepared->binding.plan, engine, {stop, kLongestWait});
      },
      [this](const Generated& generated) {
        showCode(generated);
        count(shown_);
      },
      [this](const Error& error) { showFailure(error); });
}

void GeneratedPanel::showFailure(const Error& error) {
  figures_->clear();
  form_->clear();
  code_->showText(error.what());
  status_->setText(qt(error.what()).simplified());
}

// Returns its place among the headings.
int GeneratedPanel::addHeading(const std::string& name) {
  auto* heading = new QTreeWidgetItem(figures_, {qt(name)});
  QFont bold = font();
  bold.setBold(true);
  heading->setFont(0, bold);
  return figures_->indexOfTopLevelItem(heading);
}

void GeneratedPanel::showCode(const Generated& generated) {
  form_->setText(qt(describe(generated.form)));
  code_->showText(generated.code);
  figures_->clear();
  for (const Footprint& footprint : generated.footprints) addFigures(addHeading(footprint.pass), figuresOf(footprint));
}

void GeneratedPanel::makeMachineCode(const std::string& target) {
  tasks_.post(
      [prepared = shown_, target, inputs = session_.inputs()](const std::stop_token& stop) {
        Engine engine(prepared->request.device, nullptr, inputs);
        return machineCodeOf(*prepared->binding.plan, target, engine, {stop, kLongestWait});
      },
      [this](MachineCode code) {
        if (machine_ && !std::ranges::equal(machine_->lines, code.lines, {}, &CodeLine::text, &CodeLine::text))
          earlier_ = machine_;
        machine_ = std::move(code);
        showMachineCode();
      },
      [this](const Error& error) { showFailure(error); });
}

void GeneratedPanel::showMachineCode() {
  if (!machine_) return;
  const bool compares = earlier_ && changes_->isChecked();
  form_->setText(qt(machine_->origin));
  code_->showLines(changesBetween((compares ? earlier_ : machine_)->lines, machine_->lines));
  const QString before = earlier_ ? QString(", and %1 in the version before").arg(instructionsIn(*earlier_)) : "";
  status_->setText(QString("%1 instructions%2").arg(instructionsIn(*machine_)).arg(before));
  figures_->clear();
  const std::string target(kTargets.at(target_->currentIndex() - 1).second);
  for (const AmdUse& use : machine_->uses) {
    Figures figures = figuresOf(use, target);
    for (const AmdUse& old : earlier_ ? earlier_->uses : std::vector<AmdUse>()) {
      if (old.kernel == use.kernel) noteChanges(figures, figuresOf(old, target));
    }
    addFigures(addHeading(use.kernel), figures);
  }
}

void GeneratedPanel::count(const std::shared_ptr<const Prepared>& prepared) {
  status_->setText("Counting instructions…");
  const FrameInputs frame = prepared->binding.plan->stateful ? FrameInputs() : session_.player().frame().inputs;
  tasks_.post(
      [prepared, frame, inputs = session_.inputs()](const std::stop_token& stop) {
        return countInstructions(*prepared->binding.plan, frame, *inputs, prepared->request.device,
                                 {stop, kLongestWait});
      },
      [this](const std::vector<Counts>& counts) {
        const int passes = std::min(static_cast<int>(counts.size()), figures_->topLevelItemCount());
        for (int pass = 0; pass < passes; ++pass) addFigures(pass, figuresOf(counts[pass]));
        status_->setText("Cost of the code that last built");
      },
      [this](const Error& error) { status_->setText("No instruction counts. " + qt(error.what()).simplified()); });
}

void GeneratedPanel::addFigures(int pass, const Figures& figures) {
  auto* source = new QTreeWidgetItem(figures_->topLevelItem(pass), {qt(figures.source)});
  source->setFirstColumnSpanned(true);
  source->setDisabled(true);
  for (const auto& [name, value] : figures.rows)
    new QTreeWidgetItem(figures_->topLevelItem(pass), {qt(name), qt(value)});
  figures_->topLevelItem(pass)->setExpanded(true);
}

}  // namespace kiln::gui
