#include "core/run/instrument/watch.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "core/base/model/text.h"
#include "core/code/source/places.h"
#include "core/run/instrument/extra_arguments.h"
#include "core/run/instrument/recording.h"
#include "core/run/instrument/work_item.h"

namespace kiln {
namespace {

using Variable = ProgramMap::Variable;

// `choice` holds the visit to keep, the width and the height of the widest range, and the number of work-items that
// record.
constexpr const char* kRecordEveryItem = R"(
  size_t item = get_global_id(2) - get_global_offset(2);
  item = item * choice.z + get_global_id(1) - get_global_offset(1);
  item = item * choice.y + get_global_id(0) - get_global_offset(0);
  if (item >= choice.w) return;
  uint visit = ++counts[item];
  if (choice.x == 0 || choice.x == visit) STORE(item, 0);)";

// Finds the probes for one name on one line of one program.
class Sighting {
public:
  Sighting(const ProgramMap& map, const WatchTarget& target, TextRange line)
      : map_(map), target_(target), line_(line) {}

  std::vector<Probe> probes() const {
    const Variable& variable = named();
    if (!variable.element) refuseType(variable);
    std::set<ProgramMap::Spot> sets;
    std::optional<ProgramMap::Spot> read;
    bool mentioned = false;
    for (const ProgramMap::Mention& mention : map_.mentions) {
      if (&map_.variables[mention.variable] != &variable || !onLine(mention.offset)) continue;
      mentioned |= mention.sets;
      if (mention.spot && mention.sets) sets.insert(*mention.spot);
      if (!read && !mention.sets) read = mention.spot;
    }
    if (sets.empty() && mentioned) {
      refuse(
          fmt::format("Kiln has nowhere to read '{}' after this line sets it, as in a macro, a return or a loop "
                      "with no condition. Watch it on a later line.",
                      variable.name));
    }
    if (sets.empty()) sets.insert(read ? *read : firstStart(variable));
    std::vector<Probe> probes;
    probes.reserve(sets.size());
    for (const ProgramMap::Spot& spot : sets) probes.push_back({spot, &variable});
    return probes;
  }

private:
  [[noreturn]] void refuse(const std::string& why) const { throw Error(why, target_.where); }
  bool onLine(std::size_t offset) const { return line_.begin <= offset && offset <= line_.end; }
  bool inScope(const Variable& variable) const {
    return variable.scope.begin <= line_.end && line_.begin < variable.scope.end;
  }

  // Of several with the name, the one that the line mentions, else the innermost.
  const Variable* find(const std::string& name) const {
    for (const ProgramMap::Mention& mention : map_.mentions) {
      if (onLine(mention.offset) && map_.variables[mention.variable].name == name)
        return &map_.variables[mention.variable];
    }
    const Variable* found = nullptr;
    for (const Variable& variable : map_.variables) {
      if (variable.name == name && inScope(variable)) found = &variable;
    }
    return found;
  }

  const Variable& named() const {
    if (const Variable* exact = find(target_.name)) return *exact;
    const Variable* vector = find(target_.name.substr(0, target_.name.rfind('.')));
    if (vector != nullptr && vector->element && vector->element->lanes > 1) return *vector;
    std::vector<std::string> known;
    for (const Variable& variable : map_.variables) {
      if (variable.element && inScope(variable)) known.push_back(variable.name);
    }
    if (known.empty()) refuse("This line is not in a function that has variables, or an #if leaves it out.");
    refuse(
        fmt::format("There is no variable '{}' at this line; only a function's own variables and arguments can be "
                    "watched.{}",
                    target_.name, suggestion(target_.name, known)));
  }

  [[noreturn]] void refuseType(const Variable& variable) const {
    std::vector<std::string> fields;
    for (const Variable& field : map_.variables) {
      if (field.scope == variable.scope && field.element && field.name.starts_with(variable.name))
        fields.push_back(field.name);
    }
    refuse(fmt::format("'{}' is of type {}, and only scalars and vectors can be watched. {}", variable.name,
                       variable.type,
                       fields.empty() ? "Copy one element to a variable, and watch that."
                                      : "Choose a field: " + joined(fields, ", ") + "."));
  }

  ProgramMap::Spot firstStart(const Variable& variable) const {
    for (const ProgramMap::Spot& start : map_.starts) {
      if (onLine(start.range.begin) && variable.scope.begin < start.range.begin && start.range.end < variable.scope.end)
        return start;
    }
    if (onLine(variable.scope.begin))
      refuse("'" + variable.name + "' has no value yet at this line. Watch it where it is set.");
    refuse("No statement that can see '" + variable.name + "' starts on this line. Choose one where it is used.");
  }

