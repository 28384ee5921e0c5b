#include "app/gui/export/export_dialog.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QLabel>
#include <QPushButton>
#include <QSettings>

#include "app/gui/widgets/parts.h"

namespace kiln::gui {
namespace {

constexpr const char* kPlace = "folders/export";

QDir lastPlace() { return QSettings().value(kPlace, QDir::homePath()).toString(); }

}  // namespace

ExportDialog::ExportDialog(QWidget* parent, const QString& title, const QString& explanation, const QString& name)
    : QDialog(parent) {
  setWindowTitle(title);
  auto* words = new QLabel(explanation);
  words->setWordWrap(true);
  folder_->setObjectName("export folder");
  folder_->setText(lastPlace().filePath(name));
  folder_->setMinimumWidth(44 * fontMetrics().averageCharWidth());
  QToolButton* browse = toolButton("open", "Choose where the folder goes", [this] {
    const QFileInfo now(QDir::cleanPath(folder_->text()));
    const QString place = QFileDialog::getExistingDirectory(this, "Where the Folder Goes", now.path());
    if (!place.isEmpty()) folder_->setText(QDir(place).filePath(now.fileName()));
  });
  auto* label = new QLabel("&Folder");
  label->setBuddy(folder_);
  form_->addRow(label, row({folder_, browse}));

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(folder_, &QLineEdit::textChanged, buttons, [buttons](const QString& text) {
    buttons->button(QDialogButtonBox::Save)->setEnabled(!text.trimmed().isEmpty());
  });
  auto* layout = new QVBoxLayout(this);
  layout->setSpacing(12);
  layout->addWidget(words);
  layout->addLayout(form_);
  layout->addWidget(buttons);
  layout->setSizeConstraint(QLayout::SetFixedSize);
}

void ExportDialog::addRow(const QString& label, QWidget* field) {
  form_->insertRow(form_->rowCount() - 1, label, field);
}

std::string ExportDialog::ask() {
  folder_->setFocus();
  if (exec() != QDialog::Accepted) return {};
  QString typed = folder_->text();
  if (typed.startsWith("~/")) typed.replace(0, 1, QDir::homePath());
  const QString path = QDir::cleanPath(lastPlace().absoluteFilePath(typed));
  QSettings().setValue(kPlace, QFileInfo(path).path());
  return path.toStdString();
}

}  // namespace kiln::gui
