#include "app/cli/run_review.h"

#include "app/cli/progress.h"
#include "core/run/session/timeline.h"
#include "core/tools/debug/device_check.h"
#include "core/tools/debug/remarks.h"
#include "core/tools/measure/wording.h"

namespace kiln::cli {
namespace {

// A frame that depends on no other is run alone.
Replay replayOf(const JobFlags& flags, const Plan& plan, int frames) {
  Replay replay{.plan = plan, .frames = {}};
  for (int frame = plan.stateful ? 0 : frames - 1; frame < frames; ++frame)
    replay.frames.push_back(flags.frameInputs(frame));
  return replay;
}

void nameFaultyLines(Engine& engine, const Replay& replay, Severity severity, const Deadline& deadline) {
  const CheckReport report = explainFault(engine, replay, deadline);
  for (const Finding& finding : report.findings) print({{severity, finding.where, finding.message}});
  if (!report.findings.empty()) return;
  for (const std::string& note : report.notes) print({{Severity::Note, {}, note}});
}

}  // namespace

ReviewedFrame reviewUpToLastFrame(const JobFlags& flags, Engine& engine, const Planned& planned,
                                  const Deadline& deadline) {
  FrameSnapshot snapshot{planned.planOrThrow(), {}, flags.frameInputs(flags.frames - 1)};
  RunReview review(flags, engine, planned);
  review.run(snapshot.plan, deadline, [&, framesLeft = flags.frames](Worker& worker) mutable {
    if (--framesLeft == 1) snapshot.state = worker.save(deadline);
  });
  return {snapshot, review.conclude(deadline)};
}

Exit reviewMeasurement(const JobFlags& flags, const Plan& plan, const Result& result) {
  const bool crashed = result.status == Status::Crash && !plan.launches.empty();
  const bool overran = std::ranges::count(result.diagnostics, DiagnosticCode::WrotePastEnd, &Diagnostic::code) > 0;
  if (crashed || overran) {
    Engine engine(result.device);
    nameFaultyLines(engine, replayOf(flags, plan, flags.frames), crashed ? Severity::Error : Severity::Warning,
                    flags.deadline());
  }
  bool anyIsNotFinite = false;
  for (const OutputValues& output : result.outputs) {
    const std::optional<NotFinite> found = remarkOnNotFinite(output.name, output.values);
    if (found) print({found->warning});
    anyIsNotFinite |= found.has_value();
  }
  return flags.strict && (overran || anyIsNotFinite) ? Exit::Disagree : Exit::Done;
}

Diagnostics traceFirstWrong(const JobFlags& flags, const Plan& plan, const DeviceInfo& device,
                            const Agreement& agreement) {
  if (!agreement.firstWrong) return {};
  const WrongValue& wrong = *agreement.firstWrong;
  Diagnostics notes{{Severity::Note,
                     {},
                     "In '" + agreement.output + "', " + describe(wrong, plan.find(agreement.output)->shape) + "."}};
  try {
    Engine engine(device);
    const std::optional<Writer> writer = findWriter(engine, replayOf(flags, plan, flags.frames), agreement.output,
                                                    wrong.element, wrong.component, flags.deadline());
    notes.push_back({Severity::Note, writer ? writer->where : Location{}, describe(writer)});
  } catch (const Error& error) {
    notes.push_back({Severity::Note, {}, std::string("Kiln could not look for its work-item. ") + error.what()});
  }
  return notes;
}

void RunReview::run(const Plan& plan, const Deadline& deadline, const std::function<void(Worker&)>& ran) {
  const auto deadlineOfFrame = [&] { return Deadline(deadline); };
  const auto warn = [this](const Diagnostic& diagnostic) { hear(diagnostic); };
  const auto count = [&](Worker& worker, int) {
    ++framesRun_;
    showProgress(static_cast<double>(framesRun_) / flags_.frames, "Frame " + std::to_string(framesRun_));
    ran(worker);
  };
  try {
    runTimeline(engine_, plan, {flags_.time, flags_.frames, flags_.fps}, deadlineOfFrame, warn, count);
    eraseProgress();
  } catch (const Error& error) {
    if (error.fault() != Fault::Crash) throw;
    print({error.diagnostic()});
    engine_.dismiss();  // a driver may outlive its context
    nameFaultyLines(engine_, replayOf(flags_, plan_, framesRun_ + 1), Severity::Error, deadline);
    throw Reported{Exit::Crash};
  }
}

void RunReview::hear(const Diagnostic& diagnostic) {
  print({diagnostic});
  if (diagnostic.code == DiagnosticCode::WrotePastEnd && !framesToOverrun_) framesToOverrun_ = framesRun_ + 1;
  warned_ |= diagnostic.code == DiagnosticCode::WrotePastEnd || diagnostic.code == DiagnosticCode::NotFinite;
}

void RunReview::remarkOn(const Resource& output, const Array& values, const Deadline& deadline) {
  if (const std::optional<NotFinite> found = remarkOnNotFinite(output.name, values)) {
    hear(found->warning);
    const Replay replay = replayOf(flags_, plan_, framesRun_);
    if (const auto origin = findOrigin(engine_, replay, found->aim, found->firstElement, deadline))
      print({{Severity::Note, origin->where, origin->message}});
    return;
  }
  std::optional<Diagnostic> remark = remarkOnConstant(output.name, values);
  for (const std::string& input : inputsLike(plan_, output)) {
    if (!remark)
      remark = remarkOnCopy(output.name, values, input, engine_.worker(deadline).read(input, deadline).array);
  }
  if (!remark && mayBePartlyUnwritten(output, values)) {
    const State state = engine_.worker(deadline).save(deadline);
    remark =
        remarkOnUnwritten(engine_, {plan_, state, flags_.frameInputs(framesRun_ - 1)}, output.name, values, deadline);
  }
  if (remark) hear(blamingDefaults(*remark, planned_.passes));
}

Exit RunReview::conclude(const Deadline& deadline) {
  try {
    const Resource* output = plan_.find(plan_.show);
    if (output != nullptr && output->written)
      remarkOn(*output, engine_.worker(deadline).read(output->name, deadline).array, deadline);
  } catch (const Error& error) {
    // The result has been written, so the exit code stays.
    if (error.fault() == Fault::Crash) {
      print({{Severity::Warning,
              {},
              std::string("The driver crashed after the run, as it does when a kernel writes outside its buffers. "
                          "Check the kernel with kiln-cli debug. ") +
                  error.what()}});
    } else {
      print({{Severity::Note, {}, std::string("Kiln could not look further into the result. ") + error.what()}});
    }
  }
  if (framesToOverrun_)
    nameFaultyLines(engine_, replayOf(flags_, plan_, *framesToOverrun_), Severity::Warning, deadline);
  return flags_.strict && warned_ ? Exit::Disagree : Exit::Done;
}

}  // namespace kiln::cli
