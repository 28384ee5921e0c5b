#include "app/gui/workbench/live_work.h"

#include <QSettings>

#include "app/gui/document/document.h"
#include "app/gui/widgets/words.h"
#include "app/gui/workbench/autosave.h"
#include "app/gui/workbench/devices.h"
#include "app/gui/workbench/messages.h"
#include "core/run/live/live_session.h"

namespace kiln::gui {
namespace {

// Takes out of `preset` what names an argument, a kernel or a resource that the code no longer has.
void dropLeftovers(Preset& preset, const Binding& binding) {
  for (const Stray& stray : binding.strays) {
    // Those that a file's author wrote may be misspelt rather than gone, so they stay to be mended.
    const bool writtenInFile = !stray.diagnostic.where.file.empty();
    if (!writtenInFile) unset(preset, stray.target);
  }
  if (preset.passes.empty() && !preset.kernel.empty()) preset.kernel = binding.passes[0].kernel;
  if (!preset.show.empty() && binding.plan->find(preset.show) == nullptr) preset.show = binding.plan->show;
}

// Such a change needs no new plan. Going back to the default resource does, since the plan chooses that.
bool differsOnlyInView(const Preset& before, const Preset& after) {
  Preset viewedAsAfter = before;
  viewedAsAfter.view = after.view;
  viewedAsAfter.graph = after.graph;
  if (!after.show.empty()) viewedAsAfter.show = after.show;
  return before != after && viewedAsAfter == after;
}

}  // namespace

LiveWork::LiveWork(const Document& document, LiveSession& session, const Devices& devices, Autosave& autosave,
                   Messages& messages)
    : document_(document),
      session_(session),
      devices_(devices),
      autosave_(autosave),
      messages_(messages),
      automatic_(QSettings().value("automatic", true).toBool()),
      sketches_(QSettings().value("quickPreview", true).toBool()) {
  session.pool().setTimeLimit(Seconds(QSettings().value("timeLimit", 10).toDouble()));
  connect(&document, &Document::opened, this, &LiveWork::followOpening);
  connect(&document, &Document::textEdited, this, &LiveWork::followText);
  connect(&document, &Document::presetChanged, this, &LiveWork::followPreset);
  connect(&devices, &Devices::chosen, this, &LiveWork::followDevice);
  connect(&session.player(), &Player::failed, this, &LiveWork::reportFault);
}

bool LiveWork::hasDevice() const { return devices_.current() != nullptr; }

Request LiveWork::requestAsWritten() const {
  Preset preset = document_.preset();
  preset.reached = reached_;
  return {.preset = std::move(preset),
          .open = openTextsOf(document_.work()),
          .device = hasDevice() ? *devices_.current() : DeviceInfo(),
          .revision = revision_,
          .run = hasDevice() && !editsWaitForRun_,
          .previewScale = previewScale_,
          .sketching = sketches_ ? Sketching::Allowed : Sketching::Never,
          .stored = stored_};
}

Request LiveWork::request() const {
  Request request = requestAsWritten();
  const std::shared_ptr<const Prepared>& prepared = session_.prepared();
  const bool isBound = prepared && prepared->good() && prepared->request.preset == request.preset;
  if (isBound) dropLeftovers(request.preset, prepared->binding);
  return request;
}

Work LiveWork::workToSave() const {
  Work work = document_.work();
  work.preset = request().preset;
  return work;
}

void LiveWork::resume() {
  session_.player().proceed();
  messages_.withdraw("fault");
  messages_.withdraw("recovered");
}

void LiveWork::submit() {
  if (devices_.searched() && !document_.texts().empty()) session_.submit(requestAsWritten());
}

void LiveWork::run() {
  editsWaitForRun_ = false;
  ++revision_;
  resume();
  submit();
}

void LiveWork::halt() { session_.player().halt(); }

void LiveWork::readFilesAgain() {
  resume();
  submit();
  Q_EMIT changed();
}

void LiveWork::setAutomatic(bool automatic) {
  automatic_ = automatic;
  QSettings().setValue("automatic", automatic);
  if (automatic && editsWaitForRun_) run();
}

void LiveWork::setSketches(bool sketches) {
  sketches_ = sketches;
  QSettings().setValue("quickPreview", sketches);
  submit();
}

void LiveWork::setPreviewScale(double scale) {
  previewScale_ = scale;
  ++revision_;
  resume();
  submit();
}

void LiveWork::makeRoom(const Reached& reached) {
  reached_ = reached;
  run();
  Q_EMIT changed();
}

void LiveWork::followOpening() {
  reached_ = {};
  session_.clear();
  editsWaitForRun_ = false;
  stored_ = autosave_.storeNow();
  submit();
  Q_EMIT changed();
}

void LiveWork::followText() {
  editsWaitForRun_ = !automatic_;
  stored_ = autosave_.storeNow();
  if (automatic_) resume();
  submit();
  Q_EMIT changed();
}

void LiveWork::followPreset(const Preset& before) {
  const Preset& preset = document_.preset();
  if (differsOnlyInView(before, preset)) return session_.player().setShown(preset.show, preset.view);
  if (preset.kernel != before.kernel) reached_ = {};
  ++revision_;
  resume();
  submit();
  Q_EMIT changed();
}

// The end of the first search is not the user's choice, and must not start work that was recovered paused.
void LiveWork::followDevice() {
  if (session_.prepared() != nullptr) resume();
  submit();
}

void LiveWork::reportFault(const Error& error) {
  if (error.fault() == Fault::Cancelled) return;
  // It is on its line and in the log, as an error in a kernel's text is. Half-typed names would make a notice flicker.
  if (error.code() == DiagnosticCode::ScriptFailed) return;
  const QString text = qt(error.what()) + " It runs again on your next edit.";
  messages_.notify({"fault", Severity::Error, text, {{"Run again", [this] { run(); }}}});
}

}  // namespace kiln::gui
