#include "core/plan/binding/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "core/base/model/error.h"
#include "core/base/model/text.h"

namespace kiln {
namespace {

std::vector<std::string> keysFor(ArgumentKind kind) {
  switch (kind) {
    case ArgumentKind::Value: return {"value", "min", "max", "step", "choices", "control", "role", "keyframes", "ease"};
    case ArgumentKind::Buffer:
      return {"value",      "role", "file", "values", "fill",      "size",      "count", "layout",
              "transposed", "keep", "from", "expect", "reference", "tolerance", "null"};
    case ArgumentKind::Image:
      return {"value",  "role", "file", "values", "fill",      "size",     "count",
              "format", "keep", "from", "expect", "reference", "tolerance"};
    case ArgumentKind::Local: return {"count", "size"};
    case ArgumentKind::Sampler: return {"filter", "address", "normalized"};
    case ArgumentKind::Unsupported: break;
  }
  // A resource, before the arguments that use it are known.
  return {"file",   "values",     "fill", "size",   "count",     "format",
          "layout", "transposed", "keep", "expect", "reference", "tolerance"};
}

std::size_t indexOfWord(const std::vector<std::string>& words, const std::string& path, const SettingText& said) {
  const auto found = std::ranges::find(words, lowered(trimmed(said.text)));
  if (found != words.end()) return found - words.begin();
  throw Error(fmt::format("{} cannot be '{}'.{}", path, said.text, suggestion(said.text, words)), said.where);
}

template <class Enum>
void readWord(std::optional<Enum>& target, const std::string& path, const SettingText& said) {
  target = static_cast<Enum>(indexOfWord(wordsFor(Enum{}), path, said));
}

bool readSwitch(const std::string& path, const SettingText& said) {
  if (said.text == "0" || said.text == "1") return said.text == "1";
  return indexOfWord({"false", "true"}, path, said) == 1;
}

Element readFormat(const std::string& path, const SettingText& said) {
  const std::optional<Element> format = elementNamed(said.text);
  if (format && format->lanes <= 4 && sizeOf(format->scalar) <= 4) return *format;
  throw Error(path + " cannot be '" + said.text + "'. Give a type such as uchar4, half4, float2 or float.", said.where);
}

std::string withoutBrackets(const std::string& text) {
  std::string plain = text;
  std::erase_if(plain, [](char c) { return c == '[' || c == ']'; });
  return plain;
}

void readKey(Settings& settings, const std::string& key, const std::string& path, const SettingText& said) {
  const std::pair<const char*, std::optional<SettingText> Settings::*> expressions[] = {
      {"value", &Settings::value},
      {"min", &Settings::min},
      {"max", &Settings::max},
      {"step", &Settings::step},
      {"values", &Settings::values},
      {"fill", &Settings::fill},
      {"size", &Settings::size},
      {"count", &Settings::count},
      {"from", &Settings::from},
      {"tolerance", &Settings::tolerance},
      {"keyframes", &Settings::keyframes}};
  if (trimmed(said.text).empty()) throw Error(path + " is given no value.", said.where);
  for (const auto& [name, member] : expressions) {
    if (key == name) settings.*member = SettingText{std::string(trimmed(withoutBrackets(said.text))), said.where};
  }
  if (key == "file") settings.file = said;
  if (key == "reference") settings.reference = said;
  if (key == "expect") settings.expect = said;
  if (key == "choices") settings.choices = splitList(withoutBrackets(said.text));
  if (key == "ease") readWord(settings.ease, path, said);
  if (key == "control") readWord(settings.control, path, said);
  if (key == "role") readWord(settings.role, path, said);
  if (key == "layout") readWord(settings.layout, path, said);
  if (key == "filter") readWord(settings.filter, path, said);
  if (key == "address") readWord(settings.address, path, said);
  if (key == "transposed") settings.transposed = readSwitch(path, said);
  if (key == "null") settings.null = readSwitch(path, said);
  if (key == "keep") settings.keep = readSwitch(path, said);
  if (key == "normalized") settings.normalized = readSwitch(path, said);
  if (key == "format") settings.format = readFormat(path, said);
}

// What one layer says by itself.
Settings readLayer(const Assignments& layer, const std::string& name, ArgumentKind kind) {
  const std::vector<std::string> keys = keysFor(kind);
  const auto isKey = [&](const std::string& key) { return std::ranges::count(keys, key) > 0; };
  Settings settings;
  for (const auto& [path, said] : assignmentsAbout(layer, name)) {
    std::string key = path == name ? "value" : path.substr(name.size() + 1);
    // Numbers given to a buffer are its contents; a word is the name of a resource.
    const bool isNumbers = said.text.find(',') != std::string::npos || parseNumber(said.text);
    if (key == "value" && isNumbers && isKey("values")) key = "values";
    if (!isKey(key)) throw Error(fmt::format("'{}' has no key '{}'.{}", name, key, suggestion(key, keys)), said.where);
    readKey(settings, key, path, said);
  }
  if (settings.expect && settings.reference)
    throw Error(fmt::format("'{}' has both an expect and a reference. Keep one.", name), settings.expect->where);
  if (settings.value && settings.keyframes)
    throw Error(fmt::format("'{}' has both a value and keyframes. Keep one.", name), settings.keyframes->where);
  return settings;
}

SettingText valueThrough(const SettingText& keyframes, Ease ease) {
  try {
    return {expressionThrough(parseKeyframes(keyframes.text), ease), keyframes.where};
  } catch (const Error& error) {
    throw Error(error.what(), keyframes.where);
  }
}

template <class T>
void take(std::optional<T>& target, const std::optional<T>& source) {
  if (source) target = source;
}

}  // namespace

const std::vector<std::string>& wordsFor(Role) {
  static const std::vector<std::string> kWords{"control", "input",     "output",   "width",       "height",
                                               "size",    "count",     "pitch",    "channels",    "time",
                                               "frame",   "iteration", "mouse",    "mouse_delta", "mouse_buttons",
                                               "level",   "waveform",  "spectrum", "keys"};
  return kWords;
}

const std::vector<std::string>& wordsFor(Control) {
  static const std::vector<std::string> kWords{"slider", "log", "toggle", "color", "point"};
  return kWords;
}

const std::vector<std::string>& wordsFor(Layout) {
  static const std::vector<std::string> kWords{"gray", "rgb", "bgr", "rgba", "bgra", "argb", "planar"};
  return kWords;
}

const std::vector<std::string>& wordsFor(Filter) {
  static const std::vector<std::string> kWords{"nearest", "linear"};
  return kWords;
}

const std::vector<std::string>& wordsFor(Addressing) {
  static const std::vector<std::string> kWords{"edge", "border", "repeat", "mirror"};
  return kWords;
}

const std::vector<std::string>& wordsFor(Ease) {
  static const std::vector<std::string> kWords{"linear", "smooth", "step"};
  return kWords;
}

void overlayResourceKeys(Settings& settings, const Settings& top) {
  if (top.hasContents())
    std::tie(settings.file, settings.values, settings.fill) = std::tie(top.file, top.values, top.fill);
  if (top.size || top.count) std::tie(settings.size, settings.count) = std::tie(top.size, top.count);
  if (top.expect || top.reference) std::tie(settings.expect, settings.reference) = std::tie(top.expect, top.reference);
  take(settings.tolerance, top.tolerance);
  take(settings.format, top.format);
  take(settings.layout, top.layout);
  take(settings.transposed, top.transposed);
  take(settings.keep, top.keep);
  take(settings.null, top.null);
}

std::optional<Role> parseRole(std::string_view word) {
  const std::vector<std::string>& words = wordsFor(Role{});
  const auto found = std::ranges::find(words, lowered(trimmed(word)));
  if (found == words.end()) return std::nullopt;
  return static_cast<Role>(found - words.begin());
}

Assignments assignmentsAbout(const Assignments& layer, const std::string& name) {
  // The paths are sorted, and '/' is the character after '.'.
  Assignments about(layer.lower_bound(name + '.'), layer.lower_bound(name + '/'));
  if (const auto bare = layer.find(name); bare != layer.end()) about.insert(*bare);
  return about;
}

void addLayer(Settings& settings, const Assignments& layer, const std::string& name, ArgumentKind kind) {
  const Settings top = readLayer(layer, name, kind);
  // A value ends a role that was set further down. A resource's name and `from` end each other.
  if ((top.value || top.keyframes) && kind == ArgumentKind::Value) settings.role.reset();
  if (top.value || top.from) std::tie(settings.value, settings.from) = std::tie(top.value, top.from);
  if (top.value || top.keyframes) settings.keyframes = top.keyframes;
  take(settings.ease, top.ease);
  if (settings.keyframes) settings.value = valueThrough(*settings.keyframes, settings.ease.value_or(Ease::Linear));
  if (!top.choices.empty()) settings.choices = top.choices;
  overlayResourceKeys(settings, top);
  for (const auto member : {&Settings::min, &Settings::max, &Settings::step}) take(settings.*member, top.*member);
  take(settings.control, top.control);
  take(settings.role, top.role);
  take(settings.normalized, top.normalized);
  take(settings.filter, top.filter);
  take(settings.address, top.address);
}

Extent parseSize(const std::string& text) {
  const auto refusal = [&] {
    return Error("A size (--size) takes a width and a height of at least 1, as in 640x480, not '" + text + "'.");
  };
  constexpr double kExactInADouble = 1e15;
  const RangeText sides = splitRange(text);
  if (sides.empty() || sides.size() > 3) throw refusal();
  std::array<std::size_t, 3> size{1, 1, 1};
  for (std::size_t i = 0; i < sides.size(); ++i) {
    const double side = parseNumber(sides[i]).value_or(0);
    const bool isWhole = side >= 1 && side < kExactInADouble && side == std::floor(side);
    if (!isWhole) throw refusal();
    size.at(i) = static_cast<std::size_t>(side);
  }
  return {size[0], size[1], size[2]};
}

RangeText splitRange(const std::string& text) {
  std::string list = withoutBrackets(text);
  // Kiln's own messages write a size as 16×16.
  constexpr std::string_view kTimes = "×";
  for (std::size_t at = list.find(kTimes); at != std::string::npos; at = list.find(kTimes, at))
    list.replace(at, kTimes.size(), ",");
  // In anything but plain numbers, an x is part of a name or of a hexadecimal number.
  const bool isPlain = list.find_first_not_of("0123456789xX ") == std::string::npos && !list.starts_with("0x");
  if (isPlain) std::ranges::replace_if(list, [](char c) { return c == 'x' || c == 'X'; }, ',');
  return splitList(list);
}

}  // namespace kiln
