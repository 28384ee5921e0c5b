#include "core/run/runtime/script_run.h"

#include <algorithm>

#include "core/base/model/fingerprint.h"
#include "core/base/model/text.h"

namespace kiln {

// Of the values that a start depends on, and of its kernels.
std::pair<std::uint64_t, std::uint64_t> ScriptRun::fingerprintsOf(const ScriptStart& start) const {
  const Script& script = *plan_.script;
  std::uint64_t values = mixed(script.startFingerprint, describe(plan_.size));
  std::uint64_t code = 0;
  for (std::size_t i = 0; i < plan_.launches.size(); ++i) {
    if (!start.passes.contains(plan_.launches[i].name)) continue;
    values = mixed(values, std::to_string(script.passes[i].valuesFingerprint));
    code = mixed(code, std::to_string(script.passes[i].codeFingerprint));
  }
  for (const ScriptControl& control : start.requests.controls) {
    const auto given = script.controls.find(control.name);
    values = mixed(values, given != script.controls.end() ? given->second.text : "");
  }
  for (const Resource& resource : plan_.resources) {
    if (start.written.contains(resource.name)) values = mixed(values, std::to_string(resource.fingerprint));
  }
  return {values, code};
}

// As for a pass that runs once, an edit of a kernel must not cost a simulation its state.
bool ScriptRun::startIsStale() const {
  if (!plan_.script) return true;
  const ScriptStart& start = state_->start;
  const auto [values, code] = fingerprintsOf(start);
  return values != start.valuesFingerprint || (code != start.codeFingerprint && !start.seedsASimulation);
}

void ScriptRun::markLasting() const {
  for (const auto& memory : memories_) {
    const bool lasts = state_ && state_->start.written.contains(memory->resource().name);
    memory->setLasting(lasts);
    if (lasts) memory->markWritten();
  }
}

std::set<std::string> ScriptRun::prepare() {
  std::set<std::string> afresh;
  if (state_ && startIsStale()) {
    afresh = state_->start.written;
    restore(std::nullopt);
  } else if (interpreter_ && interpreter_->source() != plan_.script->source) {
    restore(save());
  }
  markLasting();
  return afresh;
}

ScriptState ScriptRun::start(Interpreter& interpreter, const ScriptMoment& now) {
  queue_.setSettingUp(true);
  interpreter.runTopLevel();
  queue_.setSettingUp(interpreter.has("on_frame"));
  interpreter.call("on_start", now);
  const DeviceHost::Uses& uses = host_.uses();
  ScriptState state{.start = {.requests = uses.requests}, .requests = uses.requests};
  for (std::size_t i = 0; i < uses.launches.size(); ++i) {
    if (uses.launches[i] > 0) state.start.passes.insert(plan_.launches[i].name);
  }
  for (std::size_t i = 0; i < uses.written.size(); ++i) {
    // Kiln's own records have names in brackets, and rules of their own.
    const std::string& name = plan_.resources[i].name;
    if (uses.written[i] && !name.starts_with('(')) state.start.written.insert(name);
  }
  std::tie(state.start.valuesFingerprint, state.start.codeFingerprint) = fingerprintsOf(state.start);
  host_.forgetUses();
  return state;
}

ScriptState ScriptRun::resume(Interpreter& interpreter) {
  if (state_->textFingerprint == mixed(0, plan_.script->source.text)) {
    interpreter.unpack(state_->variables);
    return {state_->start, state_->requests};
  }
  interpreter.runTopLevel();
  interpreter.inherit(state_->variables);
  ScriptState state{state_->start, state_->start.requests};
  // The edit may have given the top level another control.
  for (const ScriptControl& control : host_.uses().requests.controls) {
    std::vector<ScriptControl>& known = state.start.requests.controls;
    if (std::ranges::count(known, control.name, &ScriptControl::name) == 0) known.push_back(control);
  }
  state.start.valuesFingerprint = fingerprintsOf(state.start).first;
  return state;
}

// A control stays once it has been asked for, so that one under a condition does not come and go.
void ScriptRun::noteFrame(ScriptState& state) const {
  const DeviceHost::Uses& uses = host_.uses();
  for (std::size_t i = 0; i < uses.written.size(); ++i)
    state.start.seedsASimulation |= uses.written[i] && state.start.written.contains(plan_.resources[i].name);
  if (!uses.requests.shown.empty()) state.requests.shown = uses.requests.shown;
  std::vector<ScriptControl>& known = state.requests.controls;
  for (const ScriptControl& control : uses.requests.controls) {
    const auto old = std::ranges::find(known, control.name, &ScriptControl::name);
    (old != known.end() ? *old : known.emplace_back()) = control;
  }
}

const ScriptRequests& ScriptRun::runFrame(const FrameInputs& inputs) {
  const ScriptMoment now{inputs, plan_.size};
  host_.forgetUses();
  if (interpreter_) {
    interpreter_->call("on_frame", now);
  } else {
    auto interpreter = std::make_unique<Interpreter>(plan_.script->source, host_);
    ScriptState state = state_ ? resume(*interpreter) : start(*interpreter, now);
    queue_.setSettingUp(false);
    if (!state.start.passes.empty() && interpreter->has("on_frame")) queue_.forgetTimes();
    interpreter->call("on_frame", now);
    state.textFingerprint = mixed(0, plan_.script->source.text);
    state_ = std::move(state);
    interpreter_ = std::move(interpreter);
    markLasting();
  }
  noteFrame(*state_);
  return state_->requests;
}

std::optional<ScriptState> ScriptRun::save() {
  std::optional<ScriptState> state = state_;
  if (interpreter_) state->variables = interpreter_->pack();
  return state;
}

void ScriptRun::restore(const std::optional<ScriptState>& state) {
  state_ = state;
  interpreter_.reset();
  markLasting();
}

}  // namespace kiln
