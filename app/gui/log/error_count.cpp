#include "app/gui/log/error_count.h"

#include "app/gui/log/log_panel.h"
#include "app/gui/style/icons.h"
#include "app/gui/window/shell.h"

namespace kiln::gui {

ErrorCount::ErrorCount(LogPanel& log) {
  setObjectName("Error count");
  setToolTip("Show the Build Log");
  setIcon(gui::icon(Severity::Error));
  setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  connect(this, &QToolButton::clicked, &log, [&log] { Shell::bringForward(&log); });
  connect(&log, &LogPanel::errorsCounted, this, [this](int count) {
    errors_ = count;
    follow();
  });
  connect(qobject_cast<QDockWidget*>(log.parentWidget()), &QDockWidget::visibilityChanged, this, [this](bool seen) {
    logIsSeen_ = seen;
    follow();
  });
  follow();
}

void ErrorCount::follow() {
  setText(errors_ == 1 ? "1 error" : QString("%1 errors").arg(errors_));
  setVisible(errors_ > 0 && !logIsSeen_);
}

}  // namespace kiln::gui
