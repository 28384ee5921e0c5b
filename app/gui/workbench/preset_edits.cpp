#include "app/gui/workbench/preset_edits.h"

#include "app/gui/document/document.h"
#include "app/gui/widgets/words.h"
#include "app/gui/workbench/messages.h"
#include "core/run/live/live_session.h"

namespace kiln::gui {
namespace {

// Changes to a value merge by its target, and no target starts with a space.
constexpr const char* kMergeViews = " view";

}  // namespace

const Preset& PresetEdits::preset() const { return document_.preset(); }

double PresetEdits::presentTime() const {
  const Player& player = session_.player();
  const double clock = player.sketch() ? player.sketch()->inputs.time : player.frame().inputs.time;
  return preset().loop ? preset().loop->timeAt(clock) : clock;
}

void PresetEdits::edit(const QString& label, const std::function<void(Preset&)>& change, const QString& merge) {
  messages_.attempt([&] { document_.edit(label, change, merge); });
}

void PresetEdits::editForThisKernel(const QString& label, const std::function<void(Preset&)>& change) {
  edit(label, [&](Preset& preset) {
    change(preset);
    nameTheKernel(preset);
  });
}

void PresetEdits::switchTo(const std::string& kernel) {
  edit("Run " + qt(kernel), [&](Preset& preset) {
    nameTheKernel(preset);
    switchKernel(preset, kernel);
  });
}

void PresetEdits::setValue(const std::string& target, const std::string& text) {
  const auto change = [&](Preset& preset) {
    if (text.empty()) {
      unset(preset, target);
    } else {
      set(preset, target, {text});
    }
    nameTheKernel(preset);
  };
  if (text.empty()) {
    edit("Reset " + qt(target), change);
  } else {
    edit("Change " + qt(target), change, qt(target));
  }
}

// Otherwise a value that does not suit this kernel would make another one of the file the default.
void PresetEdits::nameTheKernel(Preset& preset) const {
  const std::shared_ptr<const Prepared>& prepared = session_.prepared();
  if (!prepared || !prepared->code.built || prepared->binding.passes.empty()) return;
  const bool severalKernels = prepared->code.units[0].analysis.kernels.size() > 1;
  if (severalKernels && preset.passes.empty()) preset.kernel = prepared->binding.passes[0].kernel;
}

void PresetEdits::changeView(const std::function<void(View&)>& change) {
  edit("Change the view", [&](Preset& preset) { change(preset.view); }, kMergeViews);
}

void PresetEdits::show(const std::string& resource) {
  edit("Show " + qt(resource), [&](Preset& preset) { preset.show = resource; }, kMergeViews);
}

}  // namespace kiln::gui
