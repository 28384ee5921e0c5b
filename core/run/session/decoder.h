// A kiln-decoder process, as blocking calls. It is started when needed, and again after a crash.
// One thread at a time may use it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/base/ipc/child.h"
#include "core/base/ipc/decoder_protocol.h"

namespace kiln {

class Decoder {
public:
  // As readArray does. A file that crashes the decoder is one that cannot be read.
  Array read(const std::string& path, const Deadline& deadline);
  Array read(const std::string& path, std::vector<std::string>& notes, const Deadline& deadline);
  // As namesOfArrays does.
  std::vector<std::string> membersOf(const std::string& archive, const Deadline& deadline);

private:
  Decoded decode(const DecodeFile& request, const Deadline& deadline);

  std::unique_ptr<Child> child_;
};

}  // namespace kiln
