// Reads resources back: as pictures for the screen, and as raw values.
#pragma once

#include "core/ipc/worker_protocol.h"
#include "core/runtime/memory.h"

namespace kiln {

class Presenter {
public:
  explicit Presenter(Context& context) : context_(context) {}

  Shown show(Memory& source, const View& view, std::size_t longestSide);
  static Values read(Memory& memory);

private:
  Memory& narrowed(Memory& memory, const View& view);

  Context& context_;
  cl::Program converters_;
  std::optional<Memory> bytes_;  // the last float picture that was shown, as uchar4
  Blob pixels_;  // used again for each frame: fresh shared memory would cost a page fault for every 4 KiB
};

}  // namespace kiln
