#include "core/run/session/decoder.h"

#include <filesystem>

#include "core/base/model/data_path.h"
#include "core/base/model/limits.h"

namespace kiln {

Array Decoder::read(const std::string& path, const Deadline& deadline) {
  std::vector<std::string> unwanted;
  return read(path, unwanted, deadline);
}

Array Decoder::read(const std::string& path, std::vector<std::string>& notes, const Deadline& deadline) {
  const Decoded decoded = decode({path}, deadline);
  notes.insert(notes.end(), decoded.notes.begin(), decoded.notes.end());
  return decoded.array;
}

std::vector<std::string> Decoder::membersOf(const std::string& archive, const Deadline& deadline) {
  return decode({.path = archive, .listsMembers = true}, deadline).members;
}

Decoded Decoder::decode(const DecodeFile& request, const Deadline& deadline) {
  const std::string path = splitDataPath(request.path).file;
  if (!child_ || !child_->alive())
    child_ = std::make_unique<Child>("kiln-decoder", std::map<std::string, std::string>{});
  std::error_code missing;
  const std::size_t fileBytes = std::filesystem::file_size(path, missing);
  const std::size_t memoryLimit = limits::kDecoderBytes + (missing ? 0 : 2 * fileBytes);
  const Errand errand{"Reading " + path, memoryLimit, "The file may be damaged."};
  try {
    Decoded decoded = ask<DecoderRequest, DecoderReply>(*child_, request, deadline, errand);
    if (request.listsMembers || decoded.array.bytes.size() >= decoded.array.shape.byteCount()) return decoded;
  } catch (const Error& error) {
    if (error.fault() != Fault::Crash) throw;
  }
  child_.reset();
  throw Error("Cannot read " + path + ": its decoder crashed. The file may be damaged.");
}

}  // namespace kiln
