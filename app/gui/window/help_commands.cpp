#include "app/gui/window/help_commands.h"

#include <QApplication>
#include <QMessageBox>

#include "app/gui/widgets/parts.h"
#include "app/gui/window/manual.h"

namespace kiln::gui {

void addHelpCommands(QMenu& menu, QWidget* window) {
  const auto addPage = [&](const QString& text, const QString& page, const QKeySequence& keys = {}) {
    menu.addAction(command(&menu, text, "", keys, [=] { showManual(window, page); }));
  };
  addPage("&Getting Started", "getting-started.md", Qt::Key_F1);
  addPage("&How Do I…", "how-do-i.md");
  addPage("A&rguments and //@ Comments", "arguments.md");
  addPage("&Capturing from a Program", "capture.md");
  addPage("&Motion and Sound", "motion.md");
  addPage("Glossar&y", "glossary.md");
  addPage("From G&LSL", "glsl.md");
  addPage("The &Window and Its Shortcuts", "window.md");
  menu.addSeparator();
  menu.addAction(command(&menu, "&About Kiln", "", {}, [window] {
    QMessageBox::about(
        window, "About Kiln",
        "<h3>Kiln " + QApplication::applicationVersion() +
            "</h3><p>A playground for OpenCL kernels.</p><p>The program is free software under the GNU GPL, "
            "version 3. The gallery's kernels are under the MIT licence, and yours to take.</p>");
  }));
}

}  // namespace kiln::gui
