// Results as files for other programs.
#pragma once

#include "core/base/files/guard.h"
#include "core/tools/measure/tuner.h"

namespace kiln {

// A figure that is missing or infinite is null.
std::string toJson(const std::vector<Result>& results);
std::string toJson(const TuneReport& report);

// In the T4 format for the results of auto-tuners, version 1.0.0.
std::string toT4(const TuneReport& report);
KindCheck t4Kind();

// One output held against what is expected of it, or a file that could not be tested.
struct Verification {
  std::string file;
  std::optional<Agreement> agreement;
  std::string message;
  Seconds time{};
};

std::string toJson(const std::vector<Verification>& verifications);
std::string toJunit(const std::vector<Verification>& verifications);
KindCheck junitKind();

// Text that a spreadsheet would take for a formula or a number gets an apostrophe in front.
std::string toCsv(const std::vector<Result>& results);

}  // namespace kiln
