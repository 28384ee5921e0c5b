// One run of the ffmpeg program, or of ffprobe; private to this folder.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/ipc/process.h"
#include "core/base/model/blob.h"
#include "core/base/model/error.h"

namespace kiln {

// Its Errors of Fault::Input give the cause alone, and the caller adds the file's name.
class Ffmpeg {
public:
  static constexpr const char* kVideoFormats = "mov,matroska,avi,gif";

  // Throws, saying what to install, if `program` is not on the path.
  static std::string find(const std::string& program);
  // The arguments that make `path` the input, and let it open nothing else.
  static std::vector<std::string> inputArguments(const std::string& path, const std::string& formats = kVideoFormats);

  // `doing` opens the message for a time-out or a stop.
  Ffmpeg(const std::string& program, std::vector<std::string> arguments, const std::string& doing);

  // Waits for output, and says whether there is any before its end.
  bool hasOutput(const Deadline& deadline);
  // Fills `size` bytes, or returns false at the end of the output.
  bool read(char* to, std::size_t size, const Deadline& deadline);
  // Waits for output, and takes up to `size` bytes of it. Returns 0 at its end.
  std::size_t readSome(char* to, std::size_t size, const Deadline& deadline) { return receive(to, size, 0, deadline); }
  // Gives `use` each line of the output, and then finishes.
  void readLines(const std::function<void(std::string_view)>& use, const Deadline& deadline);
  void write(const Blob& bytes, const Deadline& deadline);
  // Ends its input, and waits for it to exit. Throws unless it succeeded.
  void finish(const Deadline& deadline);
  // What it has said of its failure.
  Error complaint();

private:
  Ffmpeg(Process::Setup setup, ConnectedEnds channel, const std::string& doing);
  std::size_t receive(char* to, std::size_t size, int flags, const Deadline& deadline);

  // A socket for both its input and its output, since writing to a pipe whose reader has died would end this process.
  Descriptor channel_;
  Process process_;
};

// Runs `work`, and opens the message of a fault in the input with `task`: "Cannot read clip.mp4".
template <class Work>
auto asTask(const std::string& task, const Work& work) {
  try {
    return work();
  } catch (const Error& cause) {
    if (cause.fault() != Fault::Input) throw;
    const std::string text = cause.what();
    throw Error(task + ": " + text + (text.ends_with('.') ? "" : "."));
  }
}

}  // namespace kiln
