#include "app/gui/measure/compare_panel.h"

#include <QFormLayout>
#include <QSplitter>

#include "app/gui/document/document.h"
#include "app/gui/measure/varied_text.h"
#include "app/gui/widgets/text_field.h"
#include "app/gui/widgets/words.h"
#include "app/gui/workbench/devices.h"
#include "app/gui/workbench/preset_edits.h"
#include "core/tools/measure/wording.h"

namespace kiln::gui {
namespace {

std::vector<Trial> trialsAt(const Point& point, Benchmark& benchmark, std::vector<Candidate> candidates,
                            const Method& method) {
  std::vector<Trial> trials;
  const Code code = point.empty() ? Code() : benchmark.prepare(candidates[0], method).code;
  for (Candidate& candidate : candidates) {
    const std::vector<std::string> unknown = moveToPoint(candidate.preset, point, code);
    if (!unknown.empty() && !code.units.empty()) throw notSweepable(unknown[0]);
    trials.push_back(benchmark.prepare(candidate, method));
    for (const Stray& stray : trials.back().strays) {
      const auto isSwept = [&](const auto& swept) { return Address::parse(swept.first) == stray.target; };
      if (std::ranges::any_of(point, isSwept)) throw Error(stray.diagnostic.message);
    }
  }
  return trials;
}

}  // namespace

ComparePanel::ComparePanel(const Document& document, Devices& devices, PresetEdits& edits, Measurer& measurer,
                           OutputViews views)
    : devices_(devices),
      measurer_(measurer),
      bar_(new MeasureBar(measurer, "Compare", [this] { compareDevices(); })),
      list_(new QListWidget),
      sweep_(new QLineEdit),
      results_(new ResultsView("Device", measurer, *bar_, views, rankingOf)) {
  list_->setObjectName("Devices to compare");
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  auto* splitter = new QSplitter;
  splitter->addWidget(makeForm(document, edits));
  splitter->addWidget(results_);
  splitter->setSizes({2400, 8200});
  QVBoxLayout* rows = column({bar_, splitter});
  rows->setStretch(1, 1);
  setLayout(rows);
  connect(&devices, &Devices::chosen, this, &ComparePanel::listDevices);
  connect(&document, &Document::opened, this, &ComparePanel::clear);
  clear();
}

QWidget* ComparePanel::makeForm(const Document& document, PresetEdits& edits) {
  sweep_->setObjectName("Sweep");
  sweep_->setPlaceholderText("size=256x256,1024x1024");
  sweep_->setToolTip("Measures at each value of an argument, NAME.count, a define or size");
  connect(sweep_, &QLineEdit::returnPressed, this, &ComparePanel::compareDevices);
  auto* form = new QFormLayout;
  form->setContentsMargins(8, 4, 4, 4);
  form->setVerticalSpacing(3);
  form->setHorizontalSpacing(6);
  form->addRow("Sweep", sweep_);
  const auto addWork = [&](const QString& name, const QString& example, std::string Preset::* work) {
    auto* field = new TextField(name, example, [&edits, name, work](const std::string& text) {
      edits.edit("Change the " + name.toLower(), [&](Preset& preset) { preset.*work = text; });
    });
    field->setToolTip("The work of one frame, over the kernel's arguments, width and height");
    connect(&document, &Document::changed, field,
            [&document, field, work] { field->follow(qt(document.preset().*work)); });
    form->addRow(name, field);
  };
  addWork("Flops", "2 * M * N * K", &Preset::flops);
  addWork("Bytes", "Each buffer once", &Preset::bytes);
  list_->setMinimumHeight(40);
  QVBoxLayout* rows = column({list_});
  rows->addLayout(form);
  auto* side = new QWidget;
  side->setLayout(rows);
  return side;
}

void ComparePanel::clear() {
  sweep_->clear();
  results_->setResults({});
  bar_->say("Times this frame on each ticked device, and checks that their outputs agree.");
}

void ComparePanel::listDevices() {
  const std::vector<DeviceInfo>& devices = devices_.all();
  if (devices == listed_) return;
  listed_ = devices;
  list_->clear();
  for (const DeviceInfo& device : devices) {
    auto* item = new QListWidgetItem(qt(labelOf(device)), list_);
    item->setToolTip(asTip(qt(device.name + "\n" + device.platform)));
    item->setCheckState(device.type == DeviceType::Simulator ? Qt::Unchecked : Qt::Checked);
  }
}

void ComparePanel::compareDevices() {
  const Candidate present = measurer_.present();
  std::vector<Candidate> candidates;
  for (int i = 0; i < list_->count(); ++i) {
    if (list_->item(i)->checkState() == Qt::Checked)
      candidates.push_back({labelOf(listed_[i]), listed_[i], present.preset, present.open});
  }
  if (candidates.empty()) return bar_->say("Tick at least one device.", Tone::Error);
  try {
    measure(candidates, Method().budget, pointsOf(variedIn(sweep_->text())));
  } catch (const Error& error) {
    bar_->say(qt(error.what()), Tone::Error);
  }
}

void ComparePanel::survey() {
  // Someone is waiting in front of the open list.
  constexpr Seconds kBudget(0.15);
  if (measurer_.owner() != nullptr || !measurer_.hasDevice()) return;
  const Candidate present = measurer_.present();
  std::vector<Candidate> candidates;
  bool allAreMeasured = true;
  for (int i = 0; i < std::ssize(devices_.all()); ++i) {
    const DeviceInfo& device = devices_.all()[i];
    if (device.type == DeviceType::Simulator) continue;
    candidates.push_back({labelOf(device), device, present.preset, present.open});
    allAreMeasured &= devices_.measurementOf(i) != nullptr;
  }
  if (candidates.size() < 2 || allAreMeasured) return;
  measure(candidates, kBudget);
  surveying_ = true;
}

void ComparePanel::endSurvey() {
  if (isSurveying()) measurer_.cancel("Stopped, because the list of devices was closed.");
}

bool ComparePanel::isSurveying() const { return surveying_ && measurer_.owner() == bar_; }

void ComparePanel::measure(std::vector<Candidate> candidates, Seconds budget, const std::vector<Point>& points) {
  surveying_ = false;
  const DeviceInfo present = measurer_.present().device;
  // The picture on screen is the reference.
  std::stable_partition(candidates.begin(), candidates.end(),
                        [&](const Candidate& other) { return other.device == present; });
  results_->setResults({});
  bar_->start([this, candidates, budget, points](Benchmark& benchmark, Method method) {
    const bool isSweep = !points[0].empty();
    method.budget = budget;
    // The state on screen fits only the present sizes.
    if (isSweep) method.state = {};
    const auto prepare = [&](const Point& point) { return trialsAt(point, benchmark, candidates, method); };
    return [this, method, isSweep, results = compareOver(benchmark, points, prepare, method)] {
      if (!isSweep) devices_.noteMeasurement(results);
      results_->setResults(results, method);
    };
  });
}

}  // namespace kiln::gui
