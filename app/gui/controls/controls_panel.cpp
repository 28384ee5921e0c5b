#include "app/gui/controls/controls_panel.h"

#include "app/gui/controls/build_form.h"
#include "app/gui/controls/kernel_chooser.h"
#include "app/gui/controls/launch_form.h"
#include "app/gui/controls/reading_chooser.h"
#include "app/gui/controls/snapshot_bar.h"
#include "app/gui/document/document.h"
#include "app/gui/script/script_controls.h"
#include "app/gui/style/icons.h"
#include "app/gui/widgets/words.h"
#include "app/gui/workbench/arguments.h"
#include "app/gui/workbench/live_work.h"
#include "app/gui/workbench/preset_edits.h"
#include "core/run/live/live_session.h"

namespace kiln::gui {
namespace {

// A heading that shows and hides `body`.
QToolButton* fold(const QString& title, QWidget* body, bool open) {
  auto* heading = new QToolButton;
  heading->setObjectName(title);
  heading->setText(asCaption(title));
  heading->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  heading->setIconSize({12, 12});
  const auto show = [=](bool shown) {
    heading->setIcon(icon(shown ? "down" : "right", &Colors::muted));
    // Showing a widget that has no parent yet would make a window of it.
    if (!shown || body->parentWidget() != nullptr) body->setVisible(shown);
  };
  show(open);
  QObject::connect(heading, &QToolButton::clicked, body, [=] { show(body->isHidden()); });
  return heading;
}

bool isMemory(const ArgumentBinding& argument) {
  return argument.kind == ArgumentKind::Buffer || argument.kind == ArgumentKind::Image;
}

// What needs the user comes first, then what they are likely to change, then what Kiln supplies.
enum class Rank { Wanted, Contents, Control, Wire, Supplied };

Rank rankOf(const BoundRow& row) {
  const ArgumentBinding& argument = row.argument;
  if (!argument.need.empty()) return Rank::Wanted;
  if (isMemory(argument)) {
    const bool hasSource = argument.settings.hasContents() || !row.outputs.empty();
    return hasSource ? Rank::Contents : Rank::Wire;
  }
  const bool supplied = argument.isScripted || (argument.kind == ArgumentKind::Value && argument.role != Role::Control);
  return supplied ? Rank::Supplied : Rank::Control;
}

// The outputs of a lone kernel that could be fed back to `input`.
std::vector<std::string> feedsFor(const ArgumentBinding& input, const PassBinding& pass) {
  std::vector<std::string> outputs;
  if (input.role != Role::Input || input.table) return outputs;
  for (const ArgumentBinding& other : pass.arguments) {
    if (other.role == Role::Output && other.kind == input.kind) outputs.push_back(other.name);
  }
  return outputs;
}

std::vector<BoundRow> rowsOf(const Prepared& prepared, const PassBinding& pass, std::set<std::string>& listed) {
  const Preset& preset = prepared.request.preset;
  std::vector<BoundRow> rows;
  for (const ArgumentBinding& argument : pass.arguments) {
    BoundRow row{targetOf(preset, pass, argument), argument};
    if (!listed.insert(row.target).second) continue;
    const std::optional<Plan>& plan = prepared.binding.plan;
    const Resource* resource = plan ? plan->find(argument.resource) : nullptr;
    if (resource != nullptr) row.resource = *resource;
    if (preset.passes.empty()) row.outputs = feedsFor(argument, pass);
    rows.push_back(std::move(row));
  }
  std::ranges::stable_sort(rows, {}, rankOf);
  return rows;
}

}  // namespace

ControlsPanel::ControlsPanel(const Document& document, const LiveSession& session, const LiveWork& live,
                             PresetEdits& edits, InputChooser& inputs)
    : session_(session),
      live_(live),
      edits_(edits),
      inputs_(inputs),
      about_(new Label({}, Tone::Muted)),
      kernels_(new KernelChooser(edits)),
      arguments_(new QWidget) {
  auto* build = new BuildForm(session, edits);
  QToolButton* buildHeading = fold("Defines and build options", build, false);
  about_->setWordWrap(true);
  lines_ = column({about_, kernels_, new ReadingChooser(session, edits), new SnapshotBar(document, session, edits),
                   arguments_, buildHeading, build, nullptr},
                  6);
  lines_->setContentsMargins(10, 6, 10, 8);
  auto* body = new QWidget;
  body->setLayout(lines_);
  setWidget(body);
  setWidgetResizable(true);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setMinimumWidth(240);
  about_->hide();
  kernels_->hide();

  connect(&session, &LiveSession::read, this, &ControlsPanel::follow);
  connect(&session.player(), &Player::frameReady, this, [this](const Frame& frame) {
    if (frame.requests.controls == scriptControls_) return;
    scriptControls_ = frame.requests.controls;
    if (session_.prepared()) follow(*session_.prepared());
  });
  connect(&document, &Document::opened, this, [this] {
    unfolded_.clear();
    form_.clear();
    kernels_->hide();
    rebuild({}, false);
  });
  connect(build, &BuildForm::wantsAttention, this, [=] {
    if (build->isHidden()) buildHeading->click();
  });
}

void ControlsPanel::follow(const Prepared& prepared) {
  // An answer to an older value would pull a control back.
  const Preset& preset = edits_.preset();
  if (prepared.request.revision != live_.revision()) return;
  about_->setText(qt(preset.description));
  about_->setVisible(!preset.description.empty());
  kernels_->follow(prepared);
  if (prepared.binding.passes.empty()) return;
  std::vector<Group> groups;
  std::set<std::string> listed;
  std::string form = preset.passes.empty() ? "lone" : "passes";
  for (const ArgumentBinding& control : argumentsOfControls(scriptControls_, preset)) {
    if (groups.empty()) groups.emplace_back();
    groups.back().rows.push_back({control.name, control});
    listed.insert(control.name);
  }
  for (const PassBinding& pass : prepared.binding.passes) groups.push_back({pass.name, rowsOf(prepared, pass, listed)});
  for (const Group& group : groups) {
    form += "\n" + group.pass;
    for (const BoundRow& row : group.rows) form += "\n" + row.form();
  }
  if (form != form_) {
    form_ = form;
    return rebuild(groups, !preset.passes.empty());
  }
  std::size_t next = 0;
  for (const Group& group : groups) {
    for (const BoundRow& row : group.rows) rows_[next++]->follow(row);
  }
}

// A pipeline has many arguments that only carry wires and sizes; those are folded away with each pass's launch.
void ControlsPanel::addGroup(QVBoxLayout& lines, const Group& group, bool pipeline) {
  if (group.pass.empty()) {
    for (const BoundRow& bound : group.rows)
      lines.addWidget(rows_.emplace_back(new ArgumentRow(edits_, inputs_, bound)));
    return;
  }
  auto* details = new QWidget;
  details->setLayout(column({}, 7));
  const QString title = pipeline ? qt(group.pass) : "Launch";
  QToolButton* heading = fold(title, details, unfolded_.contains(title));
  connect(heading, &QToolButton::clicked, this, [this, details, title] {
    unfolded_.erase(title);
    if (!details->isHidden()) unfolded_.insert(title);
  });
  if (pipeline) {
    heading->setStyleSheet("font-weight: 600");
    heading->setToolTip("Show this pass's other arguments, and its launch");
    lines.addWidget(heading);
  }
  for (const BoundRow& bound : group.rows) {
    ArgumentRow* row = rows_.emplace_back(new ArgumentRow(edits_, inputs_, bound));
    const bool folded = pipeline && rankOf(bound) >= Rank::Wire && bound.argument.problem.empty();
    QLayout* home = folded ? details->layout() : &lines;
    home->addWidget(row);
  }
  details->layout()->addWidget(new LaunchForm(session_, edits_, group.pass));
  if (!pipeline) lines.addWidget(heading);
  lines.addWidget(details);
}

void ControlsPanel::rebuild(const std::vector<Group>& groups, bool pipeline) {
  const QString focusName = nameOfFocusIn(*arguments_);
  auto* fresh = new QWidget;
  QVBoxLayout* lines = column({}, 7);
  fresh->setLayout(lines);
  rows_.clear();
  for (const Group& group : groups) addGroup(*lines, group, pipeline);
  delete lines_->replaceWidget(arguments_, fresh);
  fresh->show();
  focusByName(*fresh, focusName);
  arguments_->hide();
  arguments_->deleteLater();
  arguments_ = fresh;
}

}  // namespace kiln::gui
