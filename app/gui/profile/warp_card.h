// What pops up beside a line's heat bar: its figures, a warp's lanes over what they touch, and what would help.
#pragma once

#include <QFrame>

#include "core/tools/profile/hints.h"

namespace kiln::gui {

const QColor& colorOf(LineTrouble trouble);

class WarpCard : public QFrame {
public:
  // It is a window of its own, which goes with `owner`.
  WarpCard(const LineProfile& line, QWidget* owner);
  // Within the screen.
  void showAt(const QPoint& onScreen);
};

}  // namespace kiln::gui