  const ProgramMap& map_;
  const WatchTarget& target_;
  TextRange line_;
};

// A line of CUDA may become several that follow each other, and that once for each instance of its function.
std::vector<TextRange> copiesOfLine(const Program& program, const Location& where) {
  const std::optional<std::size_t> first = offsetOf(program, {where.file, where.line, 1});
  if (!first || *first >= program.text.size()) return {};
  const Program lineMap{.spans = program.spans};  // with no text, so that it spends nothing on columns
  int number = static_cast<int>(std::count(program.text.begin(), program.text.begin() + *first, '\n')) + 1;
  const Location wanted = lineMap.locate(number, 1);
  std::vector<TextRange> copies;
  for (std::size_t start = *first; start < program.text.size(); ++number) {
    const std::size_t end = std::min(program.text.find('\n', start), program.text.size());
    if (lineMap.locate(number, 1) == wanted) {
      if (copies.empty() || copies.back().end + 1 != start) copies.push_back({start, end});
      copies.back().end = end;
    }
    start = end + 1;
  }
  return copies;
}

// The last launch that calls `function`, preferably of those that run every frame.
std::optional<int> launchThrough(const Plan& plan, int program, const ProgramMap& map, int function,
                                 const std::string& pass) {
  const std::set<int> callers = withCallers(map, {function});
  std::optional<int> last;
  std::optional<int> lastOnce;
  forEachLaunch(plan.steps, [&](int index, const Step* once) {
    const Launch& launch = plan.launches[index];
    const bool reaches = launch.program == program && callers.contains(kernelOf(map, launch));
    const bool wanted = pass.empty() || pass == launch.name;
    if (!reaches || !wanted) return;
    if (once == nullptr) {
      last = index;
    } else {
      lastOnce = index;
    }
  });
  return last ? last : lastOnce;
}

// Those in the first copy of the line that runs, else in any. Throws if no copy has any.
std::vector<Probe> probesFor(const std::vector<TextRange>& copies, const ProgramMap& map, const WatchTarget& target,
                             const std::function<bool(int function)>& runs) {
  std::vector<Probe> probes;
  for (const TextRange& line : copies) {
    try {
      probes = Sighting(map, target, line).probes();
      if (runs(probes[0].spot.function)) break;
    } catch (const Error&) {
      if (probes.empty() && &line == &copies.back()) throw;
    }
  }
  return probes;
}

}  // namespace

WatchPlan planWatch(const Plan& plan, const WatchTarget& target, Engine& engine, const Deadline& deadline) {
  if (!target.pass.empty()) launchNamed(plan, target.pass);  // throws for a misspelt one
  std::string why = "The running code has no such line.";
  for (int index = static_cast<int>(plan.programs.size()) - 1; index >= 0; --index) {
    const Program& program = plan.programs[index];
    const std::vector<TextRange> copies = copiesOfLine(program, target.where);
    if (copies.empty()) continue;
    const ProgramMap map = mapVariables(program, engine, deadline);
    const std::vector<Probe> probes = probesFor(copies, map, target, [&](int function) {
      return launchThrough(plan, index, map, function, target.pass).has_value();
    });
    const int function = probes[0].spot.function;
    const std::optional<int> launch = launchThrough(plan, index, map, function, target.pass);
    if (!launch) {
      why = fmt::format("This line is in '{}', which {}.", map.functions[function].name,
                        target.pass.empty() ? "no pass runs" : "the pass '" + target.pass + "' does not run");
      continue;
    }
    const Variable& variable = *probes[0].variable;
    const ArrayShape counts = gridOf(plan, plan.launches[*launch], Element::tight(Scalar::UInt));
    const auto items = static_cast<std::uint32_t>(std::min<std::size_t>(counts.extent.count(), UINT32_MAX));
    Range widest = plan.launches[*launch].global;
    widest.resize(2, 1);
    const ProbeSet recording{
        .launch = *launch,
        .probes = probes,
        .body = kRecordEveryItem,
        .choice = {target.visit, static_cast<std::uint32_t>(widest[0]), static_cast<std::uint32_t>(widest[1]), items},
        .counts = counts,
        .values = {recordedElement(variable), counts.extent, counts.picture}};
    WatchPlan watch{withRecording(plan, map, recording, engine, deadline), variable.name, variable.type,
                    plan.launches[*launch].name, target.visit};
    watch.plan.show = kRecordedValues;
    return watch;
  }
  throw Error(why, target.where);
}

Watched readWatch(const WatchPlan& watch, Worker& worker, const Deadline& deadline) {
  Watched watched{watch.name, watch.type, watch.pass, worker.read(kRecordedValues, deadline).array,
                  worker.read(kRecordedCounts, deadline).array};
  for (const std::uint32_t visits :
       std::span(watched.visits.bytes.as<std::uint32_t>(), watched.visits.shape.extent.count())) {
    if (visits >= std::max(watch.visit, 1U)) ++watched.reached;
    watched.mostVisits = std::max(watched.mostVisits, visits);
  }
  return watched;
}

Instrument<Watched> watching(const WatchTarget& target) {
  return [target](const Plan& plan, Engine& engine, const Deadline& deadline) {
    const WatchPlan watch = planWatch(plan, target, engine, deadline);
    const auto read = [watch](const RanCopy& ran) { return readWatch(watch, ran.worker, ran.deadline); };
    return Instrumented<Watched>{watch.plan, read};
  };
}

std::string describe(const Watched& watched) {
  const std::size_t items = watched.visits.shape.extent.count();
  return fmt::format("{} {} in '{}': reached by {} {} work-items{}", watched.type, watched.name, watched.pass,
                     watched.reached == items ? "all" : fmt::format("{} of", watched.reached), items,
                     watched.mostVisits > 1 ? fmt::format(", up to {} times each", watched.mostVisits) : "");
}

}  // namespace kiln
