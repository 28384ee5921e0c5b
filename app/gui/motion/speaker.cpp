#include "app/gui/motion/speaker.h"

#include <QSettings>

#include "app/gui/widgets/words.h"
#include "app/gui/workbench/messages.h"
#include "core/run/live/player.h"

namespace kiln::gui {

Speaker::Speaker(const Player& player, Messages& messages, QObject* parent)
    : QObject(parent), player_(player), messages_(messages), isMuted_(QSettings().value("muted").toBool()) {
  constexpr int kLongestGapMs = 1000;
  starved_.setSingleShot(true);
  starved_.setInterval(kLongestGapMs);
  connect(&starved_, &QTimer::timeout, this, &Speaker::stop);
  connect(&player, &Player::frameReady, this, &Speaker::follow);
  connect(&player, &Player::sketchReady, this, &Speaker::follow);
  connect(&player, &Player::changed, this, [this] {
    if (!player_.playing() || !player_.mayRun()) stop();
  });
}

void Speaker::setMuted(bool muted) {
  isMuted_ = muted;
  hasFailed_ = false;
  QSettings().setValue("muted", muted);
  if (muted) stop();
}

void Speaker::stop() {
  tasks_.cancel();
  playing_.reset();
}

// The frames' clock leads. The sound starts again wherever that has jumped or stood still.
void Speaker::follow() {
  constexpr double kMostDrift = 0.25;
  const std::shared_ptr<const Runnable>& source = player_.frame().source;
  if (!source || !source->plan.animated || !player_.playing() || isMuted_ || hasFailed_) return stop();
  const double clock = player_.sketch() ? player_.sketch()->inputs.time : player_.frame().inputs.time;
  const SoundTrack wanted{source->plan.sound, clock, source->plan.loop};
  if (!wanted.isAudible()) return stop();
  starved_.start();
  if (playing_ && playing_->path == wanted.path && playing_->loop == wanted.loop) {
    const double heard = playing_->start + static_cast<double>(sinceStart_.elapsed()) / 1000;
    if (std::abs(heard - clock) < kMostDrift) return;
  }
  stop();
  playing_ = wanted;
  sinceStart_.start();
  tasks_.post([wanted](const std::stop_token& stop) { playSound(wanted, {stop}); }, [] {},
              [this](const Error& error) {
                hasFailed_ = true;
                messages_.say("The kernel hears the sound, but you cannot. " + qt(error.what()));
              });
}

}  // namespace kiln::gui
