#include "app/cli/tune.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/cli/against.h"
#include "app/cli/interrupt.h"
#include "app/cli/json.h"
#include "app/cli/outputs.h"
#include "app/cli/progress.h"
#include "app/cli/run_review.h"
#include "core/base/files/output_file.h"
#include "core/tools/measure/page.h"
#include "core/tools/measure/report.h"
#include "core/tools/measure/tables.h"
#include "core/tools/measure/wording.h"

namespace kiln::cli {
namespace {

TuneRequest requestOf(const JobFlags& flags, const TuneFlags& tuning) {
  TuneRequest request{.varied = parseVaried(tuning.varied),
                      .restrictions = tuning.restrictions,
                      .mostVariants = tuning.mostVariants,
                      .pass = tuning.pass,
                      .adaptLimit = flags.timeout == 0};
  for (const std::string& local : flags.locals) request.fixedPasses.insert(passNamedIn(local));
  return request;
}

// The untuned code, then the reference if it is other code.
std::vector<Trial> prepareSides(Benchmark& benchmark, const JobFlags& flags, const TuneFlags& tuning,
                                const TuneRequest& request, Method& method) {
  const std::vector<JobFlags> sides = sidesOf(flags, tuning.against, method);
  std::vector<Preset> presets{presetOf(sides[0], tuning)};
  if (sides.size() > 1) {
    // The launch is the tuned code's own.
    JobFlags other = sides[1];
    other.locals.clear();
    other.globals.clear();
    presets.push_back(presetOf(other));
  }
  const std::vector<DeviceInfo> devices = chosenDevices(flags);
  if (devices.size() > 1) throw Error("This command takes one --device.");
  const auto prepare = [&](std::size_t side) {
    return prepareSide(benchmark, sides[side], {sides[side].file, devices[0], presets[side], {}}, flags.kernel, method);
  };
  std::vector<Trial> trials{prepare(0)};
  const bool lacksDefines = trials[0].result.status == Status::Build && !request.varied.empty();
  if (lacksDefines && (!tuning.against.empty() || testsAnOutput(presets[0]))) {
    completeDefines(presets[0], request);
    trials[0] = prepare(0);
  }
  if (sides.size() > 1) {
    // Both kernels may stand in one file, which then needs the defines for either.
    presets[1].defines.insert(presets[0].defines.begin(), presets[0].defines.end());
    trials.push_back(prepare(1));
  }
  refuseStrays(trials);
  return trials;
}

Exit explainNoWinner(const TuneReport& report) {
  if (report.variants.empty()) throw Error(Fault::Cancelled, "The search was stopped before a variant had run.");
  const auto first = std::ranges::min_element(report.variants, {}, [](const Variant& v) { return v.result.status; });
  print({{Severity::Error, {}, conclusionOf(report) + " With " + describe(*first) + ": " + first->result.reason}});
  return exitFor(first->result.status);
}

}  // namespace

Exit runTune(const JobFlags& flags, const TuneFlags& tuning) {
  Method method = methodOf(flags, tuning);
  TuneRequest request = requestOf(flags, tuning);
  std::optional<PresetOutput> presetOutput;
  if (!tuning.savePreset.empty()) presetOutput.emplace(flags, tuning.savePreset);

  // What a kernel prints would be repeated for every variant.
  Benchmark benchmark;
  const std::vector<Trial> sides = prepareSides(benchmark, flags, tuning, request, method);
  const Trial& untuned = sides[0];
  if (sides.size() > 1) request.reference = sides[1];
  if (presetOutput && untuned.result.ran()) presetOutput->check(untuned.preset, untuned.plan);
  const FilesRead reads = filesReadBy(flags, tuning.against, sides);
  const Guard t4Guard{reads, t4Kind()};
  if (!tuning.t4.empty()) checkOutput(tuning.t4, t4Guard);
  if (!tuning.html.empty()) checkOutput(tuning.html, {reads, reportPageKind()});
  const TuneReport report = [&] {
    const GentleInterrupt interrupt;
    request.enough = interrupt.token();
    return tune(benchmark, untuned, {}, request, method);
  }();

  eraseProgress();
  Diagnostics told;
  printNew(report.untuned.diagnostics, told);
  for (const Variant& variant : report.variants) {
    if (variant.result.status == Status::Ok) printNew(variant.result.diagnostics, told);
  }
  const Exit reviewed = reviewMeasurement(flags, untuned.plan, report.untuned);
  if (flags.json) printJsonText(toJson(report));
  if (!report.untuned.ran()) {
    if (!request.varied.empty())
      print({{Severity::Note,
              {},
              "Variants are checked against the run without --vary, so that run must work. Give each macro a right "
              "value with -D, or name other code with --against."}});
    return exitFor(report.untuned.status);
  }
  if (!flags.json) {
    printTable(tableOf(report));
    fmt::print("\n{}\n", conclusionOf(report));
  }
  if (!tuning.t4.empty()) writeFile(tuning.t4, toT4(report), t4Guard);
  if (!tuning.html.empty()) writeFile(tuning.html, toHtml(report), {reads, reportPageKind()});
  if (!report.best) return explainNoWinner(report);
  if (presetOutput) {
    Preset preset = untuned.preset;
    Tuning& stored = preset.devices[untuned.result.device.name];
    stored.medianMs = report.untuned.medianMs.value;
    stored = report.tuning.value_or(stored);
    presetOutput->save(preset, untuned.plan);
  }
  return reviewed;
}

}  // namespace kiln::cli
