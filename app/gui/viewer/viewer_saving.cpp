// Saves what the viewer shows, as a picture or as raw values.
#include <QTimer>

#include "app/gui/document/document.h"
#include "app/gui/scene/scene_view.h"
#include "app/gui/viewer/viewer.h"
#include "app/gui/widgets/file_dialogs.h"
#include "app/gui/widgets/words.h"
#include "app/gui/workbench/live_work.h"
#include "app/gui/workbench/messages.h"
#include "core/base/model/data_path.h"
#include "core/base/model/text.h"
#include "core/data/media/media.h"
#include "core/run/live/live_session.h"
#include "core/run/session/filming.h"
#include "core/run/session/saving.h"

namespace kiln::gui {
namespace {

struct SeenScene {
  SceneArrays arrays;
  View view;
  Camera camera;

  bool isWrittenAsAMesh(const std::string& path) const {
    return view.mode == ViewMode::Mesh && dataKindOf(path) == DataKind::Vertices;
  }
};

}  // namespace

// The values are taken first, so that the file holds the frame that was on screen and not one after the dialog.
void Viewer::savePicture() {
  if (substitute_) return saveValues({}, {{"values", substitute_->values}});
  Player& player = session_.player();
  const Plan plan = player.frame().source ? player.frame().source->plan : Plan();
  // The dialog waits for the player to have finished its answer.
  const auto saveSoon = [this, plan](const NamedArrays& values) {
    QTimer::singleShot(0, this, [this, plan, values] { saveValues(plan, values); });
  };
  const auto report = [this](const Error& error) { messages_.report(error); };
  // With no worker, only the shown values are still to be had.
  std::vector<std::string> names{player.frame().name};
  if (player.mayRun()) names = outputsWith(player.frame().name, plan);
  player.fetchAll(names, this, saveSoon, report);
}

void Viewer::saveValues(const Plan& plan, const NamedArrays& values) {
  std::optional<SeenScene> scene;
  const View& view = session_.player().frame().view;
  const std::optional<RawValues>& raw = session_.player().values();
  if (!substitute_ && raw && (view.mode == ViewMode::Mesh || view.mode == ViewMode::Volume))
    scene = {raw->scene(), view, scene_->camera()};
  const QString deepPng = "PNG, 16 bits (*.png)";
  const QStringList filters{"PNG (*.png)",
                            deepPng,
                            "JPEG (*.jpg)",
                            "TIFF (*.tif)",
                            "OpenEXR, raw values (*.exr)",
                            "NumPy, raw values (*.npy)",
                            "NumPy, every output (*.npz)",
                            "Table (*.csv)",
                            "Table with tabs (*.tsv)",
                            "The device's own bytes (*.bin)",
                            "Portable float map (*.pfm)",
                            "Radiance (*.hdr)",
                            "Vertices (*.ply)",
                            "Vertices (*.obj)"};
  const QString name = QFileInfo(document_.title()).completeBaseName();
  QString filter;
  const std::string path = askToSave(this, "Save the Picture", "pictures", name, filters, &filter);
  if (path.empty()) return;
  const auto save = [=, deep = filter == deepPng, reads = document_.filesRead()](const std::stop_token&) {
    if (scene && scene->isWrittenAsAMesh(path)) {
      writeMesh(path, scene->arrays, reads);
      return std::vector<std::string>();
    }
    if (scene && isMadeToBeLookedAt(path))
      return writeArray(path, Filming(scene->view, scene->camera).frameOf(scene->arrays), false, reads);
    return saveResources(path, plan, values, deep, reads);
  };
  saving_.post(
      save,
      [this, path](std::vector<std::string> notes) {
        if (live_.previewScale() != 1) notes.emplace_back("It has the preview's size.");
        messages_.say("Saved " + fileNameOf(path) + ". " + qt(joined(notes, " ")));
      },
      [this](const Error& error) { messages_.report(error); });
}

}  // namespace kiln::gui
