#include "app/gui/style/dialog_style.h"

#include "app/gui/style/icons.h"

namespace kiln::gui {

QIcon DialogStyle::standardIcon(StandardPixmap which, const QStyleOption* option, const QWidget* widget) const {
  switch (which) {
    case SP_MessageBoxCritical: return icon(Severity::Error);
    case SP_MessageBoxWarning: return icon(Severity::Warning);
    case SP_MessageBoxInformation: return icon(Severity::Note);
    case SP_MessageBoxQuestion: return icon("question", &Colors::accent);
    case SP_ArrowBack: return icon("left");
    case SP_ArrowForward: return icon("right");
    case SP_FileDialogToParent: return icon("up");
    case SP_FileDialogNewFolder: return icon("plus");
    case SP_FileDialogListView: return icon("gallery");
    case SP_FileDialogDetailedView: return icon("list");
    case SP_ComputerIcon:
    case SP_DriveHDIcon: return icon("chip");
    case SP_DirIcon:
    case SP_DirHomeIcon:
    case SP_DirLinkIcon: return icon("open", &Colors::accent);
    case SP_FileIcon:
    case SP_FileLinkIcon: return icon("new", &Colors::muted);
    default: return QProxyStyle::standardIcon(which, option, widget);
  }
}

int DialogStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                           QStyleHintReturn* more) const {
  return hint == SH_DialogButtonBox_ButtonsHaveIcons ? 0 : QProxyStyle::styleHint(hint, option, widget, more);
}

}  // namespace kiln::gui
