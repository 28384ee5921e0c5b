// Results as charts, for a report and for the window. Each is SVG, or empty where the results have nothing for it.
#pragma once

#include "core/tools/measure/plot.h"
#include "core/tools/measure/tuner.h"

namespace kiln {

// Each row's time, with its interval.
std::string timesSvg(const std::vector<Result>& results, const ChartStyle& style);

// Time over the first swept name, with a line for each device, version and value of the other names.
std::string sweepSvg(const std::vector<Result>& results, const ChartStyle& style);

// GFLOP/s over flops for each byte, under each device's measured peaks.
std::string rooflineSvg(const std::vector<Result>& results, const ChartStyle& style);

// Each variant's time in the order tried, and the best so far.
std::string tuningSvg(const TuneReport& report, const ChartStyle& style);

}  // namespace kiln
