// Answers the worker's requests on one device.
#pragma once

#include <optional>

#include "core/base/ipc/worker_protocol.h"
#include "core/run/runtime/executor.h"
#include "core/run/runtime/presenter.h"

namespace kiln {

class WorkerService {
public:
  std::vector<DeviceInfo> operator()(const ListDevices& request);
  Done operator()(const OpenDevice& request);
  BuildResult operator()(const BuildProgram& request);
  Done operator()(const LoadPlan& request);
  FrameReport operator()(const RunFrame& request);
  FrameTrace operator()(const TraceFrame& request);
  Shown operator()(const ShowResource& request);
  Shown operator()(const StartFrame& request);
  FrameReport operator()(const FinishFrame& request);
  Sketched operator()(const RunSketch& request);
  Values operator()(const ReadResource& request);
  State operator()(const SaveState& request);
  Done operator()(const RestoreState& request);
  FrameReport operator()(const TimeFrame& request);
  Bandwidth operator()(const TimeCopy& request);
  Done operator()(const LeaveUnwritten& request);
  Blob operator()(const ReadBinary& request);

private:
  std::optional<Context> context_;
  std::optional<Executor> executor_;
  std::optional<Presenter> presenter_;
};

}  // namespace kiln
