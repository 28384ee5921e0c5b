// The top line of a panel that measures: its button, progress, outcome and tolerance.
#pragma once

#include <QProgressBar>
#include <QPushButton>

#include "app/gui/measure/measurer.h"
#include "app/gui/widgets/label.h"

namespace kiln::gui {

class MeasureBar : public QWidget {
  Q_OBJECT
public:
  // `verb` is on the button, which calls `clicked`.
  MeasureBar(Measurer& measurer, const QString& verb, const std::function<void()>& clicked);

  // Runs `job` with the user's tolerance, or says why it cannot.
  void start(const Measurer::Job& job);
  // The same for a job that can end early with what it has found. The button first asks it to, through `enough`.
  void startStoppable(const Measurer::Job& job, std::stop_source enough);
  void say(const QString& text, Tone tone = Tone::Muted);
  // The same for a result, which is marked as old once the work changes.
  void conclude(const QString& text, Tone tone);
  bool isOld() const { return !old_->isHidden(); }
  std::optional<double> tolerance() const { return tolerance_; }
  void addWidget(QWidget* widget);

Q_SIGNALS:
  void toleranceChanged();

private:
  bool running() const { return measurer_.owner() == this; }

  bool canStopGently() const { return enough_.stop_possible() && !enough_.stop_requested(); }
  void labelButton();

  Measurer& measurer_;
  QString verb_;
  QPushButton* button_;
  std::stop_source enough_{std::nostopstate};
  QProgressBar* progress_;
  Label* status_;
  Label* old_;
  bool concluded_ = false;
  std::optional<double> tolerance_;
};

}  // namespace kiln::gui
