// The requests that kiln-worker answers.
#pragma once

#include "core/base/ipc/protocol.h"
#include "core/base/model/device.h"
#include "core/base/model/frame.h"
#include "core/base/model/lattice.h"
#include "core/base/model/plan.h"
#include "core/base/model/view.h"

namespace kiln {

struct ListDevices {
  using Reply = std::vector<DeviceInfo>;
  bool all = true;
};

struct OpenDevice {
  using Reply = Done;
  int index = 0;
  std::string name;  // another device in its place is refused
};

struct BuildProgram {
  using Reply = BuildResult;
  std::string text;
  std::string options;
};

// Resources that keep their fingerprint keep their memory and its contents.
struct LoadPlan {
  using Reply = Done;
  Plan plan;
  std::map<std::string, Blob> contents;  // device bytes, for the new resources that do not start as zeros
};

struct RunFrame {
  using Reply = FrameReport;
  FrameInputs inputs;
  std::map<std::string, Blob> contents;  // this frame of each video
};

// Runs a frame too.
struct TraceFrame {
  using Reply = FrameTrace;
  RunFrame frame;
};

// The pixels of its reply are the worker's own, and change with the next request.
struct ShowResource {
  using Reply = Shown;
  std::string name;
  View view;
  std::size_t longestSide = 0;  // for a thumbnail; 0 keeps the size
};

// Starts a frame, and shows what the one before it left while it runs. FinishFrame must come next.
struct StartFrame {
  using Reply = Shown;
  RunFrame frame;
  std::string name;
  View view;
};

struct FinishFrame {
  using Reply = FrameReport;
  bool all = true;
};

// Runs a frame of a plan that was made for `lattice`.
struct RunSketch {
  using Reply = Sketched;
  RunFrame frame;
  std::string name;
  View view;
  Lattice lattice;
};

struct ReadResource {
  using Reply = Values;
  std::string name;
};

struct SaveState {
  using Reply = State;
  bool all = true;
};

// What `state` lacks starts afresh, so an empty one is a reset.
struct RestoreState {
  using Reply = Done;
  State state;
};

// One sample: a frame from `state`, with its times given for a single launch however many were made.
struct TimeFrame {
  using Reply = FrameReport;
  FrameInputs inputs;
  State state;
  Clock clock = Clock::Device;
  int batch = 1;        // how often each launch is made; above 1 only if none reads what it writes
  bool leadIn = false;  // run the same frame first, untimed
  bool clear = true;    // start the outputs afresh, as a frame does; needless if no launch reads what it writes
};

struct Bandwidth {
  double bytesPerSecond = 0;  // read and written together
};

struct TimeCopy {
  using Reply = Bandwidth;
  std::size_t bytes = 0;
};

// These resources of the loaded plan are never zeroed, so that a simulator can tell what no kernel has written.
struct LeaveUnwritten {
  using Reply = Done;
  std::vector<std::string> names;
};

// The driver's own form of a program that builds.
struct ReadBinary {
  using Reply = Blob;
  std::string text;
  std::string options;
};

using WorkerRequest = std::variant<ListDevices, OpenDevice, BuildProgram, LoadPlan, RunFrame, ShowResource, StartFrame,
                                   FinishFrame, ReadResource, SaveState, RestoreState, TimeFrame, TimeCopy,
                                   LeaveUnwritten, ReadBinary, RunSketch, TraceFrame>;
using WorkerReply = std::variant<Failure, Done, std::vector<DeviceInfo>, BuildResult, FrameReport, Shown, Values, State,
                                 Bandwidth, Blob, Sketched, FrameTrace>;

}  // namespace kiln
