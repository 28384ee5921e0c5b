// Programs, a function for each pass, and the frame that calls them.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/base/model/text.h"
#include "core/tools/export/draft.h"

namespace kiln::host {
namespace {

std::set<int> doubledBy(const Launch& launch) {
  std::set<int> doubled;
  for (const BoundArgument& argument : launch.arguments) {
    const auto* memory = std::get_if<MemoryArgument>(&argument);
    if (memory != nullptr && memory->secondCopy) doubled.insert(memory->resource);
  }
  return doubled;
}

std::size_t countOf(const std::vector<Step>& steps) {
  std::size_t count = steps.size();
  for (const Step& step : steps) count += countOf(step.steps);
  return count;
}

class PassWriter {
public:
  PassWriter(Draft& draft, const Code& code) : draft_(draft), part_(draft.part), code_(code) {}

  void write() {
    draft_.frame += stepsCode(draft_.plan.steps, {}, false);
    for (const auto& [index, built] : programs_) {
      const Program& program = draft_.plan.programs.at(index);
      const std::string file = draft_.folder.reserve(stemOf(index) + ".cl");
      draft_.folder.put(file, program.text);
      draft_.setUp.gap();
      draft_.setUp += part_("build", {{"program", built.name},
                                      {"file", file},
                                      {"options", literalOf(program.options)},
                                      {"kernels", built.kernels.text}});
    }
  }

private:
  struct ProgramCode {
    std::string name;
    Lines kernels;
  };

  std::string stemOf(int program) const { return std::filesystem::path(code_.units.at(program).path).stem(); }

  // `counters` are those of the loops around the steps, the outermost first.
  std::string stepsCode(const std::vector<Step>& steps, const std::vector<std::string>& counters, bool once) {
    Lines lines;
    for (const Step& step : steps) {
      const Place place{Place::Kind::Repeat, stepsSeen_++};
      const bool followsASize = draft_.sizeCodes.contains(place);
      const bool loops = step.repeat > 1 || followsASize;
      if (step.repeat == 0 && !followsASize) {
        stepsSeen_ += countOf(step.steps);
        continue;
      }
      std::vector<std::string> inner = counters;
      if (loops) inner.push_back(inner.empty() ? "i" : fmt::format("i{}", inner.size() + 1));
      const bool single = once || step.onceFingerprint != 0;
      std::string body = step.launch < 0 ? stepsCode(step.steps, inner, single) : callCode(step.launch, inner, single);
      if (body.empty()) continue;
      std::string count = sizeCode(draft_, place, step.repeat);
      if (followsASize) count = part_("as_int", {{"value", count}});
      if (loops) body = part_("repeat", {{"counter", inner.back()}, {"count", count}, {"body", body}});
      lines += step.onceFingerprint != 0 ? firstTimeOnly(body, counters) : body;
    }
    return lines.text;
  }

  std::string firstTimeOnly(const std::string& body, const std::vector<std::string>& counters) const {
    std::string condition = "frame == 0";
    for (const std::string& counter : counters) condition += fmt::format(" {} {} == 0", part_("and"), counter);
    return part_("if", {{"condition", condition}, {"body", body}});
  }

  std::string callCode(int index, const std::vector<std::string>& counters, bool once) {
    const Launch& launch = draft_.plan.launches.at(index);
    Lines lines;
    if (launch.kernel.empty()) {
      const auto resource = [&](int at) { return std::get<MemoryArgument>(launch.arguments.at(at)).resource; };
      lines += part_("comment", {{"text", "The pass " + literalOf(launch.name) + " is bypassed."}});
      lines += copyCode(draft_, resource(0), draft_.memories[resource(1)].current);
      return lines.text;
    }
    for (const int resource : doubledBy(launch)) {
      // A pass that overwrites makes no copy of its own, so the second one needs contents to start with.
      const bool firstUse = startedSeconds_.insert(resource).second;
      if (firstUse && launch.overwrite)
        lines += firstTimeOnly(copyCode(draft_, resource, draft_.memories[resource].second), counters);
    }
    ProgramCode& program = programs_[launch.program];
    if (program.name.empty()) program.name = draft_.names.take(stemOf(launch.program) + "_program");
    const Blanks blanks{{"program", program.name},
                        {"function", draft_.names.take("run_" + launch.name)},
                        {"kernel", draft_.names.take(launch.name + "_kernel")},
                        {"milliseconds", draft_.names.take(launch.name + "_ms")},
                        {"function_name", literalOf(launch.kernel)},
                        {"label", literalOf(launch.name)}};
    draft_.members += part_("declare_kernel", blanks);
    program.kernels += part_("create_kernel", blanks);
    draft_.report += part_(once ? "report_once" : "report", blanks);
    draft_.release += part_("release_kernel", blanks);
    const bool timed = writeFunction(index, blanks);
    draft_.usesMoment |= timed;
    const std::string moment = fmt::format("moment(frame, {})", counters.empty() ? "0" : counters.back());
    lines += part_("call", {{"function", blanks.at("function")}, {"arguments", timed ? moment : ""}});
    return lines.text;
  }

