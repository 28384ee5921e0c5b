// Turns the first Ctrl-C into a request to stop. A second one ends the process as usual.
#pragma once

#include <csignal>
#include <stop_token>
#include <thread>

namespace kiln::cli {

class GentleInterrupt {
public:
  GentleInterrupt();
  GentleInterrupt(const GentleInterrupt&) = delete;
  GentleInterrupt& operator=(const GentleInterrupt&) = delete;
  ~GentleInterrupt();

  std::stop_token token() const { return requested_.get_token(); }

private:
  struct sigaction usualAction_{};
  std::stop_source requested_;
  std::jthread watcher_;
};

}  // namespace kiln::cli
