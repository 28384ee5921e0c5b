// Asks which program to capture from, and remembers the answer.
#pragma once

#include <QCheckBox>
#include <QDialog>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSpinBox>
#include <optional>

#include "app/gui/capture/program_run.h"

namespace kiln::gui {

class Label;

class CaptureDialog : public QDialog {
public:
  explicit CaptureDialog(QWidget* parent);

  // Nothing if it is cancelled.
  std::optional<ProgramRequest> ask();

private:
  QWidget* makeFolderRow();
  void restore();
  void remember() const;
  // Throws for a field that is wrong.
  ProgramRequest request() const;

  QLineEdit* command_ = new QLineEdit;
  QLineEdit* folder_ = new QLineEdit;
  QPlainTextEdit* environment_ = new QPlainTextEdit;
  QSpinBox* skip_ = new QSpinBox;
  QSpinBox* limit_ = new QSpinBox;
  QCheckBox* refusesBinaries_ = new QCheckBox("Refuse cached &binaries, so that it builds from source");
  Label* problem_;
};

}  // namespace kiln::gui
