#include "core/code/preset/settings.h"

#include <algorithm>
#include <filesystem>

#include "core/base/files/encoding.h"
#include "core/base/model/text.h"
#include "core/code/preset/paths.h"
#include "core/code/preset/preset_file.h"
#include "core/code/preset/toml_strings.h"
#include "core/code/preset/vocabulary.h"

namespace kiln {
namespace {

using toml_text::lineText;
using toml_text::numberOrString;
using toml_text::Path;
using toml_text::Step;
using toml_text::operator/;

Path withKeys(Path path, std::string_view dottedKeys) {
  for (std::size_t start = 0; start <= dottedKeys.size();) {
    const std::size_t end = std::min(dottedKeys.find('.', start), dottedKeys.size());
    path.emplace_back(std::string(dottedKeys.substr(start, end - start)));
    start = end + 1;
  }
  return path;
}

std::string listText(std::vector<std::string> items) {
  for (std::string& item : items) item = numberOrString(item);
  return "[" + joined(items, ", ") + "]";
}

std::string valueText(const std::string& text) {
  if (text == "true" || text == "false") return text;
  const std::vector<std::string> items = splitList(text);
  const bool numbers = items.size() > 1 && joined(items, ",") == text &&
                       std::ranges::all_of(items, [](const std::string& item) { return numberOrString(item) == item; });
  return numbers ? listText(items) : numberOrString(text);
}

class SettingList {
public:
  explicit SettingList(const std::string& path) : folder_(std::filesystem::path(absolutePath(path)).parent_path()) {}

  std::vector<Setting> of(const Preset& preset) {
    add({"kiln"}, std::to_string(kPresetFormat));
    addString({"title"}, preset.title);
    addString({"description"}, preset.description);
    if (!preset.source.code) addSource({}, preset.source);
    if (!preset.script.empty() && !preset.script.code) add({"script"}, pathText(preset.script.path));
    if (const auto& size = preset.size) {
      std::vector sides{std::to_string(size->width), std::to_string(size->height)};
      if (size->depth != 1) sides.push_back(std::to_string(size->depth));
      add({"size"}, listText(sides));
    }
    addString({"show"}, preset.show);
    addClock(preset);
    addString({"options"}, preset.options);
    std::vector<std::string> folders = preset.includes;
    for (std::string& folder : folders) folder = pathText(folder);
    if (!folders.empty()) add({"includes"}, "[" + joined(folders, ", ") + "]");
    addString({"kernel"}, preset.kernel);
    addRanges({}, preset);
    if (!preset.flops.empty()) add({"flops"}, numberOrString(preset.flops));
    if (!preset.bytes.empty()) add({"bytes"}, numberOrString(preset.bytes));
    if (preset.outliers != 0) add({"outliers"}, formatNumber(preset.outliers));
    if (preset.source.code) addSource({}, preset.source);
    if (preset.script.code) add({"lua"}, toml_text::blockText(decodedText(*preset.script.code)));
    addDefines({"defines"}, preset.defines);
    addAssignments({"args"}, preset.args);
    addAssignments({"resources"}, preset.resources);
    addPasses({"passes"}, preset.passes);
    addView(preset.view);
    for (const auto& [node, place] : preset.graph)
      add({"graph", toml_text::validUtf8(node)}, listText({std::to_string(place.x), std::to_string(place.y)}));
    for (const auto& [name, values] : preset.snapshots) {
      const Path at{"snapshots", toml_text::validUtf8(name)};
      add(at, "");
      addAssignments(at, values);
    }
    for (const auto& [name, kernel] : preset.kernels) {
      const Path at{"kernels", toml_text::validUtf8(name)};
      add(at, "");
      addRanges(at, kernel);
      addAssignments(at / "args", kernel.args);
    }
    for (const auto& [name, tuning] : preset.devices) {
      const Path at{"devices", toml_text::validUtf8(name)};
      add(at, "");
      for (const auto& [pass, sizes] : tuning.local) add(at / "local" / pass, listText(sizes));
      addDefines(at / "defines", tuning.defines);
      if (tuning.medianMs != 0) add(at / "median_ms", formatNumber(tuning.medianMs));
    }
    return std::move(settings_);
  }

private:
  void add(Path path, std::string value) { settings_.push_back({std::move(path), std::move(value)}); }
  void addString(Path path, const std::string& text) {
    if (text.empty()) return;
    add(std::move(path), text.find('\n') == std::string::npos ? lineText(text) : toml_text::blockText(text));
  }
  void addFlag(Path path, bool set) {
    if (set) add(std::move(path), "true");
  }
  template <class Enum>
  void addChoice(Path path, Enum value, const std::vector<std::string>& names, Enum usual = {}) {
    if (value != usual) addString(std::move(path), names.at(static_cast<std::size_t>(value)));
  }

