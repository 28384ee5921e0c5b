#include "core/run/runtime/service.h"

#include "core/run/runtime/devices.h"
#include "core/run/runtime/failure.h"

namespace kiln {

std::vector<DeviceInfo> WorkerService::operator()(const ListDevices& /*request*/) {
  std::vector<DeviceInfo> devices;
  for (const cl::Device& device : allDevices()) {
    devices.push_back(
        explained("describe a device", [&] { return describeDevice(device, static_cast<int>(devices.size())); }));
  }
  return devices;
}

Done WorkerService::operator()(const OpenDevice& request) {
  const std::vector<cl::Device> devices = allDevices();
  const Error gone(Fault::NoDevice, request.name + " is no longer there. Search for devices again.");
  if (static_cast<std::size_t>(request.index) >= devices.size()) throw Error(gone);
  try {
    DeviceInfo info = describeDevice(devices[request.index], request.index);
    if (info.name != request.name) throw Error(gone);
    context_.emplace(devices[request.index], std::move(info));
  } catch (const cl::Error& error) {
    throw Error(Fault::NoDevice, explain(error, "open the device").what());
  }
  executor_.emplace(*context_);
  presenter_.emplace(*context_);
  return {};
}

BuildResult WorkerService::operator()(const BuildProgram& request) {
  return explained("build the program", [&] { return context_.value().build(request.text, request.options).result; });
}

Done WorkerService::operator()(const LoadPlan& request) {
  presenter_.value().keepOnlyFor(request.plan);
  executor_.value().load(request.plan, request.contents);
  return {};
}

FrameReport WorkerService::operator()(const RunFrame& request) {
  return explained("finish the frame", [&] { return executor_.value().run(request.inputs, request.contents); });
}

FrameTrace WorkerService::operator()(const TraceFrame& request) {
  return explained("finish the frame", [&] {
    executor_.value().run(request.frame.inputs, request.frame.contents, {.traces = true});
    return executor_->trace();
  });
}

Shown WorkerService::operator()(const ShowResource& request) {
  return explained("read '" + request.name + "' back", [&] {
    return presenter_.value().show(executor_.value().memory(request.name), request.view, request.longestSide);
  });
}

Shown WorkerService::operator()(const StartFrame& request) {
  return explained("start the frame", [&] {
    return presenter_.value().showDuring(executor_.value().memory(request.name), request.view,
                                         [&] { executor_->start(request.frame.inputs, request.frame.contents); });
  });
}

FrameReport WorkerService::operator()(const FinishFrame& /*request*/) {
  return explained("finish the frame", [&] { return executor_.value().finish(); });
}

Sketched WorkerService::operator()(const RunSketch& request) {
  return explained("sketch the frame", [&] {
    Memory& memory = executor_.value().memory(request.name);
    const Resource& resource = memory.resource();
    memory.leaveUnwritten();
    memory.map([&](const MappedPicture& picture) { markSamples(resource, picture, request.lattice); });
    Sketched sketched{executor_->run(request.frame.inputs, request.frame.contents)};
    std::optional<Array> samples;
    memory.map([&](const MappedPicture& picture) { samples = gatherSamples(resource, picture, request.lattice); });
    if (samples) sketched.picture = presenter_.value().paint(*samples, request.view);
    return sketched;
  });
}

Values WorkerService::operator()(const ReadResource& request) {
  return explained("read '" + request.name + "' back",
                   [&] { return Presenter::read(executor_.value().memory(request.name)); });
}

State WorkerService::operator()(const SaveState& /*request*/) {
  return explained("read the kept resources back", [&] { return executor_.value().save(); });
}

Done WorkerService::operator()(const RestoreState& request) {
  explained("restore the kept resources", [&] { executor_.value().restore(request.state); });
  return {};
}

Done WorkerService::operator()(const LeaveUnwritten& request) {
  for (const std::string& name : request.names) executor_.value().memory(name).leaveUnwritten();
  return {};
}

Blob WorkerService::operator()(const ReadBinary& request) {
  return explained("give the program's binary", [&] {
    const auto binaries = context_.value().build(request.text, request.options).program.getInfo<CL_PROGRAM_BINARIES>();
    return Blob::copyOf(reinterpret_cast<const std::byte*>(binaries.at(0).data()), binaries.at(0).size());
  });
}

}  // namespace kiln
