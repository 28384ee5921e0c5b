// Kiln's window. It only wires: each panel gets the parts of the workbench, and the other panels, that it uses.
#pragma once

#include "app/gui/editor/editor_area.h"
#include "app/gui/files/file_commands.h"
#include "app/gui/viewer/viewer.h"
#include "app/gui/window/shell.h"

namespace kiln::gui {

class DeviceBox;
class DifferenceBar;
class Gallery;
class Workbench;

class MainWindow : public Shell {
public:
  // The workbench must outlive the window. `file` and `device` are as on the command line, and may be empty.
  MainWindow(Workbench& workbench, const std::string& file, const std::string& device);

  EditorArea& editors() { return *editors_; }
  Viewer& viewer() { return *viewer_; }

protected:
  void changeEvent(QEvent* event) override;
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

private:
  void addCommands();
  void addDeviceBox();
  void addFeatures();
  void addCourse();
  void addMotion();
  void addLayouts();
  void addMeasuring(DifferenceBar& differences);
  void browseGallery();
  void followWorkbench();

  Workbench& workbench_;
  EditorArea* editors_;
  Viewer* viewer_;
  FileCommands* files_;
  DeviceBox* deviceBox_ = nullptr;
  Gallery* gallery_ = nullptr;
};

}  // namespace kiln::gui
