#include "app/gui/step/step_panel.h"

#include "app/gui/style/icons.h"
#include "app/gui/widgets/words.h"
#include "app/gui/window/shell.h"
#include "app/gui/workbench/messages.h"
#include "core/base/model/text.h"
#include "core/run/live/live_session.h"

namespace kiln::gui {
namespace {

const QString kStepHint = "Click a pixel, or type a work-item's id, to step through it.";

std::vector<std::string> conditionsOf(const std::vector<Breakpoint>& breakpoints) {
  std::vector<std::string> conditions;
  for (const Breakpoint& breakpoint : breakpoints) {
    if (!breakpoint.condition.empty())
      conditions.push_back(std::to_string(breakpoint.where.line) + breakpoint.condition);
  }
  return conditions;
}

QString textOfHits(const ConditionHits& hits) {
  if (hits.count == 0) return "No work-item meets a condition.";
  return hits.count == 1 ? "One work-item meets a condition."
                         : QString("%1 work-items meet a condition.").arg(hits.count);
}

}  // namespace

StepPanel::StepPanel(const Document& document, LiveSession& session, const LiveWork& live, Messages& messages,
                     EditorArea& editors, Canvas& canvas, QMenu& menu)
    : session_(session),
      messages_(messages),
      editors_(editors),
      canvas_(canvas),
      status_(new Label(kStepHint, Tone::Muted)),
      position_(new QSlider(Qt::Horizontal)),
      pass_(new Dropdown("Stepped pass", 7)),
      item_(new TextField("Stepped work-item", "Work-item", [this](const std::string& text) { chooseTyped(text); })),
      condition_(new TextField("Break condition", "A condition, such as x > 3",
                               [this](const std::string& text) {
                                 const int index = breakpointList_->indexOfTopLevelItem(breakpointList_->currentItem());
                                 if (index >= 0) breakpoints_.setCondition(index, std::string(trimmed(text)));
                               })),
      breakpointList_(codeList("Breakpoints", 2)),
      moment_(new MomentView),
      side_(document, session, live, SideRun::Rhythm::EachChange, [this](const Error& error) {
        showRecording({});
        say(qt(error.what()), Tone::Warning);
      }) {
  layOut(addCommands(menu));
  followOpenness(this, [this](bool isOpen) { isOpen ? renewJob() : stop(); });
  connect(&editors, &EditorArea::editorOpened, this, &StepPanel::adopt);
  connect(&canvas, &Canvas::pixelClicked, this, &StepPanel::choosePixel);
  connect(&document, &Document::opened, this, [this] {
    breakpoints_.clear();
    lastClicked_.reset();
    stop();
  });
  connect(&document, &Document::textEdited, this, [this] {
    followBreakpoints();
    if (!run_) return;
    breakpoints_.markStep({});
    say("This record is from before the edit. A new one follows once the code builds.", Tone::Warning);
  });
  connect(&session, &LiveSession::read, this, &StepPanel::listPasses);
  connect(&breakpoints_, &Breakpoints::changed, this, [this] {
    if (!breakpoints_.all().empty()) Shell::bringForward(this);
    if (conditionsOf(breakpoints_.all()) != conditions_) chosen_.reset();
    startsAfresh_ |= !chosen_;
    followBreakpoints();
  });
  connect(breakpointList_, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* row) {
    condition_->setEnabled(row != nullptr);
    condition_->follow(row != nullptr ? row->text(1) : "");
  });
  connect(pass_, &QComboBox::activated, this, [this] { choose(std::nullopt); });
  connect(position_, &QSlider::valueChanged, this, [this](int step) { goTo(step, true); });
  connect(moment_, &MomentView::stepChosen, this, [this](std::size_t step) { goTo(step, true); });
  connect(moment_, &MomentView::placeChosen, &editors, &EditorArea::reveal);
}

// Returns those that move.
QList<QAction*> StepPanel::addCommands(QMenu& menu) {
  const auto moving = [this](const char* text, const char* glyph, const char* keys, StepMove how, bool backwards) {
    return command(this, text, glyph, QKeySequence(keys), [=, this] { move(how, backwards); });
  };
  QList<QAction*> moves{moving("Back to a Breakpoint", "restart", "Ctrl+Shift+F11", StepMove::ToBreakpoint, true),
                        moving("Step &Back", "step-back", "Ctrl+F10", StepMove::Over, true),
                        moving("Step &Over", "step-over", "F10", StepMove::Over, false),
                        moving("Step &Into", "step-into", "F11", StepMove::Into, false),
                        moving("Step Ou&t", "step-out", "Shift+F11", StepMove::Out, false),
                        moving("On to a B&reakpoint", "step", "Ctrl+F11", StepMove::ToBreakpoint, false)};
  const auto atCaret = [this](void (*act)(StepPanel&, CodeEditor*, int)) {
    return [this, act] {
      CodeEditor* editor = editors_.current();
      if (editor->syntax() != Syntax::Kernels) return messages_.say("Breakpoints are for kernels, not for scripts.");
      act(*this, editor, editor->locationOf(editor->caret()).line);
    };
  };
  menu.addActions(moves);
  menu.addSeparator();
  menu.addAction(command(
      this, "Set or Clear a Brea&kpoint", "", QKeySequence("Ctrl+B"),
      atCaret([](StepPanel& panel, CodeEditor* editor, int line) { panel.breakpoints_.toggle(editor, line); })));
  menu.addAction(
      command(this, "Break &When…", "", QKeySequence("Ctrl+Shift+B"),
              atCaret([](StepPanel& panel, CodeEditor* editor, int line) { panel.askForCondition(editor, line); })));
  menu.addAction(command(this, "&Clear All Breakpoints", "", {}, [this] { breakpoints_.clear(); }));
  return moves;
}

