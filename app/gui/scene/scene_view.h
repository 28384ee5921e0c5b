// Points, a mesh or a volume, which the pointer and the keys can turn, move and zoom.
#pragma once

#include "app/gui/scene/scene_choices.h"
#include "core/data/display/scene.h"
#include "core/run/live/request.h"
#include "core/run/live/task_queue.h"

namespace kiln {
class Player;
}

namespace kiln::gui {

class Document;
class Messages;
class PresetEdits;

class SceneView : public QWidget {
public:
  SceneView(const Document& document, const Player& player, PresetEdits& edits, Messages& messages);

  QSize minimumSizeHint() const override { return {}; }
  void setValues(const RawValues& values, const View& view);
  // Frames the scene again, and goes on doing so if it grows or shrinks out of sight.
  void fit();
  // With nothing but the scene on it.
  void setBare(bool bare);
  const Camera& camera() const { return camera_; }
  // The scene as it was last drawn.
  const QImage& image() const { return image_; }

protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

private:
  void follow(Scene scene);
  void orbit(const QPointF& pixels);
  void pan(const QPointF& pixels);
  void zoom(double steps);
  void redraw();
  void work();
  void makeScene();
  void draw();
  void paintAxes(QPainter& painter) const;

  const Player& player_;
  Messages& messages_;
  SceneChoices* choices_;
  View view_;
  QString problem_;  // why the values make no scene
  std::optional<RawValues> waiting_;
  std::string name_;
  std::shared_ptr<const Scene> scene_;
  Camera camera_;
  bool framed_ = false;
  bool placed_ = false;    // by the user, who has zoomed or panned
  bool outdated_ = false;  // the scene or the camera has changed since `image_` was drawn
  QImage image_;
  QPointF grabbed_;
  TaskQueue tasks_;
};

}  // namespace kiln::gui
