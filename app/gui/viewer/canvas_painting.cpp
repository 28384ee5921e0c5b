// What the canvas draws.
#include <QPainter>
#include <cmath>

#include "app/gui/style/theme.h"
#include "app/gui/viewer/canvas.h"
#include "app/gui/widgets/words.h"

namespace kiln::gui {
namespace {

constexpr QRgb kFaultColor = 0xffff2bd6;

QBrush checkers() {
  QImage tile(16, 16, QImage::Format_RGB32);
  tile.fill(0x999999);
  QPainter painter(&tile);
  for (const int corner : {0, 8}) painter.fillRect(corner, corner, 8, 8, QColor(0x666666));
  return tile;
}

// `corner` is the top left, or the top right of a tag that is `leftwards`.
void paintTag(QPainter& painter, const QPointF& corner, const QString& text, const QColor& ink,
              bool leftwards = false) {
  QRectF box(corner, painter.fontMetrics().size(0, text) + QSize(16, 6));
  if (leftwards) box.moveRight(corner.x());
  painter.setPen(Qt::NoPen);
  painter.setBrush(QColor(20, 20, 24, 215));
  painter.drawRoundedRect(box, 5, 5);
  painter.setPen(ink);
  painter.drawText(box, Qt::AlignCenter, text);
}

}  // namespace

QStringList numbersAt(const Array& values, const QPoint& pixel, int digits) {
  const auto& [element, extent, picture, packing] = values.shape;
  if (!QRect(0, 0, extent.width, extent.height).contains(pixel) || element.isStruct()) return {};
  const std::size_t index = pixel.y() * extent.width + pixel.x();
  QStringList numbers;
  for (int lane = 0; lane < element.lanes; ++lane) {
    const std::byte* at = values.bytes.data() + index * element.size + lane * sizeOf(element.scalar);
    numbers << (isFloat(element.scalar) ? QString::number(values.at(index, lane), 'g', digits)
                                        : qt(formatScalar(at, element.scalar)));
  }
  return numbers;
}

// Only the visible pixels are handed to the painter, whose fixed-point steps drift over a large zoomed picture.
void Canvas::paintImage(QPainter& painter, const QImage& image, const QRectF& whole, const QRectF& clip) const {
  const QTransform toWidget = QTransform::fromScale(whole.width() / image.width(), whole.height() / image.height()) *
                              QTransform::fromTranslate(whole.x(), whole.y());
  const QRect source = toWidget.inverted().mapRect(QRectF(rect())).toAlignedRect() & image.rect();
  painter.save();
  painter.setClipRect(clip & whole);
  if (image.hasAlphaChannel()) painter.fillRect(rect(), checkers());
  painter.setRenderHint(QPainter::SmoothPixmapTransform, zoom() < 3);
  painter.drawImage(toWidget.mapRect(QRectF(source)), image, source);
  painter.restore();
}

void Canvas::paintPicture(QPainter& painter) const {
  const QRectF whole = pictureRect();
  const bool isCovered = overlay_ && overlay_->pixels.contains(visiblePixels());
  if (!isCovered) paintImage(painter, reduced_.isNull() ? image_ : reduced_, whole, rect());
  if (overlay_) {
    const QRect& pixels = overlay_->pixels;
    const QRectF place(whole.topLeft() + QPointF(pixels.topLeft()) * scale(), QSizeF(pixels.size()) * scale());
    paintImage(painter, overlay_->image, place, rect());
  }
  if (wipe_) paintImage(painter, wipe_->image, whole, QRectF(pointOf({wipe_->split, 0}), whole.bottomRight()));
}

void Canvas::paintGrid(QPainter& painter, const QSize& cell, const QColor& color) const {
  constexpr double kFinest = 4;
  const QRectF whole = pictureRect();
  const QRectF seen = whole & QRectF(rect());
  const QRect pixels = visiblePixels();
  painter.setPen(QPen(color, 0));
  if (cell.width() * scale() >= kFinest) {
    for (int x = pixels.left() / cell.width() * cell.width(); x <= pixels.right(); x += cell.width())
      painter.drawLine(QLineF(whole.x() + x * scale(), seen.top(), whole.x() + x * scale(), seen.bottom()));
  }
  if (cell.height() * scale() >= kFinest) {
    for (int y = pixels.top() / cell.height() * cell.height(); y <= pixels.bottom(); y += cell.height())
      painter.drawLine(QLineF(seen.left(), whole.y() + y * scale(), seen.right(), whole.y() + y * scale()));
  }
}

void Canvas::paintNumbers(QPainter& painter) const {
  paintGrid(painter, {1, 1}, QColor(128, 128, 128, 90));
  if (!values_ || overlay_) return;
  QFont font = codeFont();
  font.setPixelSize(static_cast<int>(std::min(scale() / 5.6, 15.0)));
  painter.setFont(font);
  const QRect pixels = visiblePixels();
  for (int y = pixels.top(); y <= pixels.bottom(); ++y) {
    for (int x = pixels.left(); x <= pixels.right(); ++x) {
      painter.setPen(qGray(image_.pixel(x, y)) > 140 ? Qt::black : Qt::white);
      painter.drawText(QRectF(pictureRect().topLeft() + QPointF(x, y) * scale(), QSizeF(scale(), scale())),
                       Qt::AlignCenter, numbersAt(*values_, {x, y}, 4).mid(0, 4).join('\n'));
    }
  }
  painter.setFont(this->font());
}

void Canvas::setFaultyPixels(const std::optional<Array>& mask) {
  constexpr int kMostRuns = 5000;
  faulty_ = {};
  faultyRuns_.clear();
  update();
  if (!mask) return;
  const int width = static_cast<int>(mask->shape.extent.width);
  const int height = static_cast<int>(mask->shape.extent.height);
  faulty_ = QImage(mask->bytes.as<uchar>(), width, height, width, QImage::Format_Indexed8).copy();
  faulty_.setColorTable({qRgba(0, 0, 0, 0), kFaultColor});
  for (int y = 0; y < height && faultyRuns_.size() < kMostRuns; ++y) {
    const QByteArrayView row(faulty_.constScanLine(y), width);
    for (qsizetype first = row.indexOf('\1'); first >= 0;) {
      const qsizetype gap = row.indexOf('\0', first);
      const qsizetype end = gap < 0 ? width : gap;
      faultyRuns_ << QRect(static_cast<int>(first), y, static_cast<int>(end - first), 1);
      first = row.indexOf('\1', end);
    }
  }
}

// A reduced picture would lose single pixels and thin edges, so those are outlined as well, and a few are ringed.
void Canvas::paintFaultyPixels(QPainter& painter) const {
  constexpr int kMostRinged = 16;
  constexpr double kRingRadius = 11;
  const QRectF whole = pictureRect();
  painter.drawImage(whole, faulty_);
  const QTransform toWidget =
      QTransform::fromScale(whole.width() / faulty_.width(), whole.height() / faulty_.height()) *
      QTransform::fromTranslate(whole.x(), whole.y());
  painter.setBrush(Qt::NoBrush);
  painter.setPen(QPen(QColor::fromRgba(kFaultColor), 2));
  for (const QRect& run : faultyRuns_) {
    const QRectF place = toWidget.mapRect(QRectF(run));
    painter.drawRect(place);
    if (faultyRuns_.size() <= kMostRinged && place.width() < kRingRadius)
      painter.drawEllipse(place.center(), kRingRadius, kRingRadius);
  }
}

void Canvas::paintMarks(QPainter& painter) const {
  const QRectF whole = pictureRect();
  const auto outlined = [&](const auto& draw) {
    painter.setBrush(Qt::NoBrush);
    for (const QPen& pen : {QPen(QColor(0, 0, 0, 170), 3.5), QPen(Qt::white, 1.5)}) {
      painter.setPen(pen);
      draw();
    }
  };
  if (wipe_) {
    const double x = pointOf({wipe_->split, 0}).x();
    outlined([&] {
      painter.drawLine(QLineF(x, std::max(whole.top(), 0.0), x, std::min<double>(whole.bottom(), height())));
    });
    paintTag(painter, {x + 6, std::min<double>(whole.bottom(), height()) - 30}, wipe_->label, Qt::white);
  }
  if (marked_) {
    const double reach = std::max(scale() / 2, 4.0);
    const QPointF centre = whole.topLeft() + (*marked_ + QPointF(0.5, 0.5)) * scale();
    outlined([&] { painter.drawRect(QRectF(centre - QPointF(reach, reach), QSizeF(reach, reach) * 2)); });
  }
  for (const Handle& handle : handles_) {
    outlined([&] { painter.drawEllipse(pointOf(handle.position), 7, 7); });
    if (hovered_) paintTag(painter, pointOf(handle.position) + QPointF(11, -10), handle.name, Qt::white);
  }
}

void Canvas::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), bare_ ? Qt::black : colors().backdrop);
  if (image_.isNull()) {
    painter.setPen(colors().muted);
    painter.drawText(rect().adjusted(24, 24, -24, -24), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
    return;
  }
  paintPicture(painter);
  if (bare_) return;
  if (dimmed_) painter.fillRect(pictureRect() & QRectF(rect()), QColor(40, 40, 44, 80));
  if (!faulty_.isNull()) paintFaultyPixels(painter);
  if (showsNumbers()) paintNumbers(painter);
  if (!grid_.isEmpty()) paintGrid(painter, grid_, colors().accent);
  painter.setRenderHint(QPainter::Antialiasing);
  paintMarks(painter);
  if (!badge_.isEmpty()) paintTag(painter, {8, 8}, badge_, dimmed_ ? QColor(0xe8bd55) : Qt::white);
  painter.end();
  Q_EMIT painted();
}

}  // namespace kiln::gui
