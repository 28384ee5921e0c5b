#include "app/gui/record/recorder.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QPushButton>
#include <QSettings>
#include <QSpinBox>

#include "app/gui/document/document.h"
#include "app/gui/widgets/file_dialogs.h"
#include "app/gui/widgets/words.h"
#include "app/gui/workbench/live_work.h"
#include "app/gui/workbench/messages.h"
#include "core/data/media/video.h"
#include "core/run/live/live_session.h"

namespace kiln::gui {
namespace {

std::optional<Timeline> askForTimeline(QWidget* parent) {
  QDialog dialog(parent);
  dialog.setWindowTitle("Record");
  auto* form = new QFormLayout(&dialog);
  const auto field = [&](const QString& name, const QString& unit, double least, double most, double usual) {
    auto* box = new QDoubleSpinBox;
    box->setObjectName(name);
    box->setSuffix(unit);
    box->setRange(least, most);
    box->setValue(QSettings().value("record/" + name, usual).toDouble());
    form->addRow("&" + name, box);
    return box;
  };
  const std::array fields{field("Length", " s", 0.01, 86400, 5), field("Frame rate", " per second", 1, 240, 30),
                          field("Start time", " s", 0, 1e6, 0)};
  const auto timeline = [&] {
    const double fps = fields[1]->value();
    return Timeline{fields[2]->value(), std::max(qRound(fields[0]->value() * fps), 1), fps};
  };
  auto* summary = new Label({}, Tone::Muted);
  summary->setWordWrap(true);
  const auto summarise = [&] {
    summary->setText(
        QString("%L1 frames, from a restart. None is dropped, however long it takes.").arg(timeline().frames));
  };
  for (QDoubleSpinBox* box : fields) QObject::connect(box, &QDoubleSpinBox::valueChanged, summarise);
  summarise();
  form->addRow(summary);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  buttons->button(QDialogButtonBox::Ok)->setText("Choose a File…");
  QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
  form->addRow(buttons);
  dialog.setMinimumWidth(340);
  if (dialog.exec() != QDialog::Accepted) return std::nullopt;
  for (const QDoubleSpinBox* box : fields) QSettings().setValue("record/" + box->objectName(), box->value());
  return timeline();
}

}  // namespace

Recorder::Recorder(const Document& document, LiveSession& session, const LiveWork& live, Messages& messages,
                   const SceneView& scene)
    : document_(document),
      session_(session),
      live_(live),
      messages_(messages),
      scene_(scene),
      action_(command(this, "Recor&d…", "record", QKeySequence("Ctrl+Shift+R"), [this] { ask(); })),
      label_(new Label),
      progress_(new QProgressBar) {
  progress_->setObjectName("Recording progress");
  progress_->setFormat("%v of %m");
  progress_->setFixedWidth(180);
  setLayout(row({label_, progress_, toolButton("close", "Cancel the recording", [this] { tasks_.interrupt(); })}));
  hide();
}

void Recorder::ask() {
  const std::optional<Timeline> timeline = askForTimeline(window());
  if (!timeline) return;
  const QString path =
      qt(askToSave(this, "Record To", "recordings", QFileInfo(document_.title()).completeBaseName(),
                   {"MP4 video (*.mp4)", "WebM video (*.webm)", "Animated GIF (*.gif)", "Numbered PNG images (*.png)",
                    "Numbered OpenEXR, raw values (*.exr)", "Numbered NumPy, raw values (*.npy)"}));
  if (path.isEmpty()) return;
  Recording recording{.request = live_.request(),
                      .inputs = session_.inputs(),
                      .path = path.toStdString(),
                      .timeline = *timeline,
                      .frameLimit = session_.pool().timeLimit(),
                      .camera = scene_.camera(),
                      .reads = document_.filesRead()};
  if (isMoving(recording.path)) return start(recording);

  // The file dialog asked about "clip.png", which is not what will be written.
  const qsizetype dot = path.lastIndexOf('.');
  recording.path = QString(path).insert(dot, "%04d").toStdString();
  const QString first = QString(path).insert(dot, "0000");
  if (!QFileInfo::exists(first)) return start(recording);
  messages_.notify({"recording",
                    Severity::Warning,
                    "There are numbered images from " + QFileInfo(first).fileName() + " on already.",
                    {{"Replace them", [this, recording] { start(recording); }}}});
}

void Recorder::setBusy(bool busy) {
  setVisible(busy);
  action_->setEnabled(!busy);
}

void Recorder::start(const Recording& recording) {
  const QString name = fileNameOf(recording.path);
  const int frames = recording.timeline.frames;
  label_->setText("Recording " + name);
  progress_->setRange(0, frames);
  progress_->setValue(0);
  setBusy(true);
  messages_.withdraw("recording");
  tasks_.post(
      [this, recording](const std::stop_token& stop) {
        return record(recording, stop, [this](int done) { tasks_.tell([this, done] { progress_->setValue(done); }); });
      },
      [this, name, frames](const Diagnostics& warnings) {
        setBusy(false);
        messages_.say(QString("Recorded %L1 frames to ").arg(frames) + name + ".");
        if (!warnings.empty()) messages_.notify({"recording", Severity::Warning, qt(warnings[0].message)});
      },
      [this](const Error& error) {
        setBusy(false);
        if (error.fault() == Fault::Cancelled) messages_.say("The recording was cancelled.");
        messages_.report(error);
      });
}

}  // namespace kiln::gui
