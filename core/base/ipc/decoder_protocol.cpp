#include "core/base/ipc/decoder_protocol.h"

#include "core/base/ipc/codec.h"

namespace kiln {

KILN_MESSAGE(Decoded, array, notes, members)
KILN_MESSAGE(DecodeFile, path, listsMembers)

template Packet encode(const DecoderRequest&);
template Packet encode(const DecoderReply&);
template DecoderRequest decode(const Packet&);
template DecoderReply decode(const Packet&);

}  // namespace kiln
