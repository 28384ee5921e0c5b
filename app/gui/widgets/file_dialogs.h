// File dialogs. They start beside the window's document, or where the last one for the same `purpose` ended if that was
// for this document too, or it has no file. They return nothing if cancelled.
#pragma once

#include <QWidget>
#include <string>

namespace kiln::gui {

constexpr const char* kInputFilter =
    "Pictures, data and video (*.png *.jpg *.jpeg *.tif *.tiff *.bmp *.webp *.ppm *.pgm *.exr *.pfm *.hdr *.npy *.npz "
    "*.csv *.tsv *.bin *.raw *.ply *.obj *.gif *.mp4 *.webm *.mov *.mkv *.avi);;All files (*)";

std::string askToOpen(QWidget* parent, const QString& title, const QString& purpose, const QString& filter);

// A name typed without an extension takes that of the chosen filter, which is "Words (*.ext)".
// `suggestion` is a name, or a whole path.
std::string askToSave(QWidget* parent, const QString& title, const QString& purpose, const QString& suggestion,
                      const QStringList& filters, QString* chosenFilter = nullptr);

}  // namespace kiln::gui
