#include "core/run/live/playback.h"

#include <algorithm>

namespace kiln {

playback::Announcements Playback::advance(const playback::Event& event, Instant now) {
  now_ = now;
  roster_.advanceTo(now);
  std::visit([this](const auto& happened) { on(happened); }, event);
  // The kernel's time passes only while frames follow one another.
  if (!(moving() || sketchesMove()) || !mayRun() || !roster_.runner()) playhead_.stopClock();
  decide();
  return std::exchange(announcements_, {});
}

std::optional<Instant> Playback::wakeAt() const {
  if (!mayRun()) return std::nullopt;
  if ((moving() || sketchesMove()) && nextFrameAt_ > now_) return nextFrameAt_;
  if (exactFrameWaits() && exactAt_ > now_) return exactAt_;
  return std::nullopt;
}

bool Playback::moving() const {
  return playing() && audience_ == Audience::Present && present_ && present_->plan.animated;
}

bool Playback::checkpointIsOld() const { return present_ && present_->plan.stateful && playhead_.checkpointIsOld(); }

Playback::StateSource Playback::stateSource() const {
  FrameInputs inputs = playhead_.inputs();
  if (!present_ || !present_->plan.stateful) return {inputs, State()};
  if (checkpointIsOld()) {
    ++inputs.frame;
    return {inputs, FrameRequest{.source = present_, .save = true}};
  }
  inputs.frame = playhead_.checkpoint().frame;
  return {inputs, playhead_.checkpoint().state};
}

void Playback::on(const playback::Clear&) {
  constexpr Milliseconds kGraceOfAClosedDocument(300);
  dropCandidate();
  if (roster_.runner()) roster_.abortAfter(*roster_.runner(), kGraceOfAClosedDocument);
  roster_.promote(std::nullopt);
  present_.reset();
  choseName_ = false;
  retimed_.reset();
  sketcher_.clear();
  exactCost_ = {};
  sketch_.reset();
  frame_ = {};
  values_.reset();
  valuesAreCurrent_ = false;
  fault_.reset();
  frameCost_ = {};
  nextFrameAt_ = now_;
  transport_ = Transport::Playing;
  permission_ = Permission::Allowed;
  on(playback::Restart());
  announce(playback::NewFrame());
  announce(playback::NewStatus());
}

void Playback::on(const playback::Show& show) {
  if (sketch_ && (show.name != name_ || show.view != view_)) wantSketch();
  choseName_ |= present_ && show.name != name_;
  name_ = show.name;
  view_ = show.view;
}

void Playback::on(const playback::Play&) {
  transport_ = Transport::Playing;
  announce(playback::NewStatus());
}

void Playback::on(const playback::Pause&) {
  transport_ = Transport::Paused;
  announce(playback::NewStatus());
}

void Playback::on(const playback::StepOnce&) {
  // A key that is held down repeats faster than a slow kernel runs.
  constexpr int kMostWaitingSteps = 100;
  steps_ = std::min(steps_ + 1, kMostWaitingSteps);
  on(playback::Pause());
}

void Playback::on(const playback::Restart&) {
  playhead_.restart();
  steps_ = 0;
  errand_.reset();
  unshown_.reset();
  rewound_.reset();
  stage_ = present_ ? Stage::Due : Stage::Settled;
  wantSketch();
  // The state that is being saved is no longer wanted.
  if (const auto* handOver = candidateIs<HandingOver>()) takeOver(handOver->successor);
}

void Playback::on(const playback::MovePointer& pointer) {
  playhead_.movePointer(pointer.x, pointer.y, pointer.buttons);
  const bool onlyThePointerMovesIt = present_ && present_->plan.usesPointer && !present_->plan.animated;
  if (!onlyThePointerMovesIt) return;
  stage_ = Stage::Due;
  wantSketch();
}

void Playback::on(const playback::Seek& seek) {
  if (!present_) return;
  playhead_.seek(seek.seconds, present_->plan.stateful);
  stage_ = Stage::Due;
  wantSketch();
}

void Playback::on(const playback::Halt&) {
  // An ordinary frame may finish, which saves the process and the kept state.
  constexpr Milliseconds kOneFrame(150);
  permission_ = Permission::Halted;
  if (roster_.runner()) roster_.abortAfter(*roster_.runner(), kOneFrame);
  for (const WorkerId spare : roster_.sparesDoing(WorkerActivity::Running)) roster_.abortAfter(spare, kOneFrame);
  sketcher_.abortAfter(kOneFrame);
  announce(playback::NewStatus());
}

void Playback::on(const playback::Proceed&) {
  if (!halted()) return;
  permission_ = Permission::Allowed;
  announce(playback::NewStatus());
}

void Playback::on(const playback::SetSeen& event) { audience_ = event.seen ? Audience::Present : Audience::Absent; }

void Playback::on(const playback::Yield&) {
  constexpr Milliseconds kTimeToParse(20);
  const bool sharesCores = moving() && present_->device.type != DeviceType::Gpu;
  if (sharesCores) nextFrameAt_ = std::max(nextFrameAt_, now_ + kTimeToParse);
}

void Playback::on(const playback::WantThumbnails& event) {
  thumbnailsTrip_.wanted = event.wanted;
  if (event.wanted && stage_ == Stage::Settled) stage_ = Stage::Drawn;
}

void Playback::on(const JobEnd& end) {
  const auto* error = std::get_if<Error>(&end.outcome);
  const auto* result = std::get_if<FrameResult>(&end.outcome);
  const auto* trial = candidateIs<OnTrial>();
  const auto* handOver = candidateIs<HandingOver>();
  if (sketcher_.owns(end.job)) {
    sketchEnded(end);
  } else if (trial != nullptr && trial->job == end.job) {
    if (error != nullptr) return trialFailed(end, *error);
    trialPassed(end, *result);
  } else if (handOver != nullptr && handOver->save == end.job) {
    stateSaved(end);
  } else if (error != nullptr && end.worker == roster_.runner()) {
    runnerFailed(end, *error);
  } else if (errand_ && errand_->job == end.job) {
    errandDone(end, *result);
  }
}

// Starts whatever the state calls for. It follows every event, so no event needs to know what it sets off.
void Playback::decide() {
  if (holds_ > 0 || candidateIs<HandingOver>() != nullptr) return;
  if (!halted()) sketchIfDue();
  if (!halted() && candidateIs<Waiting>() != nullptr) startTrial();

  const std::optional<WorkerId> runner = roster_.runner();
  if (!runner || !roster_.isIdle(*runner)) return;
  const bool pictureIsOwed = moving() || stage_ == Stage::Due || sketch_;
  const bool wantsFrame = steps_ > 0 || (pictureIsOwed && !exactFrameWaits());
  if (halted() || !wantsFrame) return rest();

  // A changed control shows at once, unless an extra frame would speed a simulation up.
  const bool urgent = stage_ == Stage::Due && !present_->plan.stateful;
  if (!moving() || urgent || now_ >= nextFrameAt_) runFrame(Purpose::Draw);
  roster_.warmSpares();
}

// No frame is to run, which leaves time for what a still picture needs.
void Playback::rest() {
  if (stage_ == Stage::Due || (sketch_ && !halted())) return;
  if (unshown_ || showsAnotherView()) {
    FrameRequest request = requestFor(present_);
    request.show = true;
    send(Purpose::ShowAgain, std::move(request));
  } else if (stage_ == Stage::Drawn) {
    stage_ = Stage::Settled;
    FrameRequest request = requestFor(present_);
    request.save = checkpointIsOld();
    request.read = !valuesAreCurrent_;
    request.thumbnails = thumbnailsTrip_.wanted;
    send(Purpose::Settle, std::move(request));
  } else if (halted()) {
    return;
  } else if (!timeIsDoubtful() || candidate_ || sketcher_.isDrawing()) {
    roster_.warmSpares();
  } else if (roster_.sparesAreIdle()) {
    retimed_ = present_;
    runFrame(Purpose::Retime);
  }
}

void Playback::fail(const Error& error) {
  fault_ = error;
  announce(error);
  announce(playback::NewStatus());
}

}  // namespace kiln
