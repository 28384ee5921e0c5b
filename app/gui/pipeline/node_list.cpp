#include "app/gui/pipeline/node_list.h"

#include <QDir>

#include "app/gui/widgets/words.h"
#include "core/base/files/files.h"
#include "core/base/ipc/child.h"
#include "core/code/preset/preset_file.h"

namespace kiln::gui {
namespace {

QFileInfoList shippedFiles(const QString& folder, const QString& pattern) {
  return QDir(qt(dataFolder()) + "/kernels/" + folder).entryInfoList({pattern});
}

}  // namespace

std::vector<NodeOffer> basicNodes() {
  std::vector<NodeOffer> offers;
  for (const QFileInfo& file : shippedFiles("nodes", "*.cl")) {
    const std::string path = file.filePath().toStdString();
    QString title = file.completeBaseName();
    title[0] = title[0].toUpper();
    offers.push_back({title, qt(readFile(path)).section('\n', 0, 0).remove("//").trimmed(), path});
  }
  return offers;
}

std::vector<NodeOffer> galleryNodes() {
  std::vector<NodeOffer> offers;
  for (const char* folder : {"filters", "generators", "simulations"}) {
    for (const QFileInfo& file : shippedFiles(folder, "*.kiln")) {
      const std::string path = file.filePath().toStdString();
      const Preset preset = loadPreset(path);
      if (preset.script.empty() && !preset.view.isIn3d())
        offers.push_back({qt(preset.title), qt(preset.description).simplified(), path});
    }
  }
  return offers;
}

}  // namespace kiln::gui