  std::string listOf(const Range& range, Place::Kind kind, std::size_t launch) const {
    std::vector<std::string> sides(range.size());
    for (std::size_t axis = 0; axis < range.size(); ++axis)
      sides[axis] = sizeCode(draft_, {kind, launch, axis}, range[axis]);
    return joined(sides, ", ");
  }

  // Tells whether the function takes the moment.
  bool writeFunction(std::size_t index, Blanks blanks) {
    const Launch& launch = draft_.plan.launches.at(index);
    const Kernel& kernel =
        *std::ranges::find(code_.units.at(launch.program).analysis.kernels, launch.kernel, &Kernel::name);
    Names scope = draft_.names;
    Lines body;
    Lines after;
    bool timed = false;
    if (std::ranges::any_of(launch.arguments,
                            [](const auto& bound) { return holds_alternative<SamplerArgument>(bound); }))
      body += part_("declare_error");
    for (const int resource : doubledBy(launch)) {
      const MemoryCode& memory = draft_.memories[resource];
      body += part_("comment", {{"text", "The kernel reads one copy and writes the other. Then they change places."}});
      if (!launch.overwrite) body += copyCode(draft_, resource, memory.second);
      after += part_("swap", {{"memory", memory.current}, {"to", memory.second}});
    }
    for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
      blanks["index"] = std::to_string(i);
      timed |= setArgument(kernel.arguments.at(i), launch.arguments[i], {Place::Kind::Value, index, i}, scope, blanks,
                           body, after);
    }
    blanks["global"] = listOf(launch.global, Place::Kind::Global, index);
    blanks["global_offset"] = part_(launch.offset.empty() ? "no_offset" : "offset",
                                    {{"offset", listOf(launch.offset, Place::Kind::Offset, index)}});
    blanks["dimensions"] = std::to_string(launch.global.size());
    blanks["local_size"] = part_(launch.local.empty() ? "automatic_local_size" : "local_size",
                                 {{"local", listOf(launch.local, Place::Kind::Local, index)}});
    body.gap();
    body += part_("launch", blanks);
    body += after.text;
    blanks["body"] = body.text;
    blanks["text"] = "The pass " + literalOf(launch.name) + ": sets the kernel's arguments, and launches it.";
    blanks["parameters"] = part_(timed ? "moment_parameter" : "no_parameters");
    draft_.passes += part_("pass", blanks);
    return timed;
  }

  // Adds the lines that go before the launch to `body`, and those that release to `after`.
  // Tells whether they use the moment.
  bool setArgument(const Argument& argument, const BoundArgument& bound, const Place& place, Names& scope,
                   Blanks& blanks, Lines& body, Lines& after) {
    bool timed = false;
    const std::string name = scope.take(argument.name);
    blanks["name"] = name;
    if (const auto* value = std::get_if<ValueArgument>(&bound)) {
      const bool isNullPointer = argument.kind == ArgumentKind::Buffer && !value->byPointer;
      const Element element = isNullPointer ? Element::tight(Scalar::ULong) : argument.element;
      const ValueCode declaration = valueCode(draft_, scope, name, element, *value, place);
      timed = declaration.usesMoment;
      body += declaration.text;
      if (value->byPointer) {
        const std::string holder = scope.take(name + "_buffer");
        blanks["holder"] = holder;
        blanks["memory"] = holder;
        after += part_("release_memory", blanks);
      }
      body += part_(value->byPointer ? "set_pointer" : "set_value", blanks);
    } else if (const auto* use = std::get_if<MemoryArgument>(&bound)) {
      const MemoryCode& memory = draft_.memories[use->resource];
      blanks["memory"] = use->secondCopy ? memory.second : memory.current;
      body += part_("set_memory", blanks);
    } else if (const auto* local = std::get_if<LocalArgument>(&bound)) {
      blanks["bytes"] = sizeCode(draft_, {Place::Kind::LocalBytes, place.owner, place.index}, local->bytes);
      body += part_("set_local", blanks);
    } else {
      const auto& sampler = std::get<SamplerArgument>(bound);
      constexpr std::array kModes{"CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"};
      blanks["address"] = kModes.at(static_cast<std::size_t>(sampler.address));
      blanks["filter"] = sampler.filter == Filter::Linear ? "LINEAR" : "NEAREST";
      blanks["normalized"] = part_(sampler.normalized ? "yes" : "no");
      body += part_("set_sampler", blanks);
      after += part_("release_sampler", blanks);
    }
    return timed;
  }

  Draft& draft_;
  const Parts& part_;
  const Code& code_;
  std::map<int, ProgramCode> programs_;  // those that are used
  std::set<int> startedSeconds_;
  std::size_t stepsSeen_ = 0;
};

}  // namespace

void writePasses(Draft& draft, const Code& code) { PassWriter(draft, code).write(); }

}  // namespace kiln::host
