// A kiln-worker process, as blocking calls. Any thread may use or destroy it, one at a time. Once a crash, a limit or
// a cancellation has ended the process it is no longer `alive`, and a new one takes its place.
//
// A wild kernel can write anywhere in that process, so the sizes and indices in its replies are checked here.
#pragma once

#include <functional>
#include <map>
#include <memory>

#include "core/base/ipc/child.h"
#include "core/base/model/device.h"
#include "core/base/model/error.h"
#include "core/base/model/frame.h"
#include "core/base/model/lattice.h"
#include "core/base/model/plan.h"
#include "core/run/session/feeds.h"

namespace kiln {

struct RunFrame;

class Worker {
public:
  explicit Worker(const Driver& driver = {});

  std::vector<DeviceInfo> devices(const Deadline& deadline);
  void open(const DeviceInfo& device, const Deadline& deadline);
  // Also learns those of the driver's macros that the program tests, for the next time that Clang reads it.
  BuildResult build(const Program& program, const Deadline& deadline);
  // Returns warnings about the inputs. An empty plan gives all memory back.
  Diagnostics load(const Plan& plan, Inputs& inputs, const Deadline& deadline);
  FrameReport run(const FrameInputs& inputs, const Deadline& deadline);
  FrameTrace trace(const FrameInputs& inputs, const Deadline& deadline);
  // The resource that the script of the last frame asked to have shown, if any.
  const std::string& shownByScript() const { return shownByScript_; }
  // The picture is a copy, which no kernel can reach.
  // The loaded plan is one that was made for `lattice`.
  Sketched sketch(const FrameInputs& inputs, const std::string& name, const View& view, const Lattice& lattice,
                  const Deadline& deadline);
  Shown show(const std::string& name, const View& view, const Deadline& deadline, std::size_t longestSide = 0);
  // Runs a frame. Meanwhile `use` gets the picture that the one before left in `name`.
  FrameReport runShowingLast(const FrameInputs& inputs, const std::string& name, const View& view,
                             const std::function<void(const Shown&)>& use, const Deadline& deadline);
  Values read(const std::string& name, const Deadline& deadline);
  State save(const Deadline& deadline);
  void restore(const State& state, const Deadline& deadline);

  // For the requests of worker_protocol.h that only tools make: TimeFrame, TimeCopy, LeaveUnwritten and ReadBinary.
  template <class Request>
  typename Request::Reply ask(const Request& request, const Deadline& deadline, const std::string& doing);

  Child& process() { return child_; }
  bool alive() const { return child_.alive(); }
  bool isOpen() const { return open_; }

private:
  struct MovingInput {
    Resource resource;
    std::shared_ptr<InputStream> stream;
  };

  RunFrame frameFor(const FrameInputs& inputs, const Deadline& deadline) const;
  Shown copiedOut(Shown shown);
  std::string runner() const { return loaded_.script ? "The script, or a kernel that it runs," : "The kernel"; }
  FrameReport noted(FrameReport report);

  BuildResult compile(const Program& program, const Deadline& deadline);

  Driver driver_;
  DeviceInfo device_;  // once it is open
  Child child_;
  bool open_ = false;
  Plan loaded_;                                // less its programs and contents
  std::map<std::uint64_t, Diagnostics> held_;  // the resources that it has, by fingerprint, with their warnings
  std::vector<MovingInput> moving_;
  Feeds feeds_;
  std::string shownByScript_;
  std::vector<Blob> pictures_;  // used again once nobody else holds them
};

}  // namespace kiln
