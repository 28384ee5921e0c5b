#include "app/gui/verdicts/tests_panel.h"

#include <QDir>
#include <QHeaderView>
#include <QStandardPaths>

#include "app/gui/document/document.h"
#include "app/gui/style/icons.h"
#include "app/gui/verdicts/difference_bar.h"
#include "app/gui/widgets/parts.h"
#include "app/gui/widgets/words.h"
#include "app/gui/workbench/arguments.h"
#include "app/gui/workbench/messages.h"
#include "app/gui/workbench/preset_edits.h"
#include "core/base/model/data_path.h"
#include "core/data/media/media.h"
#include "core/run/live/live_session.h"
#include "core/tools/measure/wording.h"

namespace kiln::gui {
namespace {

// Never that of an existing file: Undo, or another preset, may still lead to an earlier reference.
std::string newReferencePath(const Document& document) {
  const bool hasOwnFolder = !document.path().empty() && !isShipped(document.path());
  const QDir folder(hasOwnFolder ? QFileInfo(qt(document.path())).absolutePath()
                                 : QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/references");
  folder.mkpath(".");
  const QString stem = QFileInfo(document.title()).completeBaseName() + "-reference";
  QString name = stem + ".npz";
  for (int number = 2; folder.exists(name); ++number) name = stem + QString("-%1.npz").arg(number);
  return folder.filePath(name).toStdString();
}

QString testOf(const Output& output) {
  if (!output.reference.empty()) return fileNameOf(output.reference);
  return output.expect.empty() ? "nothing" : qt(output.expect);
}

}  // namespace

TestsPanel::TestsPanel(const Document& document, LiveSession& session, PresetEdits& edits, Messages& messages,
                       Tester& tester, DifferenceBar& differences)
    : document_(document),
      session_(session),
      edits_(edits),
      messages_(messages),
      tester_(tester),
      differences_(differences),
      status_(new Label({}, Tone::Muted)),
      keep_(pushButton("Keep as reference", "From now on, the outputs are held against what they are now.",
                       [this] { keepAsReference(); })),
      where_(pushButton("Show where", "Shows a map of the wrong values, and finds the first one's work-item.",
                        [this] { showDifference(); })),
      table_(new QTreeWidget) {
  status_->setObjectName("Tests status");
  status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  table_->setObjectName("Tested outputs");
  table_->setHeaderLabels({"Output", "Held against", "Verdict"});
  table_->setRootIsDecorated(false);
  table_->setColumnWidth(1, 260);
  QHBoxLayout* header = row({keep_, where_, status_}, 8);
  header->setStretchFactor(status_, 1);
  header->setContentsMargins(8, 4, 8, 4);
  QVBoxLayout* rows = column({table_});
  rows->insertLayout(0, header);
  setLayout(rows);
  connect(&tester, &Tester::changed, this, &TestsPanel::list);
  connect(table_, &QTreeWidget::itemActivated, where_, &QPushButton::click);
  connect(&document, &Document::opened, this, [this] { tasks_.cancel(); });
  list();
}

QString TestsPanel::summary() const {
  const bool isFirstFrame = tester_.source() && hasChangingFrames(tester_.source()->plan);
  const QString ending = isFirstFrame ? " in the first frame." : ".";
  switch (tester_.outcome()) {
    case Tester::Outcome::Passes: return "Every tested output is as expected" + ending;
    case Tester::Outcome::Fails: return "An output is not as expected" + ending;
    case Tester::Outcome::Broken: return tester_.problem();
    case Tester::Outcome::Pending: return "Waiting for a frame of the present code, at its full size.";
    case Tester::Outcome::Untested: break;
  }
  return "Keep the outputs as they are, or give one an expect or a reference in Controls.";
}

void TestsPanel::list() {
  const bool isDecided = tester_.outcome() == Tester::Outcome::Passes || tester_.outcome() == Tester::Outcome::Fails;
  const std::vector<Output> outputs = tester_.source() ? tester_.source()->plan.outputs : std::vector<Output>();
  const std::vector<Agreement>& agreements = tester_.agreements();
  // Rows are changed in place, so that the chosen one stays.
  if (table_->topLevelItemCount() != std::ssize(outputs)) table_->clear();
  for (int i = 0; i < std::ssize(outputs); ++i) {
    QTreeWidgetItem* item = i < table_->topLevelItemCount() ? table_->topLevelItem(i) : new QTreeWidgetItem(table_);
    const auto agreement = std::ranges::find(agreements, outputs[i].resource, &Agreement::output);
    const bool hasVerdict = isDecided && agreement != agreements.end();
    item->setText(0, qt(outputs[i].resource));
    item->setText(1, testOf(outputs[i]));
    item->setToolTip(1, asTip(qt(outputs[i].reference + outputs[i].expect)));
    item->setText(2, hasVerdict ? qt(describe(*agreement)) : QString());
    QIcon mark;
    if (hasVerdict) mark = agreement->matches ? icon("check", &Colors::good) : icon(Severity::Error);
    item->setIcon(2, mark);
  }
  status_->setText(summary());
  keep_->setEnabled(tester_.isCurrent() && !outputs.empty());
  where_->setEnabled(isDecided && agreementToShow() != nullptr);
}

// The chosen row's if that has wrong values, and else the first that has.
const Agreement* TestsPanel::agreementToShow() const {
  const QString chosen = table_->currentItem() != nullptr ? table_->currentItem()->text(0) : QString();
  const Agreement* found = nullptr;
  for (const Agreement& agreement : tester_.agreements()) {
    if (agreement.map && (found == nullptr || qt(agreement.output) == chosen)) found = &agreement;
  }
  return found;
}

void TestsPanel::showDifference() {
  const Runnable& source = *tester_.source();
  differences_.open(
      {*agreementToShow(), source.device, {.plan = source.plan, .frameLimit = session_.pool().timeLimit()}, true});
}

void TestsPanel::keepAsReference() {
  if (!keep_->isEnabled()) return messages_.say("There is no output of the present code, at its full size, to keep.");
  const auto report = [this](const Error& error) { messages_.report(error); };
  const auto write = [this, report, path = newReferencePath(document_)](const NamedArrays& outputs) {
    tasks_.post([=](const std::stop_token&) { writeArchive(path, outputs); },
                [=, this] { takeAsReference(path, outputs); }, report);
  };
  tester_.readOutputs(write, report);
}

void TestsPanel::takeAsReference(const std::string& path, const NamedArrays& outputs) {
  const std::shared_ptr<const Prepared>& prepared = session_.lastGood();
  edits_.editForThisKernel("Keep the reference", [&](Preset& preset) {
    for (const auto& [name, values] : outputs)
      set(preset, targetOfResource(*prepared, name) + ".reference", {memberPath(path, name)});
  });
  messages_.say("Kept the outputs in " + qt(path) + ". Save a preset to keep the test.");
}

}  // namespace kiln::gui