void StepPanel::layOut(const QList<QAction*>& moves) {
  status_->setObjectName("Step status");
  position_->setObjectName("Step position");
  position_->setToolTip("Drag through the whole run");
  position_->setFixedWidth(150);
  position_->setEnabled(false);
  pass_->setToolTip("The pass that is stepped through");
  pass_->setItems({"Shown pass"}, 0);
  pass_->hide();
  item_->setFixedWidth(90);
  item_->setToolTip("The global id of the work-item");
  condition_->setEnabled(false);
  QHBoxLayout* header = row({position_, status_, pass_, item_}, 4);
  header->setStretch(1, 1);
  header->setContentsMargins(6, 2, 6, 2);
  for (QAction* action : moves) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setAutoRaise(true);
    button->setFocusPolicy(Qt::NoFocus);
    header->insertWidget(header->indexOf(position_), button);
  }
  auto* breaks = new QWidget;
  breaks->setLayout(column({breakpointList_, condition_}, 2));
  moment_->tabs().addTab(breaks, "Breakpoints");
  QVBoxLayout* rows = column({moment_});
  rows->insertLayout(0, header);
  rows->setStretch(1, 1);
  setLayout(rows);
}

void StepPanel::adopt(CodeEditor* editor) {
  if (editor->syntax() != Syntax::Kernels) return;
  breakpoints_.adopt(editor);
  connect(editor, &CodeEditor::menuOpening, this, [this, editor](QMenu& menu, int position) {
    const int line = editor->locationOf(position).line;
    menu.addAction("Break When…\tCtrl+Shift+B", editor, [=, this] { askForCondition(editor, line); });
  });
}

void StepPanel::askForCondition(CodeEditor* editor, int line) {
  const std::size_t index = breakpoints_.ensure(editor, line);
  Shell::bringForward(this);
  moment_->tabs().setCurrentWidget(breakpointList_->parentWidget());
  breakpointList_->setCurrentItem(breakpointList_->topLevelItem(static_cast<int>(index)));
  condition_->setFocus();
  condition_->selectAll();
}

void StepPanel::followBreakpoints() {
  const std::vector<Breakpoint> all = breakpoints_.all();
  while (breakpointList_->topLevelItemCount() > std::ssize(all))
    delete breakpointList_->topLevelItem(breakpointList_->topLevelItemCount() - 1);
  for (int i = 0; i < std::ssize(all); ++i) {
    QTreeWidgetItem* row = breakpointList_->topLevelItem(i);
    if (row == nullptr) row = new QTreeWidgetItem(breakpointList_);
    row->setText(0, QString("%1:%2 ").arg(fileNameOf(all[i].where.file)).arg(all[i].where.line));
    row->setText(1, qt(all[i].condition));
  }
  if (conditionsOf(all) != conditions_) renewJob();
}

void StepPanel::listPasses() {
  const QStringList names = QStringList("Shown pass") + passNamesOf(session_);
  pass_->setItems(names, std::max<int>(0, names.indexOf(pass_->currentText())));
  pass_->setVisible(names.size() > 2);
}

std::string StepPanel::chosenPass() const {
  return pass_->currentIndex() > 0 ? pass_->currentText().toStdString() : "";
}

void StepPanel::choosePixel(const QPoint& pixel) {
  lastClicked_ = pixel;
  if (isVisible() && !visibleRegion().isEmpty()) stepThrough(pixel);
}

void StepPanel::stepThrough(const QPoint& pixel) {
  const std::optional<Plan> plan = side_.plan();
  if (!plan) return;
  messages_.attempt([&] {
    const QSize size = canvas_.image().size();
    const Extent extent{static_cast<std::size_t>(size.width()), static_cast<std::size_t>(size.height())};
    choose(workItemAt(*plan, chosenPass(), pixel.x(), pixel.y(), extent));
    canvas_.setMarkedPixel(pixel);
  });
}

