// Says how many errors the Build Log has while it cannot be seen, and brings it forward when clicked.
#pragma once

#include <QToolButton>

namespace kiln::gui {

class LogPanel;

class ErrorCount : public QToolButton {
public:
  // `log` is in its dock already.
  explicit ErrorCount(LogPanel& log);

private:
  void follow();

  int errors_ = 0;
  bool logIsSeen_ = false;
};

}  // namespace kiln::gui
