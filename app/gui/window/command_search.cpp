#include "app/gui/window/command_search.h"

#include <QPointer>
#include <QRegularExpression>

#include "app/gui/widgets/finder.h"

namespace kiln::gui {
namespace {

void listCommands(QMenu& menu, const QString& path, std::vector<Finder::Entry>& entries) {
  // Some menus are filled only as they open.
  Q_EMIT menu.aboutToShow();
  for (QAction* action : menu.actions()) {
    if (action->isSeparator() || !action->isEnabled() || !action->isVisible()) continue;
    const QString title = action->text().replace(QRegularExpression("&(.)"), "\\1");
    if (action->menu() != nullptr) {
      listCommands(*action->menu(), path + " ▸ " + title, entries);
      continue;
    }
    const auto trigger = [kept = QPointer(action)] {
      if (kept) kept->trigger();
    };
    entries.push_back({title, path + "    " + action->shortcut().toString(QKeySequence::NativeText), trigger});
  }
}

}  // namespace

void searchCommands(QMenuBar& bar) {
  std::vector<Finder::Entry> entries;
  for (QAction* heading : bar.actions()) listCommands(*heading->menu(), heading->text().remove('&'), entries);
  new Finder(bar.window(), "Search the commands", std::move(entries));
}

}  // namespace kiln::gui
