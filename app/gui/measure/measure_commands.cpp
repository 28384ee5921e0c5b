#include "app/gui/measure/measure_commands.h"

#include "app/gui/measure/compare_panel.h"
#include "app/gui/measure/drivers_dialog.h"
#include "app/gui/measure/tuner_panel.h"
#include "app/gui/measure/versions_panel.h"

namespace kiln::gui {

void addMeasuring(Workbench& workbench, Shell& shell, Viewer& viewer) {
  auto* measurer = new Measurer(workbench, &shell);
  auto* devices = new ComparePanel(*measurer, viewer);
  auto* versions = new VersionsPanel(*measurer, viewer);
  auto* tuner = new TunerPanel(*measurer);
  shell.addPanel("Co&mpare", devices, Shell::Place::Bottom, false);
  shell.addPanel("&Versions", versions, Shell::Place::Bottom, false);
  shell.addPanel("T&uner", tuner, Shell::Place::Bottom, false);

  QMenu& tools = *shell.menus().tools;
  QAction* compare = command(&shell, "Co&mpare Devices", "gauge", {}, [devices] {
    Shell::bringForward(devices);
    devices->compareDevices();
  });
  tools.addSeparator();
  tools.addAction(compare);
  tools.addAction(command(&shell, "Pin as &Baseline", "pin", {}, [versions] {
    Shell::bringForward(versions);
    versions->pinPresent();
  }));
  tools.addAction(command(&shell, "T&une the Work-Group Size", "sliders", {}, [tuner] {
    Shell::bringForward(tuner);
    tuner->sweep();
  }));
  tools.addSeparator();
  shell.toolBar().addAction(compare);
  shell.menus().run->addAction(
      command(&shell, "Dri&vers…", "", {}, [&] { (new DriversDialog(workbench.devices(), &shell))->show(); }));
}

}  // namespace kiln::gui
