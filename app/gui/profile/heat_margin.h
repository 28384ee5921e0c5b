// A strip in an editor's margin with each line's share of the cost, and marks for its troubles.
#pragma once

#include <QPointer>

#include "app/gui/editor/code_editor.h"
#include "app/gui/profile/warp_card.h"

namespace kiln::gui {

class HeatMargin : public QWidget {
public:
  explicit HeatMargin(CodeEditor* editor);

  // Takes those that are about its editor's text. With none of them, the strip goes. Each stays with its line as the
  // text is edited.
  void setLines(const std::vector<LineProfile>& lines);
  // Stale bars are paler.
  void setStale(bool stale);

private:
  void paintEvent(QPaintEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void hideEvent(QHideEvent* event) override;

  void followEditor();
  QRect rowOf(int handle) const;
  void paintLine(QPainter& painter, const LineProfile& line, const QRect& row) const;
  void showCard(int handle);

  CodeEditor* editor_;
  std::map<int, LineProfile> lines_;  // by the handle of a marker
  double hottest_ = 1;
  bool stale_ = false;
  int pointed_ = -1;
  QPointer<WarpCard> card_;
};

}  // namespace kiln::gui
