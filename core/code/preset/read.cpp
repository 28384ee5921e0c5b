#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include "core/base/files/encoding.h"
#include "core/base/model/error.h"
#include "core/base/model/text.h"
#include "core/code/preset/code_language.h"
#include "core/code/preset/node_reader.h"
#include "core/code/preset/paths.h"
#include "core/code/preset/preset_file.h"
#include "core/code/preset/toml_tree.h"
#include "core/code/preset/vocabulary.h"

namespace kiln {
namespace {

using toml_text::Node;
using toml_text::NodeReader;
using Kind = Node::Kind;
using Names = std::vector<std::string>;

class PresetReader : NodeReader {
public:
  explicit PresetReader(const std::string& path) : NodeReader(path), path_(path) {}

  Preset read(const Node& root) {
    checkVersion(root);
    checkKeys(root, "a preset",
              {"kiln",      "title",    "description", "source",    "code",    "language", "size",    "show",
               "options",   "includes", "kernel",      "global",    "local",   "round_up", "defines", "args",
               "resources", "passes",   "view",        "snapshots", "devices", "kernels",  "offset",  "flops",
               "bytes",     "outliers", "script",      "lua",       "sound",   "loop",     "graph"});
    Preset preset;
    preset.source = sourceOf(root, path_);
    if (const Node* code = root.find("code")) preset.source.firstLine = code->textLine;
    preset.script = scriptOf(root);
    for (const Node& node : root.items) readTopLevel(node, preset);
    if (preset.source.empty() && preset.passes.empty()) {
      fail(root, "The preset has no code. Add source = \"FILE.cl\", or the text itself as code = '''...'''.");
    }
    return preset;
  }

private:
  void readTopLevel(const Node& node, Preset& preset) {
    if (node.key == "title") preset.title = string(node);
    if (node.key == "description") preset.description = string(node);
    if (node.key == "size") preset.size = size(node);
    if (node.key == "show") preset.show = string(node);
    if (node.key == "options") preset.options = string(node);
    if (node.key == "includes") preset.includes = folders(node);
    if (node.key == "defines") preset.defines = defines(node);
    if (node.key == "resources") preset.resources = resources(node);
    if (node.key == "passes") preset.passes = passes(node, !preset.source.empty());
    if (node.key == "flops") preset.flops = expression(node, node.key);
    if (node.key == "bytes") preset.bytes = expression(node, node.key);
    if (node.key == "outliers") {
      preset.outliers = number(node, node.key);
      expect(preset.outliers >= 0 && preset.outliers <= 1, node, node.key, "a fraction from 0 to 1");
    }
    if (node.key == "view") preset.view = view(node);
    readNamedTables(node, preset);
    readClock(node, preset);
    readLaunch(node, preset);
  }

  void readNamedTables(const Node& node, Preset& preset) {
    if (node.key == "snapshots") {
      for (const Node& snapshot : members(node)) preset.snapshots[snapshot.key] = assignments(snapshot);
    }
    if (node.key == "kernels") {
      for (const Node& kernel : members(node)) preset.kernels[kernel.key] = restingKernel(kernel);
    }
    if (node.key == "devices") {
      for (const Node& device : members(node)) preset.devices[device.key] = tuning(device);
    }
    if (node.key == "graph") {
      for (const Node& place : members(node)) preset.graph[place.key] = nodePlace(place);
    }
  }

  void readClock(const Node& node, Preset& preset) const {
    if (node.key == "sound") {
      const std::string spelling = string(node);
      preset.sound = spelling.empty() || spelling.starts_with(kBuiltInPrefix) ? spelling : resolved(spelling);
    }
    if (node.key != "loop") return;
    const char* form = "[begin, end] in seconds, with the end after the beginning";
    expect(node.kind == Kind::List && node.items.size() == 2, node, node.key, form);
    const Loop loop{number(node.items[0], node.key), number(node.items[1], node.key)};
    expect(loop.begin >= 0 && loop.end > loop.begin && std::isfinite(loop.end), node, node.key, form);
    preset.loop = loop;
  }

