#include "app/cli/progress.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <QString>
#include <chrono>
#include <cstdio>

#include "core/tools/measure/wording.h"

namespace kiln::cli {
namespace {

using ProgressClock = std::chrono::steady_clock;

constexpr const char* kClearLine = "\r\033[K";
const ProgressClock::time_point kCommandStart = ProgressClock::now();
ProgressClock::time_point nextUpdate = kCommandStart + std::chrono::seconds(1);
bool isProgressShown = false;

}  // namespace

void showProgress(double fraction, const std::string& doing) {
  constexpr std::chrono::milliseconds kBetweenUpdates(100);
  constexpr int kUsualColumns = 80;
  const ProgressClock::time_point now = ProgressClock::now();
  if (now < nextUpdate || isatty(STDERR_FILENO) == 0) return;
  nextUpdate = now + kBetweenUpdates;
  // A line that wraps could not be erased.
  winsize terminal{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal);
  const std::string text =
      fmt::format("{:.0f}% {}", 100 * fraction, describeProgress(fraction, doing, now - kCommandStart));
  const QString line =
      QString::fromStdString(text).simplified().left((terminal.ws_col > 0 ? terminal.ws_col : kUsualColumns) - 1);
  std::fputs((kClearLine + line.toStdString()).c_str(), stderr);
  isProgressShown = true;
}

void eraseProgress() {
  if (isProgressShown) std::fputs(kClearLine, stderr);
  isProgressShown = false;
}

}  // namespace kiln::cli
