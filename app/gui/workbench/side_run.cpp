#include "app/gui/workbench/side_run.h"

#include <QEvent>
#include <QWidget>

#include "app/gui/document/document.h"
#include "app/gui/workbench/live_work.h"
#include "core/run/live/live_session.h"

namespace kiln::gui {
namespace {

class OpennessWatch : public QObject {
public:
  OpennessWatch(QWidget* panel, std::function<void(bool)> changed)
      : QObject(panel), panel_(panel), changed_(std::move(changed)) {
    panel->installEventFilter(this);
  }

private:
  // Dragging a dock hides it for a moment, and a minimised window hides all of them.
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if ((event->type() != QEvent::Show && event->type() != QEvent::Hide) || event->spontaneous()) return false;
    QTimer::singleShot(0, this, [this] {
      if (std::exchange(isOpen_, panel_->isVisible()) != panel_->isVisible()) changed_(isOpen_);
    });
    return false;
  }

  QWidget* panel_;
  std::function<void(bool)> changed_;
  bool isOpen_ = false;
};

}  // namespace

SideRun::SideRun(const Document& document, LiveSession& session, const LiveWork& live, Rhythm rhythm,
                 TaskQueue::Failed failed)
    : session_(session), live_(live), rhythm_(rhythm), failed_(std::move(failed)) {
  rest_.setSingleShot(true);
  connect(&rest_, &QTimer::timeout, this, &SideRun::start);
  Player& player = session.player();
  if (rhythm == Rhythm::EachFrame) connect(&player, &Player::frameReady, this, &SideRun::wantAgain);
  connect(&session, &LiveSession::read, this, &SideRun::wantAgain);
  connect(&document, &Document::textEdited, this, [this] { ++wish_; });
  connect(&document, &Document::opened, this, [this] { ++wish_; });
  connect(&player, &Player::changed, this, [this, &player] {
    const bool justHalted = player.halted() && !halted_;
    halted_ = player.halted();
    if (justHalted) tasks_.interrupt();
  });
}

void SideRun::setJob(Job job) {
  job_ = std::move(job);
  ++wish_;
  due_ = job_ != nullptr;
  if (due_) return rest_.start(0);
  tasks_.cancel();
  tasks_.post([this](const std::stop_token&) { engine_.reset(); }, [this] { start(); }, [](const Error&) {});
}

std::optional<Plan> SideRun::plan() const {
  const std::shared_ptr<const Prepared>& prepared = session_.prepared();
  if (!prepared || !prepared->good() || !prepared->request.run) return std::nullopt;
  const Request now = live_.request();
  const Request& built = prepared->request;
  const bool sameCode = built.open == now.open && sourcesOf(built.preset) == sourcesOf(now.preset);
  if (!sameCode || built.device != now.device) return std::nullopt;
  Plan plan = *prepared->binding.plan;
  const std::string& shown = session_.player().frame().name;
  if (plan.find(shown) != nullptr) plan.show = shown;
  return plan;
}

void SideRun::wantAgain() {
  due_ = job_ != nullptr;
  if (due_ && !rest_.isActive()) rest_.start(0);
}

void SideRun::start() {
  if (!due_ || tasks_.busy()) return;
  const std::optional<Plan> current = plan();
  if (!current) return;
  due_ = false;
  const int wish = wish_;
  session_.player().fetchState(
      this,
      [this, current, wish](const State& state, const FrameInputs& inputs) {
        if (wish != wish_ || tasks_.busy()) return wantAgain();
        run({*current, state, inputs, session_.pool().timeLimit()});
      },
      [this, wish](const Error& error) {
        if (wish == wish_) failed_(error);
      });
}

void SideRun::run(const FrameSnapshot& snapshot) {
  const int wish = wish_;
  const auto show = [this, wish](std::function<void()> shown) {
    tasks_.tell([this, wish, shown = std::move(shown)] {
      if (wish == wish_) shown();
    });
    return wish == wish_;
  };
  took_.start();
  tasks_.post(
      [this, snapshot, show, job = job_, request = live_.request(),
       files = session_.inputs()](const std::stop_token& stop) {
        if (request.stored.valid()) request.stored.wait();
        if (!engine_ || engine_->device() != request.device) engine_.emplace(request.device, nullptr, files);
        job({*engine_, snapshot, {stop}, show});
      },
      [this, wish] { finish(wish); },
      [this, wish](const Error& error) {
        finish(wish);
        if (wish == wish_) failed_(error);
      });
}

// Resting for as long as the work took leaves at least half of the device to the picture itself.
void SideRun::finish(int wish) {
  constexpr qint64 kShortestRestMs = 30;
  constexpr qint64 kLongestRestMs = 1000;
  due_ |= wish != wish_ && job_ != nullptr;
  const bool rests = wish == wish_ && rhythm_ == Rhythm::EachFrame;
  rest_.start(rests ? static_cast<int>(std::clamp(took_.elapsed(), kShortestRestMs, kLongestRestMs)) : 0);
}

QStringList passNamesOf(const LiveSession& session) {
  QStringList names;
  if (!session.lastGood()) return names;
  for (const Launch& launch : session.lastGood()->binding.plan->launches) {
    if (!launch.kernel.empty()) names << QString::fromStdString(launch.name);
  }
  return names;
}

void followOpenness(QWidget* panel, const std::function<void(bool)>& changed) { new OpennessWatch(panel, changed); }

}  // namespace kiln::gui
