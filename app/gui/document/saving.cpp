#include "app/gui/document/saving.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <list>

#include "core/base/files/files.h"
#include "core/base/files/output_file.h"
#include "core/base/model/error.h"
#include "core/code/preset/preset_file.h"
#include "core/code/preset/preset_kind.h"
#include "core/run/session/embed.h"

namespace kiln::gui {
namespace {

// The files of one save. A clash or a full disk shows while they are added, when nothing has been replaced yet.
class SaveBatch {
public:
  void add(const std::string& path, std::string_view bytes, Guard guard) {
    if (isShipped(path)) throw Error(path + " comes with Kiln, and is never overwritten. Choose another name.");
    files_.emplace_back(path, std::move(guard)).append(bytes);
  }

  void commit() {
    for (OutputFile& file : files_) file.commit();
  }

private:
  std::list<OutputFile> files_;
};

bool isSameFile(const std::string& one, const std::string& other) {
  std::error_code missing;
  return one == other || std::filesystem::equivalent(one, other, missing);
}

Guard guardOfText(const Text& text) { return {.lastRead = text.saved.value_or("")}; }

Guard guardOfPreset(const Work& work, const std::string& path, const FilesRead& reads) {
  const bool isOwnFile = extensionOf(work.path) == ".kiln" && isSameFile(path, work.path);
  if (isOwnFile) return {.lastRead = work.presetBytesLastRead()};
  return {reads, presetKind()};
}

void saveTexts(Work& work, SaveBatch& batch) {
  for (auto& [key, text] : work.texts) {
    if (text.embedded || !text.modified() || isShipped(key)) continue;
    batch.add(key, text.bytes, guardOfText(text));
    text.saved = text.bytes;
  }
}

void savePreset(Work& work, const std::string& path, const FilesRead& reads, SaveBatch& batch) {
  saveTexts(work, batch);
  const std::string bytes = formatPreset(work.preset, path, work.savedBytes);
  batch.add(path, bytes, guardOfPreset(work, path, reads));
  work.path = path;
  work.savedPreset = work.preset;
  work.savedBytes = bytes;
  work.overruledBytes.reset();
  for (auto& [key, text] : work.texts) {
    if (text.embedded) text.saved = text.bytes;
  }
}

// The files whose text goes into `source` when it is embedded.
std::set<std::string> filesWrittenInto(const Work& work, const Source& source) {
  return assemble(source, buildSettingsOf(work.preset), openTextsOf(work)).files;
}

// Shipped headers cannot follow a source to its new place, so they are written into it.
std::string movableText(const Work& work, const Source& source) {
  if (!isShipped(source.path)) return work.texts.at(source.path).bytes;
  Preset alone{.source = source, .includes = work.preset.includes};
  embedSources(alone, source.path, openTextsOf(work));
  return *alone.source.code;
}

// `original` is the work before any source has moved.
void moveSource(Work& work, const Work& original, const Source& source, const std::string& path, Guard guard,
                SaveBatch& batch) {
  const std::string bytes = movableText(original, source);
  batch.add(path, bytes, std::move(guard));
  forEachSource(work.preset, [&](Source& other) {
    if (other.path == source.path) other = {.path = path, .language = source.language};
  });
  if (isShipped(source.path)) {
    for (const std::string& file : filesWrittenInto(original, source)) {
      if (isShipped(file)) work.texts.erase(file);
    }
  }
  work.texts.erase(source.path);
  work.texts[path] = {bytes, bytes};
}

void moveScript(Work& work, const std::string& path, SaveBatch& batch) {
  const std::string bytes = work.texts.extract(work.preset.script.path).mapped().bytes;
  batch.add(path, bytes, {.lastRead = ""});
  work.preset.script = {path};
  work.texts[path] = {bytes, bytes};
}

std::string unusedPath(const Work& work, const std::string& presetPath, const std::string& extension) {
  const std::string stem = std::filesystem::path(presetPath).replace_extension();
  const auto isTaken = [&](const std::string& path) {
    return work.texts.contains(path) || exists(std::filesystem::symlink_status(path));
  };
  std::string path = stem + extension;
  for (int number = 2; isTaken(path); ++number) path = fmt::format("{}-{}{}", stem, number, extension);
  return path;
}

}  // namespace

bool hasUnsavedSettings(const Work& work) {
  Preset saved = work.savedPreset;
  saved.view = work.preset.view;
  saved.show = work.preset.show;
  return saved != work.preset;
}

bool hasUnsavedWork(const Work& work) { return work.textsModified() || hasUnsavedSettings(work); }

bool canSaveInPlace(const Work& work) {
  const auto isEditedAndShipped = [](const auto& entry) { return entry.second.modified() && isShipped(entry.first); };
  return !work.path.empty() && !isShipped(work.path) && std::ranges::none_of(work.texts, isEditedAndShipped);
}

Work saveInPlace(Work work) {
  SaveBatch batch;
  const std::string path = work.path;
  if (extensionOf(path) == ".kiln") {
    savePreset(work, path, {}, batch);
  } else {
    saveTexts(work, batch);
  }
  batch.commit();
  return work;
}

Work saveAsSource(Work work, const std::string& path, const FilesRead& reads) {
  const Work original = work;
  const std::vector<Source> sources = sourcesOf(original.preset);
  if (sources.size() != 1) throw Error("This pipeline has several sources. Save it as a preset.");
  if (!original.preset.script.empty()) throw Error("A source file cannot hold the script. Save it as a preset.");
  const Source& source = sources[0];
  const bool isOwnFile = !source.code && isSameFile(path, source.path);
  const Guard guard = isOwnFile ? guardOfText(original.texts.at(source.path)) : Guard{reads, kindNamedBy(path)};

  SaveBatch batch;
  moveSource(work, original, source, path, guard, batch);
  saveTexts(work, batch);
  batch.commit();
  work.path = path;
  work.savedPreset = loadPreset(path);
  work.savedBytes.clear();
  work.overruledBytes.reset();
  return work;
}

Work saveAsLinked(Work work, const std::string& path, const FilesRead& reads) {
  const Work original = work;
  SaveBatch batch;
  for (const Source& source : sourcesOf(original.preset)) {
    const bool hasOwnFile = !source.code && !isShipped(source.path);
    if (hasOwnFile) continue;
    const char* extension = source.language == Language::Cuda ? ".cu" : ".cl";
    moveSource(work, original, source, unusedPath(work, path, extension), {.lastRead = ""}, batch);
  }
  if (work.preset.script.code || isShipped(work.preset.script.path))
    moveScript(work, unusedPath(work, path, ".lua"), batch);
  savePreset(work, path, reads, batch);
  batch.commit();
  return work;
}

// The files that the code came from are left as they were on disk: the edits are in the preset.
Work saveAsEmbedded(Work work, const std::string& path, const FilesRead& reads) {
  // Edits to a file that the code no longer includes are not, so they keep their tab.
  Texts leftOut = work.texts;
  std::erase_if(leftOut, [](const auto& entry) { return entry.second.embedded || !entry.second.modified(); });
  leftOut.erase(work.preset.script.path);
  for (const Source& source : sourcesOf(work.preset)) {
    for (const std::string& file : filesWrittenInto(work, source)) leftOut.erase(absolutePath(file));
  }

  embedSources(work.preset, path, openTextsOf(work));
  SaveBatch batch;
  batch.add(path, formatPreset(work.preset, path, work.savedBytes), guardOfPreset(work, path, reads));
  batch.commit();
  Work saved = loadWork(path);
  saved.texts.merge(leftOut);
  return saved;
}

}  // namespace kiln::gui
