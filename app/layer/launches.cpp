#include "app/layer/launches.h"

#include <algorithm>
#include <utility>

#include "app/layer/commands.h"
#include "app/layer/memories.h"
#include "app/layer/snapshot.h"
#include "app/layer/stand_ins.h"

namespace kiln::layer {
namespace {

struct Ranges {
  journal::Sizes offset;
  journal::Sizes global;
  journal::Sizes local;
};

struct Tally {
  bool isOver = false;  // the orders ask for no more of its launches
  int changes = 0;      // the spool's count when a wish was last looked for
};

struct Tallies {
  std::mutex mutex;
  std::map<std::string, Tally> byKernel;
};

// Its number if this launch is to be captured. One that was wished for has the number 0.
std::optional<std::size_t> turnOf(const std::string& kernel) {
  const journal::Orders& orders = spool().orders();
  auto& tallies = lasting<Tallies>();
  const std::scoped_lock lock(tallies.mutex);
  Tally& tally = tallies.byKernel[kernel];
  const bool isOrdered = orders.count > 0 && (orders.kernels.empty() || std::ranges::count(orders.kernels, kernel) > 0);
  if (isOrdered && !tally.isOver) {
    const std::size_t number = spool().countLaunch(kernel);
    tally.isOver = number >= orders.skip + orders.count;
    if (number > orders.skip && number <= orders.skip + orders.count) return number;
  }
  const int changes = spool().counters().changes;
  if (std::exchange(tally.changes, changes) != changes && spool().takeWish(kernel)) return 0;
  return std::nullopt;
}

// The sizes of local arguments stay the program's, so they must not be outgrown.
journal::Sizes localSizeFor(const journal::Replacement& replacement, const Ranges& ranges, const KernelFacts& facts) {
  const journal::Sizes& wanted = replacement.local;
  if (wanted.size() != ranges.global.size() || (!ranges.local.empty() && ranges.global != replacement.global))
    return ranges.local;
  const bool hasLocalArguments = std::ranges::any_of(facts.arguments, [](const KernelArgument& argument) {
    return argument.passed.passed == journal::Passed::Nothing;
  });
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const bool outgrows = hasLocalArguments && (ranges.local.empty() || wanted[i] > ranges.local[i]);
    if (ranges.global[i] % wanted[i] != 0 || outgrows) return ranges.local;
  }
  return wanted;
}

class Launch {
public:
  Launch(cl_command_queue queue, cl_kernel kernel, std::shared_ptr<KernelFacts> facts, Ranges ranges,
         std::span<const cl_event> awaited)
      : queue_(queue),
        device_(infoOf<cl_device_id>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE)),
        kernel_(kernel),
        facts_(std::move(facts)),
        ranges_(std::move(ranges)),
        awaited_(awaited.begin(), awaited.end()),
        standIn_(standInFor(kernel, *facts_, device_)),
        local_(standIn_ ? localSizeFor(standIn_->replacement, ranges_, *facts_) : ranges_.local),
        command_(newCommand(journal::CommandKind::Launch, facts_->name, queue)) {}

  cl_int run(cl_event* wanted) {
    // Not after the launch, when it would keep a processor from the threads of a CPU driver as they wake.
    collectFinished();
    const std::shared_ptr<Snapshot> snapshot = snapshotIfWanted();
    // Waiting for what the program has yet to set would wait for ever.
    const bool mayWait = snapshot && !hasOpenUserEvents();
    cl_event gate = snapshot ? snapshot->takeBefore(awaited_, mayWait) : nullptr;
    if (gate != nullptr) awaited_.push_back(gate);
    writeToTrace();
    cl_event event = nullptr;
    const cl_int status = enqueue(event);
    if (gate != nullptr) driver().clReleaseEvent(gate);
    if (status != CL_SUCCESS) {
      spool().append(journal::Finished{command_.id, command_.time, command_.time, true});
      return status;
    }
    if (snapshot) snapshot->askForAfter(event);
    if (mayWait) {
      // Before another queue, or the host, can change what it has written.
      snapshot->storeAfter();
      follow(command_, event, wanted);
    } else {
      follow(command_, event, wanted, snapshot ? std::function([snapshot] { snapshot->storeAfter(); }) : nullptr);
    }
    return status;
  }

private:
  std::shared_ptr<Snapshot> snapshotIfWanted() const {
    const std::optional<std::size_t> number = turnOf(facts_->name);
    if (!number) return nullptr;
    const std::string device = textOf(driver().clGetDeviceInfo, device_, CL_DEVICE_NAME);
    const journal::ProgramSource& source = standIn_ ? standIn_->source : facts_->program->source;
    journal::Captured record{command_.id, facts_->name,   *number, device,
                             source,      ranges_.global, local_,  ranges_.offset};
    record.ownSource = journal::keyOf(facts_->program->source);
    return Snapshot::of(std::move(record), *facts_, queue_);
  }

