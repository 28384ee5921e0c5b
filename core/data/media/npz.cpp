// NumPy's archives: a ZIP file of .npy arrays.
#include <zip.h>

#include <QBuffer>
#include <algorithm>
#include <list>
#include <memory>

#include "core/base/model/limits.h"
#include "core/base/model/text.h"
#include "core/data/media/formats.h"
#include "core/data/media/npy.h"

namespace kiln::formats {
namespace {

constexpr std::string_view kSuffix = ".npy";

using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

Archive openArchive(const std::string& path) {
  Archive archive(zip_open(path.c_str(), ZIP_RDONLY, nullptr), zip_discard);
  if (!archive) throw Error("it is damaged or cut short, or no .npz archive");
  return archive;
}

std::vector<std::string> namesIn(zip_t& archive) {
  std::vector<std::string> names;
  for (zip_int64_t i = 0; i < zip_get_num_entries(&archive, 0); ++i) {
    const char* entry = zip_get_name(&archive, i, 0);
    const std::string_view name = entry != nullptr ? entry : "";
    if (name.ends_with(kSuffix)) names.emplace_back(name.substr(0, name.size() - kSuffix.size()));
  }
  if (names.empty()) throw Error("it holds no arrays");
  return names;
}

}  // namespace

std::vector<std::string> npzNames(const std::string& path) { return namesIn(*openArchive(path)); }

Array readNpz(const std::string& path, std::string name) {
  const Archive archive = openArchive(path);
  const std::vector<std::string> names = namesIn(*archive);
  if (name.empty() && names.size() > 1)
    throw Error("it holds the arrays " + joined(names, ", ") + ". Name one, as in " + path + ":" + names[0]);
  if (name.empty()) name = names[0];
  if (std::ranges::count(names, name) == 0)
    throw Error("it has no array '" + name + "'. It has " + joined(names, ", "));

  const std::string entry = name + std::string(kSuffix);
  zip_stat_t facts{};
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen(archive.get(), entry.c_str(), 0), zip_fclose);
  if (!file || zip_stat(archive.get(), entry.c_str(), 0, &facts) != 0) throw Error(zip_strerror(archive.get()));
  if (facts.size > limits::kPlanBytes) throw Error("the array is past the limit of " + formatBytes(limits::kPlanBytes));
  // Asking for one byte more reaches the end, where the checksum is tested.
  QByteArray bytes(static_cast<qsizetype>(facts.size) + 1, Qt::Uninitialized);
  if (zip_fread(file.get(), bytes.data(), bytes.size()) != bytes.size() - 1 ||
      zip_fread(file.get(), bytes.data(), 1) != 0)
    throw Error("the array '" + name + "' is damaged");
  bytes.chop(1);
  QBuffer buffer(&bytes);
  buffer.open(QIODevice::ReadOnly);
  return readNpy(buffer);
}

std::string npzBytes(const NamedArrays& arrays) {
  const std::unique_ptr<zip_source_t, decltype(&zip_source_free)> whole(
      zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
  zip_source_keep(whole.get());  // the archive frees its source too
  Archive archive(zip_open_from_source(whole.get(), ZIP_TRUNCATE, nullptr), zip_discard);
  if (!archive) throw Error("there is not enough memory");
  std::list<std::string> contents;  // libzip reads them only when the archive is closed
  for (const auto& [name, array] : arrays) {
    const std::string& bytes = contents.emplace_back(npyBytes(array));
    zip_source_t* source = zip_source_buffer(archive.get(), bytes.data(), bytes.size(), 0);
    const zip_int64_t index =
        zip_file_add(archive.get(), (name + std::string(kSuffix)).c_str(), source, ZIP_FL_ENC_UTF_8);
    if (index < 0) throw Error(zip_strerror(archive.get()));
    zip_set_file_compression(archive.get(), index, ZIP_CM_STORE, 0);
  }
  zip_t* closing = archive.release();
  if (zip_close(closing) != 0) {
    archive.reset(closing);
    throw Error(zip_strerror(closing));
  }
  zip_stat_t facts{};
  zip_source_stat(whole.get(), &facts);
  std::string bytes(facts.size, '\0');
  zip_source_open(whole.get());
  zip_source_read(whole.get(), bytes.data(), bytes.size());
  zip_source_close(whole.get());
  return bytes;
}

}  // namespace kiln::formats
