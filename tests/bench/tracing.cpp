// What tracing costs ffmpeg's OpenCL filters: whole runs under `kiln-cli capture --count 0`, in turns with plain ones.
#include <fmt/core.h>

#include <QProcess>
#include <QTemporaryDir>
#include <nlohmann/json.hpp>

#include "core/base/ipc/child.h"
#include "core/base/model/error.h"
#include "core/tools/measure/statistics.h"
#include "tests/bench/benchmark.h"

namespace kiln::bench {
namespace {

struct TracedFilter {
  const char* name;
  int frames;  // at 1280×720: about two seconds on two cores
};

double secondsToRun(QStringList command) {
  QProcess process;
  const QString program = command.takeFirst();
  const auto start = std::chrono::steady_clock::now();
  process.start(program, command);
  process.waitForFinished(-1);
  if (process.error() == QProcess::FailedToStart || process.exitCode() != 0)
    throw Error(program.toStdString() + " failed. " + process.readAllStandardError().toStdString());
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

QStringList ffmpegWith(const char* filter, const char* size, int frames) {
  return QProcess::splitCommand(QString::fromStdString(fmt::format(
      "ffmpeg -v error -init_hw_device opencl=cl:,device_type=cpu -filter_hw_device cl -f lavfi -i testsrc2=s={} "
      "-frames:v {} -vf format=yuv420p,hwupload,{},hwdownload,format=yuv420p -f null -",
      size, frames, filter)));
}

double tracedOverPlain(const QStringList& plain) {
  constexpr int kPairs = 7;
  const QTemporaryDir folder;
  const QStringList tracer{
      QString::fromStdString(programFolder()) + "/kiln-cli", "capture", "--count", "0", "-o", folder.path(), "--"};
  secondsToRun(plain);  // so that the driver has its build in its cache
  std::vector<double> ratios;
  for (int pair = 0; pair < kPairs; ++pair) {
    const double plainSeconds = secondsToRun(plain);
    ratios.push_back(secondsToRun(tracer + plain) / plainSeconds);
  }
  return medianOf(ratios).value;
}

void timeTracing(const Flags& flags) {
  constexpr int kSmallFramesInALargeOne = 12;
  if (!flags.json) fmt::print("{:28}{:>10}{:>10}\n", "traced over plain", "1280x720", "320x240");
  nlohmann::json report;
  for (const auto& [name, frames] : {TracedFilter{"unsharp_opencl", 30},
                                     {"sobel_opencl", 25},
                                     {"avgblur_opencl=3", 20},
                                     {"nlmeans_opencl=r=5:p=3", 4}}) {
    const double large = tracedOverPlain(ffmpegWith(name, "1280x720", frames));
    const double small = tracedOverPlain(ffmpegWith(name, "320x240", frames * kSmallFramesInALargeOne));
    report[name] = {{"ratio_at_1280x720", large}, {"ratio_at_320x240", small}};
    if (!flags.json) fmt::print("{:28}{:10.3f}{:10.3f}\n", name, large, small);
  }
  if (flags.json) fmt::print("{}\n", report.dump(2));
}

const bool kTracingEnrolled =
    enrol("tracing", {"ffmpeg's OpenCL filters under the capture layer, against plain runs.", timeTracing});

}  // namespace
}  // namespace kiln::bench
