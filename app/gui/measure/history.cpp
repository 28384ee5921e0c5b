#include "app/gui/measure/history.h"

#include "app/gui/document/document.h"
#include "app/gui/workbench/messages.h"
#include "core/base/files/files.h"
#include "core/base/model/text.h"
#include "core/run/live/live_session.h"

namespace kiln::gui {
namespace {

std::string firstChangedLine(std::string_view before, std::string_view after) {
  constexpr std::size_t kLongest = 200;
  const std::size_t firstChange = std::ranges::mismatch(before, after).in2 - after.begin();
  const std::size_t lineStart = after.substr(0, firstChange).rfind('\n') + 1;  // npos and 1 make 0
  const std::string_view rest = trimmed(after.substr(lineStart));
  const std::size_t length = std::min(rest.find('\n'), kLongest);
  return std::string(trimmed(rest.substr(0, length)));
}

std::vector<std::string> passLabelsOf(const Preset& preset) {
  std::vector<std::string> labels;
  forEachPass(preset.passes, [&](const Pass& pass) { labels.push_back(pass.label()); });
  return labels;
}

std::vector<std::string> filesWithoutTabs(const Prepared& prepared) {
  std::vector<std::string> paths;
  for (const std::string& file : prepared.code.files) {
    std::string path = absolutePath(file);
    if (!prepared.request.open.contains(path)) paths.push_back(std::move(path));
  }
  return paths;
}

OpenTexts readHeaders(const std::vector<std::string>& paths, const std::stop_token& stop) {
  OpenTexts texts;
  for (const std::string& path : paths) {
    if (stop.stop_requested()) break;
    try {
      texts[path] = readFile(path);
    } catch (const Error&) {
      continue;  // code that a preset holds, or a file that has just gone
    }
  }
  return texts;
}

std::size_t bytesOf(const Version& version) {
  std::size_t bytes = version.preset.source.code ? version.preset.source.code->size() : 0;
  forEachPass(version.preset.passes, [&](const Pass& pass) {
    if (pass.source.code) bytes += pass.source.code->size();
  });
  for (const auto& [path, text] : version.texts) bytes += text.size();
  return bytes;
}

// A tab may know its file by a relative path. Without a tab, the key is `path` itself.
std::string keyOfFile(const Texts& texts, const std::string& path) {
  for (const auto& [key, text] : texts) {
    if (!text.embedded && absolutePath(key) == path) return key;
  }
  return path;
}

// A device's tuning goes back only if its defines differ, since those are part of the code.
void restoreBuildSettings(Preset& preset, const Preset& old) {
  preset.options = old.options;
  preset.defines = old.defines;
  for (auto& [device, tuning] : preset.devices) {
    const Tuning then = old.devices.contains(device) ? old.devices.at(device) : Tuning();
    if (tuning.defines != then.defines) tuning = then;
  }
}

}  // namespace

Preset Version::withValuesOf(const Preset& present) const {
  Preset mixed = preset;
  mixed.size = present.size;
  mixed.args = present.args;
  mixed.resources = present.resources;
  if (resources.contains(present.show)) mixed.show = present.show;
  // A pass's arguments also wire it to the others, so they fit only the same pipeline.
  if (passLabelsOf(present) != passLabelsOf(preset)) return mixed;
  std::vector<const Assignments*> arguments;
  forEachPass(present.passes, [&](const Pass& pass) { arguments.push_back(&pass.args); });
  auto next = arguments.begin();
  forEachPass(mixed.passes, [&](Pass& pass) {
    pass.args = **next;
    ++next;
  });
  return mixed;
}

History::History(Document& document, LiveSession& session, Messages& messages)
    : document_(document), messages_(messages) {
  connect(&session, &LiveSession::read, this, &History::followPrepared);
  connect(&document, &Document::opened, this, [this] {
    tasks_.cancel();
    versions_.clear();
    timed_.reset();
    present_ = 0;
    Q_EMIT changed();
  });
}

const Version* History::find(int number) const {
  const auto found = std::ranges::find(versions_, number, &Version::number);
  return found == versions_.end() ? nullptr : &*found;
}

// A header with no tab may change on disk, and a version must not change with it. So a new one waits for a copy.
void History::followPrepared(const Prepared& prepared) {
  if (!prepared.good() || !prepared.request.run) return;
  const bool isNew = std::ranges::find(versions_, prepared.keys, &Version::keys) == versions_.end();
  const std::vector<std::string> headers = isNew ? filesWithoutTabs(prepared) : std::vector<std::string>();
  // While one waits, those after it do too, or they would be recorded out of order.
  if (headers.empty() && !tasks_.busy()) return record(prepared, {});
  tasks_.post([headers](const std::stop_token& stop) { return readHeaders(headers, stop); },
              [this, prepared](OpenTexts texts) { record(prepared, std::move(texts)); },
              [this](const Error& error) { messages_.report(error); });
}

void History::record(const Prepared& prepared, OpenTexts headers) {
  std::string text;
  for (const Unit& unit : prepared.code.units) text += unit.program.text;
  auto version = std::ranges::find(versions_, prepared.keys, &Version::keys);
  if (version == versions_.end()) {
    const bool first = versions_.empty();
    versions_.push_back({.number = first ? 1 : versions_.back().number + 1,
                         .builtAt = QTime::currentTime(),
                         .change = first ? "as opened" : firstChangedLine(presentText_, text),
                         .keys = prepared.keys,
                         .texts = std::move(headers)});
    version = std::prev(versions_.end());
  }
  presentText_ = std::move(text);
  version->preset = prepared.request.preset;
  if (version->preset.passes.empty()) version->preset.kernel = prepared.binding.passes.at(0).kernel;
  for (const auto& [path, bytes] : prepared.request.open) version->texts[path] = bytes;
  version->resources.clear();
  for (const Resource& resource : prepared.binding.plan->resources) version->resources.insert(resource.name);
  if (version->number == present_) return;
  present_ = version->number;
  forgetOldest();
  applyTime();
  Q_EMIT changed();
}

void History::forgetOldest() {
  std::size_t bytes = 0;
  for (const Version& version : versions_) bytes += bytesOf(version);
  auto oldest = std::next(versions_.begin());
  while (versions_.size() > kMostVersions || bytes > kMostBytes) {
    if (oldest == versions_.end() || oldest->number == present_) return;
    bytes -= bytesOf(*oldest);
    oldest = versions_.erase(oldest);
  }
}

void History::noteTime(const ProgramKeys& keys, DeviceTime time, const std::string& device) {
  timed_ = Timed{keys, time, device};
  applyTime();
  Q_EMIT changed();
}

// Either may come first: a version, or its time.
void History::applyTime() {
  if (!timed_) return;
  const auto version = std::ranges::find(versions_, timed_->keys, &Version::keys);
  if (version == versions_.end()) return;
  version->time = timed_->time;
  version->device = timed_->device;
}

void History::restoreTexts(const Version& version) {
  for (const Source& source : sourcesOf(version.preset)) {
    if (source.code && document_.texts().contains(source.path)) document_.setText(source.path, *source.code);
  }
  const Source& script = version.preset.script;
  if (script.code && document_.texts().contains(script.path)) document_.setText(script.path, *script.code);
  for (const auto& [path, bytes] : version.texts) {
    const std::string key = keyOfFile(document_.texts(), path);
    const bool needsNoTab = !document_.texts().contains(key) && readFile(path) == bytes;
    if (needsNoTab) continue;
    document_.openText(key);
    document_.setText(key, bytes);
  }
}

void History::restore(const Version& version) {
  // A copy, since the edits change the list.
  messages_.attempt([this, version] {
    restoreTexts(version);
    document_.edit(QString("Restore version %1").arg(version.number),
                   [&](Preset& preset) { restoreBuildSettings(preset, version.preset); });
  });
}

}  // namespace kiln::gui
