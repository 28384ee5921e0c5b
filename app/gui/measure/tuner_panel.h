// Sweeps local sizes and defines on the present device, and applies the winner to the preset.
#pragma once

#include "app/gui/measure/chart_pages.h"
#include "app/gui/measure/heat_map.h"
#include "app/gui/measure/measure_bar.h"
#include "app/gui/measure/tuner_form.h"

namespace kiln {
class LiveSession;
}

namespace kiln::gui {

class Devices;
class Document;
class PresetEdits;

class TunerPanel : public QWidget {
public:
  TunerPanel(const Document& document, const LiveSession& session, const Devices& devices, PresetEdits& edits,
             Measurer& measurer);

  void sweep();
  QSize sizeHint() const override { return {800, 310}; }

private:
  void followPreset();
  void clear();
  void conclude(const TuneReport& report);
  void save();

  const Devices& devices_;
  PresetEdits& edits_;
  Measurer& measurer_;
  MeasureBar* bar_;
  TunerForm* form_;
  QPushButton *apply_, *forget_;
  Label* stored_;
  HeatMap* map_;
  ChartPages* pages_;
  QToolButton* save_;
  TuneReport report_;
};

}  // namespace kiln::gui
