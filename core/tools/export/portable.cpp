#include "core/tools/export/portable.h"

#include <algorithm>
#include <filesystem>

#include "core/base/files/files.h"
#include "core/base/model/data_path.h"
#include "core/code/preset/preset_file.h"
#include "core/code/preset/vocabulary.h"
#include "core/code/source/text_scan.h"
#include "core/data/media/video.h"
#include "core/tools/export/folder.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

// Code lies side by side at the top, so that it needs no include folders, and inputs lie in inputs/. Where an
// #include or a comment named a file in another way, it is rewritten.
class Gathering {
public:
  Gathering(const OpenTexts& open, std::string folder) : open_(open), root_(std::move(folder)) {}

  void addSource(const Source& source, const BuildSettings& settings) {
    if (source.empty()) return;
    if (source.code) {
      texts_.try_emplace(identityOf(source.path), Text{"", *source.code, source.firstLine});
    } else {
      textOf(source.path);
    }
    for (const auto& [where, written, path] : assemble(source, settings, open_).includes) {
      const std::string name = textOf(path).name;
      replace(where, "include", written, written == '<' + name + '>' ? written : '"' + name + '"');
    }
  }

  void addFilesOfComments(Argument argument) {
    for (const Annotation& annotation : std::exchange(argument.annotations, {})) {
      argument.annotations = {{annotation.text, {}}};  // with no place, so that a path comes back as it was written
      Diagnostics ignored;
      for (const auto& [key, said] : assignmentsOf(argument, ignored)) {
        if (!isFilePath(key, said.text)) continue;
        if (const auto name = addInput(besideFile(annotation.where.file, said.text)))
          replace(annotation.where, key.ends_with(".file") ? "file" : "reference", said.text, *name);
      }
    }
  }

  void moveInputs(Assignments& assignments) {
    for (auto& [key, said] : assignments) {
      if (!isFilePath(key, said.text)) continue;
      if (const auto name = addInput(said.text)) said.text = root_ / *name;
    }
  }

  void moveSound(std::string& sound) {
    if (sound.empty() || sound.starts_with(kBuiltInPrefix)) return;
    if (const auto name = addFile(sound)) sound = root_ / *name;
  }

  void moveSource(Source& source) {
    if (source.empty()) return;
    const Text& text = textOf(source.path);
    if (source.code) source.code = text.bytes;
    if (!source.code) source.path = root_ / text.name;
  }

  Diagnostics finish(const Preset& preset, const std::string& file) {
    for (const auto& [identity, text] : texts_) {
      if (!text.name.empty()) folder_.put(text.name, text.bytes);
    }
    const std::string name = folder_.reserve(fs::path(file).stem().string() + ".kiln");
    const bool commented = extensionOf(file) == ".kiln" && fs::exists(file);
    folder_.put(name, formatPreset(preset, root_ / name, commented ? read(file) : ""));
    folder_.writeTo(root_, FilesRead(reads_));
    return warnings_;
  }

private:
  struct Text {
    std::string name;  // empty for code that the preset holds
    std::string bytes;
    int firstLine = 1;
    std::set<std::pair<int, std::string>> rewritten;  // by line, what was there
  };

  static std::string identityOf(const std::string& path) {
    std::error_code error;
    const fs::path real = fs::weakly_canonical(absolutePath(path), error);
    return error ? path : real.string();
  }

  Text& textOf(const std::string& path) {
    const auto [entry, added] = texts_.try_emplace(identityOf(path));
    if (!added) return entry->second;
    const auto unsaved = open_.find(absolutePath(path));
    Text& text = entry->second;
    text.name = folder_.reserve(fs::path(path).filename());
    text.bytes = unsaved != open_.end() ? unsaved->second : readFile(path);
    reads_.push_back(path);  // even where an editor's text stands in for it
    return text;
  }

  std::string read(const std::string& path, std::size_t limit = limits::kSourceBytes) {
    reads_.push_back(path);
    return readFile(path, limit);
  }

