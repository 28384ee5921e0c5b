// Generated code as text. Where its lines are known to come from lines of the source, each leads to the other.
#pragma once

#include <QPlainTextEdit>

#include "core/tools/debug/code_changes.h"

namespace kiln::gui {

class AssemblyView : public QPlainTextEdit {
  Q_OBJECT
public:
  AssemblyView();

  void showText(const std::string& text);
  void showLines(std::vector<ChangedLine> lines);
  // Marks the instructions that come from a line of the source, and brings the first of them into view.
  void follow(const Location& where);

Q_SIGNALS:
  void placeChosen(const kiln::Location& where);

protected:
  void mouseReleaseEvent(QMouseEvent* event) override;

private:
  void replaceText(QString text, bool isCut);
  void mark();
  bool isFollowed(const ChangedLine& line) const;

  std::vector<ChangedLine> lines_;
  Location followed_;
};

}  // namespace kiln::gui
