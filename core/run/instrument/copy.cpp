#include "core/run/instrument/copy.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/model/text.h"
#include "core/code/source/build_log.h"

namespace kiln {

int addRecord(Plan& plan, const std::string& name, const ArrayShape& shape, bool keep, const DeviceInfo& device) {
  if (shape.byteCount() > device.maxAllocationBytes) {
    throw Error(fmt::format("The values would take {}, but a buffer on {} holds at most {}. Try a smaller size.",
                            formatBytes(shape.byteCount()), device.name, formatBytes(device.maxAllocationBytes)));
  }
  const std::string identity = name + nameOf(shape.element) + describe(shape.extent);
  plan.resources.push_back({.name = name,
                            .shape = shape,
                            .stored = shape.element,
                            .written = true,
                            .keep = keep,
                            .fingerprint = std::hash<std::string>()(identity)});
  return static_cast<int>(plan.resources.size()) - 1;
}

std::optional<Diagnostic> buildCopy(const Program& copy, Worker& worker, const Deadline& deadline) {
  const BuildResult build = worker.build(copy, deadline);
  if (build.ok) return std::nullopt;
  const Diagnostics faults = parseBuildLog(build.log, copy);
  const auto first = std::ranges::find(faults, Severity::Error, &Diagnostic::severity);
  return first != faults.end() ? *first : Diagnostic{.message = build.log};
}

// A compiler gets longer than a kernel does: a short limit is meant for endless loops.
Deadline deadlineToPrepare(const FrameSnapshot& snapshot, const Deadline& whole) {
  constexpr std::chrono::duration<double> kShortest(60);
  if (snapshot.frameLimit.count() == 0) return whole;
  return {whole.stop, std::max(snapshot.frameLimit, kShortest)};
}

// A copy does more than the original, and its first launch may include some of the driver's compiling.
Deadline deadlineToRun(const FrameSnapshot& snapshot, const Deadline& whole) {
  constexpr int kSlowdown = 4;
  if (snapshot.frameLimit.count() == 0) return whole;
  return {whole.stop, kSlowdown * snapshot.frameLimit};
}

RanCopy runInPlace(Engine& engine, const FrameSnapshot& snapshot, const Plan& plan, const Deadline& whole) {
  constexpr std::size_t kMostPrinted = 1 << 20;
  const Deadline preparing = deadlineToPrepare(snapshot, whole);
  Worker& worker = engine.worker(preparing);
  worker.load(plan, engine.inputs(), preparing);
  worker.restore(snapshot.state, preparing);

  // The worker keeps the sink until the engine next hands it out.
  const auto printed = std::make_shared<std::string>();
  worker.process().setOutput([printed](Stream stream, std::string_view text) {
    if (stream == Stream::Out) *printed += text.substr(0, kMostPrinted - printed->size());
  });
  const FrameReport report = worker.run(snapshot.inputs, deadlineToRun(snapshot, whole));
  return {worker, *printed, deadlineToPrepare(snapshot, whole), report.timing};
}

}  // namespace kiln