  std::string pathText(const std::string& path) const {
    const std::filesystem::path whole = absolutePath(path.empty() ? "." : path);
    const std::string relative = whole.lexically_relative(folder_).generic_string();
    return lineText(spellingOfPath(relative.starts_with(kBuiltInPrefix) ? "./" + relative : relative));
  }

  void addSource(const Path& at, const Source& source) {
    if (source.empty()) return;
    if (!source.code) add(at / "source", pathText(source.path));
    addChoice(at / "language", source.language, kLanguageNames, usualLanguage(source));
    if (source.code) add(at / "code", toml_text::blockText(decodedText(*source.code)));
  }

  template <class Owner>
  void addRanges(const Path& at, const Owner& owner) {
    if (!owner.global.empty()) add(at / "global", listText(owner.global));
    if (!owner.local.empty()) add(at / "local", listText(owner.local));
    if (!owner.offset.empty()) add(at / "offset", listText(owner.offset));
    addFlag(at / "round_up", owner.roundUp);
  }

  void addDefines(const Path& at, const Defines& defines) {
    for (const auto& [name, value] : defines) add(at / name, numberOrString(value));
  }

  void addAssignments(const Path& at, const Assignments& assignments) {
    for (const auto& [path, said] : assignments) {
      add(withKeys(at, path), isFilePath(path, said.text) ? pathText(said.text) : valueText(said.text));
    }
  }

  void addPasses(const Path& list, const std::vector<Pass>& passes) {
    for (std::size_t index = 0; index < passes.size(); ++index) {
      const Pass& pass = passes[index];
      const Path at = list / index;
      add(at, "");
      addString(at / "name", pass.name);
      addString(at / "kernel", pass.kernel);
      if (!pass.source.code) addSource(at, pass.source);
      if (!pass.enabled) add(at / "enabled", "false");
      if (pass.once) addString(at / "run", "once");
      if (!pass.repeat.empty()) add(at / "repeat", numberOrString(pass.repeat));
      addRanges(at, pass);
      addFlag(at / "overwrite", pass.overwrite);
      addAssignments(at / "args", pass.args);
      if (pass.source.code) addSource(at, pass.source);
      addPasses(at / "passes", pass.passes);
    }
  }

  void addClock(const Preset& preset) {
    if (preset.sound.starts_with(kBuiltInPrefix)) {
      addString({"sound"}, preset.sound);
    } else if (!preset.sound.empty()) {
      add({"sound"}, pathText(preset.sound));
    }
    if (const auto& loop = preset.loop) add({"loop"}, listText({formatNumber(loop->begin), formatNumber(loop->end)}));
  }

  void addView(const View& view) {
    const Path at{"view"};
    addChoice(at / "mode", view.mode, kViewModeNames);
    addString(at / "colors", view.colors);
    addString(at / "indices", view.indices);
    addString(at / "normals", view.normals);
    addFlag(at / "wireframe", view.wireframe);
    if (view.slice > 0) add(at / "slice", std::to_string(view.slice));
    addChoice(at / "channel", view.channel, kChannelNames);
    addChoice(at / "color_map", view.colorMap, kColorMapNames);
    if (view.range)
      add(at / "range", "[" + formatNumber(view.range->low) + ", " + formatNumber(view.range->high) + "]");
    addFlag(at / "auto_range", view.autoRange);
    if (view.exposure != 0) add(at / "exposure", formatNumber(view.exposure));
    addFlag(at / "srgb", view.srgb);
    addFlag(at / "mark_invalid", view.markInvalid);
  }

  std::filesystem::path folder_;
  std::vector<Setting> settings_;
};

}  // namespace

std::vector<Setting> settingsOf(const Preset& preset, const std::string& path) { return SettingList(path).of(preset); }

Path settingAt(const Path& written) {
  std::size_t start = 0;
  while (start + 2 < written.size() && written[start] == Step("passes")) start += 2;
  if (written.size() > 2 && written[0] == Step("kernels")) start = 2;
  const bool snapshot = written[start] == Step("snapshots");
  if (!snapshot && written[start] != Step("args") && written[start] != Step("resources")) return written;
  start = std::min(written.size(), start + (snapshot ? 2 : 1));
  Path path(written.begin(), written.begin() + static_cast<std::ptrdiff_t>(start));
  for (std::size_t i = start; i < written.size(); ++i)
    path = withKeys(std::move(path), std::get<std::string>(written[i]));
  while (path.size() > start + 1 && path.back() == Step("value")) path.pop_back();
  return path;
}

}  // namespace kiln
