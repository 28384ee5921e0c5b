#include "app/gui/window/help_commands.h"

#include <QApplication>
#include <QMessageBox>
#include <QTextBrowser>

#include "app/gui/widgets/parts.h"
#include "app/gui/widgets/words.h"
#include "core/ipc/child.h"

namespace kiln::gui {
namespace {

void showPage(QWidget* window, const QString& page) {
  auto* browser = new QTextBrowser(window);
  browser->setWindowFlag(Qt::Window);
  browser->setAttribute(Qt::WA_DeleteOnClose);
  browser->setWindowTitle("Kiln Manual");
  browser->setObjectName("Manual page");
  browser->setOpenExternalLinks(true);
  browser->document()->setDocumentMargin(18);
  browser->addAction(command(browser, "Close the Manual", "", Qt::Key_Escape, [browser] { browser->close(); }));
  browser->setSource(QUrl::fromLocalFile(qt(dataFolder()) + "/docs/" + page));
  browser->resize(860, 680);
  browser->show();
}

}  // namespace

void addHelpCommands(QMenu& menu, QWidget* window) {
  const auto addPage = [&](const QString& text, const QString& page, const QKeySequence& keys = {}) {
    menu.addAction(command(&menu, text, "", keys, [=] { showPage(window, page); }));
  };
  addPage("&Getting Started", "getting-started.md", Qt::Key_F1);
  addPage("&How Do I…", "how-do-i.md");
  addPage("A&rguments and //@ Comments", "arguments.md");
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
