// kiln-decoder: reads the user's pictures and arrays, so that a damaged file can crash or hang nothing else.
#include <QCoreApplication>

#include "core/base/ipc/decoder_protocol.h"
#include "core/data/media/media.h"

int main(int argumentCount, char** arguments) {
  // Qt finds the plugins of a bundle, which read some of the formats, through the application's folder.
  const QCoreApplication application(argumentCount, arguments);
  auto answer = [](const kiln::DecodeFile& request) {
    kiln::Decoded decoded;
    if (request.listsMembers) {
      decoded.members = kiln::namesOfArrays(request.path);
    } else {
      decoded.array = kiln::readArray(request.path, decoded.notes);
    }
    return decoded;
  };
  kiln::serveWith<kiln::DecoderRequest, kiln::DecoderReply>(answer);
}