  NodePlace nodePlace(const Node& node) const {
    constexpr double kFarthest = 1e6;
    expect(node.kind == Kind::List && node.items.size() == 2, node, node.key, "[x, y]");
    const auto coordinate = [&](const Node& item) {
      const double value = number(item, node.key);
      expect(std::abs(value) <= kFarthest, item, node.key, "within a million of 0");
      return static_cast<int>(value);
    };
    return {coordinate(node.items[0]), coordinate(node.items[1])};
  }

  void checkVersion(const Node& root) const {
    const Node* version = root.find("kiln");
    if (version == nullptr) {
      const auto near = std::ranges::find_if(
          root.items, [](const Node& node) { return suggestion(node.key, {"kiln"}).ends_with('?'); });
      if (near != root.items.end()) checkKeys({.items = {*near}}, "a preset", {"kiln"});
      fail(root, "The format version is missing. A preset starts with the line: kiln = 1");
    }
    expect(version->kind == Kind::Integer && parseNumber(version->text) >= 1, *version, "kiln", "a version such as 1");
    if (parseNumber(version->text) > kPresetFormat) {
      fail(*version, "The preset is in format " + version->text + ", and this Kiln reads up to format " +
                         std::to_string(kPresetFormat) + ". Open it with a newer Kiln.");
    }
  }

  template <class Enum>
  Enum choice(const Node& node, const Names& names) const {
    return static_cast<Enum>(placeAmong(node, names));
  }
  std::string resolved(const std::string& spelling) const { return pathSpeltAs(spelling, path_); }

  Extent size(const Node& node) const {
    const std::size_t sides = node.items.size();
    expect(node.kind == Kind::List && (sides == 2 || sides == 3), node, "size",
           "[width, height] or [width, height, depth]");
    const auto side = [&](std::size_t i) {
      return i < sides ? whole(node.items[i], "size", 1, limits::kPictureSide) : 1;
    };
    const Extent extent{side(0), side(1), side(2)};
    if (extent.count() > limits::kPicturePixels) {
      fail(node, "'size' is past the limit of " + std::to_string(limits::kPicturePixels) + " pixels.");
    }
    return extent;
  }

  Names folders(const Node& node) const {
    Names paths;
    for (const Node& item : node.kind == Kind::List ? node.items : std::vector{node}) {
      expect(item.kind == Kind::String, item, node.key, "a list of folders in quotes");
      paths.push_back(resolved(item.text.empty() ? "." : item.text));
    }
    return paths;
  }

  RangeText range(const Node& node) const {
    RangeText sides;
    if (node.kind == Kind::List) {
      for (const Node& item : node.items) sides.push_back(expression(item, node.key));
    } else if (std::string text = expression(node, node.key); text != "auto") {
      const bool partedByX = text.find_first_not_of("0123456789x ") == std::string::npos && !text.starts_with("0x");
      if (partedByX) std::ranges::replace(text, 'x', ',');
      sides = splitList(text);
    }
    if (sides.size() > 3 || std::ranges::count(sides, "") > 0) {
      fail(node, "'" + node.key + "' must have one to three sizes, such as [16, 16].");
    }
    return sides;
  }

  Defines defines(const Node& table) const {
    Defines result;
    for (const Node& node : members(table)) {
      if (node.kind == Kind::Boolean) {
        result[node.key] = boolean(node) ? "1" : "0";
      } else {
        // In C, hexadecimal can make a constant unsigned.
        result[node.key] = node.spelling.starts_with("0x") ? node.spelling : expression(node, node.key);
      }
    }
    return result;
  }

  std::string flatText(const Node& node, const std::string& path) const {
    expect(node.kind != Kind::Table && node.kind != Kind::Date, node, path, "numbers, strings or booleans");
    if (node.kind != Kind::List) return node.text;
    Names items;
    for (const Node& item : node.items) items.push_back(flatText(item, path));
    return joined(items, ",");
  }
  void flatten(const Node& table, const std::string& prefix, Assignments& into) const {
    for (const Node& node : members(table)) {
      const std::string path = prefix + node.key;
      if (node.kind == Kind::Table) {
        flatten(node, path + '.', into);
        continue;
      }
      const std::string text = flatText(node, path);
      const std::size_t before = into.size();
      const bool file = node.kind == Kind::String && isFilePath(path, text);
      assign(into, path, {file ? resolved(text) : text, {path_, node.line}});
      // An assignment that overrules another takes its place.
      if (into.size() == before) {
        fail(node,
             "'" + path + "' contradicts an earlier key. Give a value once, and only one of file, values and fill.");
      }
    }
  }
  Assignments assignments(const Node& table) const {
    Assignments result;
    flatten(table, "", result);
    return result;
  }
  Assignments resources(const Node& table) const {
    for (const Node& node : members(table)) {
      expect(node.kind == Kind::Table || node.key.find('.') != std::string::npos, node, node.key,
             "a table such as [resources.NAME]");
    }
    return assignments(table);
  }

