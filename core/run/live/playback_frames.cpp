// The runner's jobs: what each asks for, and what becomes of its answer.
#include <algorithm>

#include "core/run/live/frame_time.h"
#include "core/run/live/playback.h"

namespace kiln {
namespace {

constexpr Milliseconds kFrameInterval(16);  // just under a sixtieth of a second, in a timer's whole milliseconds
constexpr Milliseconds kSlowFrame(1000.0 / 60 / 2);  // half the time that a frame may take
constexpr Milliseconds kSideTripInterval(200);

}  // namespace

bool Playback::SideTrip::take(Instant now) {
  const bool tooSoon = last && now - *last <= kSideTripInterval;
  if (!wanted || tooSoon) return false;
  last = now;
  return true;
}

std::string Playback::nameShownOf(const Plan& plan) const {
  const std::string& byScript = frame_.requests.shown;
  const bool isOfThatScript = frame_.source && hasSameScript(frame_.source->plan, plan);
  if (!choseName_ && isOfThatScript && plan.find(byScript) != nullptr) return byScript;
  return plan.find(name_) != nullptr ? name_ : plan.show;
}

bool Playback::showsAnotherView() const {
  return frame_.source && (frame_.name != nameShownOf(frame_.source->plan) || frame_.view != view_);
}

// A still picture is timed once more if its first time is not that of the kernel alone.
bool Playback::timeIsDoubtful() const {
  return frame_.timing && !present_->plan.animated && retimed_ != present_ && timeIsInflated(frame_);
}

FrameRequest Playback::requestFor(const std::shared_ptr<const Runnable>& source) const {
  return {.source = source,
          .inputs = playhead_.inputs(),
          .name = nameShownOf(source->plan),
          .followsScript = !choseName_,
          .view = view_};
}

void Playback::runFrame(Purpose purpose) {
  const bool stateful = present_->plan.stateful;
  Playhead::Move move = Playhead::Move::Redraw;
  if (steps_ > 0) {
    move = Playhead::Move::Step;
    --steps_;
  }
  if (moving()) move = Playhead::Move::Play;
  std::optional<State> restore = playhead_.moveOn(move, stateful, now_);

  FrameRequest request = requestFor(present_);
  // A paused simulation needs the state from before its frame, to draw that frame again after an edit.
  request.save = stateful && !moving() && !restore;
  request.restore = std::move(restore);
  request.run = true;
  request.show = true;
  request.read = moving() && valuesTrip_.take(now_);
  request.thumbnails = moving() && thumbnailsTrip_.take(now_);
  if (request.read) valuesTrip_.wanted = false;
  std::optional<Frame> last = overlap(request);

  playhead_.consumeMovement();
  stage_ = Stage::Drawn;
  nextFrameAt_ = now_ + frameInterval();
  send(purpose, std::move(request), std::move(last));
}

// A GPU whose frames are slow reads each picture back while it computes the next. A quick one would only show them
// later, and a CPU has no cores to spare. Returns the frame whose picture `request` is to send early.
std::optional<Frame> Playback::overlap(FrameRequest& request) {
  std::optional<Frame> last = std::exchange(unshown_, {});
  const Resource* shown = present_->plan.find(request.name);
  // A script does its waiting before the picture could be read.
  if (shown == nullptr || !isShownAsPicture(shown->shape, view_) || present_->plan.script) return std::nullopt;

  const std::optional<Timing>& timing = frame_.timing;
  const bool slow = timing && timing->clock == Clock::Device && timing->kernel() + timing->download > kSlowFrame;
  const bool nothingChanged = frame_.source == present_ && stage_ != Stage::Due && !showsAnotherView();
  const bool steady = moving() && nothingChanged && !request.read && !request.thumbnails;
  if (slow && steady && present_->device.type == DeviceType::Gpu) request.show = false;

  request.showLast = last && last->source == present_ && last->name == request.name && last->view == view_;
  if (!request.showLast) last.reset();
  return last;
}

// On a CPU device, frames leave most of its time to new code that is on its way.
Milliseconds Playback::frameInterval() const {
  if (sketchesMove()) return awaitsFirstLook() ? std::max(kFrameInterval, 5 * sketcher_.lastCost()) : kFrameInterval;
  const bool codeIsComing =
      awaitsFirstLook() || candidateIs<OnTrial>() != nullptr || !roster_.sparesDoing(WorkerActivity::Building).empty();
  if (present_->device.type == DeviceType::Gpu || !codeIsComing) return kFrameInterval;
  return std::max(kFrameInterval, 5 * frameCost_);
}

void Playback::send(Purpose purpose, FrameRequest request, std::optional<Frame> last) {
  errand_ = Errand{.purpose = purpose,
                   .source = request.source,
                   .shows = request.show,
                   .saves = request.save,
                   .last = std::move(last)};
  errand_->job = roster_.perform(*roster_.runner(), std::move(request));
}

void Playback::on(const LastPicture& picture) {
  if (!errand_ || errand_->job != picture.job || !errand_->last) return;
  Frame frame = *errand_->last;
  frame.picture = picture.shown.picture;
  if (frame.timing) frame.timing->download = picture.shown.download;
  publishFrame(std::move(frame));
}

void Playback::errandDone(const JobEnd& end, FrameResult result) {
  const Errand errand = *std::exchange(errand_, {});
  const bool ran = errand.purpose == Purpose::Draw || errand.purpose == Purpose::Retime;
  Frame& frame = result.frame;
  if (errand.saves) {
    // A job saves before it runs its frame, and otherwise after the present one has run.
    const int startingFrame = ran ? frame.inputs.frame : frame.inputs.frame + 1;
    playhead_.keep({std::move(*result.state), startingFrame});
  }
  frame.crowded =
      roster_.deviceOf(end.worker).type != DeviceType::Gpu && (!roster_.sparesAreIdle() || sketcher_.isDrawing());
  if (ran) {
    noteExactCost(frame, end.took);
    frameCost_ = end.took;
    if (rewound_) frame.diagnostics.push_back(*rewound_);
  } else {
    frame.diagnostics = frame_.diagnostics;
    frame.requests = frame_.requests;
  }
  // A frame that runs again only for its time has printed already.
  if (errand.purpose == Purpose::Draw) publishPrinted(end);

  if (errand.shows) {
    unshown_.reset();
    publishFrame(std::move(frame));
  } else if (ran) {
    unshown_ = std::move(frame);
  }
  publishReadings(result);
}

void Playback::publishFrame(Frame frame) {
  if (replacesTheSketch(frame)) sketch_.reset();
  frame_ = std::move(frame);
  valuesAreCurrent_ = false;
  if (stage_ == Stage::Settled) stage_ = Stage::Drawn;
  announce(playback::NewFrame());
}

void Playback::publishReadings(FrameResult& result) {
  if (result.values) {
    values_ = result.values;
    valuesAreCurrent_ = true;
    announce(playback::NewValues{std::move(*result.values)});
  }
  if (!result.thumbnails.empty()) announce(playback::NewThumbnails{std::move(result.thumbnails)});
}

void Playback::publishPrinted(const JobEnd& end) {
  if (!end.printed.text.empty()) announce(end.printed);
}

}  // namespace kiln
