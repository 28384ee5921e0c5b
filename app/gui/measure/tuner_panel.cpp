#include "app/gui/measure/tuner_panel.h"

#include <QScrollArea>

#include "app/gui/document/document.h"
#include "app/gui/widgets/file_dialogs.h"
#include "app/gui/widgets/words.h"
#include "app/gui/workbench/devices.h"
#include "app/gui/workbench/preset_edits.h"
#include "core/base/files/files.h"
#include "core/base/files/output_file.h"
#include "core/base/model/text.h"
#include "core/run/live/live_session.h"
#include "core/tools/measure/charts.h"
#include "core/tools/measure/page.h"
#include "core/tools/measure/report.h"
#include "core/tools/measure/wording.h"

namespace kiln::gui {
namespace {

std::string settingsIn(const Tuning& tuning) {
  std::vector<std::string> parts;
  parts.reserve(tuning.local.size() + 1);
  for (const auto& [pass, local] : tuning.local) parts.push_back(pass + " at " + joined(local, "×"));
  if (!tuning.defines.empty()) parts.push_back(describe(tuning.defines));
  return parts.empty() ? "no change" : joined(parts, ", ");
}

}  // namespace

TunerPanel::TunerPanel(const Document& document, const LiveSession& session, const Devices& devices, PresetEdits& edits,
                       Measurer& measurer)
    : devices_(devices),
      edits_(edits),
      measurer_(measurer),
      bar_(new MeasureBar(measurer, "Tune", [this] { sweep(); })),
      form_(new TunerForm),
      stored_(new Label({}, Tone::Muted)),
      map_(new HeatMap),
      save_(toolButton("download", "Save the tuner's results as a page, T4 or JSON", [this] { save(); })) {
  apply_ = pushButton("Apply", "Stores the winner in the preset, for this device alone.", [this] {
    edits_.edit("Apply the tuning",
                [this](Preset& preset) { preset.devices[report_.untuned.device.name] = *report_.tuning; });
    bar_->say("Applied. Save a preset to keep it.", Tone::Good);
  });
  forget_ = pushButton("Forget", "Removes this device's tuning from the preset.", [this] {
    edits_.edit("Forget the tuning", [&](Preset& preset) { preset.devices.erase(devices_.current()->name); });
  });
  stored_->setObjectName("Stored tuning");
  stored_->setWordWrap(true);
  map_->setObjectName("Heat map");
  QVBoxLayout* controls = column({form_}, 6);
  controls->addLayout(row({apply_, forget_, nullptr, save_}));
  controls->addWidget(stored_);
  controls->addStretch(1);
  controls->setContentsMargins(8, 0, 4, 0);
  auto* side = new QWidget;
  side->setLayout(controls);
  side->setFixedWidth(fontMetrics().averageCharWidth() * 46);
  auto* scroll = new QScrollArea;
  scroll->setWidget(map_);
  scroll->setWidgetResizable(true);
  pages_ = new ChartPages("Map", scroll);
  bar_->addWidget(pages_->tabs());
  QVBoxLayout* rows = column({bar_});
  rows->addLayout(row({side, pages_}), 1);
  setLayout(rows);
  connect(form_, &TunerForm::entered, this, &TunerPanel::sweep);
  connect(&session, &LiveSession::read, form_, &TunerForm::follow);
  connect(&document, &Document::presetChanged, this, &TunerPanel::followPreset);
  connect(&devices, &Devices::chosen, this, &TunerPanel::followPreset);
  connect(&document, &Document::opened, this, &TunerPanel::clear);
  clear();
}

void TunerPanel::followPreset() {
  const DeviceInfo* device = devices_.current();
  const std::map<std::string, Tuning>& tunings = edits_.preset().devices;
  const auto stored = device != nullptr ? tunings.find(device->name) : tunings.end();
  stored_->setText(stored != tunings.end() ? qt("In use on this device: " + settingsIn(stored->second)) : QString());
  forget_->setEnabled(stored != tunings.end());
  const auto applied = tunings.find(report_.untuned.device.name);
  apply_->setEnabled(report_.tuning && (applied == tunings.end() || applied->second != report_.tuning));
}

void TunerPanel::clear() {
  report_ = {};
  map_->setVariants({});
  pages_->setCharts({});
  save_->setEnabled(false);
  bar_->say("Tries local sizes and defines on this device, and checks each one's output.");
  followPreset();
}

void TunerPanel::sweep() {
  TuneRequest request;
  try {
    request = form_->request();
  } catch (const Error& error) {
    return bar_->say(qt(error.what()), Tone::Error);
  }
  const std::stop_source enough;
  request.enough = enough.get_token();
  request.onVariant = [this, &measurer = measurer_](const Variant& variant) {
    measurer.tell([this, variant] {
      std::vector<Variant> variants = map_->variants();
      variants.push_back(variant);
      map_->setVariants(variants);
    });
  };
  clear();
  const auto job = [this, request, untuned = measurer_.present(), kernel = form_->referenceKernel()](
                       Benchmark& benchmark, const Method& method) mutable {
    method.report(0, "Building");
    if (!kernel.empty())
      request.reference =
          benchmark.prepare({kernel, untuned.device, withOtherKernel(untuned.preset, kernel), untuned.open}, method);
    const TuneReport report = tune(benchmark, benchmark.prepare(untuned, method), untuned.open, request, method);
    return [this, report] { conclude(report); };
  };
  bar_->startStoppable(job, enough);
}

void TunerPanel::conclude(const TuneReport& report) {
  report_ = report;
  map_->setVariants(report.variants, report.best);
  const auto roofline = [this](const ChartStyle& style) {
    std::vector<Result> results{report_.untuned};
    results[0].label = "untuned";
    if (report_.best) results.emplace_back(report_.variants[*report_.best].result).label = "tuned";
    return rooflineSvg(results, style);
  };
  pages_->setCharts(
      {{"Tries", [this](const ChartStyle& style) { return tuningSvg(report_, style); }}, {"Roofline", roofline}});
  // A search fills too few of the map's cells to show a pattern.
  if (report.searched > report.variants.size()) pages_->turnTo("Tries");
  save_->setEnabled(!report.variants.empty());
  bar_->conclude(qt(conclusionOf(report)).simplified(), report.best ? Tone::Heading : Tone::Error);
  followPreset();
}

void TunerPanel::save() {
  // Another search may begin while the dialog is open.
  const TuneReport report = report_;
  const QString t4 = "T4, as other tuners read it (*.json)";
  QString filter;
  const std::string path = askToSave(this, "Save the Results", "results", "tuning",
                                     {"Page with charts (*.html)", t4, "JSON, with every sample (*.json)"}, &filter);
  if (path.empty()) return;
  try {
    if (extensionOf(path) != ".json") {
      writeFile(path, toHtml(report), {.kind = reportPageKind()});
    } else if (filter == t4) {
      writeFile(path, toT4(report), {.kind = t4Kind()});
    } else {
      writeFile(path, toJson(report), {.kind = kindNamedBy(path)});
    }
  } catch (const Error& error) {
    bar_->say(qt(error.what()), Tone::Error);
  }
}

}  // namespace kiln::gui
