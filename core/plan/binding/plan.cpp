#include "core/plan/binding/plan.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/model/limits.h"
#include "core/base/model/text.h"
#include "core/plan/binding/allocation.h"
#include "core/plan/binding/conversions.h"
#include "core/plan/binding/counters.h"
#include "core/plan/binding/defaults.h"
#include "core/plan/binding/expressions.h"
#include "core/plan/binding/feeds.h"
#include "core/plan/binding/fitting.h"
#include "core/plan/binding/formats.h"
#include "core/plan/binding/forms.h"
#include "core/plan/binding/host_launch.h"
#include "core/plan/binding/launches.h"
#include "core/plan/binding/numbers.h"
#include "core/plan/binding/outputs.h"
#include "core/plan/binding/passes.h"
#include "core/plan/binding/resources.h"
#include "core/plan/binding/schedule.h"
#include "core/plan/binding/scripting.h"
#include "core/plan/binding/sizes.h"
#include "core/plan/binding/strays.h"

namespace kiln::binding {
namespace {

void takeDerivedShapes(const PassState& pass) {
  for (const auto& [name, derived] : pass.derived.memory) {
    Slot& slot = *pass.find(name);
    slot.memory->derived = derived;
    slot.memory->form = derived.isPicture ? Form::Picture : Form::List;
    slot.reason += derived.extent ? "; its size follows from the indices" : "; its layout follows from the indices";
  }
}

// Each stage is done for all before the next begins. No size is asked for until the formats are chosen.
void bindResources(Binder& binder) {
  for (PassState& pass : binder.passes) connect(binder, pass);
  addScriptsOwnResources(binder);
  for (ResourceState& state : binder.resources) gatherSettings(binder, state);
  for (ResourceState& state : binder.resources) state.form = declaredForm(state);
  for (PassState& pass : binder.passes) decideForms(binder, pass);
  for (const ResourceState& state : binder.resources) warnIfNeverWritten(binder, state);
  for (const PassState& pass : binder.passes) shareColorPlanes(binder, pass);
  for (ResourceState& state : binder.resources) supplyContents(binder, state);
  for (const PassState& pass : binder.passes) takeDerivedShapes(pass);
  for (ResourceState& state : binder.resources) state.scalesToFit = mustScaleToFit(state);
  for (ResourceState& state : binder.resources)
    binder.problems.attempt(state.uses.back().slot, [&] { chooseFormat(binder, state); });
  for (ResourceState& state : binder.resources)
    binder.problems.attempt(&state.firstSlot(), [&] { completeResource(binder, state); });
}

// A group's expression sees the names of its first pass.
void setRepeats(Binder& binder, const Pass& said, PassState& pass, Step& step) {
  if (said.repeat.empty()) return;
  const SettingText text{said.repeat, said.origin.where};
  step.liveRepeat = countedFormulaOf(binder, pass, text);
  if (step.liveRepeat) refuseOwnCounter(*step.liveRepeat, said);
  const double repeat = step.liveRepeat ? firstValueOf(*step.liveRepeat) : evaluateIn(binder, pass, text);
  const bool isPossible = repeat >= 0 && repeat <= limits::kLaunchesPerFrame;
  if (!isPossible) {
    throw Error(fmt::format("'{}' cannot repeat {} times: the limit is {}.", pass.name(), formatNumber(repeat),
                            limits::kLaunchesPerFrame),
                said.origin.where);
  }
  step.repeat = static_cast<int>(roundedDown(repeat));
}

// Returns the index of the pass's launch, if it has one.
std::optional<int> addLaunch(Binder& binder, PassState& pass, Plan& plan, std::vector<PassBinding>& reports) {
  const std::optional<Launch> launch = pass.enabled ? launchOf(binder, pass) : bypassOf(pass);
  const Location where = pass.kernel != nullptr ? pass.kernel->where : Location{};
  PassBinding& report = reports.emplace_back(PassBinding{pass.name(), pass.said.kernel, where, pass.enabled});
  if (!launch) return std::nullopt;
  report.global = launch->global;
  report.local = launch->local;
  plan.launches.push_back(*launch);
  return static_cast<int>(plan.launches.size()) - 1;
}

// Walks the groups again, which `binder.passes` has flattened. `reports` gets one entry for each of those passes.
std::vector<Step> stepsOf(Binder& binder, const std::vector<Pass>& passes, bool insideOnce, Plan& plan,
                          std::vector<PassBinding>& reports) {
  std::vector<Step> steps;
  for (const Pass& said : passes) {
    PassState& next = binder.passes.at(reports.size());
    // Only a mark for now: the fingerprint needs the whole plan.
    Step step{.onceFingerprint = said.once && !insideOnce ? 1U : 0U};
    binder.problems.attempt([&] { setRepeats(binder, said, next, step); });
    if (!said.passes.empty()) {
      step.group = said.name;
      step.steps = stepsOf(binder, said.passes, insideOnce || said.once, plan, reports);
      steps.push_back(step);
    } else if (const std::optional<int> launch = addLaunch(binder, next, plan, reports)) {
      step.steps = addConversionsAfter(binder, next, plan);
      if (step.steps.empty()) {
        step.launch = *launch;
      } else {
        step.steps.insert(step.steps.begin(), Step{.launch = *launch});
      }
      steps.push_back(step);
    }
  }
  return steps;
}

std::vector<ArgumentBinding> reportArguments(Binder& binder, PassState& pass) {
  std::vector<ArgumentBinding> reports;
  for (Slot& slot : pass.slots) {
    if (slot.kind == ArgumentKind::Value) binder.problems.attempt(&slot, [&] { describeControl(binder, pass, slot); });
    ArgumentBinding& report = reports.emplace_back(static_cast<const ArgumentBinding&>(slot));
    if (slot.isScripted) {
      report.reason = "the script sets it";
      if (report.origin == Origin::Defaulted) report.origin = Origin::Derived;
    }
    if (slot.memory != nullptr) overlayResourceKeys(report.settings, slot.memory->settings);
  }
  return reports;
}

void checkTotals(const Plan& plan, const DeviceInfo& device) {
  std::size_t bytes = 0;
  for (const Resource& resource : plan.resources) bytes += resource.byteCount() * (resource.doubled ? 2 : 1);
  const std::size_t most = std::min(device.memoryBytes, limits::kPlanBytes);
  if (bytes > most) {
    throw Error(fmt::format("The images and buffers take {} together, but at most {} can be had on {}.",
                            formatBytes(bytes), formatBytes(most), device.name));
  }
  const double launches = countLaunches(plan.steps);
  if (launches > limits::kLaunchesPerFrame) {
    throw Error(fmt::format("With its repeats, a frame takes {} launches; the limit is {}.", formatNumber(launches),
                            limits::kLaunchesPerFrame));
  }
}

void checkNamesOfMesh(Binder& binder, const Plan& plan) {
  const View& view = binder.preset.view;
  if (view.mode != ViewMode::Mesh) return;
  std::vector<std::string> known;
  std::ranges::transform(plan.resources, std::back_inserter(known), &Resource::name);
  for (const std::string& name : {view.colors, view.indices, view.normals}) {
    if (name.empty() || plan.find(name) != nullptr) continue;
    binder.problems.add(
        {Severity::Warning, {}, "The view names '" + name + "', which is no resource." + suggestion(name, known)});
  }
}

void completePlan(Binder& binder, Plan& plan, std::map<std::string, GivenControl> controls) {
  for (const ResourceState& state : binder.resources) plan.resources.push_back(state.resource);
  padConstantArrays(binder, plan);
  checkTotals(plan, binder.device);
  for (const Unit& unit : binder.units) plan.programs.push_back(unit.program);
  plan.size = pictureSize(binder);
  plan.show = shownResource(binder);
  plan.outputs = outputsOf(binder, plan.show);
  plan.work = workOf(binder);
  plan.outliers = binder.preset.outliers;
  plan.sound = binder.preset.sound;
  plan.loop = binder.preset.loop;
  addScript(binder, plan, std::move(controls));
  completeSchedule(plan);
  warnOfSilence(binder, plan);
  checkNamesOfMesh(binder, plan);
}

}  // namespace

Binding bindPasses(Binder& binder, const std::vector<Pass>& passes) {
  Binding result;
  binder.problems.attempt([&] {
    addPasses(binder, passes);
    bindResources(binder);
    Plan plan;
    plan.steps = addOpeningConversions(binder, plan);
    std::ranges::copy(stepsOf(binder, passes, false, plan, result.passes), std::back_inserter(plan.steps));
    for (std::size_t i = 0; i < result.passes.size(); ++i)
      result.passes[i].arguments = reportArguments(binder, binder.passes[i]);
    std::map<std::string, GivenControl> controls = takeControls(binder);
    result.strays = findStrays(binder);
    result.inputs = inputOrder(binder);
    if (hasErrors(binder.problems.diagnostics())) return;
    completePlan(binder, plan, std::move(controls));
    result.plan = std::move(plan);
  });
  result.diagnostics = binder.problems.diagnostics();
  return result;
}

}  // namespace kiln::binding
