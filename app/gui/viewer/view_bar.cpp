#include "app/gui/viewer/view_bar.h"

#include <QAbstractItemView>
#include <QLineEdit>
#include <QRegularExpression>

#include "app/gui/widgets/words.h"
#include "app/gui/workbench/live_work.h"
#include "app/gui/workbench/preset_edits.h"
#include "core/run/live/live_session.h"

namespace kiln::gui {

ViewBar::ViewBar(LiveSession& session, const LiveWork& live, PresetEdits& edits)
    : session_(session),
      live_(live),
      edits_(edits),
      resource_(new Dropdown("Shown resource", 6)),
      mode_(new Dropdown("Shown as", 5)),
      size_(new Dropdown("Output size", 8)),
      slice_(new QSpinBox) {
  setIconSize({16, 16});
  resource_->setToolTip("The image or buffer that is shown");
  mode_->setToolTip("How it is shown");
  size_->setToolTip("The output's size: choose one, or type a width and a height");
  size_->setEditable(true);
  size_->setInsertPolicy(QComboBox::NoInsert);
  size_->setCompleter(nullptr);
  size_->addItems({"Automatic", "256×256", "512×512", "640×360", "960×540", "1280×720", "1920×1080", "3840×2160"});
  slice_->setPrefix("Slice ");
  slice_->setObjectName("Slice");
  addWidget(resource_);
  addWidget(mode_);
  sliceSlot_ = addWidget(slice_);
  addWidget(size_);

  connect(resource_, &QComboBox::activated, this, [this](int index) { edits_.show(names_[index].toStdString()); });
  connect(mode_, &QComboBox::activated, this,
          [this](int index) { edits_.changeView([&](View& view) { view.mode = static_cast<ViewMode>(index); }); });
  connect(slice_, &QSpinBox::valueChanged, this,
          [this](int slice) { edits_.changeView([&](View& view) { view.slice = slice; }); });
  connect(size_, &QComboBox::textActivated, this, &ViewBar::setSize);
  connect(size_->lineEdit(), &QLineEdit::editingFinished, this, [this] {
    if (size_->lineEdit()->isModified()) setSize(size_->currentText());
  });
  connect(&session.player(), &Player::frameReady, this, &ViewBar::follow);
  connect(&session, &LiveSession::read, this, &ViewBar::follow);
  follow();
}

void ViewBar::setSize(const QString& text) {
  static const QRegularExpression kSize(
      R"(^\s*([1-9]\d{0,8})\s*[x×*, ]\s*([1-9]\d{0,8})(?:\s*[x×*, ]\s*([1-9]\d{0,8}))?\s*$)",
      QRegularExpression::CaseInsensitiveOption);
  size_->lineEdit()->setModified(false);
  edits_.edit("Change the size", [&](Preset& preset) {
    preset.size.reset();
    if (text.trimmed().isEmpty() || text == size_->itemText(0)) return;
    const QRegularExpressionMatch sides = kSize.match(text);
    if (!sides.hasMatch())
      throw Error("A size is a width and a height, as in 640x480, not '" + text.toStdString() + "'.");
    preset.size = {sides.captured(1).toULong(), sides.captured(2).toULong(),
                   std::max(sides.captured(3).toULong(), 1UL)};
  });
  follow();
}

void ViewBar::follow() {
  const Frame& frame = session_.player().frame();
  const Preset& preset = edits_.preset();
  const Resource* shown = frame.source ? frame.source->plan.find(frame.name) : nullptr;
  names_.clear();
  if (frame.source) {
    for (const Resource& resource : frame.source->plan.resources) names_ << qt(resource.name);
  }
  if (!resource_->view()->isVisible()) resource_->setItems(names_, names_.indexOf(qt(frame.name)));
  if (!mode_->view()->isVisible()) {
    const bool isPicture = shown == nullptr || isShownAsPicture(shown->shape, {});
    mode_->setItems({isPicture ? "Picture" : "Auto", "Table", "Plot", "Points", "Mesh", "Volume"},
                    static_cast<int>(preset.view.mode));
  }
  const int depth = shown != nullptr ? static_cast<int>(shown->shape.extent.depth) : 1;
  const QSignalBlocker quiet(slice_);
  sliceSlot_->setVisible(depth > 1 && !preset.view.isIn3d());
  slice_->setMaximum(depth - 1);
  if (slice_->value() != preset.view.slice) slice_->setValue(preset.view.slice);

  showSize();
}

void ViewBar::showSize() {
  const std::shared_ptr<const Prepared>& good = session_.lastGood();
  QString size = size_->itemText(0);
  if (good && live_.previewScale() == 1) size = qt(describe(good->binding.plan->size));
  if (edits_.preset().size) size = qt(describe(*edits_.preset().size));
  const bool editing =
      size_->view()->isVisible() || size_->lineEdit()->isModified() || size_->lineEdit()->hasSelectedText();
  if (!editing && size_->currentText() != size) size_->setEditText(size);
}

}  // namespace kiln::gui
