// The request that kiln-decoder answers.
#pragma once

#include "core/base/ipc/protocol.h"
#include "core/base/model/array.h"

namespace kiln {

struct Decoded {
  Array array;
  std::vector<std::string> notes;    // for the user, such as which layer was read
  std::vector<std::string> members;  // of a whole archive, in place of an array
};

struct DecodeFile {
  using Reply = Decoded;
  std::string path;
  bool listsMembers = false;
};

using DecoderRequest = std::variant<DecodeFile>;
using DecoderReply = std::variant<Failure, Decoded>;

}  // namespace kiln
