// Takes the contents of a launch's memory before and after it, by reads in the launch's own queue.
#pragma once

#include <span>

#include "app/layer/kernels.h"

namespace kiln::layer {

class Snapshot : public std::enable_shared_from_this<Snapshot> {
public:
  // Null, with a remark, if this launch cannot be captured. `record` lacks only its arguments and its memories.
  static std::shared_ptr<Snapshot> of(journal::Captured record, const KernelFacts& kernel, cl_command_queue queue);

  Snapshot(journal::Captured record, std::vector<cl_mem> memories, cl_command_queue queue);
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  ~Snapshot();

  // With `mayWait`, the contents are in the spool on return. Otherwise they are once the event that is returned has
  // completed, and the launch must wait for that. The caller releases it.
  cl_event takeBefore(std::span<const cl_event> awaited, bool mayWait);
  // Queues the reads that follow the launch.
  void askForAfter(cl_event launch);
  // Once the launch has finished.
  void storeAfter();

private:
  struct Reading {
    std::vector<std::string> contents;
    std::vector<cl_event> events;
    bool isSound = true;
  };

  void queueReads(Reading& reading, std::span<const cl_event> awaited);
  cl_int queueRead(std::size_t memory, std::string& contents, std::span<const cl_event> awaited, cl_event& event);
  static void awaitReads(Reading& reading);
  void storeBefore();

  journal::Captured record_;
  std::vector<cl_mem> memories_;
  cl_command_queue queue_;
  Reading before_;
  Reading after_;
};

}  // namespace kiln::layer
