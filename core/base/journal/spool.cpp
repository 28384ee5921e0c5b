#include "core/base/journal/spool.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <fstream>
#include <sstream>

#include "core/base/journal/encoding.h"
#include "core/base/journal/packing.h"

namespace kiln::journal {
namespace {

// Each record follows its length and its place in `Record`.
struct Frame {
  std::uint32_t bytes = 0;
  std::uint32_t kind = 0;
};

// Returns the file's size after it, or 0. It is opened anew each time, since a program may close any descriptor.
std::size_t appendTo(const std::string& path, std::string_view bytes) {
  const int file = ::open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0) return 0;
  const bool isWhole = write(file, bytes.data(), bytes.size()) == std::ssize(bytes);
  const off_t size = isWhole ? lseek(file, 0, SEEK_CUR) : 0;
  close(file);
  return size;
}

std::shared_ptr<Counters> mapCounters(const std::string& folder) {
  const int file = ::open((folder + "/counters").c_str(), O_RDWR | O_CLOEXEC);
  if (file < 0) return nullptr;
  void* mapped = mmap(nullptr, sizeof(Counters), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  if (mapped == MAP_FAILED) return nullptr;
  return {static_cast<Counters*>(mapped), [](Counters* counters) { munmap(counters, sizeof(Counters)); }};
}

template <class Contents>
std::string encodeRecord(const Contents& contents) {
  if constexpr (std::is_same_v<Contents, Queued>) {
    return pack(contents);
  } else if constexpr (std::is_same_v<Contents, Finished>) {
    return std::string(rawBytesOf(contents));
  } else {
    return cborOf(contents);
  }
}

template <class Contents>
std::optional<Record> decodeRecord(std::string_view bytes) {
  if constexpr (std::is_same_v<Contents, Queued>) {
    return unpackQueued(bytes);
  } else if constexpr (std::is_same_v<Contents, Finished>) {
    return fromRawBytes<Finished>(bytes);
  } else {
    return fromCbor<Contents>(bytes);
  }
}

template <std::size_t kKind = 0>
std::optional<Record> recordOf(std::size_t kind, std::string_view bytes) {
  if constexpr (kKind < std::variant_size_v<Record>) {
    return kind == kKind ? decodeRecord<std::variant_alternative_t<kKind, Record>>(bytes)
                         : recordOf<kKind + 1>(kind, bytes);
  }
  return std::nullopt;
}

}  // namespace

std::int64_t now() { return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count(); }

std::int64_t stampOf(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return 0;
  // Two saves may fall within one tick of the file system's clock.
  return status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec + status.st_size +
         static_cast<std::int64_t>(status.st_ino);
}

std::optional<std::string> bytesOf(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) return std::nullopt;
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
}

bool store(const std::string& path, std::string_view bytes) {
  const std::string partial = path + "." + std::to_string(gettid()) + ".partial";
  std::ofstream file(partial, std::ios::binary);
  file << bytes;
  file.close();
  if (file && rename(partial.c_str(), path.c_str()) == 0) return true;
  unlink(partial.c_str());
  return false;
}

std::string encode(const ProgramSource& source) { return cborOf(source); }
std::optional<ProgramSource> decodeSource(const std::string& bytes) { return fromCbor<ProgramSource>(bytes); }

std::optional<Spool> Spool::make(const std::string& folder, const Orders& orders, std::int64_t mostBytes) {
  const bool isMade = mkdir(folder.c_str(), 0700) == 0 && store(folder + "/orders", cborOf(orders)) &&
                      store(folder + "/counters", std::string(sizeof(Counters), '\0'));
  std::optional<Spool> spool = isMade ? open(folder) : std::nullopt;
  if (spool) spool->counters().bytesLeft = mostBytes;
  return spool;
}

std::optional<Spool> Spool::open(const std::string& folder) {
  std::optional<Orders> orders = fromCbor<Orders>(bytesOf(folder + "/orders").value_or(""));
  std::shared_ptr<Counters> counters = mapCounters(folder);
  if (!orders || !counters) return std::nullopt;
  return Spool(folder, std::move(*orders), std::move(counters));
}

void Spool::append(const Record& record) const {
  std::string bytes = std::visit([](const auto& contents) { return encodeRecord(contents); }, record);
  const Frame frame{static_cast<std::uint32_t>(bytes.size()), static_cast<std::uint32_t>(record.index())};
  bytes.insert(0, rawBytesOf(frame));
  // One write, so that the records of several processes do not mingle.
  appendTo(folder_ + "/journal", bytes);
}

std::vector<Record> Spool::read(std::size_t& offset) const {
  constexpr std::size_t kMostAtOnce = 4 << 20;
  std::ifstream file(folder_ + "/journal", std::ios::binary | std::ios::ate);
  const std::size_t size = file ? static_cast<std::size_t>(file.tellg()) : 0;
  file.seekg(static_cast<std::streamoff>(offset));
  std::vector<Record> records;
  Frame frame;
  for (const std::size_t enough = offset + kMostAtOnce;
       offset < enough && file.read(reinterpret_cast<char*>(&frame), sizeof(frame));) {
    if (offset + sizeof(frame) + frame.bytes > size) break;
    std::string bytes(frame.bytes, '\0');
    file.read(bytes.data(), frame.bytes);
    offset += sizeof(frame) + frame.bytes;
    if (std::optional<Record> record = recordOf(frame.kind, bytes)) records.push_back(std::move(*record));
  }
  return records;
}

std::string Spool::contentsPath(CommandId launch, std::size_t memory, Moment moment) const {
  return folder_ + "/" + std::to_string(launch) + "-" + std::to_string(memory) +
         (moment == Moment::Before ? ".before" : ".after");
}

// A kernel's name may be too long for a file's.
std::string Spool::pathOf(const std::string& kernel, const char* ending) const {
  return folder_ + "/" + std::to_string(std::hash<std::string>()(kernel)) + ending;
}

std::size_t Spool::countLaunch(const std::string& kernel) const { return appendTo(pathOf(kernel, ".launches"), "."); }

void Spool::wishForLaunch(const std::string& kernel) const {
  store(pathOf(kernel, ".wish"), "");
  ++counters_->changes;
}

bool Spool::takeWish(const std::string& kernel) const { return unlink(pathOf(kernel, ".wish").c_str()) == 0; }

void Spool::setReplacement(const std::string& kernel, const Replacement& replacement) const {
  store(pathOf(kernel, ".replacement"), cborOf(replacement));
  ++counters_->changes;
}

std::optional<Replacement> Spool::replacementOf(const std::string& kernel) const {
  const std::optional<std::string> bytes = bytesOf(pathOf(kernel, ".replacement"));
  return bytes ? fromCbor<Replacement>(*bytes) : std::nullopt;
}

}  // namespace kiln::journal
