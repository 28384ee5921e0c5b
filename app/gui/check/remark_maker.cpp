#include "app/gui/check/remark_maker.h"

#include "core/run/live/live_session.h"
#include "core/tools/debug/trial_run.h"

namespace kiln::gui {
namespace {

// A remark is a courtesy. Whatever keeps it from being made is reported by the run itself.
void ignoreFailure(const Error& /*error*/) {}

}  // namespace

RemarkMaker::RemarkMaker(LiveSession& session, QObject* parent) : QObject(parent), session_(session) {
  // Long enough that typing and dragging never wait for it.
  constexpr int kRestMs = 500;
  rest_.setSingleShot(true);
  rest_.setInterval(kRestMs);
  connect(&rest_, &QTimer::timeout, this, &RemarkMaker::lookAtValues);
  connect(&session.player(), &Player::frameReady, this, &RemarkMaker::followFrame);
  connect(&session.player(), &Player::failed, this, &RemarkMaker::followFault);
}

const Plan& RemarkMaker::plan() const { return source_->plan; }

void RemarkMaker::remark(const std::optional<Diagnostic>& found) {
  const std::shared_ptr<const Prepared>& prepared = session_.prepared();
  Q_EMIT remarked(found && prepared ? blamingDefaults(*found, prepared->binding.passes) : found);
}

void RemarkMaker::followFrame(const Frame& frame) {
  if (frame.source == source_ && frame.name == name_) return;
  source_ = frame.source;
  name_ = frame.name;
  ++subject_;
  notFinite_.reset();
  tasks_.cancel();
  Q_EMIT remarked(std::nullopt);
  rest_.start();
}

void RemarkMaker::lookAtValues() {
  const Resource* output = source_ ? plan().find(name_) : nullptr;
  // Fetching would ask for the exact picture, which a slow kernel is still drawing.
  if (output == nullptr || !output->written || session_.player().sketch()) return;
  const auto look = [this, subject = subject_](const Array& values) {
    if (subject != subject_) return;
    tasks_.post(
        [name = name_, values](const std::stop_token&) {
          return std::pair(remarkOnNotFinite(name, values), remarkOnConstant(name, values));
        },
        [this, values](const std::pair<std::optional<NotFinite>, std::optional<Diagnostic>>& found) {
          notFinite_ = found.first;
          if (notFinite_) return Q_EMIT remarked(notFinite_->warning);
          // The first frames of an animation may well be blank.
          if (found.second) return remark(plan().animated ? std::nullopt : found.second);
          compareWithInputs(values, inputsLike(plan(), *plan().find(name_)));
        },
        ignoreFailure);
  };
  session_.player().fetch(name_, this, look, ignoreFailure);
}

void RemarkMaker::compareWithInputs(const Array& values, std::vector<std::string> inputs) {
  if (inputs.empty()) return tryTheGuesses([this, values] { lookForUnwritten(values); });
  const std::string inputName = inputs.back();
  inputs.pop_back();
  const auto compare = [=, this, subject = subject_](const Array& input) {
    if (subject != subject_) return;
    tasks_.post([=, name = name_](const std::stop_token&) { return remarkOnCopy(name, values, inputName, input); },
                [=, this](const std::optional<Diagnostic>& found) {
                  if (found) return remark(found);
                  compareWithInputs(values, inputs);
                },
                ignoreFailure);
  };
  session_.player().fetch(inputName, this, compare, ignoreFailure);
}

// An output that was too short may have crashed the kernel.
void RemarkMaker::followFault(const Error& error) {
  if (error.fault() == Fault::Crash) tryTheGuesses([] {});
}

// An animation is left alone, since the trial would slow it. `next` is called if the trial finds nothing.
void RemarkMaker::tryTheGuesses(const std::function<void()>& next) {
  const std::shared_ptr<const Prepared>& prepared = session_.prepared();
  if (!prepared || !prepared->good() || prepared->binding.plan->animated || prepared->binding.plan->stateful)
    return next();
  Planned planned{prepared->binding, prepared->request.preset};
  if (!needsTrial(planned)) return next();
  tasks_.post(
      [planned, device = prepared->request.device, files = session_.inputs(), frame = session_.player().frame().inputs,
       limit = session_.pool().timeLimit()](const std::stop_token& stop) mutable {
        Engine engine(device, nullptr, files);
        const Diagnostics found = tryGuesses(engine, planned, frame, {stop, 5 * limit});
        return std::pair(found, planned.preset.reached);
      },
      [this, next, known = planned.preset.reached](const std::pair<Diagnostics, Reached>& trial) {
        const auto& [found, reached] = trial;
        if (reached.elements != known.elements) return Q_EMIT outputsAreTooShort(reached);
        const auto doubt =
            std::ranges::find_if(found, [](const Diagnostic& one) { return one.severity != Severity::Note; });
        if (doubt == found.end()) return next();
        Q_EMIT remarked(Diagnostic{Severity::Warning, doubt->where, doubt->message, doubt->code});
      },
      ignoreFailure);
}

// The second run can be compared with the first only if every frame is the same.
void RemarkMaker::lookForUnwritten(const Array& values) {
  if (plan().animated || plan().stateful || !mayBePartlyUnwritten(*plan().find(name_), values)) return;
  const FrameSnapshot snapshot{plan(), {}, session_.player().frame().inputs, session_.pool().timeLimit()};
  tasks_.post(
      [=, name = name_, device = source_->device, files = session_.inputs()](const std::stop_token& stop) {
        Engine engine(device, nullptr, files);
        return remarkOnUnwritten(engine, snapshot, name, values, {stop});
      },
      [this](const std::optional<Diagnostic>& found) { remark(found); }, ignoreFailure);
}

}  // namespace kiln::gui
