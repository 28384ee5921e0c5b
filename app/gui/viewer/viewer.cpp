#include "app/gui/viewer/viewer.h"

#include <QClipboard>
#include <QGuiApplication>

#include "app/gui/document/document.h"
#include "app/gui/scene/scene_view.h"
#include "app/gui/style/theme.h"
#include "app/gui/viewer/point_handles.h"
#include "app/gui/widgets/file_dialogs.h"
#include "app/gui/widgets/words.h"
#include "app/gui/workbench/devices.h"
#include "app/gui/workbench/live_work.h"
#include "app/gui/workbench/messages.h"
#include "core/base/model/text.h"
#include "core/data/display/display.h"
#include "core/data/media/media.h"
#include "core/run/live/live_session.h"
#include "core/run/session/decoder.h"

namespace kiln::gui {
namespace {

// One layer of a 3-D image, sharing its memory.
Array sliceOf(const Array& array, int slice) {
  ArrayShape shape = array.shape;
  shape.extent.depth = 1;
  const auto whole = std::make_shared<Blob>(array.bytes);
  const std::size_t offset = std::min<std::size_t>(slice, array.shape.extent.depth - 1) * shape.byteCount();
  return {shape, Blob({whole, whole->writable() + offset}, shape.byteCount())};
}

QString labelOf(const Lattice& lattice) {
  const std::size_t cell = lattice.stepX * lattice.stepY;
  return cell == 1 ? "Preview" : QString("Preview: 1 pixel in %1").arg(cell);
}

}  // namespace

Viewer::Viewer(const Document& document, LiveSession& session, const LiveWork& live, const Devices& devices,
               PresetEdits& edits, Messages& messages)
    : document_(document),
      session_(session),
      live_(live),
      devices_(devices),
      edits_(edits),
      messages_(messages),
      bar_(new ViewBar(session, live, edits)),
      comparison_(new ComparisonBar),
      pages_(new QStackedWidget),
      home_(column({pages_})),
      canvas_(new Canvas),
      table_(new ArrayTable),
      plot_(new ArrayPlot),
      scene_(new SceneView(document, session.player(), edits, messages)),
      readout_(new Label({}, Tone::Muted)),
      state_(new Label({}, Tone::Muted)) {
  for (QWidget* page : std::initializer_list<QWidget*>{canvas_, table_, plot_, scene_}) pages_->addWidget(page);
  readout_->setObjectName("Readout");
  state_->setObjectName("Viewer state");
  // Their text changes with every frame, which must not lay the window out again.
  readout_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  QHBoxLayout* footer = row({readout_, state_});
  footer->setStretch(0, 1);
  footer->setContentsMargins(8, 3, 8, 3);
  QVBoxLayout* rows = column({bar_, comparison_});
  rows->addLayout(home_, 1);
  rows->addLayout(footer);
  setLayout(rows);

  Player& player = session.player();
  connect(&player, &Player::frameReady, this, &Viewer::showFrame);
  connect(&player, &Player::sketchReady, this, &Viewer::showSketch);
  connect(&player, &Player::valuesReady, this, &Viewer::showValues);
  connect(&player, &Player::changed, this, &Viewer::showState);
  connect(&session, &LiveSession::read, this, [this](const Prepared& prepared) {
    canvas_->setHandles(pointHandles(edits_, prepared));
    showState();
  });
  connect(&document, &Document::opened, this, [this] {
    reading_.cancel();
    comparison_->end();
    canvas_->setHandles({});
    showOutput();
  });
  connect(canvas_, &Canvas::zoomed, this, &Viewer::showState);
  // Later, because the canvas also zooms while the player is telling of a frame.
  connect(canvas_, &Canvas::zoomed, this, &Viewer::followViewport, Qt::QueuedConnection);
  connect(canvas_, &Canvas::hoverChanged, this, &Viewer::showReadout);
  connect(canvas_, &Canvas::pointerChanged, this,
          [&player](const QPointF& at, int buttons) { player.setPointer(at.x(), at.y(), buttons); });
  connect(comparison_, &ComparisonBar::changed, this, &Viewer::paintPicture);
  connect(comparison_, &ComparisonBar::ended, this, [this] { compared_.clear(); });
  showState();
}

// A picture that the user saved is written even if Kiln quits at once.
Viewer::~Viewer() { saving_.finish(); }

void Viewer::showFrame(const Frame& frame) {
  canvas_->setKernelTakesPointer(frame.source && frame.source->plan.usesPointer);
  // A table, a plot or a scene follows the values, which come later.
  const bool shownAsValues = frame.source && frame.picture.pixels.empty() && !frame.name.empty();
  if (!shownAsValues) paintPicture();
  if (canvas_->hoveredPixel() || canvas_->showsNumbers() || comparison_->active()) session_.player().wantValues();
  showReadout();
}

void Viewer::paintPicture() {
  const Player& player = session_.player();
  const Frame& frame = player.frame();
  QImage image = substitute_ ? substitute_->image : comparison_->substitute();
  if (image.isNull()) image = imageOf(frame.picture);
  if (!image.isNull() || frame.name.empty()) pages_->setCurrentWidget(canvas_);
  const bool moving = frame.source && frame.source->plan.animated && player.playing();
  canvas_->setImage(image, !moving);
  const bool wipes = !comparison_->otherImage().isNull() && comparison_->mode() == ComparisonBar::Mode::Wipe;
  canvas_->setWipe(wipes && !substitute_ ? std::optional(Wipe{comparison_->otherImage(), comparison_->label()})
                                         : std::nullopt);
  const bool needsExact = substitute_ || comparison_->active();
  if (needsExact != (exactHold_ != nullptr)) exactHold_ = needsExact ? session_.player().holdExact() : nullptr;
  showSketch();
}

void Viewer::showSketch() {
  const std::optional<Sketch>& sketch = session_.player().sketch();
  std::optional<Overlay> overlay;
  if (sketch && !substitute_) {
    const PixelRect& region = sketch->lattice.region;
    overlay = Overlay{imageOf(sketch->picture), QRect(region.x, region.y, region.width, region.height)};
  }
  canvas_->setOverlay(overlay);
  showState();
  showReadout();
}

void Viewer::followViewport() {
  if (canvas_->image().isNull()) return;
  const auto size = [](int number) { return static_cast<std::size_t>(std::max(number, 0)); };
  const QRect seen = canvas_->visiblePixels();
  const PixelRect visible{size(seen.x()), size(seen.y()), size(seen.width()), size(seen.height())};
  session_.player().setViewport({visible, canvas_->zoom()});
}

void Viewer::showValues(const RawValues& values) {
  if (substitute_) return;
  const View& view = session_.player().frame().view;
  if (isShownAsPicture(values.array.shape, view)) {
    canvas_->setValues(sliceOf(values.array, view.slice));
    if (comparison_->active()) comparison_->setValues(values.array);
    fetchCompared();
    showReadout();
  } else if (view.isIn3d()) {
    pages_->setCurrentWidget(scene_);
    scene_->setValues(values, view);
  } else if (view.mode == ViewMode::Plot) {
    plot_->setArray(values.array);
    pages_->setCurrentWidget(plot_);
  } else {
    table_->setArray(values.array);
    pages_->setCurrentWidget(table_);
  }
  showState();
}

void Viewer::showInstead(const QString& label, const Array& values, const View& view) {
  tasks_.cancel();
  if (!isShownAsPicture(values.shape, view)) {
    substitute_ = {label, values};
    table_->setArray(values);
    pages_->setCurrentWidget(table_);
    return showState();
  }
  tasks_.post([values, view](const std::stop_token&) { return toPicture(values, view); },
              [this, label, values, slice = view.slice](const Picture& picture) {
                substitute_ = {label, sliceOf(values, slice), imageOf(picture)};
                canvas_->setValues(substitute_->values);
                paintPicture();
              },
              [this](const Error& error) { messages_.report(error); });
}

void Viewer::showOutput() {
  tasks_.cancel();
  substitute_.reset();
  canvas_->setValues({});
  paintPicture();
  if (const auto& values = session_.player().values()) showValues(*values);
}

void Viewer::addBar(QWidget* bar) {
  auto* rows = static_cast<QVBoxLayout*>(layout());
  rows->insertWidget(rows->indexOf(home_), bar);
}

void Viewer::addBarBelow(QWidget* bar) {
  auto* rows = static_cast<QVBoxLayout*>(layout());
  rows->insertWidget(rows->indexOf(home_) + 1, bar);
}

void Viewer::showState() {
  const Player& player = session_.player();
  const Frame& frame = player.frame();
  const QString stale = qt(session_.whyStale());
  QStringList tags;
  if (!stale.isEmpty()) tags << "Stale: " + stale;
  if (substitute_) tags << substitute_->label;
  if (comparison_->mode() == ComparisonBar::Mode::Flip && !comparison_->substitute().isNull())
    tags << comparison_->label();
  if (frame.source && frame.source->previewScale != 1)
    tags << QString("Preview at %1%").arg(100 * frame.source->previewScale);
  if (player.sketch() && !substitute_) tags << labelOf(player.sketch()->lattice);
  if (frame.picture.alphaIgnored) tags << "Alpha is 0 everywhere: shown opaque";
  canvas_->setBadge(tags.join("  ·  "), !stale.isEmpty());

  canvas_->setPlaceholder(whyNoPicture(stale));

  // The other pages have no badge, so their tags go below them.
  const bool onCanvas = pages_->currentWidget() == canvas_;
  const QString zoom = canvas_->image().isNull() ? QString() : QString("%1%").arg(qRound(100 * canvas_->zoom()));
  state_->setTone(onCanvas || stale.isEmpty() ? Tone::Muted : Tone::Warning);
  state_->setText(onCanvas ? zoom : tags.join("  ·  "));
}

QString Viewer::whyNoPicture(const QString& stale) const {
  if (!devices_.searched()) return "Looking for OpenCL devices…";
  if (devices_.current() == nullptr) return "There is no OpenCL device to run on.";
  if (!stale.isEmpty()) return "No picture yet: " + stale + ".";
  if (session_.player().frame().source) return "This kernel has no image or buffer to show.";
  return "Building…";
}

void Viewer::showReadout() {
  Player& player = session_.player();
  const Frame& frame = player.frame();
  const std::optional<QPoint> pixel = canvas_->hoveredPixel();
  if (!pixel) {
    const bool timed = frame.source && frame.source->plan.animated;
    const FrameInputs& inputs = player.sketch() ? player.sketch()->inputs : frame.inputs;
    if (!timed) return readout_->clear();
    const double seconds = frame.source->plan.timeAt(inputs.time);
    return readout_->setText(QString("Frame %1 at %2 s").arg(inputs.frame).arg(seconds, 0, 'f', 1));
  }
  player.wantValues();
  QString text = QString("%1, %2").arg(pixel->x()).arg(pixel->y());
  const std::optional<RawValues>& raw = player.values();
  if (player.sketch() && !substitute_) {
    text += "   A preview has no values. Pause to read them.";
  } else if (substitute_ || (raw && raw->name == frame.name)) {
    const Array values = substitute_ ? substitute_->values : sliceOf(raw->array, frame.view.slice);
    text += "   " + qt(nameOf(values.shape.element)) + " (" + numbersAt(values, *pixel, 6).join(", ") + ")";
    if (!substitute_ && frame.source->plan.animated && (player.playing() || !player.valuesAreCurrent()))
      text += QString("  in frame %1").arg(raw->frame);
  }
  readout_->setText(text);
}

void Viewer::compareWith(const QString& label, const Array& other) {
  compared_.clear();
  comparison_->start(label, other, document_.preset().view);
  if (const auto& values = session_.player().values()) comparison_->setValues(values->array);
}

void Viewer::fetchCompared() {
  if (compared_.empty() || fetching_) return;
  fetching_ = true;
  session_.player().fetch(
      compared_, this,
      [this, name = compared_](const Array& other) {
        fetching_ = false;
        if (name != compared_) return;
        compareWith(qt(name), other);
        compared_ = name;
      },
      [this](const Error&) {
        fetching_ = false;
        comparison_->end();
      });
}

void Viewer::listComparisons(QMenu& menu) {
  menu.clear();
  const Frame& frame = session_.player().frame();
  if (frame.picture.pixels.empty()) return menu.addAction("There is no picture to compare")->setEnabled(false);
  for (const Resource& resource : frame.source->plan.resources) {
    if (resource.name == frame.name || !isShownAsPicture(resource.shape, {})) continue;
    menu.addAction("With " + asCaption(qt(resource.name)) + (resource.written ? "" : " (input)"),
                   [this, name = resource.name] {
                     compared_ = name;
                     fetchCompared();
                   });
  }
  menu.addAction("With the Picture as It Is Now", [this, name = frame.name] {
    session_.player().fetch(
        name, this, [this](const Array& now) { compareWith("the earlier picture", now); },
        [this](const Error& error) { messages_.report(error); });
  });
  menu.addAction("With a File…", [this] {
    const std::string path = askToOpen(this, "Compare with a Picture", "pictures", kInputFilter);
    if (path.empty()) return;
    reading_.cancel();
    reading_.post([path](const std::stop_token& stop) { return Decoder().read(path, {stop}); },
                  [this, path](const Array& file) { compareWith(fileNameOf(path), file); },
                  [this](const Error& error) { messages_.report(error); });
  });
}

void Viewer::copyPicture() {
  const QImage& image = scene_->isVisible() ? scene_->image() : canvas_->image();
  if (image.isNull()) return;
  QGuiApplication::clipboard()->setImage(image.copy());
  messages_.say("Copied the picture.");
}

void Viewer::addCommands(QMenu& file, QMenu& edit, QMenu& view) {
  QAction* fit = command(this, "&Fit the Picture", "fit", QKeySequence("Ctrl+9"), [this] {
    if (scene_->isVisible()) return scene_->fit();
    canvas_->fit();
  });
  QAction* actual = command(this, "&Actual Size", "actual", QKeySequence("Ctrl+1"), [this] { canvas_->setZoom(1); });
  QAction* save =
      command(this, "Save the &Picture…", "download", QKeySequence("Ctrl+Shift+E"), [this] { savePicture(); });
  QAction* copy = command(this, "Copy the P&icture", "copy", QKeySequence("Ctrl+Shift+C"), [this] {
    session_.player().whenExact(
        this, [this] { copyPicture(); }, [this](const Error& error) { messages_.report(error); });
  });
  view.addActions({fit, actual});
  QMenu* compare = view.addMenu("&Compare the Picture");
  connect(compare, &QMenu::aboutToShow, this, [this, compare] { listComparisons(*compare); });
  QToolButton* compareButton = toolButton("compare", "Compare the picture");
  compareButton->setMenu(compare);
  compareButton->setPopupMode(QToolButton::InstantPopup);
  file.addAction(save);
  edit.addAction(copy);
  auto* gap = new QWidget;
  gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  bar_->addWidget(gap);
  bar_->addActions({fit, actual});
  bar_->addWidget(compareButton);
  bar_->addActions({copy, save});
}

}  // namespace kiln::gui
