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
  int frames;  // enough for a second or two on a CPU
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

QStringList ffmpegWith(const TracedFilter& filter) {
  return QProcess::splitCommand(QString::fromStdString(fmt::format(
      "ffmpeg -v error -init_hw_device opencl=cl:,device_type=cpu -filter_hw_device cl -f lavfi -i testsrc2=s=320x240 "
      "-frames:v {} -vf format=yuv420p,hwupload,{},hwdownload,format=yuv420p -f null -",
      filter.frames, filter.name)));
}

void timeTracing(const Flags& flags) {
  constexpr int kPairs = 7;
  const QTemporaryDir folder;
  const QStringList tracer{
      QString::fromStdString(programFolder()) + "/kiln-cli", "capture", "--count", "0", "-o", folder.path(), "--"};
  if (!flags.json) fmt::print("{:28}{:>10}{:>10}\n", "", "plain s", "traced");
  nlohmann::json report;
  for (const TracedFilter& filter : {TracedFilter{"unsharp_opencl", 150},
                                     {"sobel_opencl", 120},
                                     {"avgblur_opencl=3", 100},
                                     {"nlmeans_opencl=r=5:p=3", 25}}) {
    const QStringList plain = ffmpegWith(filter);
    secondsToRun(plain);  // so that the driver has its build in its cache
    std::vector<double> times;
    std::vector<double> ratios;
    for (int pair = 0; pair < kPairs; ++pair) {
      times.push_back(secondsToRun(plain));
      ratios.push_back(secondsToRun(tracer + plain) / times.back());
    }
    const double seconds = medianOf(times).value;
    const double ratio = medianOf(ratios).value;
    report[filter.name] = {{"plain_seconds", seconds}, {"traced_ratio", ratio}};
    if (!flags.json) fmt::print("{:28}{:10.2f}{:9.3f}x\n", filter.name, seconds, ratio);
  }
  if (flags.json) fmt::print("{}\n", report.dump(2));
}

const bool kTracingEnrolled =
    enrol("tracing", {"ffmpeg's OpenCL filters under the capture layer, against plain runs.", timeTracing});

}  // namespace
}  // namespace kiln::bench
