// Reads resources back: as pictures for the screen, and as raw values.
#pragma once

#include "core/ipc/worker_protocol.h"
#include "core/runtime/memory.h"

namespace kiln {

class Presenter {
public:
  Shown show(Memory& memory, const View& view, std::size_t longestSide);
  static Values read(Memory& memory);

private:
  Blob pixels_;  // used again for each frame: fresh shared memory would cost a page fault for every 4 KiB
};

}  // namespace kiln
