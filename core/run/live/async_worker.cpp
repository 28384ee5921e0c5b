#include "core/run/live/async_worker.h"

#include <QRandomGenerator>
#include <QScopeGuard>

#include "core/run/instrument/lean_build.h"
#include "core/run/live/view_inputs.h"

namespace kiln {
namespace {

constexpr std::size_t kMostPrinted = std::size_t{64} << 10;
constexpr std::size_t kThumbnailSide = 160;

// The text is new each time, because a driver that finds it in its cache loads nothing.
Plan warmingPlan() {
  const Element pixel = Element::vector(Scalar::Float, 4);
  const std::string text = "kernel void warm(global float4* x) { x[0] = sin(x[0] + " +
                           std::to_string(QRandomGenerator::global()->generate()) + ".0f); }";
  return {.programs = {{text}},
          .resources = {{.name = "x", .shape = {pixel}, .stored = pixel, .written = true}},
          .launches = {{.name = "warm", .kernel = "warm", .arguments = {MemoryArgument{0, true}}, .global = {1}}},
          .steps = {{.launch = 0}}};
}

// A kernel can take the whole machine down, so its text must be on disk before it runs.
void waitUntilStored(const Runnable& source, const std::stop_token& stop) {
  constexpr Milliseconds kBetweenChecks(20);
  if (!source.stored.valid()) return;
  while (source.stored.wait_for(kBetweenChecks) != std::future_status::ready) {
    if (stop.stop_requested()) throw Error(Fault::Cancelled, "The kernel was stopped.");
  }
}

// Reads the picture or the values that `request` asks for.
void readShown(Worker& device, const Plan& plan, const FrameRequest& request, FrameResult& result,
               const Deadline& deadline) {
  const std::string& name = result.frame.name;
  const Resource* shown = plan.find(name);
  if (shown == nullptr) return;
  const bool isPicture = isShownAsPicture(shown->shape, request.view);
  Milliseconds download{};
  if (request.show && isPicture) {
    const Shown pixels = device.show(name, request.view, deadline);
    result.frame.picture = pixels.picture;
    download = pixels.download;
  }
  if (request.read || (request.show && !isPicture)) {
    RawValues& raw = result.values.emplace(RawValues{name, request.inputs.frame});
    for (const ViewInput& input : inputsOfView(plan, name, request.view)) {
      const Values values = device.read(input.resource, deadline);
      raw.*input.destination = values.array;
      if (!isPicture) download += values.download;
    }
  }
  if (result.frame.timing) result.frame.timing->download = download;
}

std::map<std::string, Picture> readThumbnails(Worker& device, const Plan& plan, const Deadline& deadline) {
  std::map<std::string, Picture> thumbnails;
  for (const Resource& resource : plan.resources) {
    if (!isShownAsPicture(resource.shape, {})) continue;
    thumbnails[resource.name] = device.show(resource.name, {}, deadline, kThumbnailSide).picture;
  }
  return thumbnails;
}

}  // namespace

AsyncWorker::AsyncWorker(const DeviceInfo& device, std::unique_ptr<Worker> started, std::shared_ptr<Inputs> inputs,
                         Listener listener)
    : engine_(device, std::move(started), std::move(inputs)), listener_(std::move(listener)) {
  engine_.setOutput([this](Stream stream, std::string_view text) {
    if (stream != Stream::Out) return;
    const std::string_view kept = text.substr(0, kMostPrinted - printing_.text.size());
    printing_.text += kept;
    printing_.droppedBytes += text.size() - kept.size();
  });
}

void AsyncWorker::start(Roster::Start order) {
  const auto report = [this, worker = order.worker, id = order.id](JobOutcome outcome) {
    listener_.ended({worker, id, std::move(outcome), std::exchange(printed_, {})});
  };
  const auto work = [this, order = std::move(order)](const std::stop_token& stop) {
    // What a kernel printed before it crashed is wanted most of all.
    const auto passPrinted = qScopeGuard([this] {
      if (printing_.text.empty()) return;
      tasks_.tell([this, printed = std::exchange(printing_, {})] { printed_ = printed; });
    });
    const Deadline deadline{stop, order.limit};
    return std::visit([&](const auto& job) { return carryOut(job, order.id, deadline); }, order.job);
  };
  tasks_.post(work, report, report);
}

// The engine replaces a process that has died, and what that one had loaded is gone.
Worker& AsyncWorker::worker(const Deadline& deadline) {
  Worker& worker = engine_.worker(deadline);
  const int processId = worker.process().processId();
  if (processId != processId_) loaded_.reset();
  processId_ = processId;
  return worker;
}

JobOutcome AsyncWorker::carryOut(Chore chore, JobId, const Deadline& deadline) {
  const bool hadPlan = loaded_ != nullptr;
  loaded_.reset();
  switch (chore) {
    case Chore::Warm: {
      Worker& device = worker(deadline);
      device.load(warmingPlan(), engine_.inputs(), deadline);
      device.run({}, deadline);
      device.show("x", {}, deadline);
      break;
    }
    case Chore::Unload:
      if (hadPlan) worker(deadline).load({}, engine_.inputs(), deadline);
      break;
    case Chore::Close: engine_.dismiss(); break;
  }
  return {};
}

JobOutcome AsyncWorker::carryOut(const BuildRequest& request, JobId, const Deadline& deadline) {
  std::vector<BuildResult> results;
  results.reserve(request.programs.size());
  for (const Program& program : request.programs) results.push_back(worker(deadline).build(program, deadline));
  return results;
}

JobOutcome AsyncWorker::carryOut(const FrameRequest& request, JobId id, const Deadline& deadline) {
  Worker& device = worker(deadline);
  if (request.source->sketch) return sketch(device, request, deadline);
  const bool hasLastFrame = loaded_ == request.source && !request.restore;
  load(device, request, deadline);

  FrameResult result{.frame = {loaded_, request.name, request.view, request.inputs}};
  if (request.restore) device.restore(*request.restore, deadline);
  if (request.save) result.state = device.save(deadline);
  if (request.run) {
    const FrameReport report = run(device, request, id, request.showLast && hasLastFrame, deadline);
    if (!request.source->variant) result.frame.timing = report.timing;
    Diagnostics& diagnostics = result.frame.diagnostics;
    diagnostics = inputWarnings_;
    diagnostics.insert(diagnostics.end(), report.diagnostics.begin(), report.diagnostics.end());
    result.frame.requests = report.requests;
    if (request.followsScript && loaded_->plan.find(report.requests.shown) != nullptr)
      result.frame.name = report.requests.shown;
  }
  readShown(device, loaded_->plan, request, result, deadline);
  if (request.thumbnails) result.thumbnails = readThumbnails(device, loaded_->plan, deadline);
  return result;
}

void AsyncWorker::load(Worker& device, const FrameRequest& request, const Deadline& deadline) {
  // In a new process, a simulation would go on from its initial contents as if nothing had happened.
  const bool continuesSimulation = request.source->plan.stateful && !request.restore;
  const bool needsEarlierResults = !request.run || continuesSimulation;
  if (needsEarlierResults && !loaded_)
    throw Error(Fault::Crash, "The kernel's process was ended, and its results with it.");
  if (!request.run || loaded_ == request.source) return;
  loaded_.reset();
  inputWarnings_ = device.load(request.source->plan, engine_.inputs(), deadline);
  loaded_ = request.source;
}

FrameResult AsyncWorker::sketch(Worker& device, const FrameRequest& request, const Deadline& deadline) {
  if (loaded_ != request.source || loadedLattice_ != std::pair(request.name, request.lattice))
    loadSketch(device, request, deadline);
  waitUntilStored(*request.source, deadline.stop);
  const Sketched sketched = device.sketch(request.inputs, request.name, request.view, request.lattice, deadline);
  return {.frame = {loaded_, request.name, request.view, request.inputs, sketched.picture, sketched.report.timing},
          .lattice = request.lattice};
}

void AsyncWorker::loadSketch(Worker& device, const FrameRequest& request, const Deadline& deadline) {
  const Runnable& source = *request.source;
  loaded_.reset();
  Plan plan = onLattice({source.plan, source.sketch->pictures}, request.name, request.lattice);
  Program& program = plan.programs[plan.launches.back().program];
  if (source.keys == notLean_) undoLeanBuild(program);
  try {
    device.load(plan, engine_.inputs(), deadline);
  } catch (const Error& error) {
    if (error.fault() != Fault::Build || !undoLeanBuild(program)) throw;
    notLean_ = source.keys;
    device.load(plan, engine_.inputs(), deadline);
  }
  loaded_ = request.source;
  loadedLattice_ = {request.name, request.lattice};
}

FrameReport AsyncWorker::run(Worker& device, const FrameRequest& request, JobId id, bool showLast,
                             const Deadline& deadline) {
  waitUntilStored(*request.source, deadline.stop);
  if (!showLast) return device.run(request.inputs, deadline);
  const auto sendLast = [&](const Shown& last) {
    tasks_.tell([this, id, last] { listener_.sentLastPicture({id, last}); });
  };
  return device.runShowingLast(request.inputs, request.name, request.view, sendLast, deadline);
}

}  // namespace kiln
