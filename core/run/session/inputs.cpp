#include "core/run/session/inputs.h"

#include <fmt/core.h>
#include <ranges>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <optional>

#include "core/base/model/data_path.h"
#include "core/data/layout/layout.h"
#include "core/data/media/media.h"
#include "core/data/media/video.h"
#include "core/plan/binding/contents.h"
#include "core/run/session/decoder.h"
#include "core/run/session/input_stream.h"
#include "core/run/session/recent.h"

namespace kiln {
namespace {

// For the decoded files, and again for the contents made of them.
constexpr std::size_t kMostCachedInputs = 24;
constexpr std::size_t kMostCachedInputBytes = std::size_t{512} << 20;

std::uint64_t stampOfFile(const std::string& path) {
  std::error_code missing;
  const auto time = std::filesystem::last_write_time(path, missing).time_since_epoch().count();
  return static_cast<std::uint64_t>(time) * 31 + std::filesystem::file_size(path, missing);
}

// Changes when the file does, or any of the numbered images.
std::uint64_t stampOf(const std::string& path) {
  std::uint64_t stamp = stampOfFile(splitDataPath(path).file);
  for (const std::string& image : numberedImages(path)) stamp = stamp * 31 + stampOfFile(image);
  return stamp;
}

StopCheck stopCheckFor(const Deadline& deadline) {
  return [deadline] { deadline.check("Preparing the inputs"); };
}

std::size_t lastOffsetOf(const Array& list) {
  const std::size_t count = list.shape.extent.width;
  if (count < 2 || list.at(0) != 0) return 0;
  for (std::size_t i = 1; i < count; ++i) {
    // Some programs keep their offsets as doubles.
    const bool isAnOffset = list.at(i) >= list.at(i - 1) && list.at(i) < 0x1p53 && list.at(i) == std::floor(list.at(i));
    if (!isAnOffset) return 0;
  }
  return static_cast<std::size_t>(list.at(count - 1));
}

InputInfo infoOf(const Array& array) {
  constexpr std::size_t kMostSettings = 64;
  const auto& [element, extent, picture, packing] = array.shape;
  InputInfo info{.shape = array.shape, .axes = array.axes};
  const bool isList = extent.count() == extent.width && !element.isStruct() && element.lanes == 1;
  if (isList) info.lastOffset = lastOffsetOf(array);
  const bool isShortList = isList && extent.width <= kMostSettings;
  for (std::size_t i = 0; isShortList && i < extent.width; ++i) info.firstNumbers.push_back(array.at(i));
  if (!element.isStruct() || extent.count() != 1) return info;
  const std::vector<Field> components = componentsOf(element);
  for (const Field& component : components | std::views::take(kMostSettings))
    info.firstNumbers.push_back(readScalar(array.bytes.data() + component.offset, component.scalar));
  return info;
}

// Finding an entry makes it the latest.
template <class Key, class Value>
std::optional<Value> recall(std::list<std::pair<Key, Value>>& entries, const Key& key) {
  const auto found = std::ranges::find(entries, key, &std::pair<Key, Value>::first);
  if (found == entries.end()) return std::nullopt;
  entries.splice(entries.begin(), entries, found);
  return found->second;
}

// It takes the place of the file's other versions.
template <class Entries, class Version, class Value>
void storeVersion(Entries& entries, const Version& version, const Value& value) {
  entries.remove_if([&](const auto& entry) { return entry.first.path == version.path; });
  entries.emplace_front(version, value);
}

}  // namespace

std::shared_ptr<InputStream> Inputs::stream(const std::string& path) { return streamOf({path, stampOf(path)}); }

std::shared_ptr<InputStream> Inputs::streamOf(const Version& version) {
  // One that no worker holds stays open for a while, so that replacing a worker costs no seek.
  constexpr int kMostIdleStreams = 2;
  decltype(streams_) closing;  // their processes are ended after the lock is let go
  const std::lock_guard lock(mutex_);
  if (const auto known = recall(streams_, version)) return *known;

  int idle = 0;
  for (auto entry = streams_.begin(); entry != streams_.end();) {
    const auto present = entry++;
    const bool isIdle = present->second.use_count() == 1;
    if (isIdle) ++idle;
    const bool outdated = present->first.path == version.path;
    if (outdated || (isIdle && idle > kMostIdleStreams)) closing.splice(closing.end(), streams_, present);
  }
  return streams_.emplace_front(version, std::make_shared<InputStream>(version.path)).second;
}

std::shared_ptr<const Sound> Inputs::sound(const std::string& path, const Deadline& deadline) {
  constexpr std::size_t kMostSounds = 2;
  const Version version{path, stampOfFile(path)};
  std::unique_lock lock(mutex_);
  if (const auto known = recall(sounds_, version)) return *known;

  lock.unlock();
  std::shared_ptr<const Sound> opened = Sound::open(path, deadline);
  lock.lock();
  storeVersion(sounds_, version, opened);
  if (sounds_.size() > kMostSounds) sounds_.pop_back();
  return opened;
}

Inputs::File Inputs::fileOf(const Version& version, const Deadline& deadline) {
  const std::string& path = version.path;
  if (isMoving(path)) return {streamOf(version)->frame(0, deadline)};
  std::unique_lock lock(mutex_);
  if (const std::optional<File> known = recall(files_, version)) return *known;

  lock.unlock();
  File file;
  // Kiln's own pictures can be trusted, which spares a first start the wait for another process.
  file.array = path.starts_with(kBuiltInPrefix) ? readArray(path) : Decoder().read(path, file.notes, deadline);
  lock.lock();
  storeVersion(files_, version, file);
  keepLatest(files_, kMostCachedInputs, kMostCachedInputBytes,
             [](const auto& entry) { return entry.second.array.bytes.size(); });
  return file;
}

InputInfo Inputs::info(const std::string& path, const Deadline& deadline) {
  constexpr std::size_t kMostShapes = 256;
  const Version version{path, stampOf(path)};
  std::unique_lock lock(mutex_);
  if (const std::optional<InputInfo> known = recall(shapes_, version)) return *known;

  lock.unlock();
  const bool isWholeArchive = dataKindOf(path) == DataKind::Archive && splitDataPath(path).member.empty();
  InputInfo info = isWholeArchive ? InputInfo{.members = Decoder().membersOf(path, deadline)}
                                  : infoOf(fileOf(version, deadline).array);
  info.stamp = version.stamp;
  info.moving = isMoving(path);
  lock.lock();
  storeVersion(shapes_, version, info);
  if (shapes_.size() > kMostShapes) shapes_.pop_back();
  return info;
}

Array Inputs::read(const std::string& path, const Deadline& deadline) {
  return fileOf({path, stampOf(path)}, deadline).array;
}

Blob Inputs::fitted(const Resource& resource, Array file, Diagnostics& warnings, const Deadline& deadline) {
  if (resource.contents.asBytes) {
    if (file.shape.byteCount() == resource.byteCount()) return file.bytes;
    throw Error(fmt::format("{} holds {} bytes, but '{}' takes {}: {} elements of {}.", resource.contents.file,
                            file.shape.byteCount(), resource.name, resource.byteCount(), resource.shape.extent.count(),
                            nameOf(resource.stored)));
  }
  const Extent& have = file.shape.extent;
  const Extent& want = resource.shape.extent;
  const bool bothPictures = file.shape.picture && resource.shape.picture;
  const bool sameNumbers = want.depth > 1 && have.count() * file.shape.element.lanes == want.count();
  const bool sameGrid = have.width == want.width && have.height == want.height;
  if (bothPictures && !sameGrid && !sameNumbers && !isMatrix(resource.contents.file, file.shape))
    file = resample(file, {want.width, want.height});
  return toDevice(resource, convertContents(resource, file, warnings, stopCheckFor(deadline)));
}

Inputs::Made Inputs::make(const Resource& resource, const Deadline& deadline) {
  const std::string& path = resource.contents.file;
  if (path.empty()) return {toDevice(resource, computeContents(resource, stopCheckFor(deadline)))};
  const Extent& extent = resource.shape.extent;
  const bool isDrawn = path.starts_with(kBuiltInPrefix) && !isMoving(path);
  const File file =
      isDrawn ? File{builtInPicture(path, {extent.width, extent.height})} : fileOf({path, stampOf(path)}, deadline);
  Made made;
  for (const std::string& note : file.notes) made.warnings.push_back({Severity::Note, {}, note});
  made.bytes = fitted(resource, file.array, made.warnings, deadline);
  return made;
}

Blob Inputs::contents(const Resource& resource, Diagnostics& warnings, const Deadline& deadline) {
  if (resource.contents.empty()) return {};
  std::unique_lock lock(mutex_);
  std::optional<Made> made = recall(made_, resource.fingerprint);
  if (!made) {
    lock.unlock();
    made = make(resource, deadline);
    lock.lock();
    // Another thread may have made the same meanwhile.
    if (!recall(made_, resource.fingerprint)) made_.emplace_front(resource.fingerprint, *made);
    keepLatest(made_, kMostCachedInputs, kMostCachedInputBytes,
               [](const auto& entry) { return entry.second.bytes.size(); });
  }
  warnings.insert(warnings.end(), made->warnings.begin(), made->warnings.end());
  return made->bytes;
}

}  // namespace kiln
