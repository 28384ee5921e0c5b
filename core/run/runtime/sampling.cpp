// The worker's answers to the requests that measure.
#include <algorithm>

#include "core/run/runtime/failure.h"
#include "core/run/runtime/service.h"

namespace kiln {

FrameReport WorkerService::operator()(const TimeFrame& request) {
  return explained("finish the frame", [&] {
    const Pace pace{
        .hostClock = request.clock == Clock::Host, .batch = request.batch, .clear = request.clear, .timesAll = true};
    const auto runFrame = [&] {
      executor_.value().restore(request.state);
      return executor_->run(request.inputs, {}, pace);
    };
    if (request.leadIn) runFrame();
    FrameReport report = runFrame();
    for (Milliseconds& time : report.timing.launches) time /= request.batch;
    return report;
  });
}

Bandwidth WorkerService::operator()(const TimeCopy& request) {
  return explained("copy a buffer", [&] {
    cl::CommandQueue& queue = context_.value().queue();
    const cl::Buffer from(context_->context(), CL_MEM_READ_WRITE, request.bytes);
    const cl::Buffer to(context_->context(), CL_MEM_READ_WRITE, request.bytes);
    // Memory that was never written is one shared page of zeros, which copies at the speed of the cache.
    const std::vector<char> ones(request.bytes, 1);
    queue.enqueueWriteBuffer(from, CL_TRUE, 0, ones.size(), ones.data());
    constexpr int kCopies = 5;
    auto fastest = std::chrono::duration<double>::max();
    for (int i = 0; i < kCopies; ++i) {
      cl::Event event;
      const auto start = std::chrono::steady_clock::now();
      queue.enqueueCopyBuffer(from, to, 0, 0, request.bytes, nullptr, &event);
      queue.finish();
      std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
      if (context_->info().timerResolutionNs > 0) {
        time = std::chrono::nanoseconds(event.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                                        event.getProfilingInfo<CL_PROFILING_COMMAND_START>());
      }
      if (time.count() > 0) fastest = std::min(fastest, time);
    }
    return Bandwidth{2.0 * static_cast<double>(request.bytes) / fastest.count()};
  });
}

}  // namespace kiln
