// Paints the picture, and lets the user zoom and pan it, point into it and drag its handles.
#pragma once

#include <QImage>
#include <QWidget>
#include <functional>
#include <optional>

#include "core/base/model/array.h"
#include "core/run/live/task_queue.h"

namespace kiln::gui {

// A point that is dragged on the picture. Positions are fractions of it.
struct Handle {
  QString name;
  QPointF position;
  std::function<void(const QPointF&)> moved;
};

// A second picture, which covers the first to the right of `split`.
struct Wipe {
  QImage image;
  QString label;
  double split = 0.5;
};

// A rough picture that is stretched over a part of the exact one.
struct Overlay {
  QImage image;
  QRect pixels;
};

class Canvas : public QWidget {
  Q_OBJECT
public:
  Canvas();

  // A picture that is `still` gets a better reduction once it has been shown.
  void setImage(const QImage& image, bool still);
  const QImage& image() const { return image_; }
  // For the numbers in each pixel when zoomed in.
  void setValues(std::optional<Array> values);
  void setOverlay(std::optional<Overlay> overlay);
  const std::optional<Overlay>& overlay() const { return overlay_; }
  void setWipe(std::optional<Wipe> wipe);
  void setHandles(std::vector<Handle> handles);
  // Outlines work-groups of this size; empty for none.
  void setGrid(const QSize& cell);
  void setMarkedPixel(std::optional<QPoint> pixel);
  // Paints over the pixels where `mask`, a picture of uchar, is 1.
  void setFaultyPixels(const std::optional<Array>& mask);
  // A dimmed picture is one that no longer matches the code.
  void setBadge(const QString& text, bool dimmed);
  const QString& badge() const { return badge_; }
  void setPlaceholder(const QString& text);
  // Left drags then go to the kernel, and only the middle button or Shift pans.
  void setKernelTakesPointer(bool takes) { kernelTakesPointer_ = takes; }

  // With nothing but the picture on it, as large as fits, on black.
  void setBare(bool bare);

  void fit();
  // Screen pixels for each of the picture's.
  double zoom() const { return scale() * devicePixelRatioF(); }
  void setZoom(double zoom, std::optional<QPointF> about = {});
  bool showsNumbers() const;
  QRectF pictureRect() const;
  QRect visiblePixels() const;
  std::optional<QPoint> hoveredPixel() const { return hovered_; }

Q_SIGNALS:
  void zoomed();
  void hoverChanged();
  void pixelClicked(const QPoint& pixel);
  void pointerChanged(const QPointF& fraction, int buttons);
  void painted();

protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void leaveEvent(QEvent* event) override;

private:
  enum class Drag { None, Pan, Handle, Wipe, Kernel };

  double scale() const;
  QPointF fractionAt(const QPointF& point) const;
  QPointF pointOf(const QPointF& fraction) const;
  Drag dragAt(const QMouseEvent& event);
  void showCursorFor(Drag drag);
  void hover(const QPointF& point);
  void pan(const QPointF& by);
  void reduce();
  void paintImage(QPainter& painter, const QImage& image, const QRectF& whole, const QRectF& clip) const;
  void paintPicture(QPainter& painter) const;
  void paintGrid(QPainter& painter, const QSize& cell, const QColor& color) const;
  void paintNumbers(QPainter& painter) const;
  void paintFaultyPixels(QPainter& painter) const;
  void paintMarks(QPainter& painter) const;

  QImage image_, reduced_;
  bool still_ = false;
  bool bare_ = false;
  std::optional<Array> values_;
  std::optional<Overlay> overlay_;
  std::optional<Wipe> wipe_;
  std::vector<Handle> handles_;
  QSize grid_;
  QImage faulty_;
  QList<QRect> faultyRuns_;  // the first few thousand, each within a row
  std::optional<QPoint> marked_, hovered_;
  QString badge_, placeholder_;
  bool dimmed_ = false, kernelTakesPointer_ = false;

  std::optional<double> scale_;  // none: fitted
  QPointF centre_{0.5, 0.5};     // the fraction of the picture in the middle of the widget
  Drag drag_ = Drag::None;
  std::size_t dragged_ = 0;
  QPointF pressed_, last_;
  TaskQueue tasks_;
};

// Each of a pixel's numbers, as they are stored.
QStringList numbersAt(const Array& values, const QPoint& pixel, int digits);

}  // namespace kiln::gui
