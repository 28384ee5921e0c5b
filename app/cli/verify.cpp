#include "app/cli/verify.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/cli/json.h"
#include "app/cli/outputs.h"
#include "app/cli/progress.h"
#include "app/cli/run_review.h"
#include "core/base/files/output_file.h"
#include "core/base/model/text.h"
#include "core/tools/measure/report.h"
#include "core/tools/measure/wording.h"

namespace kiln::cli {
namespace {

class Verifier {
public:
  Verifier(const JobFlags& flags, const VerifyFlags& verify)
      : flags_(flags),
        verify_(verify),
        method_(methodOf(flags, verify)),
        devices_(chosenDevices(flags)),
        benchmark_(openBenchmark(flags)) {
    if (devices_.size() > 1) throw Error("This command takes one --device.");
  }

  Exit run() {
    if (!verify_.junit.empty()) checkOutput(verify_.junit, {FilesRead(verify_.files), junitKind()});
    for (std::size_t i = 0; i < verify_.files.size(); ++i) {
      flags_.file = verify_.files[i];
      showProgress(static_cast<double>(i) / static_cast<double>(verify_.files.size()), "Verifying " + flags_.file);
      try {
        verifyFile();
      } catch (const Error& error) {
        print({error.diagnostic()});
        fail(error.what(), exitFor(error.fault()));
      }
    }
    eraseProgress();
    const bool anyRan = std::ranges::any_of(found_, [](const Verification& one) { return one.agreement.has_value(); });
    if (flags_.json && anyRan) printJsonText(toJson(found_));
    if (!verify_.junit.empty()) writeFile(verify_.junit, toJunit(found_), {FilesRead(verify_.files), junitKind()});
    return exit_;
  }

private:
  // A wrong result outranks any other failure.
  void noteExit(Exit exit) {
    if (exit_ == Exit::Done || exit == Exit::Disagree) exit_ = exit;
  }

  void fail(const std::string& message, Exit exit) {
    found_.push_back({flags_.file, std::nullopt, message});
    noteExit(exit);
  }

  void verifyFile() {
    const auto start = std::chrono::steady_clock::now();
    Trial trial =
        benchmark_.prepare({flags_.file, devices_[0], presetOf(flags_), {}}, method_, {.inputs = inputFilesOf(flags_)});
    for (const Stray& stray : trial.strays) print({stray.diagnostic});
    if (!trial.strays.empty()) return fail(trial.strays[0].diagnostic.message, Exit::Usage);
    if (trial.result.ran() && std::ranges::none_of(trial.plan.outputs, &Output::isTested)) {
      throw Error(
          fmt::format("There is nothing to check. Give an output an expect or a reference, as in --set '{}.expect=i'.",
                      trial.plan.show.empty() ? "out" : trial.plan.show),
          {flags_.file});
    }
    benchmark_.check(trial, method_);
    const Result& result = trial.result;
    print(result.diagnostics);
    const Exit reviewed = reviewMeasurement(flags_, trial.plan, result);
    if (!result.ran()) return fail(result.reason, exitFor(result.status));
    if (reviewed != Exit::Done) fail("Under --strict, a warning about the run is a failure.", reviewed);
    for (const Agreement& agreement :
         testOutputs(result.outputs, method_.tolerance, method_.outliers.value_or(result.outliers)))
      report(agreement, trial, std::chrono::steady_clock::now() - start);
  }

  void report(Agreement agreement, const Trial& trial, Seconds time) {
    std::string message = describe(agreement);
    if (!agreement.matches) {
      const Diagnostics trace = traceFirstWrong(flags_, trial.plan, trial.result.device, agreement);
      print({{Severity::Error, {flags_.file}, fmt::format("'{}' is not as expected: {}.", agreement.output, message)}});
      print(trace);
      for (const Diagnostic& line : trace) message += "\n" + describe(line);
      noteExit(Exit::Disagree);
    }
    eraseProgress();
    if (!flags_.json)
      fmt::print("{} {}: {} {}\n", agreement.matches ? "pass" : "FAIL", flags_.file, agreement.output,
                 nameOf(agreement.verdict));
    agreement.map.reset();
    found_.push_back({flags_.file, agreement, message, time});
  }

  JobFlags flags_;  // with the file in hand
  const VerifyFlags& verify_;
  Method method_;
  std::vector<DeviceInfo> devices_;
  Benchmark benchmark_;
  std::vector<Verification> found_;
  Exit exit_ = Exit::Done;
};

}  // namespace

Exit runVerify(const JobFlags& flags, const VerifyFlags& verify) { return Verifier(flags, verify).run(); }

}  // namespace kiln::cli
