#include "core/plan/binding/feeds.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln::binding {

void takeFeed(ResourceState& state) {
  const auto fed = std::ranges::find_if(state.uses, [](const Use& use) { return isFed(use.slot->role); });
  if (fed == state.uses.end()) return;
  const Slot& slot = *fed->slot;
  Settings& settings = state.settings;
  if (settings.hasContents()) {
    throw Error(fmt::format("'{}' has the role {}, so Kiln fills it. Take its file, values or fill away.{}", slot.name,
                            wordFor(slot.role), slot.role == Role::Keys ? "" : " A sound is given with --sound."));
  }
  if (slot.role != Role::Keys && !state.isImage() && !isFloat(slot.element.scalar))
    throw Error(fmt::format("A {} is a buffer of floats, but '{}' is {}.", wordFor(slot.role), slot.name, slot.type));
  state.feed = Feed::Keys;
  if (slot.role == Role::Waveform) state.feed = Feed::Waveform;
  if (slot.role == Role::Spectrum) state.feed = Feed::Spectrum;
  state.table = true;
  settings.fill = SettingText{"0"};
  if (!settings.count && !settings.size) settings.count = SettingText{state.feed == Feed::Keys ? "256" : "512"};
}

void warnOfSilence(Binder& binder, const Plan& plan) {
  if (!plan.usesSound || !plan.sound.empty()) return;
  binder.problems.add({Severity::Warning,
                       {},
                       "The kernel listens to sound, but none is chosen, so it hears silence. Choose one under Run ▸ "
                       "Sound, or with --sound."});
}

}  // namespace kiln::binding
