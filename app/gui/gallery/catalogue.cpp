#include "app/gui/gallery/catalogue.h"

#include <QDirIterator>
#include <QImageReader>
#include <QSettings>
#include <QStandardPaths>

#include <QBuffer>
#include "app/gui/document/saving.h"
#include "app/gui/widgets/parts.h"
#include "app/gui/widgets/words.h"
#include "core/base/files/files.h"
#include "core/base/ipc/child.h"
#include "core/base/model/error.h"
#include "core/code/preset/preset_file.h"

namespace kiln::gui {
namespace {

constexpr const char* kOwnFolderKey = "folders/presets";
constexpr const char* kSavedPresetsKey = "savedPresets";
constexpr QSize kThumbnailSize(320, 180);

QString thumbnailPathOf(const QFileInfo& preset) { return preset.dir().filePath(preset.completeBaseName() + ".jpg"); }

QImage asThumbnail(const QImage& picture) {
  if (picture.isNull()) return picture;
  QRect middle({}, kThumbnailSize.scaled(picture.size(), Qt::KeepAspectRatio).expandedTo({1, 1}));
  middle.moveCenter(picture.rect().center());
  return picture.copy(middle).scaled(kThumbnailSize, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
}

// Sorted, and no more than kMostInTopic: the user's folder may be their whole home.
QStringList codeFilesIn(const QString& folder, const std::stop_token& stop) {
  const QStringList suffixes{"kiln", "cl", "cu"};
  QStringList paths;
  QDirIterator files(folder, QDir::Files, QDirIterator::Subdirectories);
  while (!stop.stop_requested() && files.hasNext() && paths.size() < kMostInTopic) {
    const QFileInfo file = files.nextFileInfo();
    if (suffixes.contains(file.suffix().toLower())) paths << file.absoluteFilePath();
  }
  paths.sort(Qt::CaseInsensitive);
  return paths;
}

QStringList savedPresets() {
  QStringList paths = QSettings().value(kSavedPresetsKey).toStringList();
  paths.removeIf([](const QString& path) { return !QFileInfo::exists(path); });
  return paths;
}

// Adds the source files that it links to to `linked`.
void describePreset(GalleryEntry& entry, QSet<QString>& linked) {
  try {
    const Preset preset = loadPreset(entry.path.toStdString());
    entry.title = preset.title.empty() ? QFileInfo(entry.path).completeBaseName() : qt(preset.title).simplified();
    entry.description = qt(preset.description).simplified();
    for (const Source& source : sourcesOf(preset)) {
      if (!source.code) linked << QDir::cleanPath(qt(source.path));
    }
  } catch (const Error& error) {
    entry.description = error.what();
    entry.broken = true;
  }
}

void readTopic(const QString& topic, const QString& folder, const std::stop_token& stop, Catalogue& catalogue) {
  QStringList paths = codeFilesIn(folder, stop);
  if (paths.size() == kMostInTopic) catalogue.cutShort = true;
  if (topic == kOwnTopic) paths << savedPresets();
  paths.removeDuplicates();
  QSet<QString> linked;
  for (const QString& path : paths) {
    if (stop.stop_requested()) return;
    const QFileInfo file(path);
    GalleryEntry& entry = catalogue.entries.emplace_back(GalleryEntry{path, topic, file.fileName()});
    entry.thumbnail = asThumbnail(QImageReader(thumbnailPathOf(file)).read());
    if (file.suffix().toLower() == "kiln") describePreset(entry, linked);
    // A copy of an example keeps its title, so only the file's name tells two of them apart.
    const QString name = file.completeBaseName();
    const bool titleTells =
        entry.title.startsWith(QString(name).replace('-', ' '), Qt::CaseInsensitive) || entry.title.startsWith(name);
    if (topic == kOwnTopic && !titleTells) entry.title += " (" + name + ")";
  }
  // A source file has a card of its own only where no preset stands for it.
  std::erase_if(catalogue.entries, [&](const GalleryEntry& entry) {
    return entry.topic == topic && linked.contains(QDir::cleanPath(entry.path));
  });
}

}  // namespace

bool GalleryEntry::matches(const QString& search) const {
  const QString text = QStringList{title, description, topic, QFileInfo(path).completeBaseName()}.join(' ');
  return std::ranges::all_of(search.split(' ', Qt::SkipEmptyParts),
                             [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
}

QStringList galleryTopics() {
  return {"Generators", "Simulations", "Filters", "Scripts", "Course", "Tuning", "CUDA", kOwnTopic};
}

QString ownPresetFolder() {
  const QString usual = QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/kiln/presets";
  return QSettings().value(kOwnFolderKey, usual).toString();
}

void setOwnPresetFolder(const QString& folder) { QSettings().setValue(kOwnFolderKey, folder); }

void listAmongOwnPresets(const QString& path) {
  QStringList paths = QStringList{path} + savedPresets();
  paths.removeDuplicates();
  QSettings().setValue(kSavedPresetsKey, paths.mid(0, kMostInTopic));
}

Catalogue readCatalogue(const QString& ownFolder, const std::stop_token& stop) {
  Catalogue catalogue;
  for (const QString& topic : galleryTopics()) {
    const QString folder = topic == kOwnTopic ? ownFolder : qt(dataFolder()) + "/kernels/" + topic.toLower();
    readTopic(topic, folder, stop, catalogue);
  }
  return catalogue;
}

void keepCopy(Work work, const QString& name, const Picture& picture, const QString& folder) {
  if (!QDir().mkpath(folder)) throw Error("Cannot make the folder " + folder.toStdString() + ".");
  QFileInfo file(QDir(folder), name + ".kiln");
  for (int n = 2; file.exists() || QFile::exists(thumbnailPathOf(file)); ++n) {
    file = QFileInfo(QDir(folder), QString("%1-%2.kiln").arg(name, QString::number(n)));
  }
  saveAsEmbedded(std::move(work), file.filePath().toStdString());
  if (picture.width == 0) return;
  constexpr int kQuality = 90;
  QBuffer jpeg;
  if (asThumbnail(imageOf(picture)).save(&jpeg, "JPEG", kQuality))
    writeFile(thumbnailPathOf(file).toStdString(), jpeg.data().toStdString());
}

}  // namespace kiln::gui
