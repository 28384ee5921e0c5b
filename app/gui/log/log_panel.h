// The Build log panel: diagnostics to click on, and the driver's own words behind them.
#pragma once

#include <QPlainTextEdit>
#include <QStackedWidget>
#include <QTreeWidget>

#include "app/gui/widgets/label.h"
#include "core/run/live/request.h"

namespace kiln {
class LiveSession;
}

namespace kiln::gui {

class Document;

class LogPanel : public QWidget {
  Q_OBJECT
public:
  LogPanel(const Document& document, LiveSession& session);
  QSize sizeHint() const override { return {600, 110}; }

  // On the result, after the other messages.
  void setRemark(const std::optional<Diagnostic>& remark);

Q_SIGNALS:
  // The user wants to see this place in the code.
  void placeChosen(const kiln::Location& where);
  // The user wants to know which line made the NaN or the infinity.
  void originWanted();
  void errorsCounted(int count);

private:
  void follow();
  void copyMessages() const;
  void addRow(const Diagnostic& diagnostic);
  void summarise(const Prepared& prepared);

  const Document& document_;
  LiveSession& session_;
  Label* summary_;
  QTreeWidget* list_;
  QPlainTextEdit* raw_;
  Diagnostics shown_, ofFrame_;
  std::optional<Diagnostic> remark_;
};

}  // namespace kiln::gui