  Source sourceOf(const Node& table, const std::string& embeddedName) const {
    const Node* file = table.find("source");
    const Node* code = table.find("code");
    if (file != nullptr && code != nullptr) fail(*code, "Both 'source' and 'code' are given. Keep one.");
    Source source;
    if (file != nullptr && string(*file).empty()) fail(*file, "'source' is empty. Name a file of kernels.");
    if (file != nullptr) source.path = resolved(file->text);
    if (code != nullptr) source = {embeddedName, string(*code)};
    source.language = usualLanguage(source);
    if (const Node* language = table.find("language")) {
      if (source.empty()) fail(*language, "'language' needs 'code' or 'source' beside it.");
      source.language = choice<Language>(*language, kLanguageNames);
    }
    return source;
  }

  Source scriptOf(const Node& root) const {
    const Node* file = root.find("script");
    const Node* text = root.find("lua");
    if (file != nullptr && text != nullptr) fail(*text, "Both 'script' and 'lua' are given. Keep one.");
    if (text != nullptr) return {path_, string(*text), text->textLine};
    if (file == nullptr) return {};
    if (string(*file).empty() || file->text.find('\n') != std::string::npos)
      fail(*file, "'script' names a file, as in script = \"host.lua\". The text itself goes in lua = '''...'''.");
    return {resolved(file->text)};
  }

  // The keys that a preset and a pass have in common.
  template <class Owner>
  void readLaunch(const Node& node, Owner& owner) const {
    if (node.key == "kernel") owner.kernel = string(node);
    if (node.key == "global") owner.global = range(node);
    if (node.key == "local") owner.local = range(node);
    if (node.key == "offset") owner.offset = range(node);
    if (node.key == "round_up") owner.roundUp = boolean(node);
    if (node.key == "args") owner.args = assignments(node);
  }

  Pass restingKernel(const Node& table) const {
    checkKeys(table, "a kernel", {"global", "local", "offset", "round_up", "args"});
    Pass kernel;
    for (const Node& node : members(table)) readLaunch(node, kernel);
    return kernel;
  }

  std::vector<Pass> passes(const Node& list, bool inheritsCode) {
    expect(list.kind == Kind::List, list, "passes", "a list of tables, each headed [[passes]]");
    std::vector<Pass> result;
    for (const Node& table : list.items) {
      expect(table.kind == Kind::Table, table, "passes", "a list of tables, each headed [[passes]]");
      if (++passCount_ > limits::kPasses) {
        fail(table, "The preset has more passes than the limit of " + std::to_string(limits::kPasses) + ".");
      }
      result.push_back(pass(table, inheritsCode));
    }
    return result;
  }

  Pass pass(const Node& table, bool inheritsCode) {
    checkKeys(table, "a pass",
              {"name", "kernel", "source", "code", "language", "enabled", "run", "repeat", "global", "local", "offset",
               "round_up", "overwrite", "args", "passes"});
    Pass result;
    result.origin.where = {path_, table.line};
    for (const Node& node : table.items) {
      if (node.key == "name") result.name = string(node);
      if (node.key == "enabled") result.enabled = boolean(node);
      if (node.key == "run") result.once = choice<int>(node, {"always", "once"}) == 1;
      if (node.key == "repeat") result.repeat = expression(node, node.key);
      if (node.key == "overwrite") result.overwrite = boolean(node);
      readLaunch(node, result);
    }
    // Sources are told apart by name, so two passes of one label must not share it.
    const std::string stem = path_ + '#' + result.label();
    std::string name = stem;
    for (int n = 2; table.find("code") != nullptr && !embeddedNames_.insert(name).second; ++n) {
      name = stem + '-' + std::to_string(n);
    }
    result.source = sourceOf(table, name);
    const bool hasCode = inheritsCode || !result.source.empty();
    if (const Node* inner = table.find("passes")) result.passes = passes(*inner, hasCode);
    if (!result.passes.empty() && !result.kernel.empty()) {
      fail(table, "Pass '" + result.label() + "' has both a 'kernel' and 'passes' of its own. Keep one.");
    }
    if (result.passes.empty() && !hasCode) {
      fail(table, "Pass '" + result.label() + "' has no code. Give it, or the preset, a 'source' or 'code'.");
    }
    return result;
  }

