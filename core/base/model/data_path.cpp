#include "core/base/model/data_path.h"

#include <filesystem>
#include <map>
#include <set>

#include "core/base/model/text.h"

namespace kiln {

DataPath splitDataPath(const std::string& path) {
  for (const std::string_view opening : {".npz:", ".obj:", ".ply:"}) {
    const std::size_t marker = lowered(path).rfind(opening);
    const std::size_t member = marker + opening.size();
    if (marker == std::string::npos || path.find('/', member) != std::string::npos) continue;
    return {path.substr(0, member - 1), path.substr(member)};
  }
  return {path, ""};
}

std::string memberPath(const std::string& archive, const std::string& member) { return archive + ":" + member; }

bool hasPictureExtension(const std::string& path) {
  static const std::set<std::string> kExtensions{".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp",
                                                 ".ppm", ".pgm", ".pam",  ".exr", ".pfm",  ".hdr"};
  return kExtensions.contains(lowered(std::filesystem::path(path).extension().string()));
}

bool hasSoundExtension(const std::string& path) {
  static const std::set<std::string> kExtensions{".wav", ".mp3", ".flac", ".ogg", ".opus",
                                                 ".m4a", ".aac", ".aif",  ".aiff"};
  return kExtensions.contains(lowered(std::filesystem::path(path).extension().string()));
}

DataKind dataKindOf(const std::string& path) {
  static const std::map<std::string, DataKind> kKinds{{".npy", DataKind::Array},    {".npz", DataKind::Archive},
                                                      {".csv", DataKind::Table},    {".tsv", DataKind::Table},
                                                      {".bin", DataKind::Raw},      {".raw", DataKind::Raw},
                                                      {".ply", DataKind::Vertices}, {".obj", DataKind::Vertices}};
  const auto kind = kKinds.find(lowered(std::filesystem::path(splitDataPath(path).file).extension().string()));
  return kind != kKinds.end() ? kind->second : DataKind::Picture;
}

}  // namespace kiln
