// One run of the user's program under the capture layer, whose launches become presets in the background.
#pragma once

#include <QProcess>
#include <QStringDecoder>
#include <QTimer>

#include "core/run/live/task_queue.h"
#include "core/tools/capture/capture.h"

namespace kiln::gui {

struct ProgramRequest {
  QString command;  // for the shell
  QString folder;
  Environment environment;   // beside Kiln's own
  CaptureSettings settings;  // but for their folder
};

struct KeptLaunch {
  std::string kernel;
  journal::CommandId id = 0;
  journal::SourceKey source = 0;
  std::string preset;  // empty if it could not be made one
  Location where;      // of the kernel
};

// Each run has a folder of its own in here, since a preset that was saved elsewhere may use its data.
QString capturesFolder();

class ProgramRun : public QObject {
  Q_OBJECT
public:
  // `edits` take the place of the program's kernels from the start. Throws if the capture cannot be set up.
  ProgramRun(const ProgramRequest& request, const std::vector<EditedKernel>& edits);
  // Ends the program.
  ~ProgramRun() override;

  Capture& capture() { return capture_; }
  const QString& folder() const { return folder_; }
  bool isRunning() const { return process_.state() != QProcess::NotRunning; }
  // Whether a launch may still become a preset.
  bool isBusy() const { return isRunning() || writer_.busy(); }
  // Whether this launch has been captured, and is on its way to a preset.
  bool isKeeping(journal::CommandId launch) const { return unwritten_.contains(launch); }
  // "ffmpeg is running", or how it ended.
  QString state() const;
  // Asks the program to end. A second call leaves it no choice.
  void stop();

Q_SIGNALS:
  void changed();
  void printed(const QString& text);
  void remarked(const kiln::Diagnostic& remark);
  void launchKept(const kiln::gui::KeptLaunch& launch);

private:
  void start(const ProgramRequest& request);
  void take(const Diagnostics& remarks);
  void finish();
  void signalAll(int signal) const;
  // The signal that ended it, or 0.
  int fatalSignal() const;

  QString name_;
  QString folder_;
  Capture capture_;
  QProcess process_;
  QStringDecoder output_{QStringDecoder::Utf8};
  QTimer poller_;
  bool wasStopped_ = false;
  std::set<journal::CommandId> unwritten_;
  TaskQueue writer_;
};

}  // namespace kiln::gui
