// The Generated Code panel: what the compiler made of the kernels, beside what each pass costs. It works only while
// it can be seen.
#pragma once

#include <QCheckBox>
#include <QSplitter>
#include <QTreeWidget>

#include <QTimer>
#include "app/gui/generated/assembly_view.h"
#include "app/gui/widgets/label.h"
#include "app/gui/widgets/parts.h"
#include "core/run/live/request.h"
#include "core/run/live/task_queue.h"

namespace kiln {
class LiveSession;
}

namespace kiln::gui {

class Document;
class EditorArea;

class GeneratedPanel : public QSplitter {
public:
  GeneratedPanel(const Document& document, LiveSession& session, EditorArea& editors);
  QSize sizeHint() const override { return {600, 300}; }

protected:
  void paintEvent(QPaintEvent* event) override;
  void hideEvent(QHideEvent* event) override;

private:
  void refresh();
  void showCode(const Generated& generated);
  void makeMachineCode(const std::string& target);
  void showMachineCode();
  void showFailure(const Error& error);
  int addHeading(const std::string& name);
  void count(const std::shared_ptr<const Prepared>& prepared);
  void addFigures(int pass, const Figures& figures);

  LiveSession& session_;
  QTreeWidget* figures_;
  Label *form_, *status_;
  Dropdown* target_;
  QCheckBox* changes_;
  AssemblyView* code_;
  // For the chosen target: the present code, and the last that differed from it.
  std::optional<MachineCode> machine_, earlier_;
  std::shared_ptr<const Prepared> shown_;
  QTimer soon_;
  TaskQueue tasks_;
};

}  // namespace kiln::gui
