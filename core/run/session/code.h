// A preset's sources on their way to a plan: read by Clang first, then built by the driver.
#pragma once

#include "core/code/lua/script_reading.h"
#include "core/code/source/assemble.h"
#include "core/run/session/analyzer.h"
#include "core/run/session/worker.h"

namespace kiln {

struct Code {
  std::vector<Unit> units;
  std::optional<ReadScript> script;
  Diagnostics warnings;           // about the options and defines
  Diagnostics diagnostics;        // everything: Clang's opinion until it is built, then the driver's too
  std::set<std::string> files;    // the sources and headers that were read
  std::set<std::string> missing;  // where headers were looked for in vain
  bool built = false;
  bool cached = false;  // the driver had nothing to do
  std::string log;      // the driver's own
  Milliseconds buildTime{};
};

// Throws for a source that cannot be read and for bad options. Errors in the code are diagnostics.
Code readCode(const Preset& preset, const OpenTexts& open, const DeviceInfo& device, Analyzer& analyzer,
              const Deadline& deadline);

// A unit that tests the driver's macros is read again, since its build is what brings them to light.
void buildCode(Code& code, const DeviceInfo& device, Worker& worker, Analyzer& analyzer, const Deadline& deadline);

// Takes the driver's answers, one for each unit, as `buildCode` does.
void applyBuilds(Code& code, const std::vector<BuildResult>& builds);

// Throws the first error, as a Fault::Build.
void throwUnlessBuilt(const Code& code);

}  // namespace kiln
