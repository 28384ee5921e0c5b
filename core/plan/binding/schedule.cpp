#include "core/plan/binding/schedule.h"

#include <algorithm>
#include <set>

#include "core/base/expression/formula.h"
#include "core/base/model/fingerprint.h"

namespace kiln::binding {
namespace {

enum class OnceSteps { Skipped, Included };

void collectLaunches(const std::vector<Step>& steps, const Plan& plan, OnceSteps once,
                     std::vector<const Launch*>& launches) {
  for (const Step& step : steps) {
    if (step.onceFingerprint != 0 && once == OnceSteps::Skipped) continue;
    if (step.launch >= 0) launches.push_back(&plan.launches[step.launch]);
    collectLaunches(step.steps, plan, once, launches);
  }
}

std::vector<const Launch*> launchesOf(const std::vector<Step>& steps, const Plan& plan, OnceSteps once) {
  std::vector<const Launch*> launches;
  collectLaunches(steps, plan, once, launches);
  return launches;
}

std::set<int> resourcesWrittenBy(const std::vector<const Launch*>& launches) {
  std::set<int> written;
  for (const Launch* launch : launches) {
    for (const BoundArgument& argument : launch->arguments) {
      const auto* memory = std::get_if<MemoryArgument>(&argument);
      if (memory != nullptr && memory->written) written.insert(memory->resource);
    }
  }
  return written;
}

// A once-step runs again when its values change. It follows edits to the code too, unless it seeds a simulation,
// whose state an edit must not cost.
void fingerprintOnceSteps(std::vector<Step>& steps, Plan& plan, const std::set<int>& evolving) {
  for (Step& step : steps) {
    fingerprintOnceSteps(step.steps, plan, evolving);
    if (step.onceFingerprint == 0) continue;
    const std::vector<const Launch*> launches = launchesOf({step}, plan, OnceSteps::Included);
    bool seedsSimulation = false;
    for (const int resource : resourcesWrittenBy(launches)) {
      plan.resources[resource].keep = true;
      seedsSimulation |= evolving.contains(resource);
    }
    std::uint64_t hash = mixed(step.repeat, step.liveRepeat ? step.liveRepeat->expression : "");
    for (const Launch* launch : launches) {
      hash = mixedWithLaunch(hash, *launch, plan);
      if (!seedsSimulation) hash = mixed(hash, plan.programs[launch->program].text);
    }
    // Never 0, which stands for a step of every frame.
    step.onceFingerprint = hash | 1;
  }
}

}  // namespace

std::uint64_t mixedWithLaunch(std::uint64_t hash, const Launch& launch, const Plan& plan) {
  hash = mixed(hash, launch.name + launch.kernel + describe(launch.global) + "+" + describe(launch.offset));
  for (const BoundArgument& argument : launch.arguments) {
    if (const auto* value = std::get_if<ValueArgument>(&argument))
      hash = mixed(hash, {value->bytes.as<char>(), value->bytes.size()});
    if (const auto* memory = std::get_if<MemoryArgument>(&argument))
      hash = mixed(hash, std::to_string(plan.resources[memory->resource].fingerprint));
  }
  return hash;
}

void noteLiveNames(const std::string& expression, const Constants& constants, Plan& plan) {
  Formula formula(expression);
  for (const auto& [name, unused] : formula.variables()) {
    if (constants.contains(name)) continue;
    plan.usesSound |= name.starts_with("sound.");
    plan.animated |= name == "time" || name == "frame";
    plan.usesPointer |= name.starts_with("pointer.");
  }
}

double countLaunches(const std::vector<Step>& steps) {
  double count = 0;
  for (const Step& step : steps) count += step.repeat * (step.launch >= 0 ? 1 : countLaunches(step.steps));
  return count;
}

void completeSchedule(Plan& plan) {
  const std::vector<const Launch*> everyFrame = launchesOf(plan.steps, plan, OnceSteps::Skipped);
  const std::set<int> evolving = resourcesWrittenBy(everyFrame);
  fingerprintOnceSteps(plan.steps, plan, evolving);
  for (const Launch* launch : everyFrame) {
    for (const BoundArgument& argument : launch->arguments) {
      const auto* value = std::get_if<ValueArgument>(&argument);
      if (value == nullptr) continue;
      for (const LiveValue& live : value->live) noteLiveNames(live.expression, live.constants, plan);
    }
  }
  plan.stateful |= std::ranges::any_of(evolving, [&](int index) { return plan.resources[index].keep; });
  for (const Resource& resource : plan.resources) {
    const Feed feed = resource.contents.feed;
    plan.animated |= resource.contents.moving || feed == Feed::Keys;
    plan.usesSound |= feed == Feed::Waveform || feed == Feed::Spectrum;
  }
  plan.animated |= plan.stateful || (plan.usesSound && !plan.sound.empty());
}

}  // namespace kiln::binding
