#include "core/tools/measure/charts.h"

#include <algorithm>
#include <cmath>

#include "core/base/model/text.h"
#include "core/plan/binding/settings.h"
#include "core/tools/measure/wording.h"

namespace kiln {
namespace {

bool hasTime(const Result& result) { return result.ranked() && result.medianMs.value > 0; }

Series& seriesNamed(std::vector<Series>& all, const std::string& label, bool hasLine) {
  const auto known = std::ranges::find(all, label, &Series::label);
  return known != all.end() ? *known : all.emplace_back(Series{label, all.size(), {}, hasLine});
}

// A size counts by its area. 0 for what is no positive number.
double magnitudeOf(const std::string& value) {
  double product = 1;
  for (const std::string& side : splitRange(value)) product *= std::max(parseNumber(side).value_or(0), 0.0);
  return std::isfinite(product) ? product : 0;
}

// Values that a logarithmic axis cannot hold stand evenly, in their order.
std::vector<Tick> ticksOfSweep(const std::vector<Result>& results) {
  std::vector<Tick> ticks;
  for (const Result& result : results) {
    const std::string& value = result.point.at(0).second;
    if (std::ranges::count(ticks, value, &Tick::label) == 0) ticks.push_back({magnitudeOf(value), value});
  }
  if (std::ranges::count(ticks, 0, &Tick::value) == 0) return ticks;
  for (std::size_t i = 0; i < ticks.size(); ++i) ticks[i].value = std::pow(1.5, i);
  return ticks;
}

}  // namespace

std::string timesSvg(const std::vector<Result>& results, const ChartStyle& style) {
  std::vector<Series> series;
  PlotAxis rows{"Row", {}};
  for (std::size_t i = 0; i < results.size(); ++i) {
    const Result& result = results[i];
    if (!hasTime(result)) continue;
    const double place = std::pow(1.5, results.size() - i);
    const Estimate& time = result.medianMs;
    rows.ticks.push_back({place, std::to_string(i + 1)});
    if (time.low > 0) series.push_back({"", i, {{time.low, place}, {time.high, place}}, true, false});
    series.push_back({subjectOf(result, results), i, {{time.value, place, result.isWrong()}}});
  }
  return series.empty() ? "" : plotSvg(series, {"Median and its 95% interval, in ms", {}}, rows, style);
}

std::string sweepSvg(const std::vector<Result>& results, const ChartStyle& style) {
  if (results.empty() || results[0].point.empty()) return "";
  const PlotAxis swept{results[0].point[0].first, ticksOfSweep(results)};
  std::vector<Series> series;
  for (const Result& result : results) {
    if (!hasTime(result)) continue;
    const Point others(result.point.begin() + 1, result.point.end());
    const std::string label = subjectOf(result, results) + (others.empty() ? "" : ", " + describe(others));
    const double x = std::ranges::find(swept.ticks, result.point[0].second, &Tick::label)->value;
    seriesNamed(series, label, true).points.push_back({x, result.medianMs.value, result.isWrong()});
  }
  for (Series& line : series) std::ranges::stable_sort(line.points, {}, &PlotPoint::x);
  PlotAxis across = swept;
  std::erase_if(across.ticks, [&](const Tick& tick) {
    return std::ranges::none_of(
        series, [&](const Series& line) { return std::ranges::count(line.points, tick.value, &PlotPoint::x) > 0; });
  });
  return series.empty() ? "" : plotSvg(series, across, {"Time in ms", {}}, style);
}

std::string rooflineSvg(const std::vector<Result>& results, const ChartStyle& style) {
  constexpr double kGiga = 1e9;
  std::vector<Series> series;
  std::vector<const Result*> roofed;  // one for each device
  std::vector<double> intensities;
  for (const Result& result : results) {
    if (!hasTime(result) || !result.roof()) continue;
    const double intensity = *result.work.flops / result.bytesMoved();
    const double rate = result.perSecond(*result.work.flops) / kGiga;
    seriesNamed(series, subjectOf(result, results), false).points.push_back({intensity, rate, result.isWrong()});
    intensities.insert(intensities.end(), {intensity, result.peakFlops / result.copyBytesPerSecond});
    if (std::ranges::none_of(roofed, [&](const Result* other) { return other->device == result.device; }))
      roofed.push_back(&result);
  }
  if (series.empty()) return "";
  const double least = std::ranges::min(intensities) / 4;
  const double most = std::ranges::max(intensities) * 4;
  for (const Result* result : roofed) {
    const double peak = result->peakFlops / kGiga;
    const double bandwidth = result->copyBytesPerSecond / kGiga;
    const std::size_t color = seriesNamed(series, subjectOf(*result, results), false).color;
    series.push_back({"Peak: " + threeDigits(peak) + " GFLOP/s, " + threeDigits(bandwidth) + " GB/s",
                      color,
                      {{least, least * bandwidth}, {peak / bandwidth, peak}, {most, peak}},
                      true,
                      false});
  }
  return plotSvg(series, {"Flops for each byte", {}}, {"GFLOP/s", {}}, style);
}

std::string tuningSvg(const TuneReport& report, const ChartStyle& style) {
  Series tried{"Variant", 1, {}, false};
  Series best{"Best so far", 0, {}, true, false};
  for (std::size_t i = 0; i < report.variants.size(); ++i) {
    const Result& result = report.variants[i].result;
    if (result.status != Status::Ok || !hasTime(result)) continue;
    const PlotPoint& point = tried.points.emplace_back(PlotPoint{static_cast<double>(i + 1), result.medianMs.value});
    best.points.push_back({point.x, best.points.empty() ? point.y : std::min(best.points.back().y, point.y)});
  }
  return tried.points.empty() ? "" : plotSvg({tried, best}, {"Try", {}}, {"Time in ms", {}}, style);
}

}  // namespace kiln
