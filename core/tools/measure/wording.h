// Results in the words that the window and the command line share.
#pragma once

#include "core/tools/measure/tuner.h"

namespace kiln {

std::string nameOf(Status status);
std::string nameOf(Clock clock);
std::string nameOf(Likeness verdict);

// With the platform for an added driver's device, whose name may be that of another.
std::string labelOf(const DeviceInfo& device);

std::string threeDigits(double value);
std::string describeTime(double milliseconds);     // "12.3 µs"
std::string describe(const Speedup& speedup);      // "1.8× faster", "no difference"
std::string describe(const Agreement& agreement);  // "same output"
std::string describe(const Defines& defines);      // "A=1 B=2"
std::string describe(const Point& point);          // "size=64x64 n=2"
std::string describe(const Variant& variant);      // "local 16×4, TILE=8"

// "pixel (3, 4), channel 1, is 0.5 and should be 1"
std::string describe(const WrongValue& wrong, const ArrayShape& shape);
// With the output's name, if there are several.
std::string describeWorst(const Result& result);
// "Timing, about 20 s left"
std::string describeProgress(double fraction, const std::string& doing, Seconds elapsed);

// A second, and 0 where there is none.
struct Rates {
  double megapixels = 0;
  double gigaflops = 0;
  double gigabytes = 0;
  double copyGigabytes = 0;
};
Rates ratesOf(const Result& result);
std::string describeRate(double rate);

// What tells it from the other rows of its point: its device, its code, or both.
std::string subjectOf(const Result& result, const std::vector<Result>& all);

// The cells of a result's row.
std::string codeOf(const Result& result);
std::string timeOf(const Result& result);
std::string intervalOf(const Result& result);
std::string speedOf(const Result& result);
std::string outputOf(const Result& result);
// Build, upload, each pass and download.
std::string stagesOf(const Result& result);

// Which clock was used and why, if that was not the devices' own.
std::string clockNote(const std::vector<Result>& results);
// Sentences on the clock, on where one line of a sweep overtakes another, and on each row's place under its roof.
std::vector<std::string> remarksOn(const std::vector<Result>& results);
// Which device is the fastest of those that are right.
std::string rankingOf(const std::vector<Result>& results);
// The last result against the baseline: "1.8× faster, same output".
std::string verdictOf(const std::vector<Result>& results);
// The tuner's conclusion.
std::string conclusionOf(const TuneReport& report);

}  // namespace kiln
