// Times each command by its event. Finished ones are collected whenever the program queues another or has waited, so
// the layer needs no thread and no callback for it.
#pragma once

#include <functional>

#include "app/layer/layer.h"

namespace kiln::layer {

// With its id, process, queue and time filled in.
journal::Queued newCommand(journal::CommandKind kind, std::string name, cl_command_queue queue);

// Times the work that the calling thread does while it lives.
class HostCommand {
public:
  explicit HostCommand(const char* name);
  HostCommand(const HostCommand&) = delete;
  HostCommand& operator=(const HostCommand&) = delete;
  ~HostCommand();

private:
  journal::Queued command_;
};

// Takes over a reference to `event`, which goes to `wanted` too unless that is null. `afterwards` is called once the
// command has finished well.
void follow(const journal::Queued& command, cl_event event, cl_event* wanted, std::function<void()> afterwards = {});
void collectFinished();

// Whether a command may be waiting for something that the program itself has yet to do.
bool hasOpenUserEvents();

void hookQueues(cl_icd_dispatch& own);

}  // namespace kiln::layer
