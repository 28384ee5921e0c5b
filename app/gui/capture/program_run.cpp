#include "app/gui/capture/program_run.h"

#include <unistd.h>

#include <QDateTime>
#include <QDir>
#include <QStandardPaths>
#include <csignal>

#include "app/gui/widgets/words.h"

namespace kiln::gui {
namespace {

// The first word that sets no variable.
QString programNameIn(const QString& command) {
  for (const QString& word : QProcess::splitCommand(command)) {
    if (!word.contains('=')) return QFileInfo(word).fileName();
  }
  return "program";
}

QString newCaptureFolder(const QString& program) {
  QDir().mkpath(capturesFolder());
  const QString moment = QDateTime::currentDateTime().toString("yyyy-MM-dd-HHmm");
  QTemporaryDir folder(capturesFolder() + "/" + moment + "-" + program.left(40) + "-XXXXXX");
  if (!folder.isValid())
    throw Error("Cannot make a folder in " + capturesFolder().toStdString() + ": " +
                folder.errorString().toStdString() + ".");
  folder.setAutoRemove(false);
  return folder.path();
}

CaptureSettings settingsIn(const QString& folder, CaptureSettings settings) {
  settings.folder = folder.toStdString();
  return settings;
}

}  // namespace

QString capturesFolder() { return QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/captures"; }

ProgramRun::ProgramRun(const ProgramRequest& request, const std::vector<EditedKernel>& edits)
    : name_(programNameIn(request.command)),
      folder_(newCaptureFolder(name_)),
      capture_(settingsIn(folder_, request.settings), name_.toStdString()) {
  constexpr int kPollMs = 150;
  for (const EditedKernel& edited : edits) capture_.replacer().send(edited);
  connect(&poller_, &QTimer::timeout, this, [this] { take(capture_.poll()); });
  connect(&process_, &QProcess::readyRead, this, [this] { Q_EMIT printed(output_(process_.readAll())); });
  connect(&process_, &QProcess::finished, this, &ProgramRun::finish);
  start(request);
  poller_.start(kPollMs);
}

ProgramRun::~ProgramRun() {
  process_.disconnect(this);
  writer_.cancel();
  // First it may close its files.
  for (const int signal : {SIGTERM, SIGKILL}) {
    signalAll(signal);
    process_.waitForFinished(1000);
  }
}

void ProgramRun::start(const ProgramRequest& request) {
  QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
  Environment own = request.environment;
  for (const QString& name : variables.keys()) own.emplace(name.toStdString(), variables.value(name).toStdString());
  for (const Environment& layer : {request.environment, capture_.environmentFor(own)}) {
    for (const auto& [name, value] : layer) variables.insert(qt(name), qt(value));
  }
  process_.setProcessEnvironment(variables);
  process_.setWorkingDirectory(request.folder);
  process_.setProcessChannelMode(QProcess::MergedChannels);
  process_.setStandardInputFile(QProcess::nullDevice());
  // In a group of its own, so that a signal reaches the shell's children too.
  process_.setChildProcessModifier([] { setsid(); });
  process_.start("/bin/sh", {"-c", request.command});
  if (!process_.waitForStarted())
    throw Error("Cannot start the program in " + request.folder.toStdString() + ": " +
                process_.errorString().toStdString() + ".");
}

void ProgramRun::signalAll(int signal) const {
  if (process_.processId() > 0) kill(static_cast<pid_t>(-process_.processId()), signal);
}

void ProgramRun::stop() { signalAll(std::exchange(wasStopped_, true) ? SIGKILL : SIGTERM); }

int ProgramRun::fatalSignal() const {
  if (process_.exitStatus() == QProcess::CrashExit) return process_.exitCode();
  // As a shell tells of its child's crash.
  const int signal = process_.exitCode() - 128;
  return std::set{SIGILL, SIGABRT, SIGBUS, SIGFPE, SIGKILL, SIGSEGV}.contains(signal) ? signal : 0;
}

QString ProgramRun::state() const {
  if (isRunning()) return name_ + (wasStopped_ ? " has been asked to stop" : " is running");
  if (wasStopped_) return name_ + " was stopped";
  if (fatalSignal() != 0) return name_ + " crashed, with signal " + QString::number(fatalSignal());
  return name_ + (process_.exitCode() == 0 ? " has ended"
                                           : " failed, with the exit code " + QString::number(process_.exitCode()));
}

void ProgramRun::take(const Diagnostics& remarks) {
  for (const Diagnostic& remark : remarks) Q_EMIT remarked(remark);
  for (CapturedLaunch& launch : capture_.takeLaunches()) {
    const KeptLaunch kept{launch.before.kernel, launch.before.id, launch.before.ownSource};
    unwritten_.insert(kept.id);
    const auto tell = [this, kept](const WrittenPreset& written) {
      unwritten_.erase(kept.id);
      for (const Diagnostic& note : written.notes) Q_EMIT remarked(note);
      Q_EMIT launchKept({kept.kernel, kept.id, kept.source, written.path, written.kernel});
      Q_EMIT changed();
    };
    writer_.post([presets = capture_.presets(),
                  launch = std::move(launch)](const std::stop_token& stop) { return presets->write(launch, {stop}); },
                 tell, [tell](const Error& error) { tell({"", {{Severity::Warning, error.where(), error.what()}}}); });
  }
  Q_EMIT changed();
}

void ProgramRun::finish() {
  poller_.stop();
  const Diagnostics remarks = capture_.finish(fatalSignal() != 0 && !wasStopped_);
  // The trace changes no more, so another thread may read it.
  writer_.post([this](const std::stop_token& /*stop*/) { capture_.writeTrace(); }, [this] { Q_EMIT changed(); },
               [this](const Error& error) {
                 Q_EMIT remarked({Severity::Warning, error.where(), error.what()});
                 Q_EMIT changed();
               });
  take(remarks);
}

}  // namespace kiln::gui
