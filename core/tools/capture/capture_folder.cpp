#include "core/tools/capture/capture_folder.h"

#include <filesystem>
#include <fstream>
#include <iomanip>

#include "core/base/files/files.h"
#include "core/base/files/output_file.h"
#include "core/base/journal/spool.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

// A line for each file that the capture wrote: its stamp, and its name in quotes.
constexpr const char* kManifest = ".captured";
constexpr const char* kSpoolName = ".capturing";

[[noreturn]] void refuseFolder(const std::string& folder, const std::string& obstacle) {
  throw Error("The program was not started: the folder " + folder + " holds " + obstacle + ". Choose another folder.");
}

std::set<std::string> earlierCaptureIn(const fs::path& root, const FilesRead& inUse) {
  std::set<std::string> names;
  std::ifstream manifest(root / kManifest);
  std::int64_t stamp = 0;
  for (std::string name; manifest >> stamp >> std::quoted(name);) {
    const std::int64_t present = journal::stampOf(root / name);
    if (present == 0) continue;
    if (present != stamp) refuseFolder(root, "an earlier capture, whose " + name + " has been changed");
    if (inUse.find(root / name)) refuseFolder(root, "an earlier capture, whose " + name + " is to be used");
    names.insert(name);
  }
  return names;
}

// With the folders that this leaves empty.
void removeEarlier(const fs::path& root, const std::set<std::string>& names) {
  std::error_code ignored;
  for (const std::string& name : names) {
    for (fs::path part = name; !part.empty() && fs::remove(root / part, ignored);) part = part.parent_path();
  }
  fs::remove(root / kManifest, ignored);
  fs::remove_all(root / kSpoolName, ignored);
}

}  // namespace

CaptureFolder::CaptureFolder(const std::string& path, const FilesRead& inUse) : path_(path) {
  if (path.empty()) throw Error("Name a folder for the capture.");
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw Error("Cannot make the folder " + path + ": " + error.message() + ".");
  const std::set<std::string> earlier = earlierCaptureIn(path, inUse);
  for (const fs::directory_entry& entry : fs::directory_iterator(path, error)) {
    const std::string name = entry.path().filename();
    // A preset that was saved here may use the earlier capture's data.
    const bool isInTheWay = name == "trace.json" || (extensionOf(name) == ".kiln" && !earlier.empty());
    if (isInTheWay && !earlier.contains(name)) refuseFolder(path, "your own " + name);
  }
  removeEarlier(path, earlier);
  for (const fs::directory_entry& entry : fs::directory_iterator(path, error)) names_.put(entry.path().filename(), "");
}

std::string CaptureFolder::spoolPath() const { return absolutePath(fs::path(path_) / kSpoolName); }

std::string CaptureFolder::write(const std::string& name, std::string_view bytes) {
  const fs::path file = fs::path(path_) / name;
  std::error_code ignored;
  fs::create_directories(file.parent_path(), ignored);
  // The program may have made a file of that name in the meantime.
  writeFile(file, bytes, {.lastRead = ""});
  std::ofstream(fs::path(path_) / kManifest, std::ios::app)
      << journal::stampOf(file) << ' ' << std::quoted(name) << '\n';
  return file;
}

}  // namespace kiln
