// Shows what a program does with OpenCL, opens its launches as presets, and sends edited kernels back to it.
#pragma once

#include <QPlainTextEdit>
#include <QPushButton>
#include <QToolButton>

#include "app/gui/capture/program_run.h"

namespace kiln {
class LiveSession;
}

namespace kiln::gui {

class Devices;
class Document;
class KernelTable;
class Label;
class Messages;
class TimelineView;

class CapturePanel : public QWidget {
  Q_OBJECT
public:
  CapturePanel(Document& document, LiveSession& session, Devices& devices, Messages& messages);
  ~CapturePanel() override;

  QAction* captureAction() const { return capture_; }
  QAction* sendAction() const { return send_; }
  bool isBusy() const { return run_ && run_->isBusy(); }
  QSize sizeHint() const override { return {800, 330}; }

Q_SIGNALS:
  void launchChosen(const kiln::gui::KeptLaunch& launch);

private:
  QWidget* makeBar();
  QWidget* makeViews();
  void askForProgram();
  void start(const ProgramRequest& request);
  void runAgain(const std::vector<std::string>& kernels = {}, std::size_t skip = 0);
  void refresh();
  void print(const QString& text);
  void tell(const Diagnostic& remark);
  void keep(const KeptLaunch& launch);
  void open(const KeptLaunch& launch);
  void openKernel(const std::string& kernel);
  void openLaunch(const TracedCommand& launch);
  void openWhenKept(const std::string& kernel);
  // Empty unless the program has launched a kernel of its name.
  std::string presentKernel() const;
  void send();

  Document& document_;
  LiveSession& session_;
  Devices& devices_;
  Messages& messages_;
  QAction* capture_;
  QAction* send_;
  QPushButton* again_;
  QPushButton* stop_;
  QToolButton* folder_;
  Label* state_;
  KernelTable* kernels_;
  TimelineView* timeline_;
  QPlainTextEdit* output_;

  // These last through all the runs of one request.
  ProgramRequest request_;
  std::vector<KeptLaunch> kept_;
  std::vector<EditedKernel> edits_;
  std::vector<KernelTotal> unedited_;

  std::vector<KernelTotal> beforeSend_;
  std::string awaited_;  // the kernel whose next preset is to be opened
  std::unique_ptr<ProgramRun> run_;
};

}  // namespace kiln::gui
