// What can happen to a Playback, and what it has to tell the window.
#pragma once

#include "core/run/live/coarseness.h"
#include "core/run/live/job.h"

namespace kiln::playback {

// The plan is to take over from the present one, once it has run a frame.
struct Offer {
  std::shared_ptr<const Runnable> plan;
};
// It comes before the Offer of the same work, or alone for code that has no build yet. Null: that work has no sketch.
struct OfferSketch {
  std::shared_ptr<const Runnable> sketch;
};
struct AllowSketches {
  bool allowed;
};
// Between these two, the picture is exact.
struct HoldExact {};
struct ReleaseExact {};
struct SetViewport {
  Viewport viewport;
};
// Newer code has come, so an offer of any other programs lapses.
struct WithdrawAllBut {
  ProgramKeys keys;
};
// Another document.
struct Clear {};
// An empty or unknown `name` means the plan's own choice.
struct Show {
  std::string name;
  View view;
};
struct Play {};
struct Pause {};
struct StepOnce {};
struct Restart {};
struct MovePointer {
  double x;
  double y;
  int buttons;
};
struct SetKeys {
  std::set<int> down;
};
struct Seek {
  double seconds;
};
struct Halt {};
struct Proceed {};
struct Hold {};
struct Release {};
struct SetSeen {
  bool seen;
};
// Clang is about to read an edit.
struct Yield {};
struct WantValues {};
struct WantThumbnails {
  bool wanted;
};
// The time of Playback::wakeAt has come.
struct Wake {};

using Event =
    std::variant<Offer, WithdrawAllBut, Clear, Show, Play, Pause, StepOnce, Restart, MovePointer, Halt, Proceed, Hold,
                 Release, SetSeen, Yield, WantValues, WantThumbnails, Wake, JobEnd, LastPicture, OfferSketch,
                 AllowSketches, HoldExact, ReleaseExact, SetViewport, SetKeys, Seek>;

struct NewFrame {};
struct NewSketch {};
struct NewValues {
  RawValues values;
};
struct NewThumbnails {
  std::map<std::string, Picture> byResource;
};
// Of playing, halted, behind or the fault.
struct NewStatus {};

using Announcement = std::variant<NewFrame, NewSketch, NewValues, NewThumbnails, NewStatus, Printed, Error>;
using Announcements = std::vector<Announcement>;

}  // namespace kiln::playback
