// Values at given times, and the expression of `time` that passes through them.
#pragma once

#include <string>
#include <vector>

namespace kiln {

enum class Ease { Linear, Smooth, Step };

struct Keyframe {
  double seconds = 0;
  std::vector<std::string> lanes;  // an expression for each; one serves them all
  bool operator==(const Keyframe&) const = default;
};

// "0:1, 2.5:0", or "0:(1, 0, 0), 1:(0, 0, 1)" for a vector. They come back in order of time. Throws an Error.
std::vector<Keyframe> parseKeyframes(const std::string& text);
std::string textOf(const std::vector<Keyframe>& keyframes);

// A list with an expression for each lane. Before the first keyframe and after the last, the value is held.
std::string expressionThrough(const std::vector<Keyframe>& keyframes, Ease ease);

}  // namespace kiln
