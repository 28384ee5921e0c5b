// The pass or fail mark that stands beside the time. It is hidden while no output has a test.
#pragma once

#include <QToolButton>

namespace kiln::gui {

class Tester;

class TestMark : public QToolButton {
public:
  explicit TestMark(const Tester& tester);

private:
  void showOutcome(const Tester& tester);
};

}  // namespace kiln::gui
