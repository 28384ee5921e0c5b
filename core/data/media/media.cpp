#include "core/data/media/media.h"

#include <fcntl.h>

#include <QFile>
#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <map>
#include <utility>

#include "core/base/files/files.h"
#include "core/base/files/output_file.h"
#include "core/base/model/data_path.h"
#include "core/base/model/preset.h"
#include "core/base/model/text.h"
#include "core/data/display/display.h"
#include "core/data/media/built_in.h"
#include "core/data/media/formats.h"
#include "core/data/media/npy.h"

namespace kiln {
namespace {

// The name that Qt knows each format by.
std::string formatOf(const std::string& path) {
  static const std::map<std::string, std::string> kFormats{
      {".png", "png"}, {".jpg", "jpeg"},  {".jpeg", "jpeg"}, {".tif", "tiff"}, {".tiff", "tiff"},
      {".bmp", "bmp"}, {".webp", "webp"}, {".ppm", "ppm"},   {".pgm", "pgm"},  {".exr", "exr"},
      {".npy", "npy"}, {".npz", "npz"},   {".csv", "csv"},   {".tsv", "tsv"},  {".bin", "raw"},
      {".raw", "raw"}, {".pfm", "pfm"},   {".hdr", "hdr"},   {".ply", "ply"},  {".obj", "obj"}};
  const std::string extension = extensionOf(path);
  if (const auto found = kFormats.find(extension); found != kFormats.end()) return found->second;
  std::vector<std::string> known;
  known.reserve(kFormats.size());
  for (const auto& entry : kFormats) known.push_back(entry.first);
  const std::string cause =
      extension.empty() ? "it has no extension to name a format" : "'" + extension + "' is no format";
  throw Error("Cannot write " + path + ": " + cause + ". Use one of " + joined(known, ", ") + ".");
}

// By descriptor, because Qt cannot name a file whose name is not UTF-8.
void openRegularFile(QFile& file, const std::string& path) {
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::status(path, ignored);
  if (is_directory(status)) throw Error("it is a folder");
  // Opening a pipe would wait for ever.
  if (exists(status) && !is_regular_file(status)) throw Error("it is not a regular file");
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw Error(std::strerror(errno));
  if (!file.open(descriptor, QIODevice::ReadOnly, QFile::AutoCloseHandle))
    throw Error(file.errorString().toStdString());
}

std::string_view viewOf(const QByteArray& bytes) { return {bytes.data(), static_cast<std::size_t>(bytes.size())}; }

Array rawBytesOf(QFile& file) {
  if (static_cast<std::size_t>(file.size()) > limits::kPlanBytes)
    throw Error("it is past the limit of " + formatBytes(limits::kPlanBytes));
  Array array = Array::zeros({Element::tight(Scalar::UChar), {static_cast<std::size_t>(file.size())}, false});
  if (file.read(array.bytes.writableAs<char>(), file.size()) != file.size()) throw formats::truncated();
  return array;
}

Error unknownFormat(const std::string& path) {
  const std::string extension = extensionOf(path);
  if (holdsNumbers(path) || hasPictureExtension(path)) return Error("it is damaged, or no " + extension + " file");
  return Error(
      "its format is unknown. Kiln reads PNG, JPEG, TIFF, BMP, WebP, PPM, PGM, EXR, PFM and Radiance pictures, and "
      ".npy, .npz, .csv, .tsv, .bin, .raw, .ply and .obj files");
}

// Formats with no signature go by their extension, and all others by their first bytes.
Array decode(const std::string& wholePath, formats::Notes& notes) {
  const auto [path, member] = splitDataPath(wholePath);
  QFile file;
  openRegularFile(file, path);
  const QByteArray magic = file.peek(8);
  if (magic.isEmpty()) throw Error("the file is empty");
  const DataKind kind = dataKindOf(path);
  if (kind == DataKind::Raw) return rawBytesOf(file);
  if (kind == DataKind::Archive) return formats::readNpz(path, member);
  if (kind == DataKind::Table) return formats::readTable(viewOf(file.readAll()), notes);
  if (magic.startsWith("ply")) return formats::readPly(viewOf(file.readAll()), member);
  if (extensionOf(path) == ".obj") return formats::readObj(viewOf(file.readAll()), member);
  if (magic.startsWith("PF") || magic.startsWith("Pf")) return formats::readPfm(viewOf(file.readAll()));
  if (magic.startsWith("#?R")) return formats::readRadiance(viewOf(file.readAll()));
  if (magic.startsWith("\x93NUMPY")) return formats::readNpy(file);
  if (magic.startsWith("\x76\x2f\x31\x01")) return formats::readExr(path, notes);
  const bool isNetpbm = magic.size() > 2 && magic[0] == 'P' && QByteArray("23567").contains(magic[1]);
  if (isNetpbm) {
    return formats::readNetpbm([&](char* to, std::size_t size) {
      const auto wanted = static_cast<qint64>(size);
      return file.read(to, wanted) == wanted;
    });
  }
  const bool isTiff = magic.startsWith("II*") || magic.startsWith("II+") || magic.startsWith(QByteArrayView("MM\0", 3));
  if (isTiff) {
    if (auto picture = formats::readTiff(file)) return *std::move(picture);
    file.seek(0);
  }
  if (auto picture = formats::readWithQt(file)) return *std::move(picture);
  throw unknownFormat(path);
}

// Runs `work`, and opens whatever it throws with what could not be done.
template <class Work>
auto explained(const std::string& opening, const Work& work) {
  try {
    return work();
  } catch (const std::exception& cause) {
    const std::string text = cause.what();
    throw Error(opening + ": " + text + (text.ends_with('.') || text.ends_with('?') ? "" : "."));
  }
}

std::string encode(const Array& array, const std::string& format, bool sixteenBits, formats::Notes& notes) {
  if (array.bytes.size() < array.shape.byteCount()) throw Error("the data is shorter than its size says");
  if (format == "npy") return npyBytes(array);
  if (format == "npz") return formats::npzBytes({{"arr_0", array}});
  if (format == "raw") return {array.bytes.as<char>(), array.shape.byteCount()};
  if (format == "csv" || format == "tsv") return formats::tableBytes(array, format == "csv" ? ',' : '\t');
  if (format == "obj") return formats::objBytes({array});
  if (format == "ply") return formats::plyBytes({array});
  if (!array.shape.picture || array.shape.element.isStruct()) {
    throw Error(std::string("the data is a list of ") + (array.shape.element.isStruct() ? "structs" : "numbers") +
                ", not a picture. Save it as .npy");
  }
  Array picture = unpacked(array);
  if (picture.shape.extent.depth > 1) {
    picture.shape.extent.depth = 1;
    notes.emplace_back("Only the first slice was saved. An .npy file holds them all.");
  }
  formats::checkPictureSize(picture.shape.extent);
  if (picture.shape.element.lanes > 4) {
    notes.emplace_back("Only the first four channels were saved. An .npy file holds them all.");
  }
  picture = formats::firstLanes(picture, std::min(picture.shape.element.lanes, 4));
  if (format == "exr") return formats::exrBytes(picture, notes);
  if (format == "pfm") return formats::pfmBytes(picture, notes);
  if (format == "hdr") return formats::radianceBytes(picture, notes);
  if (format == "tiff") return formats::tiffBytes(picture);
  return formats::qtBytes(picture, format, sixteenBits, notes);
}

}  // namespace

Array readArray(const std::string& path) {
  formats::Notes unheard;
  return readArray(path, unheard);
}

Array readArray(const std::string& path, std::vector<std::string>& notes) {
  if (path.starts_with(kBuiltInPrefix)) return drawBuiltIn(path, std::nullopt);
  return explained("Cannot read " + splitDataPath(path).file, [&] { return decode(path, notes); });
}

std::vector<std::string> namesOfArrays(const std::string& path) {
  return explained("Cannot read " + path, [&] {
    QFile file;
    openRegularFile(file, path);
    return formats::npzNames(path);
  });
}

std::vector<std::string> writeArray(const std::string& path, const Array& array, bool sixteenBits,
                                    const FilesRead& reads) {
  const std::string format = formatOf(path);
  formats::Notes notes;
  const std::string bytes =
      explained("Cannot write " + path, [&] { return encode(array, format, sixteenBits, notes); });
  writeFile(path, bytes, {reads, kindNamedBy(path)});
  return notes;
}

void writeMesh(const std::string& path, const SceneArrays& scene, const FilesRead& reads) {
  const auto encodeMesh = [&] { return formatOf(path) == "obj" ? formats::objBytes(scene) : formats::plyBytes(scene); };
  writeFile(path, explained("Cannot write " + path, encodeMesh), {reads, kindNamedBy(path)});
}

void writeArchive(const std::string& path, const NamedArrays& arrays, const FilesRead& reads) {
  const std::string bytes = explained("Cannot write " + path, [&] { return formats::npzBytes(arrays); });
  writeFile(path, bytes, {reads, kindNamedBy(path)});
}

void checkWritable(const std::string& path) { formatOf(path); }

}  // namespace kiln
