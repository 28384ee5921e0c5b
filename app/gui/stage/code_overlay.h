// The editor's text, laid over the picture. It has no text of its own: keys go to the editor, and it shows the result.
#pragma once

#include <QWidget>

namespace kiln::gui {

class CodeEditor;
class EditorArea;

class CodeOverlay : public QWidget {
public:
  CodeOverlay(const EditorArea& editors, QWidget* parent);

protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

private:
  void paintLine(QPainter& painter, const CodeEditor& editor, int line, const QPoint& topLeft) const;

  const EditorArea& editors_;
  int firstLine_ = 0;
};

}  // namespace kiln::gui
