// Decides which frame runs when, and on which worker. It owns what must outlive a worker: the clock, the picture and
// the kept state.
//
// It is a pure state machine. Events and the time come in, jobs are booked in the roster, and announcements come out.
// After every event, the picture is that of the last plan offered, or is about to be, or `halted` or `fault` says why
// not. New code goes through these states, while the old code runs on:
//
//   Waiting ──a spare is free──▶ OnTrial ──it drew──▶ HandingOver ──the state is saved──▶ it is the present plan
//
// Only a simulation has a state to hand over. Code that the runner has launched before needs no trial.
#pragma once

#include "core/run/live/exact_cost.h"
#include "core/run/live/playback_events.h"
#include "core/run/live/playhead.h"
#include "core/run/live/roster.h"
#include "core/run/live/sketcher.h"

namespace kiln {

class Playback {
public:
  // Where to get the kept state for running the frame of `inputs` elsewhere: here, or by a request to the runner.
  struct StateSource {
    FrameInputs inputs;
    std::variant<State, FrameRequest> state;
  };

  explicit Playback(Roster& roster) : roster_(roster), sketcher_(roster) {}

  playback::Announcements advance(const playback::Event& event, Instant now);
  // When the next frame is due. There is none while the picture rests.
  std::optional<Instant> wakeAt() const;

  bool playing() const { return transport_ == Transport::Playing; }
  bool halted() const { return permission_ == Permission::Halted; }
  bool mayRun() const { return !halted() && holds_ == 0; }
  // Whether a plan has been offered whose first frame has not begun on the runner.
  bool behind() const { return candidate_ || stage_ == Stage::Due; }
  const std::optional<Error>& fault() const { return fault_; }
  // Those of the frame that is running, or that ran or failed last.
  const FrameInputs& inputs() const { return playhead_.inputs(); }
  const Frame& frame() const { return frame_; }
  const std::optional<RawValues>& values() const { return values_; }
  bool valuesAreCurrent() const { return valuesAreCurrent_ && !sketch_; }
  // What is on screen in place of `frame`, which is then an older one.
  const std::optional<Sketch>& sketch() const { return sketch_; }
  bool needsSketches() const { return sketchesAllowed_ && exactCost_.isHigh(); }
  // Whether the sketch of new code is being built.
  bool awaitsFirstLook() const;
  StateSource stateSource() const;

private:
  enum class Transport { Playing, Paused };
  enum class Permission { Allowed, Halted };
  enum class Audience { Present, Absent };
  // What the picture of the present plan still needs, if it does not move.
  enum class Stage {
    Due,      // a frame
    Drawn,    // its raw values, thumbnails and checkpoint
    Settled,  // nothing
  };
  enum class Purpose { Draw, Retime, ShowAgain, Settle };

  struct Waiting {};
  struct OnTrial {
    std::shared_ptr<const Runnable> tried;  // the candidate's programs, perhaps with older values
    WorkerId worker;
    JobId job;
  };
  struct HandingOver {
    WorkerId successor;
    JobId save;
  };
  struct Candidate {
    std::shared_ptr<const Runnable> plan;
    std::variant<Waiting, OnTrial, HandingOver> state;
  };

  // The runner's job, for as long as its answer is wanted.
  struct Errand {
    JobId job;
    Purpose purpose;
    std::shared_ptr<const Runnable> source;
    bool shows;
    bool saves;
    std::optional<Frame> last;  // whose picture it sends early
  };

  // Reading back costs time, so while the picture moves it is done only now and then.
  struct SideTrip {
    bool wanted = false;
    std::optional<Instant> last;
    bool take(Instant now);
  };

  // playback.cpp: the user's events, and what to do next.
  void on(const playback::Clear&);
  void on(const playback::Show& show);
  void on(const playback::Play&);
  void on(const playback::Pause&);
  void on(const playback::StepOnce&);
  void on(const playback::Restart&);
  void on(const playback::MovePointer& pointer);
  void on(const playback::SetKeys& keys) { playhead_.setKeys(keys.down); }
  void on(const playback::Seek& seek);
  void on(const playback::Halt&);
  void on(const playback::Proceed&);
  void on(const playback::Hold&) { ++holds_; }
  void on(const playback::Release&) { --holds_; }
  void on(const playback::SetSeen& event);
  void on(const playback::Yield&);
  void on(const playback::WantValues&) { valuesTrip_.wanted = true; }
  void on(const playback::WantThumbnails& event);
  void on(const playback::Wake&) {}
  void on(const JobEnd& end);
  void decide();
  void rest();
  bool moving() const;
  bool checkpointIsOld() const;
  void announce(playback::Announcement announcement) { announcements_.push_back(std::move(announcement)); }
  void fail(const Error& error);