  void readScene(const Node& node, View& result) const {
    if (node.key == "colors") result.colors = string(node);
    if (node.key == "indices") result.indices = string(node);
    if (node.key == "normals") result.normals = string(node);
    if (node.key == "wireframe") result.wireframe = boolean(node);
  }

  View view(const Node& table) const {
    checkKeys(table, "[view]",
              {"mode", "colors", "slice", "channel", "color_map", "range", "auto_range", "exposure", "srgb",
               "mark_invalid", "indices", "normals", "wireframe"});
    View result;
    for (const Node& node : table.items) {
      if (node.key == "mode") result.mode = choice<ViewMode>(node, kViewModeNames);
      readScene(node, result);
      if (node.key == "slice") result.slice = static_cast<int>(whole(node, node.key, 0, limits::kPictureSide));
      if (node.key == "channel") result.channel = choice<Channel>(node, kChannelNames);
      if (node.key == "color_map") result.colorMap = choice<ColorMap>(node, kColorMapNames);
      if (node.key == "auto_range") result.autoRange = boolean(node);
      if (node.key == "exposure") result.exposure = number(node, node.key);
      if (node.key == "srgb") result.srgb = boolean(node);
      if (node.key == "mark_invalid") result.markInvalid = boolean(node);
      if (node.key == "range") {
        expect(node.kind == Kind::List && node.items.size() == 2, node, node.key, "[low, high]");
        result.range = {number(node.items[0], node.key), number(node.items[1], node.key)};
      }
    }
    return result;
  }

  Tuning tuning(const Node& table) const {
    checkKeys(table, "a device", {"local", "defines", "median_ms"});
    Tuning result;
    for (const Node& node : table.items) {
      if (node.key == "defines") result.defines = defines(node);
      if (node.key == "median_ms") result.medianMs = number(node, node.key);
      if (node.key == "local") {
        expect(node.kind == Kind::Table, node, node.key, "a table of passes, such as { blur = [16, 16] }");
        for (const Node& sizes : node.items) result.local[sizes.key] = range(sizes);
      }
    }
    return result;
  }

  std::string path_;
  std::size_t passCount_ = 0;
  std::set<std::string> embeddedNames_;
};

}  // namespace

Preset parsePreset(std::string_view bytes, const std::string& path) {
  if (bytes.size() > limits::kSourceBytes) {
    throw Error("The preset is larger than the limit of " + formatBytes(limits::kSourceBytes) + ".", {path});
  }
  const std::string text = decodedText(bytes);
  if (text.find('\r') != std::string::npos && text.find('\n') == std::string::npos) {
    throw Error("The lines end in CR alone, which TOML does not allow. Save the file with LF or CRLF.", {path});
  }
  return PresetReader(path).read(toml_text::parse(text, path));
}

Preset loadPreset(const std::string& path) {
  if (extensionOf(path) == ".kiln") return parsePreset(readFile(path), path);
  Preset preset;
  preset.source.path = path;
  preset.source.language = usualLanguage(preset.source);
  // Kernels of both languages are kept in headers.
  const bool isHeader = extensionOf(path) == ".h" || extensionOf(path) == ".hpp";
  if (isHeader && std::filesystem::is_regular_file(path))
    preset.source.language = languageOfCode(decodedText(readFile(path))).value_or(Language::OpenCL);
  return preset;
}

}  // namespace kiln
