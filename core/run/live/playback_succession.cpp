// How one plan follows another: offers, trials, the hand-over of kept state, and the loss of the runner.
#include <algorithm>

#include "core/run/live/playback.h"

namespace kiln {
namespace {

// How the resources that a plan carries from frame to frame relate to those of the plan before.
enum class Inheritance { All, Some, None };

Inheritance inheritanceOf(const Plan& plan, const Plan& before) {
  int kept = 0;
  int inherited = 0;
  for (const Resource& resource : plan.resources) {
    if (!resource.keep || !resource.written) continue;
    ++kept;
    if (std::ranges::count(before.resources, resource.fingerprint, &Resource::fingerprint) > 0) ++inherited;
  }
  if (inherited == kept) return Inheritance::All;
  return inherited > 0 ? Inheritance::Some : Inheritance::None;
}

// Whether a frame of `plan` would look different with the other inputs.
bool drawsDifferently(const Plan& plan, const FrameInputs& one, const FrameInputs& other) {
  if (plan.animated) return one.frame != other.frame || one.time != other.time;
  return plan.usesPointer && one.pointer != other.pointer;
}

}  // namespace

// How long work that nobody wants may go on. Ending it costs a warm worker.
Milliseconds Playback::grace() const { return Milliseconds(1000) + 3 * frameCost_; }

bool Playback::runnerCanTake(const Runnable& plan) const {
  const std::optional<WorkerId> runner = roster_.runner();
  if (!runner) return false;
  const bool stuck = roster_.busyFor(*runner) > grace();
  return !stuck && roster_.deviceOf(*runner) == plan.device && roster_.hasLaunched(*runner, plan.keys);
}

void Playback::on(const playback::Offer& offer) {
  const Runnable& plan = *offer.plan;
  const bool rewindWasSeen = rewound_ && std::ranges::count(frame_.diagnostics, *rewound_) > 0;
  if (rewindWasSeen && plan.keys != present_->keys) rewound_.reset();

  if (runnerCanTake(plan)) {
    dropCandidate();
    adopt(offer.plan);
  } else if (candidate_ && candidate_->plan->keys == plan.keys && candidate_->plan->device == plan.device) {
    // Only values have changed, so a trial that is under way still counts.
    candidate_->plan = offer.plan;
  } else {
    dropCandidate();
    candidate_ = Candidate{offer.plan, Waiting()};
  }
  fault_.reset();
  announce(playback::NewStatus());
}

void Playback::on(const playback::WithdrawAllBut& event) {
  if (candidate_ && candidate_->plan->keys != event.keys) dropCandidate();
}

void Playback::dropCandidate() {
  if (const auto* trial = candidateIs<OnTrial>()) roster_.abortAfter(trial->worker, grace());
  candidate_.reset();
}

// A simulation's trial starts from nothing and is thrown away; any other plan's is simply its first frame.
void Playback::startTrial() {
  const std::shared_ptr<const Runnable>& plan = candidate_->plan;
  // The user has chosen another device, and a plan for that one is on its way.
  if (plan->device != roster_.device()) return;
  const std::optional<WorkerId> spare = roster_.spareFor(plan->keys);
  if (!spare) return;
  FrameRequest request = requestFor(plan);
  request.restore = State();
  request.run = true;
  request.show = !plan->plan.stateful;
  if (plan->plan.stateful) request.inputs = {};
  candidate_->state = OnTrial{plan, *spare, roster_.perform(*spare, std::move(request))};
}

void Playback::trialFailed(const JobEnd& end, const Error& error) {
  // Values that have changed since may be the very cure.
  const bool hasNewValues = candidateIs<OnTrial>()->tried != candidate_->plan;
  const bool wasCutShort = error.fault() == Fault::Cancelled && !halted();
  if (hasNewValues || wasCutShort) {
    candidate_->state = Waiting();
    return;
  }
  candidate_.reset();
  // The sketch of code that fails is no picture to go on with.
  sketcher_.want(nullptr);
  sketcher_.dropIfOutdated();
  publishPrinted(end);
  fail(error);
}

void Playback::trialPassed(const JobEnd& end, FrameResult result) {
  const std::shared_ptr<const Runnable> tried = candidateIs<OnTrial>()->tried;
  const std::optional<WorkerId> old = roster_.runner();
  // The old code's frame has to end before its state can be saved, however quick the new code is.
  const Milliseconds graceOfOldCode = grace();
  if (result.frame.timing) frameCost_ = result.frame.timing->kernel();
  result.frame.crowded = tried->device.type != DeviceType::Gpu && (moving() || !roster_.allAreIdle());
  noteExactCost(result.frame, end.took);

  if (!canSucceed(end.worker)) {
    candidate_->state = Waiting();
    return;
  }
  if (old && tried->plan.stateful && checkpointIsOld()) {
    FrameRequest request = requestFor(present_);
    request.save = true;
    candidate_->state = HandingOver{end.worker, roster_.perform(*old, std::move(request))};
    roster_.abortAfter(*old, std::max(graceOfOldCode, grace()));
    return;
  }
  const bool restartedSince = result.frame.inputs.frame > playhead_.inputs().frame;
  const bool isFirstFrame = tried == candidate_->plan && !tried->plan.stateful && !restartedSince;
  takeOver(end.worker);
  if (isFirstFrame) showTrial(end, std::move(result));
}

void Playback::stateSaved(const JobEnd& end) {
  const WorkerId successor = candidateIs<HandingOver>()->successor;
  if (const auto* saved = std::get_if<FrameResult>(&end.outcome)) {
    playhead_.keep({*saved->state, playhead_.inputs().frame + 1});
  } else {
    loseRunner(std::get<Error>(end.outcome));
  }
  takeOver(successor);
}

// Since its trial began, a worker may have been given a build, or been told to close.
bool Playback::canSucceed(WorkerId worker) const {
  return roster_.isIdle(worker) && roster_.deviceOf(worker) == roster_.device();
}

void Playback::takeOver(WorkerId worker) {
  if (!canSucceed(worker)) {
    candidate_->state = Waiting();
    return;
  }
  if (const std::optional<WorkerId> old = roster_.runner()) {
    const bool stuck = roster_.busyFor(*old) > grace();
    roster_.abortAfter(*old, stuck ? Milliseconds() : grace());
  }
  roster_.promote(worker);
  playhead_.detach();
  errand_.reset();
  unshown_.reset();
  adopt(candidate_->plan);
  candidate_.reset();
  announce(playback::NewStatus());
}

void Playback::showTrial(const JobEnd& end, FrameResult result) {
  playhead_.attachDrawn();
  const bool outdated = !moving() && drawsDifferently(present_->plan, result.frame.inputs, playhead_.inputs());
  stage_ = outdated ? Stage::Due : Stage::Drawn;
  publishPrinted(end);
  publishFrame(result.frame);
  publishReadings(result);
}

void Playback::adopt(std::shared_ptr<const Runnable> plan) {
  const bool stateful = plan->plan.stateful;
  const Inheritance inheritance = present_ ? inheritanceOf(plan->plan, present_->plan) : Inheritance::None;
  // Kernels often seed themselves on frame 0, so kept memory that starts afresh takes the clock with it.
  if (!stateful) {
    playhead_.keep({});
  } else if (inheritance == Inheritance::None) {
    playhead_.restart();
  } else if (inheritance == Inheritance::Some) {
    playhead_.startAfresh();
  }
  const bool simulationEnds = !stateful || inheritance != Inheritance::All;
  if (simulationEnds) {
    rewound_.reset();
    if (errand_) errand_->saves = false;
  }
  if (present_ && !hasSameScript(present_->plan, plan->plan)) choseName_ = false;
  constexpr Milliseconds kTimeToSettle(500);
  retimeAt_ = now_ + kTimeToSettle;
  sketcher_.dropIfOutdated();
  present_ = std::move(plan);
  stage_ = Stage::Due;
}

void Playback::loseRunner(const Error& cause) {
  if (checkpointIsOld()) {
    const std::string message = "The simulation went back from frame " + std::to_string(playhead_.inputs().frame) +
                                " to frame " + std::to_string(playhead_.checkpoint().frame) +
                                ", because its kept state was lost. " + cause.what();
    rewound_ = Diagnostic{Severity::Warning, {}, message};
  }
  roster_.promote(std::nullopt);
  playhead_.detach();
  errand_.reset();
  unshown_.reset();
  stage_ = Stage::Settled;
}

// An edited script needs no build, so it goes straight to the runner, with no trial. If it fails there, the plan that
// drew the last picture goes on.
bool Playback::fallBackToLastScript(const Error& error) {
  const std::shared_ptr<const Runnable> last = frame_.source;
  const bool onlyTheScriptIsNew = last && last->keys == present_->keys && last->device == present_->device &&
                                  !hasSameScript(last->plan, present_->plan);
  if (!onlyTheScriptIsNew || candidate_ || error.fault() == Fault::Cancelled) return false;
  if (costsTheProcess(error)) {
    loseRunner(error);
    candidate_ = Candidate{last, Waiting()};
  } else {
    errand_.reset();
    adopt(last);
  }
  fail(error);
  return true;
}

void Playback::runnerFailed(const JobEnd& end, const Error& error) {
  const bool wasErrand = errand_ && errand_->job == end.job;
  // Whoever asked for values or for the state hears of this, and the runner is none the worse.
  if (!wasErrand && !costsTheProcess(error)) return;
  // A script that has been edited since is no matter.
  if (error.code() == DiagnosticCode::ScriptFailed && errand_->source != present_) return errand_.reset();
  const bool wasCutShort = error.fault() == Fault::Cancelled && !halted();
  const bool presentPlanIsToBlame = wasErrand && errand_->source == present_ && !wasCutShort;
  publishPrinted(end);
  if (presentPlanIsToBlame && fallBackToLastScript(error)) return;
  loseRunner(error);

  if (const auto* handOver = candidateIs<HandingOver>()) return takeOver(handOver->successor);
  if (candidate_) return;
  if (!presentPlanIsToBlame) {
    candidate_ = Candidate{present_, Waiting()};
    return;
  }
  permission_ = Permission::Halted;
  fail(error);
}

}  // namespace kiln
