#include "app/gui/viewer/canvas.h"

#include <QMouseEvent>
#include <QTimer>
#include <cmath>

namespace kiln::gui {
namespace {

constexpr double kGrip = 10;  // how near the pointer must be to take hold of something

int buttonsOf(const QMouseEvent& event) { return event.buttons().toInt() & (Qt::LeftButton | Qt::RightButton); }

}  // namespace

Canvas::Canvas() {
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMinimumSize(160, 100);
  setAccessibleName("Picture");
}

void Canvas::setImage(const QImage& image, bool still) {
  const bool resized = image.size() != image_.size();
  image_ = image;
  still_ = still;
  if (resized) {
    fit();
  } else {
    reduce();
  }
  update();
}

// The painter samples four pixels, which is too few below half size: fine detail would shimmer.
void Canvas::reduce() {
  reduced_ = {};
  tasks_.cancel();
  if (!still_ || image_.isNull() || zoom() >= 0.5) return;
  tasks_.post(
      [image = image_, size = (image_.size() * zoom()).expandedTo({1, 1})](const std::stop_token&) {
        return image.scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
      },
      [this](const QImage& reduced) {
        reduced_ = reduced;
        update();
      },
      [](const Error&) {});
}

void Canvas::setValues(std::optional<Array> values) {
  values_ = std::move(values);
  if (showsNumbers()) update();
}

void Canvas::setOverlay(std::optional<Overlay> overlay) {
  overlay_ = std::move(overlay);
  update();
}

void Canvas::setWipe(std::optional<Wipe> wipe) {
  if (wipe && wipe_) wipe->split = wipe_->split;
  wipe_ = std::move(wipe);
  update();
}

void Canvas::setHandles(std::vector<Handle> handles) {
  // The one being dragged keeps the units that it had when it was picked up.
  if (drag_ == Drag::Handle) return;
  handles_ = std::move(handles);
  update();
}

void Canvas::setGrid(const QSize& cell) {
  grid_ = cell;
  update();
}

void Canvas::setMarkedPixel(std::optional<QPoint> pixel) {
  marked_ = pixel;
  update();
}

void Canvas::setBadge(const QString& text, bool dimmed) {
  if (text == badge_ && dimmed == dimmed_) return;
  badge_ = text;
  dimmed_ = dimmed;
  // The picture is slow to paint, and the editor's underline should not wait for it.
  constexpr int kAfterTheEditorMs = 30;
  QTimer::singleShot(kAfterTheEditorMs, this, qOverload<>(&QWidget::update));
}

void Canvas::setPlaceholder(const QString& text) {
  placeholder_ = text;
  if (image_.isNull()) update();
}

double Canvas::scale() const {
  if (image_.isNull()) return 1;
  return scale_.value_or(std::min(1.0 * width() / image_.width(), 1.0 * height() / image_.height()));
}

bool Canvas::showsNumbers() const { return scale() >= 48; }

// The corner lies on a whole screen pixel, so that 1:1 is exact.
QRectF Canvas::pictureRect() const {
  const QSizeF size = QSizeF(image_.size()) * scale();
  const QPointF corner = QRectF(rect()).center() - QPointF(centre_.x() * size.width(), centre_.y() * size.height());
  const double ratio = devicePixelRatioF();
  return {QPointF(std::round(corner.x() * ratio), std::round(corner.y() * ratio)) / ratio, size};
}

QPointF Canvas::fractionAt(const QPointF& point) const {
  const QRectF whole = pictureRect();
  return {(point.x() - whole.x()) / whole.width(), (point.y() - whole.y()) / whole.height()};
}

QPointF Canvas::pointOf(const QPointF& fraction) const {
  const QRectF whole = pictureRect();
  return whole.topLeft() + QPointF(fraction.x() * whole.width(), fraction.y() * whole.height());
}

QRect Canvas::visiblePixels() const {
  return QRectF(-pictureRect().topLeft() / scale(), QSizeF(size()) / scale()).toAlignedRect() & image_.rect();
}

void Canvas::setBare(bool bare) {
  bare_ = bare;
  fit();
}

void Canvas::fit() {
  scale_.reset();
  centre_ = {0.5, 0.5};
  pan({});
}

void Canvas::setZoom(double zoom, std::optional<QPointF> about) {
  if (image_.isNull()) return;
  const QPointF anchor = about.value_or(QRectF(rect()).center());
  const QPointF fraction = fractionAt(anchor);
  scale_ = std::clamp(zoom, 1.0 / 64, 256.0) / devicePixelRatioF();
  pan(anchor - pointOf(fraction));
}

void Canvas::pan(const QPointF& by) {
  if (!by.isNull() && !image_.isNull()) {
    scale_ = scale();
    const QSizeF size = pictureRect().size();
    centre_ = {std::clamp(centre_.x() - by.x() / size.width(), 0.0, 1.0),
               std::clamp(centre_.y() - by.y() / size.height(), 0.0, 1.0)};
  }
  if (reduced_.size() != image_.size() * zoom()) reduce();
  update();
  Q_EMIT zoomed();
}

void Canvas::resizeEvent(QResizeEvent* /*event*/) { pan({}); }

void Canvas::wheelEvent(QWheelEvent* event) {
  setZoom(zoom() * std::exp2(event->angleDelta().y() / 360.0), event->position());
}

Canvas::Drag Canvas::dragAt(const QMouseEvent& event) {
  if (event.button() == Qt::MiddleButton || event.modifiers().testFlag(Qt::ShiftModifier)) return Drag::Pan;
  for (dragged_ = 0; dragged_ < handles_.size(); ++dragged_) {
    if (QLineF(pointOf(handles_[dragged_].position), event.position()).length() < kGrip) return Drag::Handle;
  }
  if (wipe_ && std::abs(pointOf({wipe_->split, 0}).x() - event.position().x()) < kGrip) return Drag::Wipe;
  return kernelTakesPointer_ ? Drag::Kernel : Drag::Pan;
}

void Canvas::mousePressEvent(QMouseEvent* event) {
  if (image_.isNull()) return;
  if (drag_ == Drag::None) drag_ = dragAt(*event);
  pressed_ = event->position();
  last_ = pressed_;
  mouseMoveEvent(event);
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
  if (image_.isNull()) return;
  const QPointF at = fractionAt(event->position());
  const QPointF inside(std::clamp(at.x(), 0.0, 1.0), std::clamp(at.y(), 0.0, 1.0));
  const QPointF by = event->position() - std::exchange(last_, event->position());
  if (drag_ == Drag::Pan) {
    pan(by);
  } else if (drag_ == Drag::Handle) {
    handles_[dragged_].position = inside;
    handles_[dragged_].moved(inside);
    update();
  } else if (drag_ == Drag::Wipe && wipe_) {
    wipe_->split = inside.x();
    update();
  } else {
    Q_EMIT pointerChanged(inside, buttonsOf(*event));
  }
  showCursorFor(drag_ == Drag::None ? dragAt(*event) : drag_);
  hover(last_);
  if (!handles_.empty()) update();
}

void Canvas::showCursorFor(Drag drag) {
  switch (drag) {
    case Drag::Wipe: return setCursor(Qt::SplitHCursor);
    case Drag::Handle: return setCursor(Qt::SizeAllCursor);
    default: setCursor(Qt::CrossCursor);
  }
}

void Canvas::hover(const QPointF& point) {
  const QPointF fraction = fractionAt(point);
  const QPoint pixel(std::floor(fraction.x() * image_.width()), std::floor(fraction.y() * image_.height()));
  const std::optional<QPoint> hovered = image_.rect().contains(pixel) ? std::optional(pixel) : std::nullopt;
  if (hovered == hovered_) return;
  hovered_ = hovered;
  Q_EMIT hoverChanged();
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
  const bool heldNothing = drag_ == Drag::Pan || drag_ == Drag::Kernel;
  const bool stayedPut = (event->position() - pressed_).manhattanLength() < 4;
  const bool clicked = heldNothing && stayedPut && event->button() == Qt::LeftButton;
  if (event->buttons() == Qt::NoButton) drag_ = Drag::None;
  mouseMoveEvent(event);
  if (clicked && hovered_) Q_EMIT pixelClicked(*hovered_);
}

void Canvas::mouseDoubleClickEvent(QMouseEvent* event) {
  if (kernelTakesPointer_) return mousePressEvent(event);
  if (scale_) return fit();
  setZoom(1, event->position());
}

void Canvas::keyPressEvent(QKeyEvent* event) {
  constexpr double kStride = 48;
  switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal: return setZoom(zoom() * 2);
    case Qt::Key_Minus: return setZoom(zoom() / 2);
    case Qt::Key_Left: return pan({kStride, 0});
    case Qt::Key_Right: return pan({-kStride, 0});
    case Qt::Key_Up: return pan({0, kStride});
    case Qt::Key_Down: return pan({0, -kStride});
    case Qt::Key_Return:
      if (!image_.isNull()) Q_EMIT pixelClicked(visiblePixels().center());
      return;
    default: QWidget::keyPressEvent(event);
  }
}

void Canvas::leaveEvent(QEvent* /*event*/) {
  hovered_.reset();
  update();
  Q_EMIT hoverChanged();
}

}  // namespace kiln::gui
