#include "app/gui/timing/timing_panel.h"

#include "app/gui/widgets/parts.h"
#include "app/gui/widgets/words.h"
#include "app/gui/workbench/stale_mark.h"
#include "core/run/live/live_session.h"

namespace kiln::gui {
namespace {

// Each pass added up over its launches, the slowest first.
QString passesText(const Plan& plan, const Timing& timing, std::size_t most) {
  std::multimap<Milliseconds, QString, std::greater<>> passes;
  for (std::size_t i = 0; i < timing.launches.size(); ++i) {
    const auto count = std::ranges::count(timing.order, static_cast<int>(i));
    if (count > 0)
      passes.emplace(
          timing.launches[i],
          QString("%1 ×%2: %3").arg(qt(plan.launches[i].name), QString::number(count), timeText(timing.launches[i])));
  }
  QStringList lines;
  for (const auto& [time, text] : passes) {
    if (static_cast<std::size_t>(lines.size()) < most) lines << text;
  }
  if (passes.size() > most) lines.back() += QString(", and %1 more").arg(passes.size() - most);
  if (plan.script) lines << "With the script and its waits: " + timeText(timing.withScript);
  return lines.join('\n');
}

}  // namespace

TimingPanel::TimingPanel(LiveSession& session, QWidget* mark)
    : session_(session),
      kernel_(new Label({}, Tone::Figure)),
      clock_(new Label({}, Tone::Muted)),
      rate_(new Label),
      transfer_(new Label({}, Tone::Muted)),
      passes_(new Label({}, Tone::Muted)),
      plot_(new RunningPlot) {
  kernel_->setObjectName("Kernel time");
  clock_->setObjectName("Clock");
  passes_->setObjectName("Pass times");
  rate_->setObjectName("Frame rate");
  rate_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  for (Label* label : {kernel_, clock_, rate_, transfer_, passes_})
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  transfer_->setToolTip("By the host's clock. Inputs are uploaded once, and then stay on the device.");
  QVBoxLayout* rows = column({new StaleMark(session, "Timing"), clock_, transfer_, passes_, plot_}, 1);
  QHBoxLayout* figures = row({kernel_, mark, rate_});
  figures->setStretchFactor(kernel_, 5);
  figures->setStretchFactor(rate_, 4);
  rows->insertLayout(0, figures);
  rows->setContentsMargins(10, 0, 10, 6);
  setLayout(rows);
  now_.start();
  // Figures that change sixty times a second cannot be read.
  calm_.setSingleShot(true);
  connect(&calm_, &QTimer::timeout, this, &TimingPanel::refresh);
  connect(&session.player(), &Player::frameReady, this, &TimingPanel::record);
  connect(&session.player(), &Player::sketchReady, this, [this] {
    if (!calm_.isActive()) calm_.start(250);
  });
  connect(&session.player(), &Player::changed, this, &TimingPanel::refresh);
  refresh();
}

void TimingPanel::record(const Frame& frame) {
  const bool onlyShownAnew = frame.source && !frame.timing && !frame.source->variant;
  if (onlyShownAnew) return;
  const bool continues = source_ && frame.source;
  const bool newCode = !continues || source_->keys != frame.source->keys;
  const bool newDevice = !continues || source_->device != frame.source->device;
  if (newDevice) {
    plot_->clear();
    upload_ = {};
  }
  // A median is only of frames that were timed alike.
  if (source_ != frame.source || compiling_ || crowded_ != frame.crowded) recent_.clear();
  crowded_ = frame.crowded;
  source_ = frame.source;
  if (frame.timing) addSample(*frame.timing, frame.firstLaunch, newCode);
  if (!calm_.isActive()) calm_.start(recent_.size() > 1 ? 250 : 30);
}

void TimingPanel::addSample(const Timing& timing, bool firstLaunch, bool newCode) {
  constexpr qint64 kSpanMs = 1000;
  constexpr Milliseconds kNotableUpload(0.1);
  compiling_ = firstLaunch && timing.clock == Clock::Host;
  recent_.push_back({timing, now_.elapsed()});
  while (recent_.size() > 2 && now_.elapsed() - recent_.front().arrivedMs > kSpanMs) recent_.pop_front();
  // The inputs' upload comes once, and would be lost among the frames that send only a few values.
  const Milliseconds notable = newCode ? Milliseconds() : kNotableUpload;
  if (timing.upload > notable) upload_ = timing.upload;
  if (!compiling_) plot_->add(timing.kernel(), newCode);
}

QString TimingPanel::clockText() const {
  if (source_->device.type == DeviceType::Simulator) return "Simulated: it says nothing of speed";
  if (compiling_) return "Host clock, compiling included";
  if (crowded_ && session_.player().sketch()) return "On a shared CPU. Pause to time it alone";
  if (crowded_) return "Kernel, while other work shares the CPU";
  if (recent_.back().timing.clock == Clock::Host) return "Kernel, by the host clock";
  if (recent_.back().timing.isSampled) return "Kernel, from a sample of its short launches";
  return "Kernel, by the device's clock";
}

QString TimingPanel::rateText() const {
  const Player& player = session_.player();
  if (player.halted()) return "Stopped";
  if (!source_->plan.animated) return "Still";
  if (!player.playing()) return "Paused";
  if (player.sketch()) return "Previewing";
  const qint64 spanMs = recent_.back().arrivedMs - recent_.front().arrivedMs;
  // One frame gives no rate, and the last is better than a flicker.
  if (spanMs == 0) return rate_->text();
  const double rate = 1000.0 * static_cast<double>(recent_.size() - 1) / static_cast<double>(spanMs);
  return QString::number(rate, 'f', rate < 10 ? 1 : 0) + " frames/s";
}

void TimingPanel::refresh() {
  plot_->update();
  passes_->setVisible(!recent_.empty() && source_->plan.launchesVary());
  if (recent_.empty()) {
    kernel_->setText("–");
    clock_->setText(source_ ? "Not timed while a number is live" : "No frame has run yet");
    rate_->clear();
    return transfer_->clear();
  }
  const auto median = [this](const auto& part) {
    std::vector<Milliseconds> times;
    times.reserve(recent_.size());
    for (const Sample& sample : recent_) times.push_back(std::invoke(part, sample.timing));
    std::ranges::sort(times);
    return times[times.size() / 2];
  };
  kernel_->setText(timeText(median(&Timing::kernel)));
  const bool host = recent_.back().timing.clock == Clock::Host;
  const bool simulated = source_->device.type == DeviceType::Simulator;
  const bool previewed = source_->previewScale != 1;
  clock_->setText(clockText() + (previewed ? ", at preview size" : ""));
  clock_->setTone(host || simulated || previewed ? Tone::Warning : Tone::Muted);
  clock_->setToolTip(host ? "This driver has no timer, so the time includes the launch's overhead."
                          : "From the driver's profiling events: the median of the last second's frames.");
  transfer_->setText("Upload " + timeText(upload_) + " · download " + timeText(median(&Timing::download)));
  rate_->setText(rateText());
  constexpr std::size_t kListedPasses = 4;
  passes_->setText(passesText(source_->plan, recent_.back().timing, kListedPasses));
  passes_->setToolTip(asTip(passesText(source_->plan, recent_.back().timing, source_->plan.launches.size())));
}

}  // namespace kiln::gui
