#include "app/gui/assist/adviser.h"

#include "app/gui/workbench/messages.h"
#include "core/run/live/live_session.h"

namespace kiln::gui {

ScriptAssistant Adviser::scriptAssistantFor(const CodeEditor& editor) const {
  std::vector<std::string> passes;
  std::vector<std::string> resources;
  if (const auto& prepared = session_.prepared(); prepared && prepared->binding.plan) {
    std::ranges::transform(prepared->binding.passes, std::back_inserter(passes), &PassBinding::name);
    std::ranges::transform(prepared->binding.plan->resources, std::back_inserter(resources), &Resource::name);
  }
  return {editor.bytes(), passes, resources};
}

void Adviser::drop(Topic topic) {
  waiting_.erase(topic);
  if (awaited_ == topic) awaited_.reset();
}

void Adviser::enqueue(Topic topic, Errand errand) {
  drop(topic);
  waiting_[topic] = std::move(errand);
  startNext();
}

void Adviser::startNext() {
  static constexpr std::chrono::seconds kLimit{20};
  if (tasks_.busy() || waiting_.empty()) return;
  auto next = waiting_.extract(waiting_.begin());
  Errand& errand = next.mapped();
  awaited_ = next.key();
  tasks_.post(
      [this, job = std::move(errand.job)](const std::stop_token& stop) { return job(analyzer_, {stop, kLimit}); },
      [this, editor = errand.editor](const Reply& reply) {
        if (awaited_ && editor) reply();
        startNext();
      },
      [this, demanded = errand.demanded](const Error& error) {
        if (demanded) messages_.report(error);
        startNext();
      });
}

}  // namespace kiln::gui
