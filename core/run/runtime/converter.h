// Copies a picture from a buffer to an image or back, with a kernel that is written for the two layouts.
#pragma once

#include "core/run/runtime/memory.h"

namespace kiln {

class Converter {
public:
  // One is a buffer and the other a 2-D image, of the same size.
  Converter(Context& context, const Resource& from, const Resource& to);

  void enqueue(const Memory& from, const Memory& to, cl::Event* event);

private:
  Context& context_;
  cl::Kernel kernel_;
};

}  // namespace kiln
