#include "app/cli/interrupt.h"

#include <semaphore.h>

namespace kiln::cli {
namespace {

// A signal handler may post a semaphore, but not touch a stop source.
sem_t interrupted;

}  // namespace

GentleInterrupt::GentleInterrupt() {
  sem_init(&interrupted, 0, 0);
  watcher_ = std::jthread([this] {
    while (sem_wait(&interrupted) != 0) continue;
    requested_.request_stop();
  });
  struct sigaction action{};
  action.sa_handler = [](int) { sem_post(&interrupted); };
  action.sa_flags = SA_RESTART | SA_RESETHAND;
  sigaction(SIGINT, &action, &usualAction_);
}

GentleInterrupt::~GentleInterrupt() {
  sigaction(SIGINT, &usualAction_, nullptr);
  sem_post(&interrupted);  // lets the watcher end
}

}  // namespace kiln::cli
