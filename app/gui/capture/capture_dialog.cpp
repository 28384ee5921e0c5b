#include "app/gui/capture/capture_dialog.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QSettings>

#include "app/gui/style/theme.h"
#include "app/gui/widgets/label.h"
#include "app/gui/widgets/parts.h"
#include "app/gui/widgets/words.h"

namespace kiln::gui {
namespace {

Environment variablesIn(const QString& text) {
  Environment variables;
  for (const QString& line : text.split('\n')) {
    const QString entry = line.trimmed();
    if (entry.isEmpty()) continue;
    const QString name = entry.section('=', 0, 0).trimmed();
    if (!entry.contains('=') || name.isEmpty() || name.contains(' '))
      throw Error("Each line of the environment is NAME=VALUE, but one is '" + entry.toStdString() + "'.");
    variables[name.toStdString()] = entry.section('=', 1).toStdString();
  }
  return variables;
}

}  // namespace

CaptureDialog::CaptureDialog(QWidget* parent) : QDialog(parent), problem_(new Label({}, Tone::Error)) {
  setWindowTitle("Capture from a Program");
  auto* words =
      new Label("Kiln runs the program as it is, times its OpenCL kernels, and keeps a launch of each with its data.");
  words->setWordWrap(true);
  command_->setObjectName("command");
  command_->setPlaceholderText("As you would type it in a terminal");
  command_->setMinimumWidth(70 * fontMetrics().averageCharWidth());
  environment_->setObjectName("environment");
  environment_->setPlaceholderText("NAME=VALUE, one to a line");
  environment_->setFixedHeight(5 * fontMetrics().height());
  environment_->setTabChangesFocus(true);
  for (QWidget* typed : std::initializer_list<QWidget*>{command_, environment_}) typed->setFont(codeFont());
  skip_->setRange(0, std::numeric_limits<int>::max());
  skip_->setSuffix(" launches of each kernel");
  limit_->setRange(1, 1 << 20);
  limit_->setSuffix(" MiB of data");
  refusesBinaries_->setToolTip("A program that has only a binary will then fail.");
  problem_->setWordWrap(true);
  problem_->hide();

  auto* form = new QFormLayout;
  form->addRow("&Command", command_);
  form->addRow("&Folder", makeFolderRow());
  form->addRow("&Environment", environment_);
  form->addRow("&Skip", skip_);
  form->addRow("&Keep at most", limit_);
  form->addRow("", refusesBinaries_);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  buttons->button(QDialogButtonBox::Ok)->setText("Run");
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(buttons, &QDialogButtonBox::accepted, this, [this] {
    try {
      request();
      accept();
    } catch (const Error& error) {
      problem_->setText(qt(error.what()));
      problem_->show();
    }
  });
  QVBoxLayout* layout = column({words, problem_, buttons}, 12);
  layout->insertLayout(1, form);
  layout->setContentsMargins(12, 12, 12, 12);
  setLayout(layout);
  restore();
}

QWidget* CaptureDialog::makeFolderRow() {
  folder_->setObjectName("folder");
  QToolButton* browse = toolButton("open", "Choose the folder that it runs in", [this] {
    const QString chosen = QFileDialog::getExistingDirectory(this, "Where the Program Runs", folder_->text());
    if (!chosen.isEmpty()) folder_->setText(chosen);
  });
  auto* both = new QWidget;
  both->setLayout(row({folder_, browse}));
  both->setFocusProxy(folder_);
  return both;
}

void CaptureDialog::restore() {
  const QSettings settings;
  command_->setText(settings.value("capture/command").toString());
  folder_->setText(settings.value("capture/folder", QDir::currentPath()).toString());
  environment_->setPlainText(settings.value("capture/environment").toString());
  skip_->setValue(settings.value("capture/skip").toInt());
  limit_->setValue(settings.value("capture/mebibytes", static_cast<int>(CaptureSettings::kUsualMebibytes)).toInt());
  refusesBinaries_->setChecked(settings.value("capture/refusesBinaries").toBool());
}

void CaptureDialog::remember() const {
  QSettings settings;
  settings.setValue("capture/command", command_->text());
  settings.setValue("capture/folder", folder_->text());
  settings.setValue("capture/environment", environment_->toPlainText());
  settings.setValue("capture/skip", skip_->value());
  settings.setValue("capture/mebibytes", limit_->value());
  settings.setValue("capture/refusesBinaries", refusesBinaries_->isChecked());
}

ProgramRequest CaptureDialog::request() const {
  ProgramRequest request{command_->text().trimmed(), folder_->text(), variablesIn(environment_->toPlainText())};
  if (request.command.isEmpty()) throw Error("Type the command that starts the program.");
  if (request.folder == "~" || request.folder.startsWith("~/")) request.folder.replace(0, 1, QDir::homePath());
  if (!QFileInfo(request.folder).isDir()) throw Error("There is no folder '" + request.folder.toStdString() + "'.");
  request.settings.skip = skip_->value();
  request.settings.mostMebibytes = limit_->value();
  request.settings.refusesBinaries = refusesBinaries_->isChecked();
  return request;
}

std::optional<ProgramRequest> CaptureDialog::ask() {
  command_->setFocus();
  if (exec() != QDialog::Accepted) return std::nullopt;
  remember();
  return request();
}

}  // namespace kiln::gui
