// Find and replace, in a strip under the editor.
#pragma once

#include <QLineEdit>
#include <QToolButton>

#include "app/gui/editor/code_editor.h"
#include "app/gui/widgets/label.h"

namespace kiln::gui {

class FindBar : public QWidget {
public:
  explicit FindBar(std::function<CodeEditor*()> editor);

  void open(bool replacing);
  void findNext(bool forwards);

protected:
  void keyPressEvent(QKeyEvent* event) override;

private:
  struct Match {
    int start, end;
  };
  std::optional<Match> search(int from, int to) const;
  void findFrom(int position, bool forwards);
  void replaceOne();
  void replaceAll();

  std::function<CodeEditor*()> editor_;
  QLineEdit *wanted_, *replacement_;
  QToolButton *matchCase_, *wholeWords_;
  QWidget* replaceRow_;
  Label* result_;
};

}  // namespace kiln::gui
