// Asks where an export goes and, for a program, what it is written in.
#pragma once

#include <QDialog>
#include <QFormLayout>
#include <QLineEdit>

namespace kiln::gui {

class ExportDialog : public QDialog {
public:
  // `name` is the folder's, in the place last used.
  ExportDialog(QWidget* parent, const QString& title, const QString& explanation, const QString& name);

  // The rows go above the folder's.
  void addRow(const QString& label, QWidget* field);
  // The folder, or nothing if it is cancelled.
  std::string ask();

private:
  QFormLayout* form_ = new QFormLayout;
  QLineEdit* folder_ = new QLineEdit;
};

}  // namespace kiln::gui
