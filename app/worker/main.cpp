// kiln-worker: the only process that loads OpenCL.
#include <pthread.h>

#include "core/run/runtime/service.h"

namespace {

// A processor's driver keeps the private arrays of a whole work-group on one thread's stack, and may choose groups of
// 4,096. Pages that are never touched cost nothing.
void giveThreadsLargeStacks() {
  constexpr std::size_t kStackBytes = std::size_t{256} << 20;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

}  // namespace

int main() {
  giveThreadsLargeStacks();
  kiln::WorkerService service;
  kiln::serveWith<kiln::WorkerRequest, kiln::WorkerReply>(service);
}
