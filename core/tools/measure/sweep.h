// Measures the same candidates at each of several sizes or values.
#pragma once

#include "core/tools/measure/benchmark.h"

namespace kiln {

// A name and the values that it takes in turn.
struct Varied {
  std::string name;
  std::vector<std::string> values;
};

// Reads "NAME=V1,V2,..." for each. Throws for any other form, and for a name that comes twice.
std::vector<Varied> parseVaried(const std::vector<std::string>& texts);

// Every combination, the first name's values changing slowest. With no names, one empty point.
std::vector<Point> pointsOf(const std::vector<Varied>& swept);

// Gives each name its value: an argument of that name if `code` has one, else the picture's size for "size", else a
// define. Returns the names that are none of these, since the code never mentions them.
std::vector<std::string> moveToPoint(Preset& preset, const Point& point, const Code& code);

// For a name that `moveToPoint` has returned.
Error notSweepable(const std::string& name);

using TrialsAt = std::function<std::vector<Trial>(const Point&)>;

// Compares the trials of each point among themselves. Only the last point keeps its outputs' values.
std::vector<Result> compareOver(Benchmark& benchmark, const std::vector<Point>& points, const TrialsAt& trialsAt,
                                const Method& method);

}  // namespace kiln
