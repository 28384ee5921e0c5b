#include "core/run/guarded/guard_report.h"

#include <algorithm>
#include <cstring>
#include <span>

namespace kiln {
namespace {

// The record buffer, taken apart.
struct LaunchRecord {
  std::unique_ptr<GuardRecord> faults = std::make_unique<GuardRecord>();
  std::vector<std::uint32_t> cellsNeeded;  // by region
  std::vector<std::uint32_t> metUnknown;   // by site

  LaunchRecord(const Blob& bytes, const GuardedProgram& program)
      : cellsNeeded(program.regions.size()), metUnknown(program.sites.size()) {
    const std::byte* next = bytes.data() + program.sinkBytes;
    for (const std::span<std::byte> part :
         {std::as_writable_bytes(std::span<GuardRecord>(faults.get(), 1)),
          std::as_writable_bytes(std::span(cellsNeeded)), std::as_writable_bytes(std::span(metUnknown))}) {
      std::copy_n(next, part.size(), part.begin());
      next += part.size();
    }
  }
};

Range idOf(const GuardWitness& witness) {
  return {witness.id.begin(), witness.id.begin() + std::clamp<std::size_t>(witness.dimensions, 1, witness.id.size())};
}

// An access that was left unchecked may have written anything here, so no index is trusted.
const GuardWitness* firstWitness(const GuardSlot& slot, const GuardedProgram& program) {
  const GuardWitness* first = nullptr;
  for (const GuardWitness& witness : slot.witnesses) {
    const bool known = (witness.check >> kColumnBits) < program.sites.size() && witness.region < program.regions.size();
    if (witness.item != 0 && known && (first == nullptr || witness.item < first->item)) first = &witness;
  }
  return first;
}

Range sidesOfImage(std::uint32_t region, const GuardedLaunch& guarded, const Plan& plan) {
  const auto argument = std::ranges::find(guarded.kernel.arguments, region, &GuardedArgument::region);
  if (argument == guarded.kernel.arguments.end()) return {};
  const auto& bound = std::get<MemoryArgument>(plan.launches.at(guarded.launch).arguments.at(argument->index));
  const Extent& extent = plan.resources.at(bound.resource).shape.extent;
  return extent.depth > 1 ? Range{extent.width, extent.height, extent.depth} : Range{extent.width, extent.height};
}

GuardFault faultOf(const GuardWitness& witness, const GuardedLaunch& launch, const GuardedPlan& guarded) {
  const Launch& pass = guarded.plan.launches.at(launch.launch);
  const GuardedProgram& program = guarded.programs.at(pass.program);
  const GuardSite& site = program.sites.at(witness.check >> kColumnBits);
  const int column = static_cast<int>(witness.check % (1U << kColumnBits));
  GuardFault fault{.launch = launch.launch,
                   .where = {site.where.file, site.where.line, column},
                   .deed = site.deed,
                   .trouble = witness.trouble,
                   .workItem = idOf(witness),
                   .facts = witness.facts};
  if (witness.region > kUnknownRegion) fault.region = program.regions.at(witness.region);
  if (fault.region && fault.region->image) fault.imageSides = sidesOfImage(witness.region, launch, guarded.plan);
  return fault;
}

std::size_t countMarked(const Array& marks, std::uint32_t mark) {
  const std::span words(marks.bytes.as<std::uint32_t>(), marks.shape.extent.count());
  return std::ranges::count_if(words, [mark](std::uint32_t word) { return (word & mark) != 0; });
}

BufferReach reachOf(const MappedBuffer& buffer, const GuardRegion& region, const Blob& cells, std::size_t cellsNeeded) {
  const std::size_t cellsPerElement = region.elementBytes >> buffer.argument.cellShift;
  BufferReach reach{.argument = region.name, .elements = buffer.bytes / region.elementBytes};
  const std::uint8_t* flags = cells.as<std::uint8_t>() + 2 * buffer.firstCell;
  for (std::size_t element = 0; element < reach.elements; ++element) {
    bool read = false;
    bool written = false;
    for (std::size_t cell = 0; cell < cellsPerElement; ++cell, flags += 2) {
      read |= flags[0] != 0;
      written |= flags[1] != 0;
    }
    reach.read += read ? 1 : 0;
    reach.written += written ? 1 : 0;
    if (read || written) reach.greatestIndex = element;
  }
  if (cellsNeeded > 0)
    reach.greatestIndex = std::max(reach.greatestIndex.value_or(0), (cellsNeeded - 1) / cellsPerElement);
  return reach;
}

class ReportReader {
public:
  ReportReader(const GuardedPlan& guarded, Worker& worker, const Deadline& deadline)
      : guarded_(guarded), worker_(worker), deadline_(deadline) {}

  GuardReport read() {
    for (const GuardedLaunch& launch : guarded_.launches) {
      const GuardedProgram& program = guarded_.programs.at(guarded_.plan.launches.at(launch.launch).program);
      const LaunchRecord record(worker_.read(launch.record, deadline_).array.bytes, program);
      addFaults(launch, program, *record.faults);
      addReach(launch, program, record);
      for (std::size_t site = 0; site < program.sites.size(); ++site) {
        if (record.metUnknown[site] != 0) addUnchecked(program.sites[site].where);
      }
      for (const Location& where : program.unchecked) addUnchecked(where);
    }
    std::ranges::sort(report_.faults, {}, [](const GuardFault& fault) {
      return std::tuple(fault.launch, fault.where.file, fault.where.line, fault.where.column, fault.workItem);
    });
    return report_;
  }

private:
  void addFaults(const GuardedLaunch& launch, const GuardedProgram& program, const GuardRecord& record) {
    report_.overflowed |= record.overflowed != 0;
    for (std::size_t slot = 0; slot < kGuardSlots; ++slot) {
      const GuardWitness* witness = firstWitness(record.slots.at(slot), program);
      if (witness == nullptr) continue;
      if (!report_.marks.contains(launch.launch))
        report_.marks[launch.launch] = worker_.read(launch.marks, deadline_).array;
      GuardFault fault = faultOf(*witness, launch, guarded_);
      fault.mark = 1U << slot;
      fault.workItems = countMarked(report_.marks.at(launch.launch), fault.mark);
      report_.faults.push_back(std::move(fault));
    }
  }

  void addReach(const GuardedLaunch& launch, const GuardedProgram& program, const LaunchRecord& record) {
    if (launch.buffers.empty()) return;
    const Blob cells = worker_.read(launch.cells, deadline_).array.bytes;
    for (const MappedBuffer& buffer : launch.buffers) {
      const std::uint32_t region = buffer.argument.region;
      report_.reach.push_back(reachOf(buffer, program.regions.at(region), cells, record.cellsNeeded.at(region)));
      report_.reach.back().launch = launch.launch;
    }
  }

  void addUnchecked(const Location& where) {
    const Location line{where.file, where.line};
    if (std::ranges::count(report_.unchecked, line) == 0) report_.unchecked.push_back(line);
  }

  const GuardedPlan& guarded_;
  Worker& worker_;
  const Deadline& deadline_;
  GuardReport report_;
};

}  // namespace

GuardReport readGuardReport(const GuardedPlan& guarded, Worker& worker, const Deadline& deadline) {
  return ReportReader(guarded, worker, deadline).read();
}

}  // namespace kiln
