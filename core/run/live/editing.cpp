#include "core/run/live/editing.h"

#include <algorithm>
#include <iterator>

namespace kiln {
namespace {

constexpr Milliseconds kTypingPause(180);
constexpr Milliseconds kLiveNumberPause(600);  // a live number shows already, so its real build is in no hurry
constexpr Milliseconds kStuckReading(2000);

}  // namespace

editing::Commands Editing::advance(const editing::Event& event, Instant now) {
  now_ = now;
  roster_.advanceTo(now);
  std::visit([this](const auto& happened) { on(happened); }, event);
  readIfDue();
  buildIfDue();
  prepareNumberIfDue();
  return std::exchange(commands_, {});
}

std::optional<Instant> Editing::wakeAt() const {
  if (typing()) return typingUntil_;
  if (verdict_ == Verdict::Wanted && firstLookUntil_ > now_) return firstLookUntil_;
  return std::nullopt;
}

bool Editing::building() const { return prepared_ && !prepared_->judged && prepared_->request.run; }

std::string Editing::whyStale() const {
  if (!prepared_) return {};
  if (hasErrors(prepared_->code.diagnostics)) return "the code has errors";
  if (!prepared_->request.run) return "your edits have not been run";
  if (prepared_->judged && !prepared_->binding.plan) return "an argument needs attention";
  const std::optional<Error>& fault = playback_.fault();
  if (fault && fault->fault() != Fault::Cancelled)
    return fault->code() == DiagnosticCode::ScriptFailed ? "the script failed" : "the kernel failed";
  return fault || playback_.halted() ? "stopped" : "";
}

void Editing::tell(const playback::Event& event) {
  std::ranges::move(playback_.advance(event, now_), std::back_inserter(commands_.ofPlayback));
}

void Editing::askPlanner(editing::PlannerTask task) {
  ++plannerTasks_;
  commands_.forPlanner.push_back(std::move(task));
}

void Editing::on(const editing::Submit& submit) {
  const Request& request = submit.request;
  const bool isKeystroke = request_ && request.revision == request_->revision && request.device == request_->device;
  if (isKeystroke) {
    typingUntil_ = now_ + kTypingPause;
    tell(playback::Yield());
  }
  roster_.use(request.device);
  roster_.noteUse();
  tell(playback::AllowSketches{request.sketching != Sketching::Never});
  tell(playback::Show{request.preset.show, request.preset.view});
  request_ = request;
  reading_ = Reading::Due;
  numberWanted_.reset();
  const bool readingIsStuck = readingSince_ && now_ - *readingSince_ > kStuckReading;
  if (readingIsStuck) commands_.forPlanner.emplace_back(editing::InterruptPlanner());
}

void Editing::on(const editing::Clear&) {
  plannerTasks_ = 0;
  readingSince_.reset();
  askPlanner(editing::ForgetCode());
  request_.reset();
  prepared_.reset();
  lastGood_.reset();
  verdict_ = Verdict::NotWanted;
  numberWanted_.reset();
  variantLaunch_.reset();
  tell(playback::Clear());
}

void Editing::on(const editing::WantNumber& event) {
  roster_.noteUse();
  roster_.warmSpares();
  numberWanted_ = event.where;
}

Request Editing::requestToPlan(Request request) const {
  if (playback_.needsSketches()) request.sketching = Sketching::Needed;
  return request;
}

void Editing::on(const editing::Stop&) {
  verdict_ = Verdict::NotWanted;
  for (const WorkerId spare : roster_.sparesDoing(WorkerActivity::Building)) roster_.abortAfter(spare, {});
  tell(playback::Halt());
}

void Editing::readIfDue() {
  if (reading_ != Reading::Due || !request_ || plannerTasks_ > 0) return;
  reading_ = Reading::UpToDate;
  readingSince_ = now_;
  askPlanner(editing::Read{requestToPlan(*request_), roster_.compilerLimit()});
}

void Editing::on(const editing::ReadDone& done) {
  --plannerTasks_;
  readingSince_.reset();
  take(done.prepared);
}

void Editing::on(const editing::ReadFailed& failed) {
  --plannerTasks_;
  readingSince_.reset();
  // A reading is cancelled only to make way for a newer one.
  if (failed.error.fault() == Fault::Cancelled) return;
  Prepared prepared{.request = failed.request, .judged = true};
  prepared.code.diagnostics = {failed.error.diagnostic()};
  take(std::move(prepared));
}

// Whether the edit changes only a number that a worker can take as an argument at once.
bool Editing::editIsLive() const { return prepared_->editsLiveNumber && roster_.anyHasLaunched(variantKeys_); }

void Editing::take(Prepared prepared) {
  prepared_ = std::make_shared<const Prepared>(std::move(prepared));
  verdict_ = building() ? Verdict::Wanted : Verdict::NotWanted;
  if (editIsLive() && typing()) typingUntil_ = now_ + kLiveNumberPause;

  firstLookUntil_.reset();
  if (editIsLive() && prepared_->variant && prepared_->variant->sketch) {
    tell(playback::OfferSketch{prepared_->variant});
  } else if (editIsLive() && prepared_->variant) {
    tell(playback::OfferSketch());
    tell(playback::Offer{prepared_->variant});
  } else if (prepared_->runnable) {
    if (!prepared_->firstLook) tell(playback::OfferSketch{prepared_->sketch});
    tell(playback::Offer{prepared_->runnable});
  } else if (prepared_->request.run) {
    tell(playback::WithdrawAllBut{prepared_->keys});
  }

  commands_.announcements.emplace_back(editing::AnnounceRead{prepared_});
  if (!prepared_->good() || !prepared_->request.run) return;
  const bool isNewCode = !lastGood_ || lastGood_->keys != prepared_->keys;
  lastGood_ = prepared_;
  if (isNewCode) commands_.announcements.emplace_back(editing::AnnounceBuilt{prepared_});
}

bool Editing::isOfPresentCode(const Build& build) const {
  return prepared_ && build.request.keys == prepared_->keys && build.device == prepared_->request.device;
}

// A sketch of the new code comes first, and has the processor to itself. It is soon built, so it takes any spare.
bool Editing::waitsForFirstLook() {
  constexpr Milliseconds kLongestWait(1000);
  if (!prepared_->firstLook || editIsLive()) return false;
  if (!firstLookUntil_) {
    firstLookUntil_ = now_ + kLongestWait;
    tell(playback::OfferSketch{prepared_->firstLook});
  }
  return now_ < *firstLookUntil_ && playback_.awaitsFirstLook();
}

// Text that Clang accepts is built on the keystroke, as long as that leaves a spare for the text that is still to
// come. The rest waits for a pause: the driver may accept what Clang does not.
void Editing::buildIfDue() {
  if (verdict_ != Verdict::Wanted || prepared_->request.device != roster_.device()) return;
  const bool underWay = std::ranges::any_of(builds_, [this](const auto& job) { return isOfPresentCode(job.second); });
  if (waitsForFirstLook() || underWay) return;
  const bool waitsForAPause = editIsLive() || hasErrors(prepared_->code.diagnostics) || roster_.freeSpares() < 2;
  if (typing() && waitsForAPause) return;

  if (const std::optional<WorkerId> spare = roster_.spareFor(prepared_->keys, variantKeys_)) {
    BuildRequest request{.keys = prepared_->keys};
    for (const Unit& unit : prepared_->code.units) request.programs.push_back(unit.program);
    const JobId job = roster_.build(*spare, request);
    builds_.emplace(job, Build{roster_.device(), std::move(request)});
    return;
  }
  // A stale build cannot be cancelled, only killed. That pays once it has taken much longer than builds do.
  for (const WorkerId busy : roster_.sparesDoing(WorkerActivity::Building)) {
    const Milliseconds patienceLeft = 2 * buildCost_ - roster_.busyFor(busy);
    roster_.abortAfter(busy, std::max(patienceLeft, Milliseconds()));
  }
}

void Editing::on(const JobEnd& end) {
  if (const auto build = builds_.extract(end.job)) {
    buildEnded(build.mapped(), end);
  } else if (variantLaunch_ && variantLaunch_->job == end.job) {
    const Location where = std::exchange(variantLaunch_, {})->where;
    // If it failed, edits of this number simply take the ordinary path.
    if (std::holds_alternative<FrameResult>(end.outcome)) variantLaunched(where);
  }
}

void Editing::buildEnded(const Build& build, const JobEnd& end) {
  if (const auto* results = std::get_if<std::vector<BuildResult>>(&end.outcome)) {
    if (std::ranges::all_of(*results, &BuildResult::ok)) buildCost_ = end.took;
    if (isOfPresentCode(build)) verdict_ = Verdict::NotWanted;
    askPlanner(editing::RememberBuild{build.device, build.request.programs, *results});
    reading_ = Reading::Due;
    return;
  }
  // The compiler crashed, ran out of time or was stopped. A second build of the same code may have done better.
  if (!isOfPresentCode(build) || prepared_->judged) return;
  const auto& error = std::get<Error>(end.outcome);
  const bool isTriedAgain = error.fault() == Fault::Cancelled && verdict_ == Verdict::Wanted;
  if (isTriedAgain) return;
  Prepared failed = *prepared_;
  failed.judged = true;
  failed.runnable.reset();
  failed.code.diagnostics.push_back(error.diagnostic());
  take(std::move(failed));
}

// Only for code that has drawn, and never at the cost of a spare that an edit could use.
void Editing::prepareNumberIfDue() {
  if (!numberWanted_ || !prepared_ || !prepared_->good()) return;
  const std::shared_ptr<const Runnable>& drawn = playback_.frame().source;
  const bool hasDrawn = drawn && drawn->keys == prepared_->keys;
  const bool hasRoom = plannerTasks_ == 0 && roster_.freeSpares() >= 2 && playback_.mayRun();
  if (!hasDrawn || !hasRoom) return;
  askPlanner(editing::PrepareNumber{requestToPlan(prepared_->request), *numberWanted_});
  numberWanted_.reset();
}

void Editing::on(const editing::NumberPrepared& number) {
  --plannerTasks_;
  if (!number.variant || number.variant->device != roster_.device()) return;
  variantKeys_ = number.variant->keys;
  if (roster_.anyHasLaunched(variantKeys_)) {
    commands_.announcements.emplace_back(editing::AnnounceLiveNumber{number.where});
    return;
  }
  const std::optional<WorkerId> spare = roster_.spareFor(variantKeys_);
  if (!spare || !playback_.mayRun()) return;
  FrameRequest launch{.source = number.variant, .restore = State(), .run = true};
  if (number.variant->sketch) launch.name = number.variant->sketch->pictures.begin()->first;
  const JobId job = roster_.perform(*spare, std::move(launch));
  variantLaunch_ = VariantLaunch{job, number.where};
}

void Editing::variantLaunched(const Location& where) {
  commands_.announcements.emplace_back(editing::AnnounceLiveNumber{where});
  // The number was changed before the variant was ready, and can now be shown ahead of its build.
  const bool editIsWaiting = verdict_ == Verdict::Wanted && prepared_->variant;
  if (editIsWaiting) reading_ = Reading::Due;
}

}  // namespace kiln
