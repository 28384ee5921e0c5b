// A list that narrows as the user types, from which Return takes one.
#pragma once

#include <QFrame>
#include <QLineEdit>
#include <QTreeWidget>
#include <functional>

namespace kiln::gui {

// It deletes itself when it closes.
class Finder : public QFrame {
public:
  struct Entry {
    QString title;
    QString detail;
    std::function<void()> act;
  };

  // It opens at once, near the top of `parent`'s window, with `typed` in its field.
  Finder(QWidget* parent, const QString& prompt, std::vector<Entry> entries, const QString& typed = {});

protected:
  void keyPressEvent(QKeyEvent* event) override;

private:
  void narrow();
  void take(const QTreeWidgetItem* item);

  std::vector<Entry> entries_;
  QLineEdit* field_;
  QTreeWidget* list_;
};

}  // namespace kiln::gui
