// The slider of a number.
#pragma once

#include <QMouseEvent>
#include <QSlider>
#include <cmath>

#include "core/plan/binding/binding.h"

namespace kiln::gui {

// Between a value and a fraction of the slider. A logarithmic one that starts at 0 covers three decades.
struct Track {
  static constexpr int kNotches = 1000;

  explicit Track(const ArgumentBinding& argument)
      : log(argument.control == Control::Log && argument.max > 0), low(argument.min), high(argument.max) {
    if (log) {
      low = std::log(argument.min > 0 ? argument.min : argument.max / 1000);
      high = std::log(argument.max);
    } else if (argument.step > 0) {
      notches = static_cast<int>(std::clamp<double>(std::round((high - low) / argument.step), 1, kNotches));
    }
  }

  int notchOf(double value) const {
    const double along = log ? std::log(std::max(value, 1e-300)) : value;
    const double fraction = (along - low) / (high - low);
    return std::isnan(fraction) ? 0 : qRound(std::clamp(fraction, 0.0, 1.0) * notches);
  }
  double valueAt(int notch) const {
    const double along = low + (high - low) * notch / notches;
    return log ? std::exp(along) : along;
  }

  bool log;
  double low, high;
  int notches = kNotches;
};

// It jumps to where it is pressed, and leaves the wheel to the panel.
class Slider : public QSlider {
public:
  Slider() : QSlider(Qt::Horizontal) { setFocusPolicy(Qt::StrongFocus); }

  // With no signal.
  void follow(const Track& track, double value) {
    const QSignalBlocker quiet(this);
    setMaximum(track.notches);
    setSingleStep(std::max(track.notches / 100, 1));
    setPageStep(std::max(track.notches / 10, 1));
    setValue(track.notchOf(value));
  }

protected:
  void mousePressEvent(QMouseEvent* event) override {
    QMouseEvent jump(event->type(), event->position(), event->globalPosition(), Qt::MiddleButton, Qt::MiddleButton, {});
    QSlider::mousePressEvent(&jump);
  }
  void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

}  // namespace kiln::gui
