#include "app/gui/measure/measurer.h"

#include "app/gui/widgets/words.h"
#include "app/gui/workbench/devices.h"
#include "app/gui/workbench/live_work.h"
#include "core/run/live/live_session.h"
#include "core/tools/measure/wording.h"

namespace kiln::gui {

Measurer::Measurer(LiveSession& session, const LiveWork& live, const Devices& devices, QObject* parent)
    : QObject(parent), session_(session), live_(live) {
  // It runs only between `start` and the end of the frame that was under way.
  quiet_.setInterval(20);
  connect(&quiet_, &QTimer::timeout, this, [this] {
    if (method_ && session_.player().quiet()) launch();
  });
  idle_.setSingleShot(true);
  idle_.setInterval(std::chrono::minutes(1));
  connect(&idle_, &QTimer::timeout, this,
          [this] { tasks_.post([this](const std::stop_token&) { benchmark_.reset(); }, [] {}, [](const Error&) {}); });

  // The build that follows an edit would spoil the samples, and the user wants to see its picture.
  connect(&live, &LiveWork::changed, this, [this] {
    cancel("Stopped, because the code or its settings changed.");
    Q_EMIT workChanged();
  });
  connect(&devices, &Devices::chosen, this, [this] { cancel("Stopped, because the device changed."); });
}

bool Measurer::hasDevice() const { return live_.hasDevice(); }

Candidate Measurer::present() const {
  const Request request = live_.request();
  return {labelOf(request.device), request.device, request.preset, request.open};
}

void Measurer::start(const QObject* owner, Job job) {
  cancel("Stopped for another measurement.");
  owner_ = owner;
  job_ = std::move(job);
  hold_ = session_.player().hold();

  idle_.stop();
  quiet_.start();
  Q_EMIT busyChanged();
  Q_EMIT progressed(0, "Pausing the preview");
  session_.player().fetchState(
      this,
      [this, run = run_](const State& state, const FrameInputs& inputs) {
        if (run == run_) method_ = Method{.inputs = inputs, .state = state};
      },
      [this, run = run_](const Error& error) {
        if (run == run_) cancel(qt(error.what()));
      });
}

void Measurer::launch() {
  quiet_.stop();
  // The user's limit is for a frame, and a method's covers the build too.
  const Seconds limit = session_.pool().timeLimit();
  method_->limit = limit > Seconds() ? limit + Seconds(30) : std::chrono::hours(24);
  method_->progress = [this, start = std::chrono::steady_clock::now()](double fraction, const std::string& doing) {
    const QString text = qt(describeProgress(fraction, doing, std::chrono::steady_clock::now() - start));
    tell([=, this] { Q_EMIT progressed(fraction, text); });
  };
  tasks_.post(
      [this, job = job_, method = *method_, inputs = session_.inputs()](const std::stop_token& stop) mutable {
        method.stop = stop;
        if (!benchmark_) benchmark_.emplace(inputs);
        return job(*benchmark_, method);
      },
      [this](const Reply& reply) {
        end();
        reply();
      },
      [this](const Error& error) { cancel(qt(error.what())); });
}

void Measurer::cancel(const QString& why) {
  if (owner_ == nullptr) return;
  tasks_.cancel();
  Q_EMIT stopped(why);
  end();
}

void Measurer::end() {
  ++run_;
  owner_ = nullptr;
  job_ = {};
  method_.reset();
  hold_.reset();
  quiet_.stop();
  idle_.start();
  Q_EMIT busyChanged();
}

}  // namespace kiln::gui
