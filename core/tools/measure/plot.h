// Lines and points on two axes, as SVG.
#pragma once

#include <string>
#include <vector>

namespace kiln {

struct ChartStyle {
  double width = 760;
  double height = 320;
  std::string ink = "#24211d";
  std::string grid = "#dddbd6";
};

struct PlotPoint {
  double x = 0;
  double y = 0;
  bool isWrong = false;  // drawn as a cross
};

struct Series {
  std::string label;  // empty: not in the legend
  std::size_t color = 0;
  std::vector<PlotPoint> points;
  bool hasLine = true;
  bool hasMarks = true;
};

struct Tick {
  double value = 0;
  std::string label;
};

// It is logarithmic, so every value must be more than 0.
struct PlotAxis {
  std::string title;
  std::vector<Tick> ticks;  // empty: at round numbers
};

std::string plotSvg(const std::vector<Series>& series, const PlotAxis& across, const PlotAxis& up,
                    const ChartStyle& style);

}  // namespace kiln
