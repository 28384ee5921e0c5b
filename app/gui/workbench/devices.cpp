#include "app/gui/workbench/devices.h"

#include <QSettings>

#include "app/gui/widgets/words.h"
#include "core/run/session/device_list.h"
#include "core/tools/doctor/doctor.h"

namespace kiln::gui {

void Devices::search(const std::string& wanted) {
  Q_EMIT searching();
  const auto find = [](const std::stop_token& stop) {
    auto list = std::make_shared<DeviceList>(listDevices({stop}));
    for (const Diagnostic& note : noteOnUnusedGpu(list->devices)) list->warnings.push_back(note);
    return list;
  };
  tasks_.post(
      find, [this, wanted](const std::shared_ptr<DeviceList>& list) { take(*list, wanted); },
      [this, wanted](const Error& error) {
        DeviceList nothing{.warnings = {error.diagnostic()}};
        take(nothing, wanted);
      });
}

void Devices::take(DeviceList& list, const std::string& wanted) {
  searched_ = true;
  all_ = list.devices;
  times_.assign(all_.size(), std::nullopt);
  measurement_.clear();
  for (const Diagnostic& warning : list.warnings) Q_EMIT warned(warning);

  const DeviceInfo* preferred = defaultDevice(all_);
  const std::string lastChosen = QSettings().value("device").toString().toStdString();
  const auto remembered = std::ranges::find(all_, lastChosen, &DeviceInfo::name);
  if (remembered != all_.end() && remembered->type != DeviceType::Simulator) preferred = &*remembered;
  try {
    if (!wanted.empty() || preferred == nullptr) preferred = &chooseDevice(all_, wanted);
  } catch (const Error& error) {
    Q_EMIT warned(error.diagnostic());
  }
  index_ = preferred == nullptr ? -1 : indexOf(*preferred);
  if (preferred != nullptr) pool_.enlist(preferred->driver, list.takeWorkerFor(*preferred));
  Q_EMIT chosen();
}

void Devices::choose(int index) {
  if (index == index_) return;
  index_ = index;
  QSettings().setValue("device", qt(current()->name));
  Q_EMIT chosen();
}

void Devices::noteTime(const DeviceInfo& device, DeviceTime time) {
  const auto found = std::ranges::find(all_, device);
  if (found == all_.end() || device.type == DeviceType::Simulator) return;
  times_[found - all_.begin()] = time;
  Q_EMIT timesChanged();
}

std::optional<DeviceTime> Devices::timeOf(int index) const {
  const Result* measured = measurementOf(index);
  if (measured != nullptr && measured->ranked())
    return DeviceTime{Milliseconds(measured->medianMs.value), measured->clock};
  return times_.at(index);
}

const Result* Devices::measurementOf(int index) const {
  const auto found = std::ranges::find(measurement_, all_.at(index), &Result::device);
  return found == measurement_.end() ? nullptr : &*found;
}

void Devices::noteMeasurement(std::vector<Result> results) {
  measurement_ = std::move(results);
  for (Result& result : measurement_) result.outputs.clear();
  Q_EMIT timesChanged();
  Q_EMIT measured();
}

void Devices::forgetTimes() {
  measurement_.clear();
  times_.assign(all_.size(), std::nullopt);
  Q_EMIT timesChanged();
}

}  // namespace kiln::gui
