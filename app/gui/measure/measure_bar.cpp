#include "app/gui/measure/measure_bar.h"

#include "app/gui/widgets/parts.h"
#include "app/gui/widgets/text_field.h"
#include "app/gui/widgets/words.h"
#include "core/base/model/text.h"

namespace kiln::gui {

MeasureBar::MeasureBar(Measurer& measurer, const QString& verb, const std::function<void()>& clicked)
    : measurer_(measurer),
      verb_(verb),
      progress_(new QProgressBar),
      status_(new Label),
      old_(new Label("before your last change", Tone::Warning)) {
  button_ = pushButton(verb, "The preview pauses while Kiln measures.", [this, clicked] {
    if (!running()) return clicked();
    if (!canStopGently()) return measurer_.cancel("Cancelled.");
    enough_.request_stop();
    labelButton();
  });
  button_->setMinimumWidth(button_->sizeHint().expandedTo({90, 0}).width());
  auto* tolerance = new TextField(verb + " tolerance", "automatic", [this](const std::string& text) {
    const std::optional<double> number = parseNumber(trimmed(text));
    const bool valid = number && *number >= 0;
    if (!valid && !trimmed(text).empty())
      return say("A tolerance is a number that is 0 or more, such as 0.001.", Tone::Error);
    tolerance_ = number;
    Q_EMIT toleranceChanged();
  });
  tolerance->setFixedWidth(fontMetrics().horizontalAdvance("automatic") + 20);
  tolerance->setToolTip(
      "The largest difference at which outputs still match.\nAutomatic: one level for 8- and 16-bit integers, none for "
      "wider ones, and 1e-4 of the range for floats.");
  progress_->setRange(0, 1000);
  progress_->setTextVisible(false);
  progress_->setFixedSize(120, 8);
  status_->setObjectName(verb + " status");
  status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  old_->setObjectName(verb + " is old");
  QHBoxLayout* line = row({button_, progress_, status_, old_, new Label("Tolerance", Tone::Muted), tolerance}, 8);
  line->setStretchFactor(status_, 1);
  line->setContentsMargins(8, 4, 8, 4);
  setLayout(line);
  progress_->hide();
  old_->hide();

  connect(&measurer, &Measurer::busyChanged, this, [this] {
    labelButton();
    progress_->setVisible(running());
  });
  connect(&measurer, &Measurer::progressed, this, [this](double fraction, const QString& doing) {
    if (!running()) return;
    progress_->setValue(static_cast<int>(fraction * progress_->maximum()));
    say(doing + "…");
  });
  connect(&measurer, &Measurer::stopped, this, [this](const QString& why) {
    if (running()) say(why, Tone::Warning);
  });
  connect(&measurer, &Measurer::workChanged, this, [this] { old_->setVisible(concluded_); });
}

void MeasureBar::start(const Measurer::Job& job) {
  if (!measurer_.hasDevice()) return say("There is no device to measure on.", Tone::Error);
  measurer_.start(this, [job, tolerance = tolerance_](Benchmark& benchmark, Method method) {
    method.tolerance = tolerance;
    return job(benchmark, std::move(method));
  });
}

void MeasureBar::startStoppable(const Measurer::Job& job, std::stop_source enough) {
  enough_ = std::move(enough);
  start(job);
}

void MeasureBar::labelButton() {
  if (!running()) return button_->setText(verb_);
  button_->setText(canStopGently() ? "Stop" : "Cancel");
}

void MeasureBar::say(const QString& text, Tone tone) {
  status_->setText(text);
  status_->setTone(tone);
  concluded_ = false;
  old_->hide();
}

void MeasureBar::conclude(const QString& text, Tone tone) {
  status_->setText(text);
  status_->setTone(tone);
  concluded_ = true;
}

void MeasureBar::addWidget(QWidget* widget) {
  auto* line = static_cast<QHBoxLayout*>(layout());
  line->insertWidget(line->count() - 2, widget);
}

}  // namespace kiln::gui
