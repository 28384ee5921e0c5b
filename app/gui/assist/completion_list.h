// The list of names that opens under the word being typed.
#pragma once

#include <QTreeWidget>

#include "app/gui/assist/adviser.h"

namespace kiln::gui {

// It lies over its editor, which keeps the keyboard.
class CompletionList : public QTreeWidget {
public:
  CompletionList(CodeEditor& editor, Adviser& adviser);

  // Opens the list even before the word's first letters.
  void demand();

protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

private:
  int wordStart() const;
  void followTyping(int character);
  void open(bool demanded);
  void narrow();
  void place();
  void accept();
  void dismiss();
  bool takeKey(int key);

  CodeEditor& editor_;
  Adviser& adviser_;
  int start_ = -1;  // of the word that `symbols_` are for
  std::vector<Symbol> symbols_;
};

}  // namespace kiln::gui
