#include "core/data/media/ffmpeg.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <QFile>
#include <QStandardPaths>
#include <array>
#include <cerrno>
#include <filesystem>

#include "core/base/model/limits.h"

namespace kiln {
namespace {

Process::Setup ffmpegSetup(const std::string& program, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"-loglevel", "error"});
  if (program == "ffmpeg") arguments.insert(arguments.begin(), "-nostdin");
  return {Ffmpeg::find(program), std::move(arguments)};
}

Process::Setup withStandardStreams(Process::Setup setup, const Descriptor& channel) {
  setup.descriptors[STDIN_FILENO] = channel.get();
  setup.descriptors[STDOUT_FILENO] = channel.get();
  return setup;
}

}  // namespace

std::string Ffmpeg::find(const std::string& program) {
  const QString path = QStandardPaths::findExecutable(QString::fromStdString(program));
  if (path.isEmpty())
    throw Error("video and sound need the " + program + " program. Install it with: sudo apt install ffmpeg");
  return QFile::encodeName(path).toStdString();
}

// With the protocol spelt out, no name can be taken for an option or an address. The lists of what is allowed keep a
// playlist that is named like a video from opening other files.
std::vector<std::string> Ffmpeg::inputArguments(const std::string& path, const std::string& formats) {
  const std::string url = "file:" + std::filesystem::absolute(path).string();
  return {"-protocol_whitelist", "file", "-format_whitelist", formats, "-i", url};
}

Ffmpeg::Ffmpeg(const std::string& program, std::vector<std::string> arguments, const std::string& doing)
    : Ffmpeg(ffmpegSetup(program, std::move(arguments)), socketToChild(), doing) {}

Ffmpeg::Ffmpeg(Process::Setup setup, ConnectedEnds channel, const std::string& doing)
    : channel_(std::move(channel.ours)), process_(withStandardStreams(std::move(setup), channel.theirs)) {
  process_.begin({doing, limits::kDecoderBytes, "Try a smaller video."});
}

// Returns 0 at the end of the output.
std::size_t Ffmpeg::receive(char* to, std::size_t size, int flags, const Deadline& deadline) {
  while (true) {
    const ssize_t received = recv(channel_.get(), to, size, flags);
    if (received >= 0) return static_cast<std::size_t>(received);
    if (errno != EAGAIN && errno != EINTR) return 0;
    process_.waitFor(channel_.get(), POLLIN, deadline);
  }
}

bool Ffmpeg::hasOutput(const Deadline& deadline) {
  char first = 0;
  return receive(&first, 1, MSG_PEEK, deadline) > 0;
}

bool Ffmpeg::read(char* to, std::size_t size, const Deadline& deadline) {
  for (std::size_t done = 0; done < size;) {
    const std::size_t received = receive(to + done, size - done, 0, deadline);
    if (received == 0) return false;
    done += received;
  }
  return true;
}

void Ffmpeg::readLines(const std::function<void(std::string_view)>& use, const Deadline& deadline) {
  std::array<char, 1 << 16> buffer;
  std::string line;
  while (const std::size_t received = receive(buffer.data(), buffer.size(), 0, deadline)) {
    for (const char character : std::string_view(buffer.data(), received)) {
      if (character == '\n') {
        use(line);
        line.clear();
      } else {
        line += character;
      }
    }
  }
  finish(deadline);
}

void Ffmpeg::write(const Blob& bytes, const Deadline& deadline) {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t sent = send(channel_.get(), bytes.data() + done, bytes.size() - done, MSG_NOSIGNAL);
    if (sent >= 0) {
      done += static_cast<std::size_t>(sent);
    } else if (errno == EAGAIN || errno == EINTR) {
      process_.waitFor(channel_.get(), POLLOUT, deadline);
    } else {
      throw complaint();
    }
  }
}

void Ffmpeg::finish(const Deadline& deadline) {
  shutdown(channel_.get(), SHUT_WR);
  // Its end of the socket closes as it exits, by when its status is settled.
  char ignored = 0;
  while (receive(&ignored, 1, 0, deadline) > 0) {
  }
  if (process_.end() != 0) throw complaint();
}

Error Ffmpeg::complaint() {
  const QByteArray log = QByteArray::fromStdString(process_.lastWords()).replace('\n', "; ");
  return Error(log.isEmpty() ? "ffmpeg stopped without giving a reason" : "ffmpeg says: " + log.toStdString());
}

}  // namespace kiln
