// Runs the present work on the ticked devices, at one point or over a sweep, and ranks them.
#pragma once

#include <QLineEdit>
#include <QListWidget>

#include "app/gui/measure/results_view.h"

namespace kiln::gui {

class Devices;
class Document;
class PresetEdits;

class ComparePanel : public QWidget {
public:
  ComparePanel(const Document& document, Devices& devices, PresetEdits& edits, Measurer& measurer, OutputViews views);

  void compareDevices();
  // For the device dropdown: compares them all, briefly, unless that has been done for the present work.
  void survey();
  void endSurvey();
  bool isSurveying() const;
  QSize sizeHint() const override { return {800, 280}; }

private:
  QWidget* makeForm(const Document& document, PresetEdits& edits);
  void listDevices();
  void clear();
  void measure(std::vector<Candidate> candidates, Seconds budget, const std::vector<Point>& points = {{}});

  Devices& devices_;
  Measurer& measurer_;
  MeasureBar* bar_;
  QListWidget* list_;
  QLineEdit* sweep_;
  ResultsView* results_;
  std::vector<DeviceInfo> listed_;
  bool surveying_ = false;
};

}  // namespace kiln::gui
