#include "core/tools/debug/device_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "core/data/layout/layout.h"
#include "core/run/instrument/copy.h"
#include "core/run/instrument/work_item.h"
#include "core/tools/debug/guard_wording.h"

namespace kiln {
namespace {

GuardReport runGuarded(Engine& engine, const Replay& replay, GuardAim aim, const Deadline& whole,
                       const WrittenPlace& written = {}) {
  const FrameSnapshot limits{.frameLimit = replay.frameLimit};
  const Deadline preparing = deadlineToPrepare(limits, whole);
  const GuardedPlan guarded = guardPlan(replay.plan, aim, engine, preparing, written);
  Worker& worker = engine.worker(preparing);
  worker.load(guarded.plan, engine.inputs(), preparing);
  worker.restore(replay.state, preparing);
  worker.process().setOutput([printed = replay.printed](Stream stream, std::string_view text) {
    if (stream == Stream::Out && printed) printed(text);
  });
  for (const FrameInputs& frame : replay.frames) worker.run(frame, deadlineToRun(limits, whole));
  return readGuardReport(guarded, worker, deadlineToPrepare(limits, whole));
}

// The marks of the work-item of `launch` that lies under a pixel.
std::uint32_t marksUnder(const Plan& plan, int launch, const Array& marks, std::size_t pixel, const Extent& size) {
  const Launch& pass = plan.launches.at(launch);
  const WorkItem item = workItemAt(plan, pass.name, pixel % size.width, pixel / size.width, size);
  const std::size_t index = item.id[1] * pass.global.front() + item.id[0];
  return marks.bytes.as<std::uint32_t>()[index % marks.shape.extent.count()];
}

// A list of work-items that is not as long as the picture has no place on it, and neither has a range that varies.
bool liesOnPicture(const Plan& plan, int launch) {
  const Launch& pass = plan.launches.at(launch);
  return !plan.launchesVary() && pass.offset.empty() && gridOf(plan, pass, Element::tight(Scalar::UChar, 1)).picture;
}

std::optional<Array> pixelsAtFault(const Plan& plan, const GuardReport& report) {
  const Resource* shown = plan.find(plan.show);
  if (shown == nullptr || !shown->shape.picture) return std::nullopt;
  const Extent size{shown->shape.extent.width, shown->shape.extent.height};
  std::vector<std::byte> pixels(size.count());
  for (const auto& [launch, marks] : report.marks) {
    if (!liesOnPicture(plan, launch)) continue;
    for (std::size_t pixel = 0; pixel < pixels.size(); ++pixel) {
      if (marksUnder(plan, launch, marks, pixel, size) != 0) pixels[pixel] = std::byte{1};
    }
  }
  if (std::ranges::count(pixels, std::byte{1}) == 0) return std::nullopt;
  return Array{{Element::tight(Scalar::UChar, 1), size}, Blob::copyOf(pixels.data(), pixels.size())};
}

std::string noteOnUnchecked(const std::vector<Location>& places) {
  constexpr std::size_t kMostListed = 8;
  std::vector<std::string> lines;
  for (const Location& where : places) {
    if (lines.size() < kMostListed)
      lines.push_back(fmt::format("{}:{}", std::filesystem::path(where.file).filename().string(), where.line));
  }
  return fmt::format(
      "Some accesses were not checked, at {}{}. Kiln cannot tell which array their pointers belong to, as when one is "
      "kept in a struct.",
      fmt::join(lines, ", "), places.size() > kMostListed ? " and elsewhere" : "");
}

}  // namespace

CheckReport checkOnDevice(Engine& engine, const Replay& replay, GuardAim aim, const Deadline& deadline) {
  const GuardReport guarded = runGuarded(engine, replay, aim, deadline);
  CheckReport report{.complete = guarded.unchecked.empty() && !guarded.overflowed,
                     .pixelsAtFault = pixelsAtFault(replay.plan, guarded)};
  for (const GuardFault& fault : guarded.faults) {
    Finding finding = findingOf(fault, replay.plan, aim);
    // A kernel that several passes run makes the same mistake in each.
    const auto isSame = [&](const Finding& known) {
      return known.where == finding.where && known.message == finding.message;
    };
    if (std::ranges::none_of(report.findings, isSame)) report.findings.push_back(std::move(finding));
  }
  for (const BufferReach& reach : guarded.reach) {
    report.buffers.push_back({replay.plan.launches.at(reach.launch).name, reach.argument, reach.elements, reach.read,
                              reach.written, reach.greatestIndex});
  }
  report.notes.push_back(fmt::format("Checked every work-item's accesses and divisions on {}.", engine.device().name));
  if (!guarded.unchecked.empty()) report.notes.push_back(noteOnUnchecked(guarded.unchecked));
  if (guarded.overflowed)
    report.notes.push_back(fmt::format("A pass has more than {} faults. Mend these to see the rest.", kGuardSlots));
  return report;
}

std::optional<Finding> findOrigin(Engine& engine, const Replay& replay, GuardAim aim, std::size_t element,
                                  const Deadline& deadline) {
  const GuardReport report = runGuarded(engine, replay, aim, deadline);
  if (report.faults.empty()) return std::nullopt;
  const Resource* shown = replay.plan.find(replay.plan.show);
  const auto isUnderElement = [&](const GuardFault& fault) {
    if (shown == nullptr || !shown->shape.picture || !liesOnPicture(replay.plan, fault.launch)) return false;
    const Array& marks = report.marks.at(fault.launch);
    return (marksUnder(replay.plan, fault.launch, marks, element, shown->shape.extent) & fault.mark) != 0;
  };
  // A line that only loads the value passes it on, so one that computes it is preferred.
  const auto rank = [&](const GuardFault& fault) {
    return std::tuple(fault.deed != Deed::Compute, !isUnderElement(fault), fault.launch,
                      -static_cast<std::int64_t>(fault.workItems));
  };
  return findingOf(*std::ranges::min_element(report.faults, {}, rank), replay.plan, aim);
}

std::optional<Writer> findWriter(Engine& engine, const Replay& replay, const std::string& resource, std::size_t element,
                                 std::size_t component, const Deadline& deadline) {
  const Plan& plan = replay.plan;
  const Resource& output = *plan.find(resource);
  const std::size_t place = output.storage == Storage::Buffer ? deviceOffsetOf(output, element, component) : element;
  for (int launch = static_cast<int>(plan.launches.size()) - 1; launch >= 0; --launch) {
    const Launch& pass = plan.launches[launch];
    for (std::size_t argument = 0; argument < pass.arguments.size() && !pass.kernel.empty(); ++argument) {
      const auto* memory = std::get_if<MemoryArgument>(&pass.arguments[argument]);
      if (memory == nullptr || !memory->written || &plan.resources.at(memory->resource) != &output) continue;
      for (const GuardFault& fault :
           runGuarded(engine, replay, GuardAim::Writer, deadline, {launch, argument, place}).faults) {
        if (fault.launch == launch && fault.deed != Deed::Read) return Writer{pass.name, fault.workItem, fault.where};
      }
    }
  }
  return std::nullopt;
}

std::string describe(const std::optional<Writer>& writer) {
  if (!writer) return "No work-item was seen to store it. Check the global size.";
  const std::string id = fmt::format("{}", fmt::join(writer->workItem, ", "));
  return fmt::format("Work-item {} of '{}' stores it.", writer->workItem.size() > 1 ? "(" + id + ")" : id,
                     writer->pass);
}

CheckReport explainFault(Engine& engine, const Replay& replay, const Deadline& deadline) {
  try {
    CheckReport report = checkOnDevice(engine, replay, GuardAim::Faults, deadline);
    if (report.findings.empty() && report.complete) {
      report.notes = {
          "Kiln ran it again with every access checked, and found none out of bounds. Look for a barrier that only "
          "some work-items reach, a race, or a very large private array. It may also be a fault of the driver: try "
          "another device."};
    }
    return report;
  } catch (const Error& error) {
    if (error.fault() == Fault::Cancelled) throw;
    const std::string opening =
        error.fault() == Fault::Crash
            ? "It also crashes with its accesses checked, so the cause may be a barrier that only some work-items "
              "reach, a very large private array, or the driver. "
            : "Kiln could not look for the line. ";
    return {.notes = {opening + error.what()}, .complete = false};
  }
}

}  // namespace kiln
