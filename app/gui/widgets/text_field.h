// A line of text that is handed on when the user has finished with it, and is never changed under their hands.
#pragma once

#include <QLineEdit>
#include <functional>
#include <string>

namespace kiln::gui {

class TextField : public QLineEdit {
public:
  TextField(const QString& name, const QString& placeholder, const std::function<void(const std::string&)>& entered);

  void follow(const QString& text);
  // Marks a field that has to be filled in.
  void setWanted(bool wanted);
  // Makes Up and Down call `step` with 1 and -1.
  void setStepper(std::function<void(int)> step) { step_ = std::move(step); }

protected:
  void keyPressEvent(QKeyEvent* event) override;
  bool event(QEvent* event) override;

private:
  QString followed_;
  std::function<void(int)> step_;
};

}  // namespace kiln::gui
