#include "core/tools/measure/sweep.h"

#include <algorithm>

#include "core/base/model/text.h"
#include "core/tools/measure/comparison.h"
#include "core/tools/measure/wording.h"

namespace kiln {
namespace {

bool hasArgument(const Code& code, const std::string& name) {
  for (const Unit& unit : code.units) {
    for (const Kernel& kernel : unit.analysis.kernels) {
      if (std::ranges::count(kernel.arguments, name, &Argument::name) > 0) return true;
    }
  }
  return false;
}

}  // namespace

std::vector<Varied> parseVaried(const std::vector<std::string>& texts) {
  std::vector<Varied> all;
  for (const std::string& text : texts) {
    const std::size_t equals = std::min(text.find('='), text.size());
    const Varied varied{std::string(trimmed(text.substr(0, equals))),
                        splitList(text.substr(std::min(equals + 1, text.size())))};
    if (varied.name.empty() || varied.values.empty() || std::ranges::count(varied.values, "") > 0)
      throw Error("What is to vary is written NAME=V1,V2,..., as in TILE=8,16, not '" + text + "'.");
    if (std::ranges::count(all, varied.name, &Varied::name) > 0)
      throw Error("'" + varied.name + "' is varied twice. List all its values at once.");
    all.push_back(varied);
  }
  return all;
}

std::vector<Point> pointsOf(const std::vector<Varied>& swept) {
  constexpr std::size_t kMostPoints = 1024;
  std::vector<Point> points(1);
  for (const auto& [name, values] : swept) {
    if (points.size() * values.size() > kMostPoints)
      throw Error("The values make more than " + std::to_string(kMostPoints) + " points. List fewer.");
    std::vector<Point> longer;
    for (const Point& point : points) {
      for (const std::string& value : values) longer.emplace_back(point).emplace_back(name, value);
    }
    points = longer;
  }
  return points;
}

std::vector<std::string> moveToPoint(Preset& preset, const Point& point, const Code& code) {
  std::vector<std::string> unknown;
  for (const auto& [name, value] : point) {
    const auto mentions = [&word = name](const Unit& unit) {
      return unit.program.text.find(word) != std::string::npos;
    };
    if (name.find_first_of(".:") != std::string::npos || hasArgument(code, name)) {
      set(preset, name, {value});
    } else if (name == "size") {
      preset.size = parseSize(value);
    } else if (preset.defines.contains(name) || std::ranges::any_of(code.units, mentions)) {
      setDefine(preset, name, value);
    } else {
      unknown.push_back(name);
    }
  }
  return unknown;
}

Error notSweepable(const std::string& name) {
  return Error("'" + name + "' cannot be swept: it is no argument, NAME.count, define or size.");
}

std::vector<Result> compareOver(Benchmark& benchmark, const std::vector<Point>& points, const TrialsAt& trialsAt,
                                const Method& method) {
  std::vector<Result> results;
  for (std::size_t i = 0; i < points.size(); ++i) {
    Method ofPoint = method;
    ofPoint.progress = [&](double fraction, const std::string& doing) {
      method.report((static_cast<double>(i) + fraction) / static_cast<double>(points.size()),
                    points[i].empty() ? doing : doing + " at " + describe(points[i]));
    };
    ofPoint.report(0, "Building");
    std::vector<Trial> trials = trialsAt(points[i]);
    for (Trial& trial : trials) trial.result.point = points[i];
    for (Result& result : compare(benchmark, std::move(trials), ofPoint)) {
      if (i + 1 < points.size()) result.outputs.clear();
      results.push_back(std::move(result));
    }
  }
  return results;
}

}  // namespace kiln
