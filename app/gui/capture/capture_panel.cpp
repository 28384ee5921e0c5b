#include "app/gui/capture/capture_panel.h"

#include <QDesktopServices>
#include <QScrollBar>
#include <QSplitter>
#include <QTextBlock>

#include "app/gui/capture/capture_dialog.h"
#include "app/gui/capture/kernel_table.h"
#include "app/gui/capture/timeline_view.h"
#include "app/gui/document/document.h"
#include "app/gui/style/theme.h"
#include "app/gui/widgets/label.h"
#include "app/gui/widgets/parts.h"
#include "app/gui/widgets/words.h"
#include "app/gui/window/shell.h"
#include "app/gui/workbench/devices.h"
#include "app/gui/workbench/messages.h"
#include "core/run/live/live_session.h"

namespace kiln::gui {
namespace {

constexpr const char* kCaptureTopic = "capture";

}  // namespace

CapturePanel::CapturePanel(Document& document, LiveSession& session, Devices& devices, Messages& messages)
    : document_(document),
      session_(session),
      devices_(devices),
      messages_(messages),
      capture_(
          command(this, "&Capture from a Program…", "", QKeySequence("Ctrl+Shift+O"), [this] { askForProgram(); })),
      send_(command(this, "Send to Pro&gram", "", QKeySequence("Ctrl+Shift+Return"),
                    [this] { messages_.attempt([this] { send(); }); })),
      again_(pushButton("Run again", "Runs the same command, with the kernels that you have sent.",
                        [this] { runAgain(); })),
      stop_(pushButton("Stop", "Asks the program to end. A second click ends it by force.", [this] { run_->stop(); })),
      folder_(toolButton("open", "Show the captured files",
                         [this] { QDesktopServices::openUrl(QUrl::fromLocalFile(run_->folder())); })),
      state_(new Label({}, Tone::Muted)),
      kernels_(new KernelTable),
      timeline_(new TimelineView),
      output_(new QPlainTextEdit) {
  QVBoxLayout* rows = column({makeBar(), makeViews()});
  rows->setStretch(1, 1);
  setLayout(rows);
  connect(kernels_, &KernelTable::kernelChosen, this, &CapturePanel::openKernel);
  connect(timeline_, &TimelineView::launchChosen, this, &CapturePanel::openLaunch);
  connect(&session, &LiveSession::read, this, [this] { send_->setEnabled(!presentKernel().empty()); });
  refresh();
}

// The view outlives the trace that it points to.
CapturePanel::~CapturePanel() { timeline_->setTrace(nullptr); }

QWidget* CapturePanel::makeBar() {
  QPushButton* choose = pushButton("Program…", "Chooses a program, and runs it.", [this] { askForProgram(); });
  QPushButton* send = pushButton(
      "Send to Program",
      "Gives the program the kernel in the editor, from its next launch on. If it has ended, it is run again.",
      [this] { send_->trigger(); });
  connect(send_, &QAction::enabledChanged, send, &QWidget::setEnabled);
  state_->setObjectName("Capture state");
  auto* bar = new QWidget;
  QHBoxLayout* parts = row({choose, again_, stop_, send, state_, folder_});
  parts->setStretchFactor(state_, 1);
  parts->setContentsMargins(8, 4, 8, 4);
  bar->setLayout(parts);
  return bar;
}

QWidget* CapturePanel::makeViews() {
  constexpr int kMostLines = 5000;
  output_->setObjectName("Program output");
  output_->setReadOnly(true);
  output_->setMaximumBlockCount(kMostLines);
  output_->setFont(codeFont());
  output_->setPlaceholderText("What the program prints");
  auto* upper = new QSplitter;
  upper->addWidget(kernels_);
  upper->addWidget(output_);
  upper->setSizes({6500, 3500});
  auto* both = new QSplitter(Qt::Vertical);
  both->addWidget(upper);
  both->addWidget(timeline_);
  both->setSizes({6500, 3500});
  return both;
}

void CapturePanel::askForProgram() {
  const std::optional<ProgramRequest> request = CaptureDialog(this).ask();
  if (!request) return;
  request_ = *request;
  kept_.clear();
  edits_.clear();
  Shell::bringForward(this);
  start(request_);
}

void CapturePanel::start(const ProgramRequest& request) {
  timeline_->setTrace(nullptr);
  run_.reset();
  awaited_.clear();
  beforeSend_.clear();
  output_->clear();
  // An animation would take the device from the program, and spoil its times.
  if (session_.prepared() && session_.prepared()->good() && session_.prepared()->binding.plan->animated)
    session_.player().setPlaying(false);
  messages_.withdraw(kCaptureTopic);
  if (messages_.attempt([&] { run_ = std::make_unique<ProgramRun>(request, edits_); })) {
    connect(run_.get(), &ProgramRun::changed, this, &CapturePanel::refresh);
    connect(run_.get(), &ProgramRun::printed, this, &CapturePanel::print);
    connect(run_.get(), &ProgramRun::remarked, this, &CapturePanel::tell);
    connect(run_.get(), &ProgramRun::launchKept, this, &CapturePanel::keep);
    timeline_->setTrace(&run_->capture().trace());
  }
  refresh();
}

// It captures only what is named, so that a rerun is timed undisturbed and leaves no more data.
void CapturePanel::runAgain(const std::vector<std::string>& kernels, std::size_t skip) {
  ProgramRequest request = request_;
  if (!kernels.empty()) {
    request.settings.kernels = kernels;
    request.settings.skip = skip;
  } else if (!kept_.empty()) {
    request.settings.count = 0;
  }
  start(request);
}

void CapturePanel::refresh() {
  const std::vector<KernelTotal> totals = run_ ? run_->capture().trace().kernels() : std::vector<KernelTotal>();
  const bool isRunning = run_ && run_->isRunning();
  if (edits_.empty()) unedited_ = totals;
  kernels_->setKernels(totals, edits_.empty() ? std::vector<KernelTotal>() : unedited_, beforeSend_);
  timeline_->refresh();
  again_->setEnabled(!request_.command.isEmpty() && !isBusy());
  stop_->setEnabled(isRunning);
  folder_->setEnabled(run_ != nullptr);
  send_->setEnabled(!presentKernel().empty());
  if (!isBusy()) awaited_.clear();

  QString state = run_ ? run_->state() + "." : "Take a kernel out of a program of yours, with its real sizes and data.";
  if (!awaited_.empty()) {
    state += " Waiting for a launch of " + qt(awaited_) + "…";
  } else if (isBusy() && !isRunning) {
    state += " Writing presets…";
  } else if (!totals.empty()) {
    state += " Click a kernel or a launch to open it.";
  }
  state_->setText(state);
}

void CapturePanel::print(const QString& text) {
  QScrollBar& scroller = *output_->verticalScrollBar();
  const bool isAtTheEnd = scroller.value() == scroller.maximum();
  QTextCursor end(output_->document());
  end.movePosition(QTextCursor::End);
  end.insertText(text);
  if (isAtTheEnd) scroller.setValue(scroller.maximum());
}

void CapturePanel::tell(const Diagnostic& remark) {
  const QString place =
      remark.where.line > 0 ? fileNameOf(remark.where.file) + ":" + QString::number(remark.where.line) + ": " : "";
  const bool isOnANewLine = output_->document()->lastBlock().text().isEmpty();
  print((isOnANewLine ? "Kiln: " : "\nKiln: ") + place + qt(remark.message) + "\n");
  if (remark.severity == Severity::Note) return messages_.say(qt(remark.message));
  messages_.notify({kCaptureTopic, Severity::Warning, qt(remark.message)});
}

void CapturePanel::keep(const KeptLaunch& launch) {
  const bool isAwaited = launch.kernel == awaited_;
  if (isAwaited) awaited_.clear();
  if (launch.preset.empty()) return;
  kept_.push_back(launch);
  if (isAwaited) open(launch);
}

// Opening may ask a question, and the run goes on meanwhile.
void CapturePanel::open(const KeptLaunch& launch) {
  QTimer::singleShot(0, this, [this, launch] { Q_EMIT launchChosen(launch); });
}

void CapturePanel::openWhenKept(const std::string& kernel) {
  awaited_ = kernel;
  refresh();
}

void CapturePanel::openKernel(const std::string& kernel) {
  if (const auto kept = std::ranges::find(kept_, kernel, &KeptLaunch::kernel); kept != kept_.end()) return open(*kept);
  if (run_->isRunning()) run_->capture().wishForLaunch(kernel);
  if (isBusy()) return openWhenKept(kernel);
  messages_.notify({kCaptureTopic, Severity::Warning,
                    "No launch of " + qt(kernel) + " was kept. The Capture panel says why, beside the list."});
}

void CapturePanel::openLaunch(const TracedCommand& launch) {
  const std::string& kernel = launch.queued.name;
  if (const auto kept = std::ranges::find(kept_, launch.queued.id, &KeptLaunch::id); kept != kept_.end())
    return open(*kept);
  if (isBusy() && run_->isKeeping(launch.queued.id)) return openWhenKept(kernel);
  const auto rerun = [this, kernel, skip = launch.launch - 1] {
    runAgain({kernel}, skip);
    openWhenKept(kernel);
  };
  const auto takeNext = [this, kernel] {
    if (run_) run_->capture().wishForLaunch(kernel);
    openWhenKept(kernel);
  };
  Notice notice{kCaptureTopic, Severity::Note,
                "The data of launch " + QString::number(launch.launch) + " of " + qt(kernel) + " was not kept."};
  if (run_->isRunning()) notice.answers.push_back({"Open its next launch", takeNext});
  notice.answers.push_back({"Run again, and open it", rerun});
  messages_.notify(notice);
}

std::string CapturePanel::presentKernel() const {
  const std::shared_ptr<const Prepared>& prepared = session_.prepared();
  if (!run_ || !prepared || prepared->binding.passes.size() != 1) return "";
  const std::string& kernel = prepared->binding.passes[0].kernel;
  const bool isKnown = std::ranges::count(unedited_, kernel, &KernelTotal::name) > 0 ||
                       std::ranges::count(kept_, kernel, &KeptLaunch::kernel) > 0;
  return isKnown ? kernel : "";
}

void CapturePanel::send() {
  EditedKernel edited{presentKernel(), document_.preset(), openTextsOf(document_.work())};
  if (edited.name.empty()) throw Error("The program has launched no kernel of this one's name.");
  if (devices_.current() != nullptr) edited.device = devices_.current()->name;
  if (const auto kept = std::ranges::find(kept_, document_.path(), &KeptLaunch::preset); kept != kept_.end())
    edited.onlyFor = kept->source;
  messages_.withdraw(kCaptureTopic);
  run_->capture().replacer().send(edited);
  std::erase_if(edits_, [&](const EditedKernel& earlier) { return earlier.name == edited.name; });
  edits_.push_back(edited);
  beforeSend_ = run_->capture().trace().kernels();
  Shell::bringForward(this);
  if (run_->isRunning())
    return messages_.say("Sent. The program takes it at its next launch of " + qt(edited.name) + ".");
  if (isBusy())
    throw Error("The program has ended, and its presets are still being written. Send it again in a moment.");
  runAgain();
}

}  // namespace kiln::gui
