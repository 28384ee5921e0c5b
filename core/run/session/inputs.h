// A session's input files, and the initial contents made of them, kept until the files change. Any thread may use it,
// and none waits for another's file: the lock guards only the lists.
#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <string>

#include "core/base/ipc/deadline.h"
#include "core/plan/binding/binding.h"

namespace kiln {

class InputStream;
class Sound;

class Inputs {
public:
  InputInfo info(const std::string& path, const Deadline& deadline = {});
  Array read(const std::string& path, const Deadline& deadline = {});
  // Device bytes; empty for zeros.
  Blob contents(const Resource& resource, Diagnostics& warnings, const Deadline& deadline = {});
  // The same stream for everyone, until the file changes.
  std::shared_ptr<InputStream> stream(const std::string& path);
  std::shared_ptr<const Sound> sound(const std::string& path, const Deadline& deadline = {});

  // One picture, such as a frame of a video, as `resource`'s device bytes.
  static Blob fitted(const Resource& resource, Array file, Diagnostics& warnings, const Deadline& deadline = {});

private:
  // A file as it was at some moment.
  struct Version {
    std::string path;
    std::uint64_t stamp = 0;
    bool operator==(const Version&) const = default;
  };
  struct File {
    Array array;  // of a video, its first frame
    std::vector<std::string> notes;
  };
  struct Made {
    Blob bytes;
    Diagnostics warnings;
  };
  // The latest first.
  template <class Key, class Value>
  using Recent = std::list<std::pair<Key, Value>>;

  File fileOf(const Version& version, const Deadline& deadline);
  std::shared_ptr<InputStream> streamOf(const Version& version);
  Made make(const Resource& resource, const Deadline& deadline);

  std::mutex mutex_;
  Recent<Version, InputInfo> shapes_;  // outlast the files, since every edit asks for them
  Recent<Version, File> files_;
  Recent<Version, std::shared_ptr<InputStream>> streams_;
  Recent<Version, std::shared_ptr<const Sound>> sounds_;
  Recent<std::uint64_t, Made> made_;  // by the resource's fingerprint
};

}  // namespace kiln
