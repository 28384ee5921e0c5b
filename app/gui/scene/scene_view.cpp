#include "app/gui/scene/scene_view.h"

#include <QMouseEvent>
#include <QPainter>
#include <cmath>

#include "app/gui/document/document.h"
#include "app/gui/widgets/words.h"
#include "app/gui/workbench/messages.h"
#include "app/gui/workbench/preset_edits.h"
#include "core/run/live/player.h"

namespace kiln::gui {
namespace {

// The scene is on a night sky in both themes.
constexpr QRgb kSky = 0x080911;
constexpr QRgb kCaption = 0x9AA1B5;

QString captionOf(const Scene& scene) {
  if (const auto* volume = std::get_if<Volume>(&scene)) return qt(describe(volume->extent));
  if (const auto* mesh = std::get_if<Mesh>(&scene)) {
    const QString count = QString("%L1 triangles").arg(mesh->triangles.size());
    return mesh->leftOut == 0 ? count
                              : count + QString(", and %L1 with a corner that is NaN or no vertex").arg(mesh->leftOut);
  }
  const auto& cloud = std::get<Cloud>(scene);
  const QString count = QString("%L1 points").arg(cloud.points.size());
  return cloud.notFinite == 0 ? count : count + QString(", and %L1 that are NaN or infinite").arg(cloud.notFinite);
}

}  // namespace

SceneView::SceneView(const Document& document, const Player& player, PresetEdits& edits, Messages& messages)
    : player_(player), messages_(messages), choices_(new SceneChoices(edits)) {
  setObjectName("Points");
  setAccessibleName("Scene");
  setFocusPolicy(Qt::StrongFocus);
  setCursor(Qt::OpenHandCursor);
  QVBoxLayout* corner = column({});
  corner->setContentsMargins(8, 8, 8, 8);
  corner->addWidget(choices_, 0, Qt::AlignTop | Qt::AlignLeft);
  // The choices must not keep the window from being narrow.
  corner->setSizeConstraint(QLayout::SetNoConstraint);
  setLayout(corner);
  connect(&document, &Document::opened, this, [this] {
    tasks_.cancel();
    framed_ = false;
    waiting_.reset();
    scene_.reset();
    image_ = {};
  });
}

void SceneView::setValues(const RawValues& values, const View& view) {
  if (values.name != name_ || view.mode != view_.mode) framed_ = false;
  view_ = view;
  name_ = values.name;
  if (const auto& source = player_.frame().source) choices_->follow(source->plan, values.name);
  waiting_ = values;
  work();
}

// One job at a time, and always on the newest values and camera. New values are drawn before the next are taken.
void SceneView::work() {
  if (tasks_.busy()) return;
  if (outdated_ && scene_) return draw();
  if (waiting_) makeScene();
}

void SceneView::makeScene() {
  const RawValues values = std::move(*waiting_);
  waiting_.reset();
  tasks_.post([values, view = view_](const std::stop_token&) { return sceneOf(values.scene(), view); },
              [this](Scene scene) { follow(std::move(scene)); },
              [this](const Error& error) {
                scene_.reset();
                image_ = {};
                problem_ = qt(error.what());
                update();
                work();
              });
}

void SceneView::draw() {
  outdated_ = false;
  // Each pixel of a volume costs a ray, and fog loses little by being stretched.
  constexpr QSize kLargestVolume(440, 440);
  QSize pixels = size() * devicePixelRatio();
  if (std::holds_alternative<Volume>(*scene_)) pixels.scale(pixels.boundedTo(kLargestVolume), Qt::KeepAspectRatio);
  tasks_.post([scene = scene_, camera = camera_,
               pixels](const std::stop_token&) { return drawScene(*scene, camera, pixels.width(), pixels.height()); },
              [this](const Picture& picture) {
                image_ = imageOf(picture);
                // New values go first, or a long drag would hold a simulation still.
                if (waiting_) outdated_ = false;
                update();
                work();
              },
              [this](const Error& error) { messages_.report(error); });
}

void SceneView::follow(Scene scene) {
  constexpr float kOutOfSight = 5;
  scene_ = std::make_shared<const Scene>(std::move(scene));
  problem_.clear();
  if (!framed_) return fit();
  const Camera fitting = cameraFor(*scene_);
  const float moved = std::hypot(fitting.centre[0] - camera_.centre[0], fitting.centre[1] - camera_.centre[1],
                                 fitting.centre[2] - camera_.centre[2]);
  const bool grownOut = fitting.radius + moved > kOutOfSight * camera_.radius;
  const bool shrunkAway = kOutOfSight * fitting.radius < camera_.radius;
  if (!placed_ && (grownOut || shrunkAway)) camera_ = {fitting.centre, fitting.radius, camera_.yaw, camera_.pitch};
  redraw();
}

void SceneView::fit() {
  if (!scene_) return;
  camera_ = cameraFor(*scene_);
  framed_ = hasExtent(*scene_);
  placed_ = false;
  redraw();
}

void SceneView::setBare(bool bare) { choices_->setVisible(!bare); }

void SceneView::redraw() {
  outdated_ = true;
  work();
}

void SceneView::orbit(const QPointF& pixels) {
  constexpr double kRadiansPerPixel = 0.008;
  camera_.yaw -= static_cast<float>(kRadiansPerPixel * pixels.x());
  camera_.pitch = static_cast<float>(std::clamp(camera_.pitch + kRadiansPerPixel * pixels.y(), -M_PI_2, M_PI_2));
  redraw();
}

void SceneView::pan(const QPointF& pixels) {
  const auto [right, up, back] = camera_.axes();
  const QPointF by = pixels * camera_.unitsPerPixel(width(), height());
  for (std::size_t i = 0; i < 3; ++i) camera_.centre[i] += static_cast<float>(by.y() * up[i] - by.x() * right[i]);
  placed_ = true;
  redraw();
}

void SceneView::zoom(double steps) {
  camera_.radius = static_cast<float>(std::clamp(camera_.radius * std::pow(0.85, steps), 1e-30, 1e30));
  placed_ = true;
  redraw();
}

void SceneView::resizeEvent(QResizeEvent*) { redraw(); }
void SceneView::mousePressEvent(QMouseEvent* event) { grabbed_ = event->position(); }
void SceneView::mouseDoubleClickEvent(QMouseEvent*) { fit(); }
void SceneView::wheelEvent(QWheelEvent* event) { zoom(event->angleDelta().y() / 120.0); }

void SceneView::mouseMoveEvent(QMouseEvent* event) {
  const QPointF moved = event->position() - std::exchange(grabbed_, event->position());
  const bool turns = event->buttons() == Qt::LeftButton && !event->modifiers().testFlag(Qt::ShiftModifier);
  if (turns) return orbit(moved);
  pan(moved);
}

void SceneView::keyPressEvent(QKeyEvent* event) {
  constexpr double kPixels = 16;
  const auto move = [&](const QPointF& pixels) {
    if (event->modifiers().testFlag(Qt::ShiftModifier)) return pan(pixels);
    orbit(pixels);
  };
  switch (event->key()) {
    case Qt::Key_Left: return move({-kPixels, 0});
    case Qt::Key_Right: return move({kPixels, 0});
    case Qt::Key_Up: return move({0, -kPixels});
    case Qt::Key_Down: return move({0, kPixels});
    case Qt::Key_Plus:
    case Qt::Key_Equal: return zoom(1);
    case Qt::Key_Minus: return zoom(-1);
    default: QWidget::keyPressEvent(event);
  }
}

void SceneView::paintAxes(QPainter& painter) const {
  constexpr double kLength = 18;
  constexpr std::array<QRgb, 3> kColors{0xF0685A, 0x5CC983, 0x62A6F5};
  const auto [right, up, back] = camera_.axes();
  const QPointF origin(36, height() - 36);
  painter.setRenderHint(QPainter::Antialiasing);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const QPointF way(right[axis], -up[axis]);
    if (way.manhattanLength() < 0.2) continue;
    painter.setPen(QPen(QColor(kColors[axis]), 1.5));
    painter.drawLine(origin, origin + kLength * way);
    const QPointF tip = origin + kLength * way + 7 * way / std::hypot(way.x(), way.y());
    painter.drawText(QRectF(tip - QPointF(10, 11), QSizeF(20, 20)), Qt::AlignCenter, QString("xyz"[axis]));
  }
}

void SceneView::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.fillRect(rect(), QColor(kSky));
  painter.setPen(QColor(kCaption));
  painter.drawText(rect().adjusted(30, 0, -30, 0), Qt::AlignCenter | Qt::TextWordWrap, problem_);
  if (!scene_) return;
  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  painter.drawImage(rect(), image_);
  if (choices_->isHidden()) return;
  paintAxes(painter);
  const QRect inner = rect().adjusted(10, 10, -10, -8);
  painter.setPen(QColor(kCaption));
  painter.drawText(inner.adjusted(0, 0, 0, -painter.fontMetrics().height()), Qt::AlignBottom | Qt::AlignRight,
                   captionOf(*scene_));
  const QString hint = "Drag to turn · wheel to zoom · right-drag to move";
  if (painter.fontMetrics().horizontalAdvance(hint) < inner.width() - 60)
    painter.drawText(inner, Qt::AlignBottom | Qt::AlignRight, hint);
}

}  // namespace kiln::gui
