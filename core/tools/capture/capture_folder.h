// The folder that a capture is written into. It takes the place of an earlier capture, but of nothing that a person has
// written or changed.
#pragma once

#include <string>
#include <string_view>

#include "core/tools/export/folder.h"

namespace kiln {

class CaptureFolder {
public:
  // Throws, with nothing touched, if the folder holds presets or a trace of the user's, or a capture that has been
  // edited. `inUse` are files that the new capture reads.
  CaptureFolder(const std::string& path, const FilesRead& inUse);

  const std::string& path() const { return path_; }
  std::string spoolPath() const;

  // A name like `wanted` that nothing here has.
  std::string reserve(const std::string& wanted) { return names_.reserve(wanted); }
  // Returns the file's path. `name` may have folders in it.
  std::string write(const std::string& name, std::string_view bytes);

private:
  std::string path_;
  Folder names_;
};

}  // namespace kiln
