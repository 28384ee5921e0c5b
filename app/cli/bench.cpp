#include "app/cli/bench.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/cli/against.h"
#include "app/cli/json.h"
#include "app/cli/progress.h"
#include "app/cli/run_review.h"
#include "core/base/files/files.h"
#include "core/base/files/output_file.h"
#include "core/tools/measure/comparison.h"
#include "core/tools/measure/page.h"
#include "core/tools/measure/report.h"
#include "core/tools/measure/table_kind.h"
#include "core/tools/measure/tables.h"
#include "core/tools/measure/wording.h"

namespace kiln::cli {
namespace {

void printResults(const std::vector<Result>& results) {
  printTable(tableOf(results));
  fmt::print("\n");
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (results[i].ran()) fmt::print("row {}: {}\n", i + 1, stagesOf(results[i]));
  }
  for (const std::string& remark : remarksOn(results)) fmt::print("{}\n", remark);
}

class BenchRun {
public:
  BenchRun(const JobFlags& flags, const BenchFlags& bench)
      : flags_(flags),
        bench_(bench),
        method_(methodOf(flags, bench)),
        sides_(sidesOf(flags, bench.against, method_)),
        points_(pointsOf(parseVaried(bench.sweeps))),
        benchmark_(openBenchmark(flags)) {
    for (const JobFlags& side : sides_) presets_.push_back(presetOf(side, bench));
    // A file that cannot be read is the command's failure, not that of one row.
    for (const Source& source : sourcesOf(presets_[0])) {
      if (!source.code) readFile(source.path);
    }
    devices_ = chosenDevices(flags);
    if (bench.mostRatio && sides_.size() * devices_.size() < 2)
      throw Error("--max-ratio holds each row against the first, so it needs --against FILE or a second --device.");
  }

  Exit run() {
    const auto trialsAt = [this](const Point& point) { return prepareAt(point); };
    const std::vector<Result> results = compareOver(benchmark_, points_, trialsAt, method_);
    eraseProgress();
    const Exit exit = review(results);
    if (flags_.json) {
      printJsonText(toJson(results));
    } else {
      printResults(results);
    }
    if (!bench_.csv.empty()) writeFile(bench_.csv, toCsv(results), {reads_, resultTableKind()});
    if (!bench_.html.empty()) writeFile(bench_.html, toHtml(results), {reads_, reportPageKind()});
    return exit;
  }

private:
  // A name that only one side has is swept there alone.
  std::vector<Preset> presetsAt(const Point& point) {
    std::vector<Preset> presets = presets_;
    std::map<std::string, std::size_t> sidesWithout;
    for (std::size_t i = 0; i < presets.size() && !point.empty(); ++i) {
      const Code code = benchmark_.prepare({"", devices_[0], presets[i], {}}, method_).code;
      if (code.units.empty()) continue;  // its row will say why
      for (const std::string& name : moveToPoint(presets[i], point, code)) {
        if (++sidesWithout[name] == presets.size()) throw notSweepable(name);
      }
    }
    return presets;
  }

  std::vector<Trial> prepareAt(const Point& point) {
    const std::vector<Preset> presets = presetsAt(point);
    std::vector<Trial> trials;
    for (const DeviceInfo& device : devices_) {
      for (std::size_t i = 0; i < sides_.size(); ++i) {
        const std::string label = sides_[i].file + (sides_[i].kernel.empty() ? "" : ":") + sides_[i].kernel;
        trials.push_back(prepareSide(benchmark_, sides_[i], {label, device, presets[i], {}}, flags_.kernel, method_));
      }
    }
    refuseStrays(trials);
    reads_ = filesReadBy(flags_, bench_.against, trials);
    if (!bench_.csv.empty()) checkOutput(bench_.csv, {reads_, resultTableKind()});
    if (!bench_.html.empty()) checkOutput(bench_.html, {reads_, reportPageKind()});
    return trials;
  }

  void explainDifference(const Result& result) const {
    const std::string where = result.device.name + (result.point.empty() ? "" : " at " + describe(result.point));
    if (result.isClose()) {
      print({{Severity::Warning,
              {result.file},
              fmt::format("The result on {} is {}. --outliers 0.001 accepts that.", where, result.reason)}});
    } else {
      print({{Severity::Error, {result.file}, fmt::format("The results disagree on {}: {}", where, result.reason)}});
    }
    if (result.worst() != nullptr) print(traceFirstWrong(flags_, result.plan, result.device, *result.worst()));
  }

  // A wrong result outranks any other failure, and any failure a slow row.
  Exit review(const std::vector<Result>& results) const {
    Diagnostics told;
    Exit exit = Exit::Done;
    bool anyIsTooSlow = false;
    for (std::size_t row = 0; row < results.size(); ++row) {
      const Result& result = results[row];
      printNew(result.diagnostics, told);
      const Exit reviewed = reviewMeasurement(flags_, result.plan, result);
      if (result.status == Status::Wrong) explainDifference(result);
      if (exit == Exit::Done || result.status == Status::Wrong) exit = exitFor(result.status);
      if (exit == Exit::Done) exit = reviewed;
      if (!bench_.mostRatio || !isSlowerThan(result, *bench_.mostRatio)) continue;
      anyIsTooSlow = true;
      print({{Severity::Error,
              {result.file},
              fmt::format("Row {} takes {} times as long as its baseline, and --max-ratio allows {}.", row + 1,
                          threeDigits(1 / result.speedup->ratio.value), *bench_.mostRatio)}});
    }
    return exit == Exit::Done && anyIsTooSlow ? Exit::TooSlow : exit;
  }

  const JobFlags& flags_;
  const BenchFlags& bench_;
  Method method_;
  std::vector<JobFlags> sides_;
  std::vector<Point> points_;
  Benchmark benchmark_;
  std::vector<Preset> presets_;  // of the sides
  std::vector<DeviceInfo> devices_;
  FilesRead reads_;
};

}  // namespace

Exit runBench(const JobFlags& flags, const BenchFlags& bench) { return BenchRun(flags, bench).run(); }

}  // namespace kiln::cli
