#include "core/run/guarded/guarded_plan.h"

#include <algorithm>

#include "core/run/instrument/copy.h"

namespace kiln {
namespace {

std::vector<std::string> kernelsLaunchedFrom(const Plan& plan, int program) {
  std::vector<std::string> kernels;
  for (const Launch& launch : plan.launches) {
    if (launch.program == program && !launch.kernel.empty()) kernels.push_back(launch.kernel);
  }
  return kernels;
}

// The defines that tell the copy of one program what GuardAim::Writer looks for.
std::string optionsFor(const WrittenPlace& written, const Plan& plan, int index, const GuardedProgram& program) {
  const Launch& launch = plan.launches.at(written.launch);
  std::uint32_t region = kNoRegion;
  for (const GuardedKernel& kernel : program.kernels) {
    if (launch.program != index || kernel.name != launch.kernel) continue;
    const auto argument = std::ranges::find(kernel.arguments, written.argument, &GuardedArgument::index);
    if (argument != kernel.arguments.end()) region = argument->region;
  }
  return " -D KILN_WRITTEN_REGION=" + std::to_string(region) +
         " -D KILN_WRITTEN_PLACE=" + std::to_string(written.place) + "L";
}

// Puts the copy in the place of the plan's program `index`.
GuardedProgram guardInPlace(Plan& plan, int index, GuardAim aim, const WrittenPlace& written, Engine& engine,
                            const Deadline& deadline) {
  const std::vector<std::string> kernels = kernelsLaunchedFrom(plan, index);
  if (kernels.empty()) return {};
  Program& program = plan.programs.at(index);
  GuardedProgram guarded = engine.analyzer().ask(GuardProgram{program, engine.device(), kernels, aim}, deadline);
  if (guarded.error) {
    throw Error("The guarded run needs code that Clang can read, and it stops here: " + guarded.error->message,
                guarded.error->where);
  }
  // Without warnings, since the user's options may make errors of them.
  program = {.text = std::exchange(guarded.text, {}), .options = program.options + " -w", .spans = {LineSpan{}}};
  if (aim == GuardAim::Writer) program.options += optionsFor(written, plan, index, guarded);
  if (const std::optional<Diagnostic> refusal = buildCopy(program, engine.worker(deadline), deadline)) {
    throw Error("The guarded run uses a copy of the code that checks each access, and the driver refuses this one: " +
                refusal->message);
  }
  return guarded;
}

std::size_t bytesBehind(const BoundArgument& argument, const Plan& plan) {
  if (const auto* memory = std::get_if<MemoryArgument>(&argument))
    return plan.resources.at(memory->resource).byteCount();
  if (const auto* local = std::get_if<LocalArgument>(&argument)) return local->bytes;
  const auto& value = std::get<ValueArgument>(argument);
  return value.byPointer ? value.bytes.size() : 0;
}

// A script may give the argument another buffer, or more local memory.
ValueArgument sizeArgument(const Launch& launch, std::size_t argument, std::uint64_t bytes) {
  const bool isValue = std::holds_alternative<ValueArgument>(launch.arguments.at(argument));
  return {.bytes = Blob::copyOf(reinterpret_cast<const std::byte*>(&bytes), sizeof bytes),
          .sizeOfArgument = isValue ? -1 : static_cast<int>(argument)};
}

ArrayShape listOf(Scalar scalar, std::size_t count) { return {Element::tight(scalar, 1), {count}, false}; }

// Gives the launch the arguments that its guarded kernel takes.
GuardedLaunch equip(GuardedPlan& guarded, int index, const DeviceInfo& device) {
  Plan& plan = guarded.plan;
  Launch& launch = plan.launches.at(index);
  const GuardedProgram& program = guarded.programs.at(launch.program);
  const auto kernel = std::ranges::find(program.kernels, launch.kernel, &GuardedKernel::name);
  if (kernel == program.kernels.end()) throw Error("The guarded run cannot find the body of '" + launch.kernel + "'.");

  const std::string suffix = " of pass " + std::to_string(index) + ")";
  GuardedLaunch made{index, *kernel, {}, "(record" + suffix, "(marks" + suffix, "(cells" + suffix};
  std::vector<BoundArgument> sizes;
  std::size_t cells = 0;
  for (const GuardedArgument& argument : kernel->arguments) {
    if (program.regions.at(argument.region).image) continue;
    const std::size_t bytes = bytesBehind(launch.arguments.at(argument.index), plan);
    sizes.emplace_back(sizeArgument(launch, argument.index, bytes));
    if (!argument.mapped || guarded.aim != GuardAim::FaultsAndReach) continue;
    made.buffers.push_back({argument, bytes, cells});
    cells += (bytes >> argument.cellShift) + 1;  // as kiln_map counts them
  }

  std::size_t items = 1;
  for (const std::size_t side : launch.global) items *= side;
  if (plan.launchesVary()) items = kMostMarks;
  const std::size_t tableBytes = sizeof(std::uint32_t) * (program.regions.size() + program.sites.size() + 1);
  const std::pair<std::string, ArrayShape> records[] = {
      {made.record, listOf(Scalar::UChar, program.sinkBytes + sizeof(GuardRecord) + tableBytes)},
      {made.marks, listOf(Scalar::UInt, std::min(items, kMostMarks))},
      {made.cells, listOf(Scalar::UChar, 2 * cells + 1)}};
  for (const auto& [name, shape] : records)
    launch.arguments.emplace_back(MemoryArgument{addRecord(plan, name, shape, true, device), true});
  launch.arguments.insert(launch.arguments.end(), sizes.begin(), sizes.end());
  return made;
}

}  // namespace

GuardedPlan guardPlan(const Plan& plan, GuardAim aim, Engine& engine, const Deadline& deadline,
                      const WrittenPlace& written) {
  // A map of what was reached is laid out for one set of buffers, and a script may pass others.
  if (plan.script && aim == GuardAim::FaultsAndReach) aim = GuardAim::Faults;
  GuardedPlan guarded{.plan = plan, .aim = aim};
  for (int i = 0; i < std::ssize(plan.programs); ++i)
    guarded.programs.push_back(guardInPlace(guarded.plan, i, aim, written, engine, deadline));
  for (int i = 0; i < std::ssize(plan.launches); ++i) {
    if (!plan.launches[i].kernel.empty()) guarded.launches.push_back(equip(guarded, i, engine.device()));
  }
  return guarded;
}

}  // namespace kiln
