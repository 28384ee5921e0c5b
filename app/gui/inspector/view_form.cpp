#include "app/gui/inspector/view_form.h"

#include <QFormLayout>
#include <cmath>
#include <span>

#include "app/gui/document/document.h"
#include "app/gui/widgets/words.h"
#include "app/gui/workbench/messages.h"
#include "app/gui/workbench/preset_edits.h"
#include "core/base/model/text.h"
#include "core/run/instrument/work_item.h"
#include "core/run/live/player.h"

namespace kiln::gui {
namespace {

constexpr int kStepsPerStop = 4;

// The pixels of one work-group; empty if the groups make no regular grid on the picture.
QSize groupCell(const Plan& plan, const Launch& launch, const Extent& size) {
  const auto inFirstGroup = [&](std::size_t x, std::size_t y) {
    const WorkItem item = workItemAt(plan, launch.name, x, y, size);
    return std::ranges::equal(launch.local, std::span(item.id).first(launch.local.size()), std::greater());
  };
  std::size_t width = 1;
  std::size_t height = 1;
  while (width < size.width && inFirstGroup(width, 0)) ++width;
  while (height < size.height && inFirstGroup(0, height)) ++height;
  const bool wraps = launch.local.size() == 1 && (size.width % width != 0 || !inFirstGroup(width - 1, height - 1));
  return wraps ? QSize() : QSize(static_cast<int>(width), static_cast<int>(height));
}

QString gridNoteFor(const Launch& launch, const QSize& cell) {
  if (launch.local.empty()) return "The driver picks the local size and does not tell it. Set one under Controls.";
  if (cell.isEmpty()) return "These work-groups run on from row to row, so they make no grid.";
  return qt("Local size " + describe(launch.local) + " of '" + launch.name + "'");
}

}  // namespace

ViewForm::ViewForm(const Document& document, const Player& player, PresetEdits& edits, Messages& messages,
                   Canvas& canvas)
    : player_(player),
      edits_(edits),
      messages_(messages),
      canvas_(canvas),
      channel_(new Dropdown("Channel", 4)),
      colorMap_(new Dropdown("Colour map", 6)),
      exposure_(new QSlider(Qt::Horizontal)),
      stops_(new Label({}, Tone::Muted)),
      gridNote_(new Label({}, Tone::Muted)),
      low_(fieldFor("Black point", &ValueRange::low)),
      high_(fieldFor("White point", &ValueRange::high)),
      autoRange_(switchFor("Auto", &View::autoRange)),
      srgb_(switchFor("Encode as sRGB", &View::srgb)),
      marks_(switchFor("Mark NaN and infinity", &View::markInvalid)),
      grid_(new QCheckBox("Work-group grid")) {
  channel_->addItems({"All", "Red", "Green", "Blue", "Alpha"});
  colorMap_->addItems({"Gray", "Heat", "Ocean", "Diverging"});
  colorMap_->setToolTip("The colours of a single channel");
  exposure_->setObjectName("Exposure");
  exposure_->setRange(-10 * kStepsPerStop, 10 * kStepsPerStop);
  exposure_->setPageStep(kStepsPerStop);
  stops_->setFixedWidth(fontMetrics().horizontalAdvance("+00.00"));
  stops_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  stops_->setToolTip("In stops: each doubles the brightness");
  autoRange_->setToolTip("From the least value to the greatest, in every frame");
  srgb_->setToolTip("For a kernel that computes in linear light");
  marks_->setToolTip("NaN is painted magenta, and infinity cyan");
  grid_->setObjectName(grid_->text());
  gridNote_->setObjectName("Grid note");
  gridNote_->setWordWrap(true);
  QToolButton* reset = toolButton("reset", "Reset the view", [this] {
    edits_.changeView([](View& view) {
      view = {.mode = view.mode,
              .colors = view.colors,
              .slice = view.slice,
              .indices = view.indices,
              .normals = view.normals};
    });
  });

  auto* form = new QFormLayout(this);
  form->setContentsMargins({});
  form->addRow("Channel", row({channel_, colorMap_, reset}, 4));
  form->addRow("Exposure", row({exposure_, stops_}));
  form->addRow("Range", row({low_, high_, autoRange_}, 4));
  form->addRow(column({srgb_, marks_, grid_, gridNote_}, 3));

  connect(channel_, &QComboBox::activated, this,
          [this](int index) { edits_.changeView([=](View& view) { view.channel = static_cast<Channel>(index); }); });
  connect(colorMap_, &QComboBox::activated, this,
          [this](int index) { edits_.changeView([=](View& view) { view.colorMap = static_cast<ColorMap>(index); }); });
  connect(exposure_, &QSlider::valueChanged, this,
          [this](int steps) { edits_.changeView([=](View& view) { view.exposure = 1.0 * steps / kStepsPerStop; }); });
  connect(grid_, &QCheckBox::toggled, this, &ViewForm::showGrid);
  connect(&document, &Document::changed, this, &ViewForm::follow);
  connect(&player, &Player::frameReady, this, [this](const Frame& frame) {
    if (isVisible()) follow();
    const QSize size(frame.picture.width, frame.picture.height);
    if (grid_->isChecked() && (frame.source != gridded_ || size != griddedSize_)) showGrid();
  });
  showGrid();
}

QCheckBox* ViewForm::switchFor(const QString& text, bool View::* flag) {
  auto* box = new QCheckBox(text);
  box->setObjectName(text);
  connect(box, &QCheckBox::clicked, this,
          [this, flag](bool on) { edits_.changeView([=](View& view) { view.*flag = on; }); });
  return box;
}

// Empty text goes back to the element's own range.
void ViewForm::setRangeEnd(double ValueRange::* end, const std::string& text) {
  const std::optional<double> value = parseNumber(text);
  const bool isNumber = value && std::isfinite(*value);
  if (!text.empty() && !isNumber)
    return messages_.report(Error("The range takes numbers, such as 0.5 or -1e3, not '" + text + "'."));
  edits_.changeView([&](View& view) {
    // The other end stays where the user sees it now.
    if (!view.range || view.autoRange) view.range = player_.frame().picture.range;
    view.autoRange = false;
    if (value) {
      (*view.range).*end = *value;
    } else {
      view.range.reset();
    }
  });
}

TextField* ViewForm::fieldFor(const QString& name, double ValueRange::* end) {
  auto* field = new TextField(name, {}, [this, end](const std::string& text) {
    setRangeEnd(end, text);
    follow();
  });
  field->setToolTip(name);
  return field;
}

void ViewForm::follow() {
  const View& view = edits_.preset().view;
  const Frame& frame = player_.frame();
  setEnabled(!frame.picture.pixels.empty());
  channel_->setCurrentIndex(static_cast<int>(view.channel));
  colorMap_->setCurrentIndex(static_cast<int>(view.colorMap));
  const Resource* shown = frame.source ? frame.source->plan.find(frame.name) : nullptr;
  const bool oneChannel = shown != nullptr && shown->shape.element.lanes == 1 && shown->shape.packing == Packing::None;
  colorMap_->setEnabled(oneChannel || view.channel != Channel::All);
  const QSignalBlocker quiet(exposure_);
  exposure_->setValue(qRound(std::clamp(view.exposure, -100.0, 100.0) * kStepsPerStop));
  stops_->setText((view.exposure > 0 ? "+" : "") + QString::number(view.exposure));
  const bool given = view.range && !view.autoRange;
  for (const auto& [field, end] : {std::pair(low_, &ValueRange::low), {high_, &ValueRange::high}}) {
    field->follow(given ? qt(formatNumber((*view.range).*end)) : "");
    field->setPlaceholderText(QString::number(frame.picture.range.*end, 'g', 4));
  }
  autoRange_->setChecked(view.autoRange);
  srgb_->setChecked(view.srgb);
  marks_->setChecked(view.markInvalid);
}

void ViewForm::showGrid() {
  const Frame& frame = player_.frame();
  gridded_ = frame.source;
  griddedSize_ = {frame.picture.width, frame.picture.height};
  QSize cell;
  QString note;
  const auto runs = [](const Launch& launch) { return !launch.kernel.empty(); };
  if (grid_->isChecked() && !griddedSize_.isEmpty() && std::ranges::any_of(frame.source->plan.launches, runs)) {
    const Plan& plan = frame.source->plan;
    const Launch& launch = launchNamed(plan, {});
    if (!launch.local.empty())
      cell = groupCell(plan, launch, {std::size_t(frame.picture.width), std::size_t(frame.picture.height)});
    note = gridNoteFor(launch, cell);
  }
  canvas_.setGrid(cell);
  gridNote_->setText(note);
  gridNote_->setVisible(!note.isEmpty());
}

}  // namespace kiln::gui
