// Shows, above the line, the arguments of the call being typed.
#pragma once

#include <QLabel>

#include "app/gui/assist/adviser.h"

namespace kiln::gui {

// A declaration and its help as rich text, with `marked` in the declaration standing out.
QString explanationOf(const std::string& declaration, const std::string& help, const TextRange& marked = {});

class CallTipLabel : public QLabel {
public:
  CallTipLabel(CodeEditor& editor, Adviser& adviser);

  // It then follows the caret until that leaves the call.
  void open();

protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

private:
  void showTip(const CallTip& tip);
  void dismiss();

  CodeEditor& editor_;
  Adviser& adviser_;
  bool open_ = false;
};

}  // namespace kiln::gui
