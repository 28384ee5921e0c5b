#include "app/gui/motion/time_bar.h"

#include "app/gui/widgets/parts.h"
#include "app/gui/workbench/preset_edits.h"
#include "core/run/live/live_session.h"

namespace kiln::gui {
namespace {

std::set<double> timesOfKeyframes(const Binding& binding) {
  std::set<double> times;
  for (const PassBinding& pass : binding.passes) {
    for (const ArgumentBinding& argument : pass.arguments) {
      if (!argument.settings.keyframes) continue;
      for (const Keyframe& keyframe : parseKeyframes(argument.settings.keyframes->text)) times.insert(keyframe.seconds);
    }
  }
  return times;
}

}  // namespace

TimeBar::TimeBar(LiveSession& session, PresetEdits& edits, QMenu* soundMenu)
    : edits_(edits),
      scrubber_(new Scrubber),
      loop_(command(this, "L&oop", "loop", {}, [this] { switchLoop(loop_->isChecked()); })) {
  setObjectName("Time bar");
  loop_->setCheckable(true);
  auto* loop = new QToolButton;
  loop->setDefaultAction(loop_);
  QToolButton* sound = toolButton("sound", "Choose the sound");
  sound->setMenu(soundMenu);
  sound->setPopupMode(QToolButton::InstantPopup);
  setLayout(row({scrubber_, loop, sound}, 2));
  layout()->setContentsMargins(2, 2, 6, 0);
  hide();

  Player& player = session.player();
  const auto showTime = [this] { scrubber_->setTime(edits_.presentTime()); };
  connect(&player, &Player::frameReady, this, showTime);
  connect(&player, &Player::sketchReady, this, showTime);
  connect(&session, &LiveSession::read, this, &TimeBar::follow);
  connect(scrubber_, &Scrubber::sought, &player, &Player::seek);
  connect(scrubber_, &Scrubber::loopDragged, this, [this](const Loop& dragged) {
    edits_.edit("Change the loop", [&](Preset& preset) { preset.loop = dragged; }, " loop");
  });
}

void TimeBar::follow(const Prepared& prepared) {
  loop_->setChecked(edits_.preset().loop.has_value());
  if (!prepared.good()) return;
  const Plan& plan = *prepared.binding.plan;
  const std::set<double> keyframes = timesOfKeyframes(prepared.binding);
  lastKeyframe_ = keyframes.empty() ? 0 : *keyframes.rbegin();
  scrubber_->setMarks(plan.loop, keyframes);
  setVisible(plan.animated || plan.usesSound);
}

void TimeBar::switchLoop(bool on) {
  constexpr double kUsualSeconds = 8;
  edits_.edit(on ? "Loop" : "End the loop", [&](Preset& preset) {
    preset.loop.reset();
    if (on) preset.loop = Loop{0, lastKeyframe_ > 0 ? lastKeyframe_ : kUsualSeconds};
  });
}

}  // namespace kiln::gui
