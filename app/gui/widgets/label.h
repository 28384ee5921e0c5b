// A label that shows plain text only, and never forces its window to grow.
#pragma once

#include <QLabel>

namespace kiln::gui {

enum class Tone { Plain, Muted, Error, Warning, Good, Heading, Figure };

class Label : public QLabel {
public:
  // Text that does not fit is cut short, with all of it in a tool tip, unless word wrap is on.
  explicit Label(const QString& text = {}, Tone tone = Tone::Plain, QWidget* parent = nullptr);
  void setTone(Tone tone);
  QSize minimumSizeHint() const override;

protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
};

}  // namespace kiln::gui
