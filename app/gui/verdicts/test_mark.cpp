#include "app/gui/verdicts/test_mark.h"

#include "app/gui/style/icons.h"
#include "app/gui/verdicts/tester.h"

namespace kiln::gui {

TestMark::TestMark(const Tester& tester) {
  setObjectName("Test mark");
  setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  setToolTip("Whether the outputs are as expected. Click for the details.");
  connect(&tester, &Tester::changed, this, [this, &tester] { showOutcome(tester); });
  hide();
}

void TestMark::showOutcome(const Tester& tester) {
  const auto say = [this](const QString& word, const QIcon& mark) {
    if (word == text()) return;
    setText(word);
    setIcon(mark);
  };
  setVisible(tester.outcome() != Tester::Outcome::Untested);
  switch (tester.outcome()) {
    case Tester::Outcome::Passes: return say("pass", gui::icon("check", &Colors::good));
    case Tester::Outcome::Fails: return say("fail", gui::icon(Severity::Error));
    case Tester::Outcome::Broken: return say("no test", gui::icon(Severity::Warning));
    case Tester::Outcome::Pending: return say("…", {});
    case Tester::Outcome::Untested: return;
  }
}

}  // namespace kiln::gui
