#include "app/gui/widgets/file_dialogs.h"

#include <QFileDialog>
#include <QSettings>

namespace kiln::gui {
namespace {

std::string pathFrom(QFileDialog& dialog, const QString& purpose, const QString& suggestion = {}) {
  const QString key = "folders/" + purpose;
  const QString documentKey = "foldersWereFor/" + purpose;
  const QString document = dialog.parentWidget()->windowFilePath();
  QString folder = QFileInfo(document).path();
  if (document.isEmpty() || QSettings().value(documentKey) == document)
    folder = QSettings().value(key, QDir::homePath()).toString();
  const QFileInfo suggested(suggestion);
  dialog.setDirectory(suggested.isAbsolute() ? suggested.path() : folder);
  dialog.selectFile(suggested.fileName());
  if (dialog.exec() != QDialog::Accepted) return {};
  const QString path = dialog.selectedFiles().at(0);
  QSettings().setValue(documentKey, document);
  QSettings().setValue(key, QFileInfo(path).path());
  return path.toStdString();
}

}  // namespace

std::string askToOpen(QWidget* parent, const QString& title, const QString& purpose, const QString& filter) {
  QFileDialog dialog(parent->window(), title, {}, filter);
  dialog.setFileMode(QFileDialog::ExistingFile);
  return pathFrom(dialog, purpose);
}

std::string askToSave(QWidget* parent, const QString& title, const QString& purpose, const QString& suggestion,
                      const QStringList& filters, QString* chosenFilter) {
  QFileDialog dialog(parent->window(), title);
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setNameFilters(filters);
  const auto follow = [&](const QString& filter) {
    dialog.setDefaultSuffix(filter.section("*.", 1, 1).remove(')').trimmed());
  };
  QObject::connect(&dialog, &QFileDialog::filterSelected, follow);
  follow(filters.at(0));
  std::string path = pathFrom(dialog, purpose, suggestion);
  if (chosenFilter != nullptr) *chosenFilter = dialog.selectedNameFilter();
  return path;
}

}  // namespace kiln::gui