  // Replaces the first `old` that follows the word `after`, from the line of `where` on.
  void replace(const Location& where, const char* after, const std::string& old, const std::string& wanted) {
    Text& text = textOf(where.file);
    if (old == wanted || !text.rewritten.emplace(where.line, old).second) return;
    std::string plain = withPlainLines(text.bytes);
    std::size_t start = 0;
    for (int line = text.firstLine; line < where.line; ++line) start = plain.find('\n', start) + 1;
    // On an argument's line, only the comment counts.
    if (std::string_view(after) == "file") start = plain.find('@', start);
    start = plain.find(after, start);
    if (start != std::string::npos) start = plain.find(old, start + std::string_view(after).size());
    if (start != std::string::npos) text.bytes = plain.replace(start, old.size(), wanted);
  }

  std::optional<std::string> addInput(const std::string& path) {
    const auto [file, member] = splitDataPath(path);
    const std::optional<std::string> name = addFile(file);
    return name && !member.empty() ? *name + ":" + member : name;
  }

  std::optional<std::string> addFile(const std::string& path) {
    const auto [entry, added] = inputs_.try_emplace(identityOf(path));
    if (!added) return entry->second;
    const std::string name = fs::path(path).filename();
    std::error_code ignored;
    if (fs::is_regular_file(path, ignored)) {
      entry->second = folder_.reserve(name, "inputs/");
      folder_.put(*entry->second, read(path, limits::kPlanBytes));
    } else if (const std::vector<std::string> frames = numberedImages(path); !frames.empty()) {
      const std::string stem = "inputs/frames" + std::to_string(++sequences_) + "/";
      for (std::size_t i = 0; i < frames.size(); ++i)
        folder_.put(stem + std::to_string(i) + extensionOf(path), read(frames[i], limits::kPlanBytes));
      entry->second = stem + "%d" + extensionOf(path);
    } else {
      warnings_.push_back({Severity::Warning, {}, "The input " + path + " does not exist, so the folder lacks it."});
    }
    return entry->second;
  }

  const OpenTexts& open_;
  fs::path root_;
  Folder folder_;
  std::map<std::string, Text> texts_;                         // by identity
  std::map<std::string, std::optional<std::string>> inputs_;  // their new names, by identity
  std::vector<std::string> reads_;
  int sequences_ = 0;
  Diagnostics warnings_;
};

}  // namespace

Diagnostics savePortable(Preset preset, const std::string& file, const OpenTexts& open, const std::string& folder,
                         Engine& engine, const Deadline& deadline) {
  const BuildSettings settings = buildSettingsOf(preset);
  Gathering gathering(open, folder);
  for (const Source& source : sourcesOf(preset)) gathering.addSource(source, settings);
  for (const Unit& unit : readCode(preset, open, engine.device(), engine.analyzer(), deadline).units) {
    for (const Kernel& kernel : unit.analysis.kernels) {
      for (const Argument& argument : kernel.arguments) gathering.addFilesOfComments(argument);
    }
  }
  gathering.moveSource(preset.source);
  if (!preset.script.code) gathering.moveSource(preset.script);
  gathering.moveSound(preset.sound);
  gathering.moveInputs(preset.args);
  gathering.moveInputs(preset.resources);
  for (auto& [name, snapshot] : preset.snapshots) gathering.moveInputs(snapshot);
  for (auto& [name, kernel] : preset.kernels) gathering.moveInputs(kernel.args);
  forEachPass(preset.passes, [&](Pass& pass) {
    gathering.moveSource(pass.source);
    gathering.moveInputs(pass.args);
  });
  if (settings.includes.size() > preset.includes.size()) {  // the options hold a -I
    preset.options = settings.options;
    preset.defines = settings.defines;
  }
  preset.includes.clear();
  return gathering.finish(preset, file);
}

}  // namespace kiln
