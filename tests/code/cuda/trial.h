// Runs CUDA text on a real driver.
#pragma once

#include <gmock/gmock.h>

#include "core/run/session/device_list.h"
#include "core/run/session/engine.h"

namespace kiln::cuda_test {

inline Engine& engineFor(const std::string& driver = "portable") {
  static std::map<std::string, Engine> engines;
  if (!engines.contains(driver)) engines.try_emplace(driver, chooseDevice(listDevices({}).devices, driver));
  return engines.at(driver);
}

// `sets` are as for --set.
inline Preset presetOf(const std::string& code, const std::map<std::string, std::string>& sets = {}) {
  Preset preset{.source = {"k.cu", code, 1, Language::Cuda}};
  for (const auto& [target, value] : sets) set(preset, target, {value});
  return preset;
}

// Read by Clang alone, which spares the tests a driver's build.
inline Code read(const Preset& preset, const OpenTexts& open = {}) {
  return readCode(preset, open, engineFor().device(), engineFor().analyzer(), {});
}

inline std::vector<std::string> linesOf(const Diagnostics& diagnostics) {
  std::vector<std::string> lines;
  std::ranges::transform(diagnostics, std::back_inserter(lines), [](const Diagnostic& d) { return describe(d); });
  return lines;
}

inline auto saysOnLine(int line, const std::string& words) {
  return testing::Contains(
      testing::AllOf(testing::StartsWith("k.cu:" + std::to_string(line) + ":"), testing::HasSubstr(words)));
}

// Every lane of the resource `out`.
inline std::vector<double> resultsOf(const Preset& preset, Engine& engine = engineFor()) {
  engine.start(engine.plan(preset, {}, {}), {});
  engine.worker({}).run({}, {});
  const Array array = engine.worker({}).read("out", {}).array;
  const int lanes = array.shape.element.lanes;
  std::vector<double> values(array.shape.extent.count() * lanes);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = array.at(i / lanes, static_cast<int>(i % lanes));
  return values;
}

}  // namespace kiln::cuda_test