  // Before it starts, since it may crash the program at once.
  void writeToTrace() {
    command_.global = ranges_.global;
    command_.local = local_;
    std::vector<cl_mem> counted;
    for (const KernelArgument& argument : facts_->arguments) {
      if (std::ranges::count(counted, argument.memory) == 0)
        command_.bytes += sizeOfMemory(argument.memory).value_or(0);
      counted.push_back(argument.memory);
    }
    command_.time = journal::now();
    spool().append(command_);
  }

  cl_int enqueue(cl_kernel kernel, const journal::Sizes& local, cl_event& event) const {
    const auto startOf = [](const auto& list) { return list.empty() ? nullptr : list.data(); };
    return driver().clEnqueueNDRangeKernel(queue_, kernel, ranges_.global.size(), startOf(ranges_.offset),
                                           ranges_.global.data(), startOf(local), awaited_.size(), startOf(awaited_),
                                           &event);
  }

  cl_int enqueue(cl_event& event) const {
    if (!standIn_) return enqueue(kernel_, ranges_.local, event);
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = driver().clCreateKernel(standIn_->program, facts_->name.c_str(), &status);
    if (status == CL_SUCCESS) status = passArguments(*facts_, kernel);
    if (status == CL_SUCCESS) status = enqueue(kernel, local_, event);
    if (kernel != nullptr) driver().clReleaseKernel(kernel);
    const bool runs = status == CL_SUCCESS;
    remark({runs ? journal::Happening::Replaced : journal::Happening::ReplacementIsRefused, facts_->name,
            std::to_string(status), standIn_->replacement.version});
    return runs ? status : enqueue(kernel_, ranges_.local, event);
  }

  cl_command_queue queue_;
  cl_device_id device_;
  cl_kernel kernel_;
  std::shared_ptr<KernelFacts> facts_;
  Ranges ranges_;
  std::vector<cl_event> awaited_;
  std::shared_ptr<const StandIn> standIn_;
  journal::Sizes local_;  // a replacement may have its own
  journal::Queued command_;
};

cl_int CL_API_CALL launchKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                                const size_t* global, const size_t* local, cl_uint count, const cl_event* awaited,
                                cl_event* event) {
  const std::shared_ptr<KernelFacts> facts = factsOfKernel(kernel);
  const bool isWellFormed = facts && queue != nullptr && dimensions >= 1 && dimensions <= 3 && global != nullptr &&
                            (count == 0) == (awaited == nullptr);
  // An empty range is no launch.
  if (!isWellFormed || std::count(global, global + dimensions, 0) > 0)
    return driver().clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, count, awaited, event);
  const auto sizesAt = [&](const size_t* first) {
    return first != nullptr ? journal::Sizes(first, first + dimensions) : journal::Sizes();
  };
  return Launch(queue, kernel, facts, {sizesAt(offset), sizesAt(global), sizesAt(local)}, {awaited, count}).run(event);
}

cl_int CL_API_CALL launchTask(cl_command_queue queue, cl_kernel kernel, cl_uint count, const cl_event* awaited,
                              cl_event* event) {
  constexpr size_t kOne = 1;
  return launchKernel(queue, kernel, 1, nullptr, &kOne, &kOne, count, awaited, event);
}

// The program calls what it gets here without the loader.
void* CL_API_CALL findExtension(cl_platform_id platform, const char* name) {
  const std::string function = name != nullptr ? name : "";
  void* found = driver().clGetExtensionFunctionAddressForPlatform(platform, name);
  if (found != nullptr && function == "clCommandNDRangeKernelKHR")
    remark({journal::Happening::UnseenLaunches, "", function});
  return found;
}

}  // namespace

void hookLaunches(cl_icd_dispatch& own) {
  own.clEnqueueNDRangeKernel = launchKernel;
  own.clEnqueueTask = launchTask;
  own.clGetExtensionFunctionAddressForPlatform = findExtension;
}

}  // namespace kiln::layer
