// The gallery's entries as cards, in as many columns as fit.
#pragma once

#include <QListWidget>

#include "app/gui/gallery/catalogue.h"

namespace kiln::gui {

class CardGrid : public QListWidget {
public:
  CardGrid();

  // Selects the first. `placeholder` is shown if there are none.
  void setEntries(std::vector<GalleryEntry> entries, const QString& placeholder);
  const GalleryEntry& entryAt(int row) const { return entries_.at(row); }
  QSize cardSize() const;

protected:
  void paintEvent(QPaintEvent* event) override;

private:
  std::vector<GalleryEntry> entries_;
  QString placeholder_;
};

}  // namespace kiln::gui
