// The one vocabulary for arguments, which is the same in a comment, in a preset and after --set.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/expression/keyframes.h"
#include "core/base/model/plan.h"
#include "core/base/model/preset.h"
#include "core/plan/inference/role.h"

namespace kiln {

enum class Control { Slider, Log, Toggle, Color, Point };

// The words for each enum's values, in order.
const std::vector<std::string>& wordsFor(Role);
const std::vector<std::string>& wordsFor(Control);
const std::vector<std::string>& wordsFor(Layout);
const std::vector<std::string>& wordsFor(Filter);
const std::vector<std::string>& wordsFor(Addressing);
const std::vector<std::string>& wordsFor(Ease);

template <class Enum>
const std::string& wordFor(Enum value) {
  return wordsFor(value).at(static_cast<std::size_t>(value));
}

std::optional<Role> parseRole(std::string_view word);

// What is unset is left to inference. Expressions stay text until their names can be looked up.
struct Settings {
  std::optional<SettingText> value, min, max, step;  // for an image or a buffer, `value` names its resource
  std::vector<std::string> choices;
  std::optional<Control> control;
  std::optional<Role> role;
  std::optional<SettingText> file, values, fill, size, count, from;
  std::optional<SettingText> expect, reference, tolerance;
  std::optional<Element> format;
  std::optional<Layout> layout;
  std::optional<bool> transposed, keep, normalized, null;
  std::optional<Filter> filter;
  std::optional<Addressing> address;
  std::optional<SettingText> keyframes;  // `value` is then the expression that passes through them
  std::optional<Ease> ease;

  bool hasContents() const { return file || values || fill; }
};

// The part of `layer` that is about the argument or resource `name`: "name" and "name.KEY".
Assignments assignmentsAbout(const Assignments& layer, const std::string& name);

// Adds what `layer` says of the argument or resource `name`, over what `settings` holds.
// Throws for a key that does not exist or does not suit `kind`. For a resource, `kind` is Unsupported.
void addLayer(Settings& settings, const Assignments& layer, const std::string& name, ArgumentKind kind);

// Adds the keys that describe a resource.
void overlayResourceKeys(Settings& settings, const Settings& top);

// The `//@` comments of one argument. Words that are no "key=value" get a warning.
Assignments assignmentsOf(const Argument& argument, Diagnostics& warnings);

// "16x16", "TILE,TILE" or "[w, h]" as one expression for each dimension.
RangeText splitRange(const std::string& text);
// "640x480". Throws for anything but one to three whole numbers.
Extent parseSize(const std::string& text);

}  // namespace kiln