void StepPanel::chooseTyped(const std::string& text) {
  messages_.attempt(
      [&] { choose(text.empty() ? std::nullopt : std::optional(WorkItem{chosenPass(), parseId(text)})); });
}

void StepPanel::choose(std::optional<WorkItem> item) {
  canvas_.setMarkedPixel(std::nullopt);
  chosen_ = std::move(item);
  startsAfresh_ = true;
  renewJob();
}

void StepPanel::renewJob() {
  const std::vector<Breakpoint> breakpoints = breakpoints_.all();
  conditions_ = conditionsOf(breakpoints);
  if (!isVisible() || (!chosen_ && conditions_.empty())) {
    side_.setJob({});
    return showRecording({});
  }
  // The record is of one frame, which should be the one on screen.
  if (const std::optional<Plan> plan = side_.plan(); plan && plan->animated) session_.player().setPlaying(false);
  say(side_.plan() ? "Recording…" : "Waiting for the code to build.", Tone::Muted);
  side_.setJob([this, breakpoints, chosen = chosen_, pass = chosenPass(),
                searches = !conditions_.empty()](const SideErrand& errand) {
    Recording made;
    if (searches) made.hits = runCopy(errand.engine, errand.snapshot, findingHits(pass, breakpoints), errand.deadline);
    if (const std::optional<WorkItem> item = chosen ? chosen : made.hits->first) {
      made.run = std::make_shared<RecordedRun>(
          runCopy(errand.engine, errand.snapshot, recordingOf(*item, breakpoints), errand.deadline));
      made.stores = storesOf(*made.run);
    }
    errand.show([this, made] { showRecording(made); });
  });
}

void StepPanel::stop() {
  if (run_) canvas_.setMarkedPixel(std::nullopt);
  chosen_.reset();
  startsAfresh_ = true;
  renewJob();
}

void StepPanel::say(const QString& text, Tone tone) {
  status_->setTone(tone);
  status_->setText(text);
}

void StepPanel::showRecording(Recording recording) {
  if (recording.hits || !hitsText_.isEmpty())
    canvas_.setFaultyPixels(recording.hits ? recording.hits->pixels : std::nullopt);
  hitsText_ = recording.hits ? textOfHits(*recording.hits) : "";
  const bool didNotRun = recording.run && recording.run->steps.empty();
  run_ = didNotRun ? nullptr : std::move(recording.run);
  moment_->setRun(run_, std::move(recording.stores));
  position_->setEnabled(run_ != nullptr);
  item_->follow(run_ ? qt(describe(run_->item)) : "");
  if (!run_) {
    const QSignalBlocker quiet(position_);
    position_->setValue(0);
    breakpoints_.markStep({});
    if (didNotRun) return say("That work-item does not run in this frame.", Tone::Warning);
    return say(hitsText_.isEmpty() ? kStepHint : hitsText_, Tone::Muted);
  }
  const QSignalBlocker quiet(position_);
  position_->setMaximum(static_cast<int>(run_->steps.size()) - 1);
  // After an edit the place is kept, as near as may be, and the caret stays where the user is typing.
  if (!std::exchange(startsAfresh_, false)) return goTo(std::min(step_, run_->steps.size() - 1), false);
  const std::vector<Breakpoint> breakpoints = breakpoints_.all();
  const auto stops = [&](const RecordedStep& step) {
    return chosen_ ? breaksAt(step, breakpoints) : step.meetsCondition;
  };
  const auto first = std::ranges::find_if(run_->steps, stops);
  goTo(first != run_->steps.end() ? first - run_->steps.begin() : 0, true);
}

void StepPanel::move(StepMove move, bool backwards) {
  Shell::bringForward(this);
  if (run_) return goTo(stepAfter(*run_, step_, move, backwards, breakpoints_.all()), true);
  if (!chosen_ && lastClicked_) stepThrough(*lastClicked_);
}

void StepPanel::goTo(std::size_t step, bool reveals) {
  if (!run_) return;
  step_ = step;
  const RecordedStep& now = run_->steps.at(step);
  const QSignalBlocker quiet(position_);
  position_->setValue(static_cast<int>(step));
  moment_->showStep(step);
  if (reveals) editors_.reveal(now.where);
  breakpoints_.markStep(now.where);

  QString text = QString("Step %1 of %2 in '%3'").arg(step + 1).arg(run_->steps.size()).arg(qt(run_->item.pass));
  const int runs = run_->calls.back().run;
  if (runs > 1) text += QString(", run %1 of %2").arg(run_->calls[now.call].run).arg(runs);
  const bool isLast = step + 1 == run_->steps.size();
  if (isLast) text += run_->isCut ? ". The record has no room for more" : ". The work-item has ended";
  say(text + ". " + hitsText_, isLast && run_->isCut ? Tone::Warning : Tone::Plain);
}

}  // namespace kiln::gui
