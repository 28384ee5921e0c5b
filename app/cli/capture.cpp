#include "app/cli/capture.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <QFile>
#include <QStandardPaths>
#include <algorithm>
#include <csignal>
#include <cstring>

#include "app/cli/job.h"
#include "app/cli/progress.h"
#include "core/base/model/text.h"
#include "core/tools/measure/wording.h"

namespace kiln::cli {
namespace {

Environment ownEnvironment() {
  Environment variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (const char* equals = std::strchr(*entry, '='))
      variables.emplace(std::string(*entry, equals - *entry), equals + 1);
  }
  return variables;
}

// The list as exec takes it, with a null at its end.
std::vector<char*> execListOf(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

// It shares Kiln's streams and terminal. Meanwhile Kiln outlives the signals that are meant for it.
class RunningProgram {
public:
  RunningProgram(std::vector<std::string> command, const Environment& environment) {
    std::vector<std::string> entries;
    for (const auto& [name, value] : environment) entries.push_back(fmt::format("{}={}", name, value));
    sigemptyset(&awaited_);
    for (const int signal : {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP}) sigaddset(&awaited_, signal);
    pthread_sigmask(SIG_BLOCK, &awaited_, &before_);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &before_);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    const int error = posix_spawnp(&id_, command[0].c_str(), nullptr, &attributes, execListOf(command).data(),
                                   execListOf(entries).data());
    posix_spawnattr_destroy(&attributes);
    if (error != 0) throw Error("Cannot start " + command[0] + ": " + std::strerror(error) + ".");
  }
  RunningProgram(const RunningProgram&) = delete;
  RunningProgram& operator=(const RunningProgram&) = delete;
  ~RunningProgram() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

  // Its wait status, if it ends within a moment.
  std::optional<int> waitAWhile() const {
    constexpr timespec kMoment{0, 50'000'000};
    siginfo_t received{};
    const int signal = sigtimedwait(&awaited_, &received, &kMoment);
    // One from the terminal has reached the program already.
    if (signal > 0 && signal != SIGCHLD && received.si_code != SI_KERNEL) kill(id_, signal);
    int status = 0;
    return waitpid(id_, &status, WNOHANG) == id_ ? std::optional(status) : std::nullopt;
  }

private:
  pid_t id_ = 0;
  sigset_t awaited_{};
  sigset_t before_{};
};

int runUnder(Capture& capture, const std::vector<std::string>& command) {
  Environment environment = capture.environmentFor(ownEnvironment());
  environment.merge(ownEnvironment());
  const RunningProgram program(command, environment);
  while (true) {
    if (const std::optional<int> status = program.waitAWhile()) return *status;
    print(capture.poll());
  }
}

CaptureSettings settingsOf(const CaptureFlags& flags) {
  CaptureSettings settings = flags.settings;
  for (const std::string& replacement : flags.replacements) {
    const std::size_t equals = replacement.find('=');
    if (equals == 0 || equals == std::string::npos)
      throw Error("--replace takes a kernel's name and a file, as in blur=mine.cl, not '" + replacement + "'.");
    settings.replacements[replacement.substr(0, equals)] = replacement.substr(equals + 1);
  }
  return settings;
}

// Before an earlier capture is given up for it.
void checkProgram(const std::string& program) {
  const bool isPath = program.find('/') != std::string::npos;
  const bool isThere = isPath ? access(program.c_str(), X_OK) == 0
                              : !QStandardPaths::findExecutable(QFile::decodeName(program.c_str())).isEmpty();
  if (!isThere) throw Error("Cannot start " + program + ": there is no such program.");
}

// To stderr, since stdout is the program's.
void printTotals(const CommandTrace& trace) {
  constexpr std::size_t kMostListed = 20;
  const std::vector<KernelTotal> kernels = trace.kernels();
  if (kernels.empty()) return;
  const auto longest =
      std::ranges::max_element(kernels, {}, [](const KernelTotal& kernel) { return kernel.name.size(); });
  const auto printRow = [&](const auto& name, const auto& time, const auto& launches, const auto& bytes,
                            const auto& range) {
    fmt::print(stderr, "{:<{}}  {:>9}  {:>8}  {:>10}  {}\n", name, std::max<std::size_t>(longest->name.size(), 6), time,
               launches, bytes, range);
  };
  printRow("kernel", "time", "launches", "bytes", "range");
  for (std::size_t i = 0; i < std::min(kernels.size(), kMostListed); ++i)
    printRow(kernels[i].name, describeTime(kernels[i].time.count()), kernels[i].launches, formatBytes(kernels[i].bytes),
             describeRanges(kernels[i]));
  if (kernels.size() > kMostListed) fmt::print(stderr, "and {} quicker kernels\n", kernels.size() - kMostListed);
}

std::size_t writePresets(Capture& capture) {
  const std::vector<CapturedLaunch> launches = capture.takeLaunches();
  std::size_t presets = 0;
  for (std::size_t i = 0; i < launches.size(); ++i) {
    showProgress(static_cast<double>(i) / static_cast<double>(launches.size()), "Writing " + launches[i].before.kernel);
    const WrittenPreset written = capture.presets()->write(launches[i], {});
    print(written.notes);
    if (!written.path.empty()) ++presets;
  }
  eraseProgress();
  return presets;
}

}  // namespace

int runCapture(const CaptureFlags& flags) {
  const CaptureSettings settings = settingsOf(flags);
  checkProgram(flags.command.at(0));
  Capture capture(settings, flags.command[0]);
  const int status = runUnder(capture, flags.command);
  const bool wasAskedToEnd = WIFSIGNALED(status) && (WTERMSIG(status) == SIGINT || WTERMSIG(status) == SIGTERM);
  print(capture.finish(WIFSIGNALED(status) && !wasAskedToEnd));
  capture.writeTrace();
  const std::size_t presets = writePresets(capture);
  printTotals(capture.trace());
  if (presets > 0)
    fmt::print(stderr, "{} {} and trace.json are in {}.\n", presets, presets == 1 ? "preset" : "presets",
               settings.folder);
  constexpr int kSignalledBase = 128;
  return WIFSIGNALED(status) ? kSignalledBase + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace kiln::cli
