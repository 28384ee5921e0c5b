#include "core/tools/debug/sampled_plan.h"

#include <algorithm>
#include <sstream>

#include "core/code/source/places.h"
#include "core/tools/debug/image_guard.h"

namespace kiln {
namespace {

std::string simulatorOptions(const std::string& given, Compilation compilation) {
  std::string options = compilation == Compilation::ForFaults ? "-cl-opt-disable" : "";
  std::istringstream words(given);
  for (std::string word; words >> word;) {
    if (word == "-cl-std=CL3.0") word = "-cl-std=CL2.0";  // Oclgrind fails on the former, whatever the code
    const bool vendors = word.starts_with("-cl-nv") || word.starts_with("-cl-intel");
    if (word.starts_with("-cl-") && !vendors) options += " " + word;
  }
  return options;
}

// What follows the sample's own lines, which are optimised unless nothing is.
std::string linesFor(Compilation compilation, const Program& program, const Launch& launch) {
  if (compilation == Compilation::ForFaults) return imageGuardFor(program.text, launch);
  return compilation == Compilation::AsWritten ? "#pragma clang optimize off\n" : "";
}

// The sampled work-groups stand in a row.
void narrowTo(const Sample& sample, Launch& launch) {
  launch.local = sample.local;
  if (sample.groups.empty()) return;
  launch.global = sample.local;
  launch.global[0] *= sample.groups.size();
}

// In the whole range: that of a work-item, or of a work-group if the actor is one.
Range trueIdOf(const Actor& actor, const Sample& sample) {
  Range id = sample.groupId(actor.group);
  id.resize(sample.global.size());
  if (actor.local.empty()) return id;
  for (std::size_t axis = 0; axis < id.size(); ++axis) id[axis] = id[axis] * sample.local[axis] + actor.local[axis];
  return id;
}

}  // namespace

SampledPlan::SampledPlan(const Plan& whole, const Simulation& simulation, const std::vector<std::string>& preludes)
    : plan_(whole), samples_(simulation.samples) {
  plan_.programs.clear();
  plan_.steps = withRepeatsCut(whole.steps, simulation.mostRepeats);
  for (Resource& resource : plan_.resources) resource.slack = 0;
  std::map<std::pair<int, std::string>, int> copies;  // by the whole plan's program, and its prelude
  for (std::size_t i = 0; i < plan_.launches.size(); ++i) {
    Launch& launch = plan_.launches[i];
    if (launch.kernel.empty()) continue;
    narrowTo(samples_.at(i), launch);
    const Program& program = whole.programs.at(launch.program);
    const std::string prelude =
        preludeOf(samples_[i]) + linesFor(simulation.compilation, program, launch) + preludes.at(launch.program);
    const auto [copy, isNew] = copies.try_emplace({launch.program, prelude});
    if (isNew) copy->second = addProgram(program, prelude, simulation.compilation);
    launch.program = copy->second;
  }
}

// Reports name no program, so each program that is run has line numbers of its own: blank lines come first.
int SampledPlan::addProgram(Program program, const std::string& prelude, Compilation compilation) {
  const std::string blankLines(lastLines_.empty() ? 0 : lastLines_.back(), '\n');
  program.options = simulatorOptions(program.options, compilation);
  const Program& added = plan_.programs.emplace_back(withPrelude(program, blankLines + prelude));
  lastLines_.push_back(static_cast<int>(std::ranges::count(added.text, '\n')));
  return static_cast<int>(plan_.programs.size()) - 1;
}

Culprit SampledPlan::culpritOf(const Actor& actor, const std::string& kernel) const {
  const auto program = std::ranges::lower_bound(lastLines_, actor.line) - lastLines_.begin();
  Culprit culprit{.wholeGroup = actor.local.empty(), .instruction = actor.instruction};
  for (std::size_t i = 0; i < plan_.launches.size(); ++i) {
    const Launch& launch = plan_.launches[i];
    const Sample& sample = samples_[i];
    const bool runsThatLine = launch.kernel == kernel && (actor.line <= 0 || launch.program == program);
    if (!runsThatLine) continue;
    const bool hasThatGroup = sample.groups.empty() || actor.group[0] < sample.groups.size();
    if (!hasThatGroup) continue;
    culprit.where = plan_.programs[launch.program].locate(actor.line, actor.column);
    culprit.id = trueIdOf(actor, sample);
    for (std::size_t axis = 0; axis < launch.offset.size() && !culprit.wholeGroup; ++axis)
      culprit.id.at(axis) += launch.offset[axis];
    break;
  }
  return culprit;
}

std::vector<std::string> SampledPlan::unwritten(bool repeatsCut) const {
  std::vector<int> users(plan_.resources.size());
  std::vector<bool> partlyWritten(plan_.resources.size(), repeatsCut);
  for (std::size_t i = 0; i < plan_.launches.size(); ++i) {
    for (const BoundArgument& argument : plan_.launches[i].arguments) {
      const auto* memory = std::get_if<MemoryArgument>(&argument);
      if (memory == nullptr) continue;
      ++users.at(memory->resource);
      if (memory->written && !samples_[i].groups.empty()) partlyWritten[memory->resource] = true;
    }
  }
  std::vector<std::string> names;
  for (std::size_t i = 0; i < plan_.resources.size(); ++i) {
    const Resource& resource = plan_.resources[i];
    const bool gapsMayBeRead = partlyWritten[i] && users[i] > 1;
    if (resource.written && !resource.keep && !gapsMayBeRead) names.push_back(resource.name);
  }
  return names;
}

}  // namespace kiln
