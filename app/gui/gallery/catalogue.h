// The presets that come with Kiln and those in the user's folder, as the gallery lists them. Only their descriptions
// and thumbnails are read: no code is built or run.
#pragma once

#include <QImage>
#include <stop_token>

#include "app/gui/document/document.h"
#include "core/base/model/view.h"

namespace kiln::gui {

constexpr const char* kOwnTopic = "My presets";
constexpr int kMostInTopic = 500;

struct GalleryEntry {
  QString path;
  QString topic;
  QString title;
  QString description;  // or why it cannot be opened
  bool broken = false;
  QImage thumbnail;  // null if it has none

  // Whether every word of `search` occurs in its texts or its file's name.
  bool matches(const QString& search) const;
};

struct Catalogue {
  std::vector<GalleryEntry> entries;
  bool cutShort = false;  // a folder has kMostInTopic files, or more
};

// In the order in which they are shown, the user's own last.
QStringList galleryTopics();

QString ownPresetFolder();
void setOwnPresetFolder(const QString& folder);
// For one that was saved in any folder. It is listed for as long as its file is there.
void listAmongOwnPresets(const QString& path);

// Blocks, so it belongs on a TaskQueue.
Catalogue readCatalogue(const QString& ownFolder, const std::stop_token& stop);

// Saves `work` in `folder` under a name that is not taken, with its code inside it and `picture` as its thumbnail.
// It blocks too.
void keepCopy(Work work, const QString& name, const Picture& picture, const QString& folder);

}  // namespace kiln::gui
