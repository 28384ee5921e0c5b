#include "core/tools/debug/trial_run.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/run/session/lengthening.h"
#include "core/tools/measure/agreement.h"

namespace kiln {
namespace {

void attemptOn(Engine& engine, const std::function<void()>& trial) {
  try {
    trial();
  } catch (const Error& error) {
    if (error.fault() == Fault::Cancelled || error.fault() == Fault::Timeout) throw;
    engine.dismiss();  // the run itself will say what is wrong
  }
}

CheckReport guardedRunOf(Engine& engine, const Planned& planned, const FrameInputs& frame, const Deadline& deadline) {
  return checkOnDevice(engine, {.plan = *planned.plan, .frames = {frame}}, GuardAim::FaultsAndReach, deadline);
}

bool isLengthOfAnInput(const Plan& plan, std::size_t elements) {
  return std::ranges::any_of(plan.resources, [&](const Resource& resource) {
    return !resource.contents.file.empty() && resource.shape.extent.count() == elements;
  });
}

// A few elements past the end are the kernel's own fault. So is one stray work-item, and an index of an absurd size.
bool lengthen(Planned& planned, const BufferUse& use, const Finding& overrun, Diagnostics& notes) {
  constexpr std::size_t kMostBytes = std::size_t{1} << 28;
  const ArgumentBinding* argument = outputSizedByKiln(planned, use.argument);
  const std::size_t needed = use.greatestIndex.value_or(0) + 1;
  if (argument == nullptr || needed <= use.elements || needed > kMostBytes / argument->element.size) return false;
  const bool isWellBeyond = overrun.count > 1 && 2 * needed >= 3 * use.elements;
  if (!isWellBeyond && !isLengthOfAnInput(*planned.plan, needed)) return false;
  planned.preset.reached.elements[use.argument] = needed;
  lengthenOutputs(planned, planned.preset.reached);
  notes.push_back({Severity::Note,
                   {},
                   fmt::format("'{}' is given {} elements, as many as a trial run reached.", use.argument, needed)});
  return true;
}

// A stray read may do no harm to the result, so only a plain run can tell whether it must be refused.
// Returns what became of a run that did not end well.
std::optional<std::string> mishapOf(Engine& engine, const Plan& plan, const FrameInputs& frame,
                                    const Deadline& deadline) {
  try {
    engine.start(plan, deadline);
    Worker& worker = engine.worker(deadline);
    worker.process().setOutput({});
    worker.run(frame, deadline);
  } catch (const Error& error) {
    if (error.fault() != Fault::Crash && error.fault() != Fault::Timeout) throw;
    engine.dismiss();
    return error.fault() == Fault::Crash ? "crashes" : "does not end within the time limit";
  }
  engine.dismiss();  // its memory may have been damaged
  return std::nullopt;
}

// So far that a run might spoil other memory, whether or not it is seen to crash.
bool writesFarOutside(const BufferUse& use) {
  constexpr std::size_t kSpareElements = 4096;
  return use.written > 0 && use.greatestIndex.value_or(0) > 2 * use.elements + kSpareElements;
}

Diagnostics tryBounds(Engine& engine, Planned& planned, const FrameInputs& frame, const Deadline& deadline) {
  Diagnostics found;
  std::optional<Finding> stray;
  bool isFarOutside = false;
  const CheckReport report = guardedRunOf(engine, planned, frame, deadline);
  for (const BufferUse& use : report.buffers) {
    const auto finding = std::ranges::find(report.findings, use.argument, &Finding::argument);
    if (finding == report.findings.end()) continue;
    if (lengthen(planned, use, *finding, found)) continue;
    stray = *finding;
    isFarOutside |= writesFarOutside(use) || finding->writesBeforeTheStart;
    // A bad write is reported by the run itself.
    if (use.written == 0)
      found.push_back({Severity::Warning, stray->where, stray->message, DiagnosticCode::DoubtfulGuess});
  }
  // An array in local or private memory has no spare bytes around it.
  for (const Finding& finding : report.findings) {
    const bool isOfABuffer = std::ranges::count(report.buffers, finding.argument, &BufferUse::argument) > 0;
    if (isOfABuffer || finding.kind != FindingKind::OutOfBounds) continue;
    if (!stray || finding.writes) stray = finding;
    isFarOutside |= finding.writes;
  }
  const bool isDoubted = std::ranges::any_of(planned.diagnostics, [](const Diagnostic& said) {
    return said.code == DiagnosticCode::LooseSize || said.code == DiagnosticCode::DoubtfulGuess;
  });
  if (!stray || !isDoubted) return found;
  const std::optional<std::string> mishap =
      isFarOutside ? "writes far outside its buffers" : mishapOf(engine, *planned.plan, frame, deadline);
  if (!mishap) return found;
  return {{Severity::Error, stray->where,
           fmt::format("With the values that Kiln guessed, the kernel {}. {}", *mishap, stray->message),
           DiagnosticCode::NeedsSetting}};
}

std::vector<Array> outputsOf(Engine& engine, const Plan& plan, const FrameInputs& frame, const Deadline& deadline) {
  engine.start(plan, deadline);
  Worker& worker = engine.worker(deadline);
  worker.process().setOutput({});
  worker.run(frame, deadline);
  std::vector<Array> outputs;
  for (const Resource& resource : plan.resources) {
    if (resource.written) outputs.push_back(worker.read(resource.name, deadline).array);
  }
  return outputs;
}

bool differsIfHalved(Engine& engine, const Plan& plan, Range Launch::* size, const FrameInputs& frame,
                     const Deadline& deadline) {
  Plan halved = plan;
  Range& sides = halved.launches.at(0).*size;
  if (sides.empty()) return false;
  sides[0] /= 2;
  const std::vector<Array> usual = outputsOf(engine, plan, frame, deadline);
  const std::vector<Array> other = outputsOf(engine, halved, frame, deadline);
  engine.dismiss();  // it prints nothing now
  const auto agree = [](const Array& one, const Array& two) { return compareOutputs(one, two).matches; };
  return !std::ranges::equal(usual, other, agree);
}

Diagnostics trySmallerSizes(Engine& engine, const Planned& planned, const FrameInputs& frame,
                            const Deadline& deadline) {
  const PassBinding& pass = planned.passes[0];
  const Launch& launch = planned.plan->launches.at(0);
  const auto doubt = [&](const char* what, const Range& guess, const char* key) {
    const std::string text = fmt::format("The result of '{}' depends on {}, and {} is only a guess. Set the {} size.",
                                         pass.name, what, describe(guess), key);
    return Diagnostics{{Severity::Warning, pass.where, text, DiagnosticCode::DoubtfulGuess}};
  };
  if (pass.localIsLoose && differsIfHalved(engine, *planned.plan, &Launch::local, frame, deadline))
    return doubt("the size of its work-groups", launch.local, "local");
  if (pass.globalIsLoose && differsIfHalved(engine, *planned.plan, &Launch::global, frame, deadline))
    return doubt("the number of its work-items", launch.global, "global");
  return {};
}

}  // namespace

bool needsTrial(const Planned& planned) {
  if (!planned.plan || !planned.preset.passes.empty()) return false;
  const PassBinding& pass = planned.passes.at(0);
  return pass.isUnproven || pass.localIsLoose || pass.globalIsLoose;
}

Diagnostics tryLengths(Engine& engine, Planned& planned, const FrameInputs& frame, const Deadline& deadline) {
  const auto isOpen = [&](const ArgumentBinding& argument) {
    return outputSizedByKiln(planned, argument.name) != nullptr;
  };
  if (!needsTrial(planned) || !planned.passes[0].isUnproven ||
      std::ranges::none_of(planned.passes[0].arguments, isOpen))
    return {};
  Diagnostics notes;
  attemptOn(engine, [&] {
    const CheckReport report = guardedRunOf(engine, planned, frame, deadline);
    for (const BufferUse& use : report.buffers) {
      const auto finding = std::ranges::find(report.findings, use.argument, &Finding::argument);
      if (finding != report.findings.end()) lengthen(planned, use, *finding, notes);
    }
  });
  return notes;
}

Diagnostics tryGuesses(Engine& engine, Planned& planned, const FrameInputs& frame, const Deadline& deadline) {
  if (!needsTrial(planned)) return {};
  Diagnostics found;
  attemptOn(engine, [&] {
    if (planned.passes[0].isUnproven) found = tryBounds(engine, planned, frame, deadline);
    if (found.empty()) found = trySmallerSizes(engine, planned, frame, deadline);
  });
  return found;
}

}  // namespace kiln
