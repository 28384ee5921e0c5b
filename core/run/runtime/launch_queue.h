// A frame's work on its way to the device: launches and transfers in order, and how long the launches took.
#pragma once

#include "core/run/runtime/launcher.h"
#include "core/run/runtime/tracer.h"

namespace kiln {

// How a measured frame differs from an ordinary one.
struct Pace {
  bool hostClock = false;  // even where the device has a timer
  int batch = 1;           // each launch is made this often, and the times are added up
  bool clear = true;       // outputs are reset first, which also pushes other data out of the caches
  bool timesAll = false;   // however many and short the launches are
  bool traces = false;
};

class LaunchQueue {
public:
  LaunchQueue(Context& context, const Memories& memories) : context_(context), memories_(memories) {}

  void load(const Plan& plan);
  void unload() { launchers_.clear(); }

  void startFrame(const FrameInputs& inputs, Pace pace);
  // The clock, the pointer and the counters, as the next launch is to see them.
  Constants& live() { return live_; }
  // A launch is begun, perhaps changed, and then made.
  Launcher& begin(int pass);
  void launch(int pass);
  void write(ResourceWrite write);
  void swap(const ResourceSwap& swap);

  // Waits for all of it.
  const Timing& finish();
  // While this is on, launches are none of the frame's turns, as a Shadow counts them.
  void setSettingUp(bool isSettingUp) { isSettingUp_ = isSettingUp; }
  // What has been launched so far is no part of the frame's time.
  void forgetTimes();
  const FrameTrace& trace() const { return tracer_.value().trace(); }

private:
  struct Pending {
    int pass;
    cl::Event event;
  };
  struct Tally {
    std::size_t made = 0;
    std::size_t timed = 0;
    int turns = 0;  // counted only for a shadow
    Milliseconds time{};
    bool wereShort = false;  // in the frame before
  };

  bool isToBeTimed(const Tally& tally) const;
  void enqueue(int pass);
  void enqueueShadow(int pass, const Shadow& shadow);
  void collect();

  Context& context_;
  const Memories& memories_;
  std::deque<Launcher> launchers_;
  std::vector<Tally> tallies_;  // by pass
  Constants live_;
  Pace pace_;
  bool isSettingUp_ = false;
  Timing timing_;
  std::deque<Pending> pending_;  // launches that are held back point at their events
  std::vector<Blob> written_;    // the device may not have read them yet
  std::size_t queuedCommands_ = 0;
  std::size_t queuedBytes_ = 0;
  std::optional<Tracer> tracer_;
};

}  // namespace kiln
