// The breakpoints in the editors' margins, which stay with their lines as the text is edited, and the mark of the line
// that a work-item stands at.
#pragma once

#include <QPointer>

#include "app/gui/editor/code_editor.h"
#include "core/base/model/traced_program.h"

namespace kiln::gui {

class Breakpoints : public QObject {
  Q_OBJECT
public:
  // A click in its margin then sets or clears one.
  void adopt(CodeEditor* editor);

  // In the order in which they were set.
  std::vector<Breakpoint> all() const;
  // Lines count from 1.
  void toggle(CodeEditor* editor, int line);
  // Sets one if there is none, and returns its place in `all`.
  std::size_t ensure(CodeEditor* editor, int line);
  void setCondition(std::size_t index, const std::string& condition);
  void clear();

  // Line 0 takes the mark away.
  void markStep(const Location& where);

Q_SIGNALS:
  void changed();

private:
  struct Marked {
    QPointer<CodeEditor> editor;
    int handle = 0;
    std::string condition;

    int line() const { return editor != nullptr ? editor->markerLine(handle) + 1 : 0; }
  };

  void dropLost();

  std::vector<QPointer<CodeEditor>> editors_;
  std::vector<Marked> marked_;
};

}  // namespace kiln::gui
