#include "core/tools/measure/plot.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/tools/measure/markup.h"

namespace kiln {
namespace {

// They can be told apart on light and on dark, and with the common kinds of colour blindness.
constexpr std::array kSeriesColors{"#e8871e", "#3b9ad9", "#1fa678", "#cc79a7", "#b5a516", "#8d7be0"};
constexpr double kLineHeight = 16;

// From values to pixels.
struct LogScale {
  double low = 1;
  double high = 10;
  double from = 0;
  double to = 1;
  double operator()(double value) const { return from + (to - from) * std::log(value / low) / std::log(high / low); }
};

LogScale scaleOver(const std::vector<Series>& all, double PlotPoint::* coordinate, double from, double to) {
  constexpr double kMargin = 1.25;
  std::vector<double> values;
  for (const Series& series : all) {
    for (const PlotPoint& point : series.points) values.push_back(point.*coordinate);
  }
  if (values.empty()) return {.from = from, .to = to};
  return {std::ranges::min(values) / kMargin, std::ranges::max(values) * kMargin, from, to};
}

std::vector<Tick> roundTicks(const LogScale& scale) {
  const double decades = std::log10(scale.high / scale.low);
  std::vector<double> steps{1, 1.5, 2, 3, 5, 7};
  if (decades > 1) steps = {1, 2, 5};
  if (decades > 2.5) steps = {1};
  std::vector<Tick> ticks;
  for (auto decade = static_cast<int>(std::floor(std::log10(scale.low))); std::pow(10, decade) <= scale.high;
       ++decade) {
    for (const double step : steps) {
      const double value = step * std::pow(10, decade);
      if (value >= scale.low && value <= scale.high) ticks.push_back({value, fmt::format("{:g}", value)});
    }
  }
  return ticks;
}

std::string textAt(double x, double y, const char* anchor, const std::string& text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor, asMarkup(text));
}

std::string lineOf(double x1, double y1, double x2, double y2, const std::string& color, double width = 1) {
  return fmt::format(R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" stroke="{}" stroke-width="{}"/>)", x1, y1, x2, y2, color,
                     width);
}

std::string markAt(double x, double y, const std::string& color, bool isWrong) {
  constexpr double kRadius = 4;
  if (!isWrong) return fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}" fill="{}"/>)", x, y, kRadius, color);
  return lineOf(x - kRadius, y - kRadius, x + kRadius, y + kRadius, color, 2) +
         lineOf(x - kRadius, y + kRadius, x + kRadius, y - kRadius, color, 2);
}

std::string seriesSvg(const Series& series, const LogScale& across, const LogScale& up) {
  const std::string color = kSeriesColors.at(series.color % kSeriesColors.size());
  std::string svg;
  for (std::size_t i = 0; i < series.points.size(); ++i) {
    const PlotPoint& point = series.points[i];
    const PlotPoint& before = series.points[std::max<std::size_t>(i, 1) - 1];
    if (series.hasLine && i > 0) svg += lineOf(across(before.x), up(before.y), across(point.x), up(point.y), color, 2);
    if (series.hasMarks) svg += markAt(across(point.x), up(point.y), color, point.isWrong);
  }
  return svg;
}

// Long names keep their ends, where a file's name and a kernel's stand.
std::string shortened(const std::string& label) {
  constexpr qsizetype kLongest = 36;
  const QString text = QString::fromStdString(label);
  return text.size() <= kLongest ? label
                                 : (text.left(kLongest / 2) + u'…' + text.right(kLongest / 2 - 1)).toStdString();
}

}  // namespace

std::string plotSvg(const std::vector<Series>& series, const PlotAxis& across, const PlotAxis& up,
                    const ChartStyle& style) {
  const bool hasLegend = std::ranges::any_of(series, [](const Series& one) { return !one.label.empty(); });
  const double left = 56;
  const double right = style.width - (hasLegend ? 260 : 20);
  const double top = kLineHeight + 6;
  const double bottom = style.height - 2 * kLineHeight - 2;
  const LogScale x = scaleOver(series, &PlotPoint::x, left, right);
  const LogScale y = scaleOver(series, &PlotPoint::y, bottom, top);

  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" width="{0}" height="{1}" role="img">)"
      R"(<g font-family="sans-serif" font-size="12" fill="{2}">)",
      style.width, style.height, style.ink);
  for (const auto& [value, label] : across.ticks.empty() ? roundTicks(x) : across.ticks)
    svg += lineOf(x(value), top, x(value), bottom, style.grid) +
           textAt(x(value), bottom + kLineHeight - 2, "middle", label);
  for (const auto& [value, label] : up.ticks.empty() ? roundTicks(y) : up.ticks)
    svg += lineOf(left, y(value), right, y(value), style.grid) + textAt(left - 6, y(value) + 4, "end", label);
  svg += textAt((left + right) / 2, style.height - 4, "middle", across.title) +
         textAt(4, kLineHeight - 2, "start", up.title);
  double legend = top;
  for (const Series& one : series) {
    svg += seriesSvg(one, x, y);
    if (one.label.empty() || legend > style.height - kLineHeight) continue;
    const std::string color = kSeriesColors.at(one.color % kSeriesColors.size());
    svg += one.hasMarks ? markAt(right + 18, legend, color, false)
                        : lineOf(right + 11, legend, right + 25, legend, color, 2);
    svg += textAt(right + 30, legend + 4, "start", shortened(one.label));
    legend += kLineHeight;
  }
  return svg + "</g></svg>";
}

}  // namespace kiln
