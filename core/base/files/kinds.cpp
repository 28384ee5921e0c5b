// Tells kinds of file apart by their first bytes.
#include <fcntl.h>

#include <algorithm>

#include "core/base/files/descriptor.h"
#include "core/base/files/files.h"
#include "core/base/files/guard.h"
#include "core/base/model/data_path.h"

namespace kiln {
namespace {

using namespace std::string_literals;

struct Signature {
  std::string bytes;
  std::size_t offset = 0;
};

struct Kind {
  std::string name;
  std::vector<std::string> extensions;
  std::vector<Signature> signatures;  // any one of them
};

const std::vector<Kind>& knownKinds() {
  static const std::vector<Kind> kKinds{
      {"a PNG picture", {".png"}, {{"\x89PNG"}}},
      {"a JPEG picture", {".jpg", ".jpeg"}, {{"\xFF\xD8\xFF"}}},
      {"a TIFF picture", {".tif", ".tiff"}, {{"II*\0"s}, {"II+\0"s}, {"MM\0*"s}, {"MM\0+"s}}},
      {"a BMP picture", {".bmp"}, {{"BM"}}},
      {"a WebP picture", {".webp"}, {{"WEBP", 8}}},
      {"a PPM or PGM picture", {".ppm", ".pgm"}, {{"P2"}, {"P3"}, {"P5"}, {"P6"}}},
      {"an EXR picture", {".exr"}, {{"\x76\x2F\x31\x01"}}},
      {"an .npy array", {".npy"}, {{"\x93NUMPY"}}},
      {"an .npz archive", {".npz"}, {{"PK\3\4"}}},
      {"a PFM picture", {".pfm"}, {{"PF\n"}, {"Pf\n"}}},
      {"a Radiance picture", {".hdr"}, {{"#?R"}}},
      {"a PLY mesh", {".ply"}, {{"ply"}}},
      {"an MP4 video", {".mp4"}, {{"ftyp", 4}}},
      {"a WebM video", {".webm"}, {{"\x1A\x45\xDF\xA3"}}},
      {"a GIF", {".gif"}, {{"GIF8"}}},
      {"JSON", {".json"}, {{"{"}}}};
  return kKinds;
}

std::string firstBytesOf(const std::string& path) {
  const posix::Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string bytes(4096, '\0');
  const ssize_t count = read(file.get(), bytes.data(), bytes.size());
  posix::require(count >= 0);
  bytes.resize(count);
  return bytes;
}

KindCheck checkFor(const Kind& kind) {
  return [kind](const std::string& path) -> std::optional<std::string> {
    const std::string start = firstBytesOf(path);
    const auto matches = [&](const Signature& signature) {
      return start.find(signature.bytes, signature.offset) == signature.offset;
    };
    if (std::ranges::any_of(kind.signatures, matches)) return std::nullopt;
    return "it is not " + kind.name;
  };
}

std::optional<std::string> checkForText(const std::string& path) {
  const std::string start = firstBytesOf(path);
  const bool isUtf16 = start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
  if (isUtf16 || start.find('\0') == std::string::npos) return std::nullopt;
  return "it is not text";
}

// Raw values may start with anything, but for the longer signatures: a camera's .raw file is a TIFF.
std::optional<std::string> checkForRawValues(const std::string& path) {
  constexpr std::size_t kTellingBytes = 4;
  const std::string start = firstBytesOf(path);
  if (start.starts_with("\177ELF")) return "it is a program";
  for (const Kind& kind : knownKinds()) {
    for (const auto& [bytes, offset] : kind.signatures) {
      if (bytes.size() >= kTellingBytes && start.find(bytes, offset) == offset) return "it is " + kind.name;
    }
  }
  return std::nullopt;
}

}  // namespace

KindCheck kindNamedBy(const std::string& path) {
  if (dataKindOf(path) == DataKind::Raw) return checkForRawValues;
  const std::string extension = extensionOf(path);
  for (const Kind& kind : knownKinds()) {
    if (std::ranges::count(kind.extensions, extension) > 0) return checkFor(kind);
  }
  return checkForText;
}

KindCheck kindStartingWith(std::string start, std::string name) {
  return checkFor({.name = std::move(name), .signatures = {{std::move(start)}}});
}

}  // namespace kiln
