#include "core/run/instrument/shadowing.h"

#include <algorithm>

#include "core/run/instrument/lean_build.h"

namespace kiln {
namespace {

void addLaunchesOf(const std::vector<Step>& steps, const std::set<std::uint64_t>& done, std::vector<int>& order) {
  for (const Step& step : steps) {
    for (int i = 0; i < step.repeat && !done.contains(step.onceFingerprint); ++i) {
      addLaunchesOf(step.steps, done, order);
      if (step.launch >= 0) order.push_back(step.launch);
    }
  }
}

// Lean where the driver allows it, with the driver's own mathematics.
std::optional<Diagnostic> buildQuickly(Program& copy, Engine& engine, const Deadline& deadline) {
  if (canBuildLean(engine.device())) {
    const ProgramMap map = engine.analyzer().ask(MapProgram{copy, engine.device()}, deadline);
    const Program lean = leanProgram(copy, builtInsCalledIn(map), Mathematics::Drivers);
    if (!map.error && !buildCopy(lean, engine.worker(deadline), deadline)) {
      copy = lean;
      return std::nullopt;
    }
  }
  return buildCopy(copy, engine.worker(deadline), deadline);
}

}  // namespace

TracedCopy addTracedCopy(Plan& plan, int program, const std::vector<std::string>& kernels, TraceAim aim,
                         const std::vector<Breakpoint>& breakpoints, Engine& engine, const Deadline& deadline) {
  const Program& original = plan.programs.at(program);
  TracedProgram traced =
      engine.analyzer().ask(TraceProgram{original, engine.device(), kernels, aim, breakpoints}, deadline);
  if (const std::optional<Diagnostic>& error = traced.error) {
    const std::string opening = error->code == DiagnosticCode::BadSetting
                                    ? "The condition on line " + std::to_string(error->where.line) + " is not sound: "
                                    : "This needs code that Clang can read, and it stops here: ";
    throw Error(Fault::Input, {Severity::Error, error->where, opening + error->message, error->code});
  }
  // Without warnings, since the user's options may make errors of them.
  Program copy{.text = std::exchange(traced.text, {}), .options = original.options + " -w", .spans = {LineSpan{}}};
  if (engine.device().type != DeviceType::Cpu) copy.options += " -DKILN_REPORTS_APART";
  if (const std::optional<Diagnostic> refusal = buildQuickly(copy, engine, deadline))
    throw Error("This runs a copy of the code that records what it does, and the driver refuses it: " +
                refusal->message);
  plan.programs.push_back(std::move(copy));
  return {std::make_shared<TracedProgram>(std::move(traced)), static_cast<int>(plan.programs.size()) - 1};
}

std::vector<int> launchOrderOf(const FrameSnapshot& snapshot, Engine& engine, const Deadline& whole) {
  if (snapshot.plan.launchesVary()) return runInPlace(engine, snapshot, snapshot.plan, whole).timing.order;
  std::vector<int> order;
  addLaunchesOf(snapshot.plan.steps, snapshot.state.done, order);
  return order;
}

bool endsTheFrame(const Plan& plan, int launch) {
  if (plan.launchesVary()) return false;
  std::vector<int> order;
  addLaunchesOf(plan.steps, {}, order);
  return std::ranges::count(order, launch) == 1 && order.back() == launch;
}

}  // namespace kiln
