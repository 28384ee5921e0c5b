#include "app/gui/verdicts/tester.h"

#include "app/gui/widgets/words.h"
#include "core/run/live/live_session.h"
#include "core/tools/measure/expectation.h"

namespace kiln::gui {
namespace {

bool isTested(const Plan& plan) { return std::ranges::any_of(plan.outputs, &Output::isTested); }

// `values` are in the order of the plan's outputs.
std::vector<Agreement> agreementsOf(const Plan& plan, const NamedArrays& values, Inputs& inputs,
                                    const Deadline& deadline) {
  std::vector<OutputValues> outputs;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Output& output = plan.outputs.at(i);
    outputs.push_back(
        {output.resource, values[i].second, output.tolerance, expectedOf(plan, output, inputs, deadline)});
  }
  return testOutputs(outputs, std::nullopt, plan.outliers);
}

}  // namespace

bool hasChangingFrames(const Plan& plan) { return plan.animated || plan.stateful || plan.usesPointer; }

Tester::Tester(LiveSession& session, QObject* parent) : QObject(parent), session_(session) {
  // So that a slider's frames do not queue behind the fetching of their values.
  constexpr int kRestMs = 120;
  rest_.setSingleShot(true);
  rest_.setInterval(kRestMs);
  connect(&rest_, &QTimer::timeout, this, &Tester::testWhenIdle);
  connect(&session.player(), &Player::frameReady, this, &Tester::followFrame);
  connect(&session.player(), &Player::changed, this, &Tester::changed);
  connect(&session, &LiveSession::read, this, &Tester::changed);
}

bool Tester::isCurrent() const {
  const Player& player = session_.player();
  return source_ && source_->previewScale == 1 && session_.whyStale().empty() && !player.behind();
}

Tester::Outcome Tester::outcome() const {
  if (!source_ || !isTested(source_->plan)) return Outcome::Untested;
  if (!isConcluded_ || !isCurrent()) return Outcome::Pending;
  if (!problem_.isEmpty()) return Outcome::Broken;
  return std::ranges::all_of(agreements_, &Agreement::matches) ? Outcome::Passes : Outcome::Fails;
}

void Tester::followFrame(const Frame& frame) {
  if (frame.source == source_) return;
  source_ = frame.source;
  isConcluded_ = false;
  agreements_.clear();
  problem_.clear();
  tasks_.cancel();
  rest_.start();
  Q_EMIT changed();
}

void Tester::testWhenIdle() {
  if (!source_ || !isTested(source_->plan) || source_->previewScale != 1) return;
  const auto fail = [this, tested = source_](const Error& error) { conclude(tested.get(), {}, qt(error.what())); };
  const auto test = [this, fail, tested = source_](const NamedArrays& values) {
    if (tested != source_) return;
    tasks_.post(
        [=, inputs = session_.inputs()](const std::stop_token& stop) {
          return agreementsOf(tested->plan, values, *inputs, {stop});
        },
        [this, tested](std::vector<Agreement> agreements) { conclude(tested.get(), std::move(agreements), {}); }, fail);
  };
  readOutputs(test, fail);
}

void Tester::conclude(const Runnable* tested, std::vector<Agreement> agreements, const QString& problem) {
  if (tested != source_.get()) return;
  agreements_ = std::move(agreements);
  problem_ = problem;
  isConcluded_ = true;
  Q_EMIT changed();
}

void Tester::readOutputs(const std::function<void(const NamedArrays&)>& done, const TaskQueue::Failed& failed) {
  std::vector<std::string> names;
  std::ranges::transform(source_->plan.outputs, std::back_inserter(names), &Output::resource);
  if (!hasChangingFrames(source_->plan)) return session_.player().fetchAll(names, this, done, failed);
  const auto runFirstFrame = [this, names, source = source_, inputs = session_.inputs(),
                              limit = session_.pool().timeLimit()](const std::stop_token& stop) {
    if (!engine_ || engine_->device() != source->device) engine_.emplace(source->device, nullptr, inputs);
    engine_->start(source->plan, {stop});
    Worker& worker = engine_->worker({stop});
    worker.run({}, {stop, limit});
    NamedArrays values;
    for (const std::string& name : names) values.emplace_back(name, worker.read(name, {stop}).array);
    return values;
  };
  tasks_.post(runFirstFrame, done, failed);
}

}  // namespace kiln::gui