  // playback_succession.cpp: how one plan follows another.
  void on(const playback::Offer& offer);
  void on(const playback::WithdrawAllBut& event);
  template <class CandidateState>
  const CandidateState* candidateIs() const {
    return candidate_ ? std::get_if<CandidateState>(&candidate_->state) : nullptr;
  }
  Milliseconds grace() const;
  bool runnerCanTake(const Runnable& plan) const;
  void dropCandidate();
  void startTrial();
  void trialFailed(const JobEnd& end, const Error& error);
  void trialPassed(const JobEnd& end, FrameResult result);
  void stateSaved(const JobEnd& end);
  bool canSucceed(WorkerId worker) const;
  void takeOver(WorkerId worker);
  void showTrial(const JobEnd& end, FrameResult result);
  void adopt(std::shared_ptr<const Runnable> plan);
  void loseRunner(const Error& cause);
  bool fallBackToLastScript(const Error& error);
  void runnerFailed(const JobEnd& end, const Error& error);

  // playback_frames.cpp: the runner's jobs.
  void on(const LastPicture& picture);
  std::string nameShownOf(const Plan& plan) const;
  bool showsAnotherView() const;
  bool timeIsDoubtful() const;
  FrameRequest requestFor(const std::shared_ptr<const Runnable>& source) const;
  void runFrame(Purpose purpose);
  std::optional<Frame> overlap(FrameRequest& request);
  Milliseconds frameInterval() const;
  void send(Purpose purpose, FrameRequest request, std::optional<Frame> last = {});
  void errandDone(const JobEnd& end, FrameResult result);
  void publishFrame(Frame frame);
  void publishReadings(FrameResult& result);
  void publishPrinted(const JobEnd& end);

  // playback_sketches.cpp: when a sketch stands in for the exact picture.
  void on(const playback::OfferSketch& offer);
  void on(const playback::AllowSketches& event) { sketchesAllowed_ = event.allowed; }
  void on(const playback::HoldExact&) { ++exactHolds_; }
  void on(const playback::ReleaseExact&) { --exactHolds_; }
  void on(const playback::SetViewport& event);
  void wantSketch();
  bool canShow(const Runnable* sketch) const;
  bool isOfNewCode(const Runnable* sketch) const;
  bool isWorthShowing(const Runnable* sketch) const;
  bool sketchesMove() const;
  bool exactFrameWaits() const;
  bool exactTimeIsDue() const;
  FrameRequest sketchRequestFor(const Runnable& sketch);
  void sketchIfDue();
  void sketchEnded(const JobEnd& end);
  void noteExactCost(const Frame& frame, Milliseconds took);
  bool replacesTheSketch(const Frame& frame) const;

  Roster& roster_;
  Instant now_;
  playback::Announcements announcements_;

  // What the user wants.
  Transport transport_ = Transport::Playing;
  Permission permission_ = Permission::Allowed;
  Audience audience_ = Audience::Present;
  int holds_ = 0;
  int steps_ = 0;
  std::string name_;
  bool choseName_ = false;  // since the script was last edited, so the script's `show` yields
  View view_;
  SideTrip valuesTrip_;
  SideTrip thumbnailsTrip_;

  // What runs.
  std::shared_ptr<const Runnable> present_;
  std::optional<Candidate> candidate_;
  Stage stage_ = Stage::Settled;
  Playhead playhead_;
  std::optional<Errand> errand_;
  std::optional<Frame> unshown_;             // has run, and its picture is still on the device
  std::shared_ptr<const Runnable> retimed_;  // has had its second timing
  Milliseconds frameCost_{};
  Instant nextFrameAt_;

  // Sketches.
  Sketcher sketcher_;
  ExactCost exactCost_;
  Viewport viewport_;
  bool sketchesAllowed_ = true;
  int exactHolds_ = 0;
  bool sketchIsDue_ = false;  // something has changed since the last
  Instant exactAt_;           // until then, a change may be part of a drag
  Instant retimeAt_;

  // What the user sees.
  Frame frame_;
  std::optional<Sketch> sketch_;
  std::optional<RawValues> values_;
  bool valuesAreCurrent_ = false;
  std::optional<Error> fault_;
  std::optional<Diagnostic> rewound_;  // goes with every frame, from a loss of kept state until the next edit
};

}  // namespace kiln
