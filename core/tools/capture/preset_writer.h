// Turns captured launches into presets. One thread at a time may use it.
#pragma once

#include "core/run/session/engine.h"
#include "core/tools/capture/captured_arguments.h"

namespace kiln {

struct WrittenPreset {
  std::string path;  // empty if the launch could not be made one
  Diagnostics notes;
  Location kernel;
};

class PresetWriter {
public:
  // `program` is named in each preset's description.
  PresetWriter(std::shared_ptr<CaptureFolder> folder, journal::Spool spool, std::string program)
      : folder_(std::move(folder)), spool_(std::move(spool)), program_(std::move(program)) {}

  // Throws only when it is stopped.
  WrittenPreset write(const CapturedLaunch& launch, const Deadline& deadline);

private:
  Preset codeOf(const journal::Captured& launch, const std::string& stem, Diagnostics& notes);
  Kernel kernelIn(const Preset& preset, const std::string& device, const Deadline& deadline);
  Engine& engineFor(const std::string& device, const Deadline& deadline);

  std::shared_ptr<CaptureFolder> folder_;
  journal::Spool spool_;
  std::string program_;
  std::map<std::string, Engine> engines_;                        // by the name of the program's device
  std::map<std::string, int> written_;                           // by kernel
  std::map<std::pair<std::string, std::string>, Preset> codes_;  // by kernel and source
};

}  // namespace kiln
