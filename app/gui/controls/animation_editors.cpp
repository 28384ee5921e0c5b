// Sets a number in motion: by a wave, by noise, by the sound or through keyframes.
#include <QTimer>

#include "app/gui/controls/argument_row.h"
#include "app/gui/controls/slider.h"
#include "app/gui/widgets/words.h"
#include "app/gui/workbench/arguments.h"
#include "app/gui/workbench/preset_edits.h"
#include "core/base/expression/formula.h"
#include "core/base/model/error.h"
#include "core/base/model/text.h"

namespace kiln::gui {
namespace {

// An expression for each lane, in which `share` goes from 0 to 1 over the slider. In it, "%1" is the lane's phase.
std::string overTheSlider(const ArgumentBinding& argument, const QString& share) {
  const auto firstPhase = static_cast<int>(qChecksum(QByteArray::fromStdString(argument.name)) % 7);
  const std::string start = argument.min == 0 ? "" : formatNumber(argument.min) + " + ";
  const std::string span = formatNumber(static_cast<float>(argument.max - argument.min));
  std::vector<std::string> lanes;
  for (int lane = 0; lane < argument.element.lanes; ++lane) {
    const QString own = QString(share).replace("%1", QString::number(firstPhase + 2 * lane));
    const bool isAlpha = lane == 3 && argument.control == Control::Color;
    lanes.push_back(isAlpha ? formatNumber(argument.max) : start + span + " * " + own.toStdString());
  }
  return joined(lanes, ", ");
}

Keyframe keyframeOf(double seconds, const std::vector<double>& values) {
  constexpr double kStepsInASecond = 20;
  return {std::round(seconds * kStepsInASecond) / kStepsInASecond, splitList(textOf(values))};
}

}  // namespace

void ArgumentRow::fillAnimateMenu(QMenu& menu) {
  const auto offer = [this](QMenu& list, const QString& title, const QString& share) {
    list.addAction(title, this,
                   [=, this] { animate(title, "value", overTheSlider(argument(), share), share.contains("sound.")); });
  };
  offer(menu, "A Wave", "(1 + sin(2 * time + %1)) / 2");
  // Sines whose periods have no common multiple never repeat.
  offer(menu, "Noise", "(2 + sin(1.13 * time + %1) + 0.6 * sin(2.71 * time - %1) + 0.4 * sin(6.07 * time)) / 4");
  QMenu* sound = menu.addMenu("The Sound");
  offer(*sound, "Its Level", "min(3 * sound.level, 1)");
  offer(*sound, "Its Bass", "min(3 * sound.bass, 1)");
  offer(*sound, "Its Middle", "min(8 * sound.mid, 1)");
  offer(*sound, "Its Treble", "min(16 * sound.treble, 1)");
  menu.addAction("Keyframes", this,
                 [this] { animate("Keyframes", "keyframes", kiln::textOf({keyframeOf(0, presentValues())})); })
      ->setEnabled(!argument().settings.keyframes);
  menu.addSeparator();
  menu.addAction("Hold Still", this, [this] { animate("Hold Still", "value", textOf(presentValues())); })
      ->setEnabled(argument().values.empty());
}

// The slider's ends may follow from the value, so they are kept before that goes.
void ArgumentRow::animate(const QString& label, const std::string& key, const std::string& text,
                          bool needsSound) const {
  const std::string& target = bound_.target;
  edits_.editForThisKernel("Animate " + qt(argument().name) + ": " + label, [&](Preset& preset) {
    if (!argument().settings.min) set(preset, target + ".min", {formatNumber(argument().min)});
    if (!argument().settings.max) set(preset, target + ".max", {formatNumber(argument().max)});
    set(preset, key == "value" ? target : target + "." + key, {text});
    if (needsSound && preset.sound.empty()) preset.sound = kSampleSound;
  });
}

// Names other than the time count as 0.
std::vector<double> ArgumentRow::presentValues() const {
  std::vector<double> values = argument().values;
  if (!values.empty() || !argument().settings.value) return values;
  try {
    for (const std::string& lane : splitList(argument().settings.value->text)) {
      const double value =
          evaluate(lane, [&](const std::string& name) { return name == "time" ? edits_.presentTime() : 0; });
      values.push_back(onSlider(argument(), value, argument().max - argument().min));
    }
  } catch (const Error&) {
    values.clear();  // the row says what is wrong with it
  }
  values.resize(argument().element.lanes, values.empty() ? argument().min : values[0]);
  return values;
}

void ArgumentRow::setKeyframe(double seconds, const std::vector<double>& values) const {
  std::vector<Keyframe> keyframes = parseKeyframes(argument().settings.keyframes.value().text);
  const Keyframe added = keyframeOf(seconds, values);
  std::erase_if(keyframes, [&](const Keyframe& keyframe) { return keyframe.seconds == added.seconds; });
  keyframes.insert(std::ranges::upper_bound(keyframes, added.seconds, {}, &Keyframe::seconds), added);
  setKey("keyframes", kiln::textOf(keyframes));
}

// The sliders follow the clock. Moving one sets a keyframe at the moment at which it was taken hold of.
void ArgumentRow::addKeyframeEditor() {
  constexpr int kMostSliders = 4;
  constexpr int kFollowMs = 60;
  auto* timer = new QTimer(this);
  for (int lane = 0; lane < std::min(argument().element.lanes, kMostSliders); ++lane) {
    auto* slider = new Slider;
    slider->setObjectName(qt(bound_.target) + QString(" keyframe slider %1").arg(lane));
    slider->setToolTip("Moving it sets a keyframe at the present time");
    const auto moment = std::make_shared<double>(edits_.presentTime());
    connect(slider, &QSlider::valueChanged, this, [this, lane, moment](int notch) {
      if (!argument().problem.empty()) return;
      std::vector<double> values = presentValues();
      values.at(lane) = onSlider(argument(), Track(argument()).valueAt(notch), argument().max - argument().min);
      setKeyframe(*moment, values);
    });
    auto* number = new Label({}, Tone::Muted);
    number->setFixedWidth(64);
    number->setAlignment(Qt::AlignRight);
    const auto follow = [this, slider, number, lane, moment] {
      number->setText(qt(textOf({presentValues().at(lane)})));
      if (slider->isSliderDown()) return;
      *moment = edits_.presentTime();
      slider->follow(Track(argument()), presentValues().at(lane));
    };
    connect(timer, &QTimer::timeout, slider, follow);
    followers_.emplace_back(follow);
    lines_->addLayout(row({slider, number}));
  }
  timer->start(kFollowMs);
  auto* ease = new Dropdown(qt(bound_.target) + ".ease", 6);
  for (const std::string& word : wordsFor(Ease())) ease->addItem(qt(word));
  connect(ease, &QComboBox::textActivated, this, [this](const QString& word) { setKey("ease", word.toStdString()); });
  followers_.emplace_back(
      [this, ease] { ease->setCurrentIndex(static_cast<int>(argument().settings.ease.value_or(Ease::Linear))); });
  QHBoxLayout* line = row({keyField("keyframes", &Settings::keyframes, "seconds:value, …"), ease}, 2);
  line->setStretch(0, 1);
  lines_->addLayout(line);
}

}  // namespace kiln::gui
