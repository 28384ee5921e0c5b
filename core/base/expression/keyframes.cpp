#include "core/base/expression/keyframes.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/base/model/error.h"
#include "core/base/model/text.h"

namespace kiln {
namespace {

Keyframe keyframeIn(const std::string& item) {
  const std::size_t colon = item.find(':');
  const std::optional<double> seconds = parseNumber(trimmed(item.substr(0, colon)));
  const std::string_view value = colon == std::string::npos ? "" : trimmed(std::string_view(item).substr(colon + 1));
  if (!seconds || !std::isfinite(*seconds) || value.empty())
    throw Error("A keyframe is written SECONDS:VALUE, as in 1.5:0.2, not '" + item + "'.");
  if (value.starts_with('(') && value.ends_with(')')) {
    std::vector<std::string> lanes = splitList(value.substr(1, value.size() - 2));
    if (lanes.size() > 1) return {*seconds, std::move(lanes)};
  }
  return {*seconds, {std::string(value)}};
}

std::string laneOf(const Keyframe& keyframe, std::size_t lane) {
  return "(" + keyframe.lanes.at(keyframe.lanes.size() == 1 ? 0 : lane) + ")";
}

std::string between(const Keyframe& from, const Keyframe& to, std::size_t lane, Ease ease) {
  if (ease == Ease::Step) return laneOf(from, lane);
  const std::string along =
      "((time - " + formatNumber(from.seconds) + ") / " + formatNumber(to.seconds - from.seconds) + ")";
  const std::string share = ease == Ease::Smooth ? along + "^2 * (3 - 2 * " + along + ")" : along;
  return laneOf(from, lane) + " + (" + laneOf(to, lane) + " - " + laneOf(from, lane) + ") * " + share;
}

std::string laneThrough(std::span<const Keyframe> keyframes, std::size_t lane, Ease ease) {
  const auto before = [](const Keyframe& keyframe) { return "time < " + formatNumber(keyframe.seconds) + " ? "; };
  std::string text = before(keyframes.front()) + laneOf(keyframes.front(), lane) + " : ";
  for (std::size_t i = 1; i < keyframes.size(); ++i)
    text += before(keyframes[i]) + between(keyframes[i - 1], keyframes[i], lane, ease) + " : ";
  return text + laneOf(keyframes.back(), lane);
}

}  // namespace

std::vector<Keyframe> parseKeyframes(const std::string& text) {
  // Their expression must stay within the length that one may have.
  constexpr std::size_t kMostKeyframes = 100;
  std::vector<Keyframe> keyframes;
  for (const std::string& item : splitList(text)) keyframes.push_back(keyframeIn(item));
  if (keyframes.empty() || keyframes.size() > kMostKeyframes)
    throw Error("A number takes from 1 to " + std::to_string(kMostKeyframes) + " keyframes.");
  std::ranges::sort(keyframes, {}, &Keyframe::seconds);
  const auto twice = std::ranges::adjacent_find(keyframes, {}, &Keyframe::seconds);
  if (twice != keyframes.end()) throw Error("There are two keyframes at " + formatNumber(twice->seconds) + " s.");
  return keyframes;
}

std::string textOf(const std::vector<Keyframe>& keyframes) {
  std::vector<std::string> items;
  for (const auto& [seconds, lanes] : keyframes) {
    const std::string value = lanes.size() == 1 ? lanes[0] : "(" + joined(lanes, ", ") + ")";
    items.push_back(formatNumber(seconds) + ":" + value);
  }
  return joined(items, ", ");
}

std::string expressionThrough(const std::vector<Keyframe>& keyframes, Ease ease) {
  std::size_t lanes = 1;
  for (const Keyframe& keyframe : keyframes) {
    const std::size_t count = keyframe.lanes.size();
    if (count > 1 && lanes > 1 && count != lanes)
      throw Error("The keyframe at " + formatNumber(keyframe.seconds) + " s has " + std::to_string(count) +
                  " numbers, but an earlier one has " + std::to_string(lanes) + ".");
    lanes = std::max(lanes, count);
  }
  std::vector<std::string> expressions(lanes);
  for (std::size_t lane = 0; lane < lanes; ++lane) expressions[lane] = laneThrough(keyframes, lane, ease);
  return joined(expressions, ", ");
}

}  // namespace kiln
