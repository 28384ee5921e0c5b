// The Tests panel: what each output is held against, and how it fares.
#pragma once

#include <QPushButton>
#include <QTreeWidget>

#include "app/gui/verdicts/tester.h"
#include "app/gui/widgets/label.h"

namespace kiln::gui {

class DifferenceBar;
class Document;
class Messages;
class PresetEdits;

class TestsPanel : public QWidget {
public:
  TestsPanel(const Document& document, LiveSession& session, PresetEdits& edits, Messages& messages, Tester& tester,
             DifferenceBar& differences);

  // Writes the outputs to a new file beside the document, and makes that their reference.
  void keepAsReference();
  QSize sizeHint() const override { return {800, 190}; }

private:
  void list();
  QString summary() const;
  const Agreement* agreementToShow() const;
  void showDifference();
  void takeAsReference(const std::string& path, const NamedArrays& outputs);

  const Document& document_;
  LiveSession& session_;
  PresetEdits& edits_;
  Messages& messages_;
  Tester& tester_;
  DifferenceBar& differences_;
  Label* status_;
  QPushButton *keep_, *where_;
  QTreeWidget* table_;
  TaskQueue tasks_;
};

}  // namespace kiln::gui
