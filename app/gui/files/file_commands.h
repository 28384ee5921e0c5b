// New, open and save, with the questions that keep work from being lost.
#pragma once

#include <QMenu>

#include "app/gui/workbench/workbench.h"

namespace kiln::gui {

class FileCommands : public QObject {
public:
  FileCommands(Workbench& workbench, QWidget* window);

  // Opens work that a killed Kiln left behind, else `path`, else the default preset.
  void start(const std::string& path);
  // Code and presets open; anything else becomes the kernel's input.
  void open(const std::string& path);
  // Offers to save. False if the user cancels, or the save fails.
  bool mayClose();
  void addCommands(QMenu& file);

private:
  Work workToSave() const;
  bool save();
  bool saveAs(bool presetOnly);
  void load(const std::string& path);
  void remember(const std::string& path);
  void listRecent(QMenu& menu);

  Workbench& workbench_;
  QWidget* window_;
};

}  // namespace kiln::gui
