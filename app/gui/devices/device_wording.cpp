#include "app/gui/devices/device_wording.h"

#include "app/gui/widgets/words.h"
#include "core/tools/measure/wording.h"

namespace kiln::gui {
namespace {

// By the same rule, and from the same samples, as in the Compare panel.
std::optional<Speedup> speedupOver(const Devices& devices, int index) {
  if (devices.index() < 0 || index == devices.index()) return std::nullopt;
  const Result* present = devices.measurementOf(devices.index());
  const Result* other = devices.measurementOf(index);
  if (present == nullptr || other == nullptr || !present->ranked() || !other->ranked()) return std::nullopt;
  return speedupOf(present->samplesMs, other->samplesMs);
}

QString nameWithType(const DeviceInfo& device) {
  constexpr int kLongestName = 34;
  QString name = qt(device.name);
  if (name.size() > kLongestName) name = name.left(kLongestName - 1) + "…";
  return qt(nameOf(device.type)).toUpper() + "  " + name;
}

QString timeTextOf(const Devices& devices, int index) {
  const std::optional<DeviceTime> time = devices.timeOf(index);
  if (!time) return {};
  return timeText(time->time) + (time->clock == Clock::Host ? " (host)" : "");
}

QString joinedParts(QStringList parts) {
  parts.removeAll("");
  return parts.join("  ·  ");
}

}  // namespace

QString captionOf(const Devices& devices, int index) {
  return joinedParts({nameWithType(devices.all()[index]), timeTextOf(devices, index)});
}

QString speedOf(const Devices& devices, int index) {
  std::optional<Speedup> speedup = speedupOver(devices, index);
  if (!speedup) return {};
  if (speedup->verdict != Verdict::Unknown) return qt(describe(*speedup));
  // Frames of a second leave time for few samples.
  speedup->verdict = speedup->ratio.value >= 1 ? Verdict::Faster : Verdict::Slower;
  return "roughly " + qt(describe(*speedup));
}

QString entryOf(const Devices& devices, int index, bool measuring) {
  const DeviceInfo& device = devices.all()[index];
  const QString platform = device.platform == "Portable Computing Language" ? "PoCL" : qt(device.platform);
  QStringList parts{nameWithType(device) + "  [" + platform + "]", timeTextOf(devices, index), speedOf(devices, index)};
  const Result* measured = devices.measurementOf(index);
  if (measuring && device.type != DeviceType::Simulator) {
    parts << "measuring…";
  } else if (measured != nullptr && measured->isWrong()) {
    parts << "⚠ output differs";
  } else if (measured != nullptr && measured->isClose()) {
    parts << "a few values differ";
  } else if (measured != nullptr && !measured->ran()) {
    parts << "⚠ fails (" + qt(nameOf(measured->status)) + ")";
  }
  return joinedParts(parts);
}

std::optional<int> muchFasterDevice(const Devices& devices) {
  std::optional<int> fastest;
  double best = 2;
  for (int index = 0; index < std::ssize(devices.all()); ++index) {
    const std::optional<Speedup> speedup = speedupOver(devices, index);
    if (!speedup || speedup->ratio.value < best) continue;
    best = speedup->ratio.value;
    fastest = index;
  }
  return fastest;
}

bool wouldGainFromADriver(const Devices& devices) {
  constexpr Milliseconds kSlow(30);
  const auto isFasterKind = [](const DeviceInfo& device) {
    return device.type == DeviceType::Gpu || device.platform.starts_with("Intel");
  };
  if (devices.index() < 0 || std::ranges::any_of(devices.all(), isFasterKind)) return false;
  const std::optional<DeviceTime> time = devices.timeOf(devices.index());
  return time && time->time > kSlow;
}

}  // namespace kiln::gui
