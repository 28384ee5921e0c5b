#include "app/gui/controls/launch_form.h"

#include <QFormLayout>

#include "app/gui/widgets/words.h"
#include "app/gui/workbench/preset_edits.h"
#include "core/base/model/text.h"
#include "core/run/live/live_session.h"

namespace kiln::gui {

// `apply` takes a Preset or a Pass, whose launch fields have the same names.
template <class Change>
void LaunchForm::change(const QString& label, const Change& apply) {
  edits_.edit(label, [&](Preset& preset) {
    if (preset.passes.empty()) apply(preset, preset);
    forEachPass(preset.passes, [&](Pass& pass) {
      if (pass.label() == pass_) apply(pass, preset);
    });
  });
}

LaunchForm::LaunchForm(const LiveSession& session, PresetEdits& edits, std::string pass)
    : session_(session), edits_(edits), pass_(std::move(pass)), roundUp_(new QCheckBox("Round up to whole groups")) {
  global_ = new TextField("Global size", {}, [this](const std::string& text) {
    change("Change the global size", [&](auto& launch, Preset&) { launch.global = splitRange(text); });
  });
  local_ = new TextField("Local size", {}, [this](const std::string& text) {
    change("Change the local size", [&](auto& launch, Preset& preset) {
      launch.local = lowered(text) == "auto" ? RangeText() : splitRange(text);
      for (auto& [device, tuning] : preset.devices) tuning.local.erase(pass_);
    });
  });
  offset_ = new TextField("Offset", "0", [this](const std::string& text) {
    change("Change the offset", [&](auto& launch, Preset&) { launch.offset = splitRange(text); });
  });
  offset_->setToolTip("The global id of the first work-item: 16, or 1, 1");
  global_->setToolTip("How many work-items: 1024, 640x480, or expressions such as width / 4, height");
  local_->setToolTip("The size of a work-group: 64, 16x16 or TILE, TILE. Empty is Auto.");
  roundUp_->setToolTip("Pads the global size. The kernel must then check its bounds.");
  connect(roundUp_, &QCheckBox::clicked, this,
          [this](bool on) { change("Round up", [&](auto& launch, Preset&) { launch.roundUp = on; }); });
  auto* form = new QFormLayout(this);
  form->setContentsMargins({});
  form->setVerticalSpacing(3);
  form->addRow("Global size", global_);
  form->addRow("Local size", local_);
  form->addRow("Offset", offset_);
  form->addRow(roundUp_);
  connect(&session, &LiveSession::read, this, &LaunchForm::follow);
  follow();
}

void LaunchForm::follow() {
  const Preset& preset = edits_.preset();
  const auto show = [this](const auto& launch) {
    global_->follow(qt(joined(launch.global, ", ")));
    local_->follow(qt(joined(launch.local, ", ")));
    offset_->follow(qt(joined(launch.offset, ", ")));
    roundUp_->setChecked(launch.roundUp);
  };
  if (preset.passes.empty()) show(preset);
  forEachPass(preset.passes, [&](const Pass& pass) {
    if (pass.label() == pass_) show(pass);
  });
  const auto& prepared = session_.prepared();
  if (!prepared) return;
  for (const PassBinding& bound : prepared->binding.passes) {
    if (bound.name != pass_) continue;
    const auto automatic = [](const Range& range) { return range.empty() ? "Auto" : "Auto: " + qt(describe(range)); };
    global_->setPlaceholderText(automatic(bound.global));
    local_->setPlaceholderText(automatic(bound.local));
  }
}

}  // namespace kiln::gui
