#include "core/run/session/worker.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "core/base/ipc/worker_protocol.h"
#include "core/base/model/limits.h"
#include "core/base/model/strips.h"
#include "core/run/session/driver_macros.h"
#include "core/run/session/input_stream.h"
#include "core/run/session/replies.h"

namespace kiln {
namespace {

std::map<std::string, std::string> environmentFor(const Driver& driver) {
  std::map<std::string, std::string> environment = driver.environment;
  // Debian's loader reads the first of these, and the one that comes with CUDA the second.
  if (!driver.library.empty()) environment["OCL_ICD_VENDORS"] = environment["OCL_ICD_FILENAMES"] = driver.library;
  return environment;
}

}  // namespace

Worker::Worker(const Driver& driver) : driver_(driver), child_("kiln-worker", environmentFor(driver)) {}

template <class Request>
typename Request::Reply Worker::ask(const Request& request, const Deadline& deadline, const std::string& doing) {
  auto reply = kiln::ask<WorkerRequest, WorkerReply>(child_, request, deadline, {doing});
  if constexpr (requires { isSound(reply, loaded_); }) {
    if (!isSound(reply, loaded_)) {
      child_.end();
      throw Error(Fault::Crash, "The kernel damaged its process's memory.");
    }
  }
  return reply;
}

template FrameReport Worker::ask(const TimeFrame&, const Deadline&, const std::string&);
template Bandwidth Worker::ask(const TimeCopy&, const Deadline&, const std::string&);
template Done Worker::ask(const LeaveUnwritten&, const Deadline&, const std::string&);
template Blob Worker::ask(const ReadBinary&, const Deadline&, const std::string&);

std::vector<DeviceInfo> Worker::devices(const Deadline& deadline) {
  std::vector<DeviceInfo> devices = ask(ListDevices{}, deadline, "The search for OpenCL devices");
  for (DeviceInfo& device : devices) device.driver = driver_;
  return devices;
}

void Worker::open(const DeviceInfo& device, const Deadline& deadline) {
  ask(OpenDevice{device.index, device.name}, deadline, "Opening " + device.name);
  device_ = device;
  open_ = true;
}

BuildResult Worker::build(const Program& program, const Deadline& deadline) {
  BuildResult built = compile(program, deadline);
  learnDriverMacros(program, built, device_, [&](const Program& question) { return compile(question, deadline); });
  return built;
}

BuildResult Worker::compile(const Program& program, const Deadline& deadline) {
  const Errand errand{"The driver's compiler", limits::kCompilerBytes,
                      "Look for a macro that expands without bound, or a very long loop that is unrolled."};
  return kiln::ask<WorkerRequest, WorkerReply>(child_, BuildProgram{program.text, program.options}, deadline, errand);
}

Diagnostics Worker::load(const Plan& plan, Inputs& inputs, const Deadline& deadline) {
  LoadPlan request{plan};
  Feeds feeds(plan, inputs, deadline);
  Diagnostics warnings;
  std::map<std::uint64_t, Diagnostics> held;
  std::vector<MovingInput> moving;
  for (Resource& resource : request.plan.resources) {
    Diagnostics itsWarnings;
    if (const auto known = held_.find(resource.fingerprint); known != held_.end()) {
      itsWarnings = known->second;
    } else if (!resource.contents.empty()) {
      request.contents[resource.name] = inputs.contents(resource, itsWarnings, deadline);
    }
    warnings.insert(warnings.end(), itsWarnings.begin(), itsWarnings.end());
    held[resource.fingerprint] = itsWarnings;
    if (resource.contents.moving) moving.push_back({resource, inputs.stream(resource.contents.file)});
    resource.contents = {};
  }
  if (plan.resources.empty()) {
    pictures_.clear();
    child_.forgetMappings();
  }

  // A load that fails leaves the worker with nothing.
  loaded_ = {};
  held_.clear();
  moving_.clear();
  feeds_ = {};
  ask(request, deadline, "Loading the kernel's data");
  loaded_ = std::move(request.plan);
  loaded_.programs.clear();
  held_ = std::move(held);
  moving_ = std::move(moving);
  feeds_ = std::move(feeds);
  return warnings;
}

// With this frame of each video, and of each feed.
RunFrame Worker::frameFor(const FrameInputs& inputs, const Deadline& deadline) const {
  const FrameInputs completed = feeds_.completed(inputs, deadline);
  std::map<std::string, Blob> samples = feeds_.contentsFor(completed, deadline);
  for (const auto& [resource, stream] : moving_) {
    Diagnostics toldAtLoad;
    samples[resource.name] = Inputs::fitted(resource, stream->frame(inputs.frame, deadline), toldAtLoad, deadline);
  }
  return {completed, std::move(samples)};
}

FrameReport Worker::run(const FrameInputs& inputs, const Deadline& deadline) {
  return noted(ask(frameFor(inputs, deadline), deadline, runner()));
}

FrameTrace Worker::trace(const FrameInputs& inputs, const Deadline& deadline) {
  return ask(TraceFrame{frameFor(inputs, deadline)}, deadline, runner());
}

FrameReport Worker::noted(FrameReport report) {
  shownByScript_ = report.requests.shown;
  return report;
}

FrameReport Worker::runShowingLast(const FrameInputs& inputs, const std::string& name, const View& view,
                                   const std::function<void(const Shown&)>& use, const Deadline& deadline) {
  const StartFrame start{frameFor(inputs, deadline), name, view};
  use(copiedOut(ask(start, deadline, runner())));
  return noted(ask(FinishFrame{}, deadline, runner()));
}

Sketched Worker::sketch(const FrameInputs& inputs, const std::string& name, const View& view, const Lattice& lattice,
                        const Deadline& deadline) {
  Sketched sketched = ask(RunSketch{frameFor(inputs, deadline), name, view, lattice}, deadline, "The kernel");
  if (!sketched.picture.pixels.empty()) sketched.picture = copiedOut({sketched.picture}).picture;
  return sketched;
}

Shown Worker::show(const std::string& name, const View& view, const Deadline& deadline, std::size_t longestSide) {
  Shown shown = ask(ShowResource{name, view, longestSide}, deadline, "Reading the picture");
  // A thumbnail is a copy already.
  if (longestSide > 0) return shown;
  return copiedOut(shown);
}

// The worker draws each picture into the same shared memory.
Shown Worker::copiedOut(Shown shown) {
  constexpr std::size_t kKeptPictures = 4;
  constexpr std::size_t kPixelBytes = 4;
  Blob& pixels = shown.picture.pixels;
  std::erase_if(pictures_, [&](const Blob& blob) { return blob.size() != pixels.size(); });
  auto spare = std::ranges::find_if(pictures_, [](const Blob& blob) { return !blob.isShared(); });
  if (spare == pictures_.end()) {
    if (pictures_.size() == kKeptPictures) pictures_.erase(pictures_.begin());
    spare = pictures_.insert(pictures_.end(), Blob::zeros(pixels.size()));
  }
  inStrips(pixels.size() / kPixelBytes, [&](std::size_t first, std::size_t count) {
    const std::size_t offset = first * kPixelBytes;
    std::memcpy(spare->writable() + offset, pixels.data() + offset, count * kPixelBytes);
  });
  pixels = *spare;
  return shown;
}

Values Worker::read(const std::string& name, const Deadline& deadline) {
  return ask(ReadResource{name}, deadline, "Reading the result");
}

State Worker::save(const Deadline& deadline) { return ask(SaveState{}, deadline, "Reading the kept state"); }

void Worker::restore(const State& state, const Deadline& deadline) {
  ask(RestoreState{state}, deadline, "Restoring the kept state");
}

}  // namespace kiln
