// Lists the good builds, and measures the present code against a baseline: one of them, another kernel, or a picture.
#pragma once

#include <QCheckBox>
#include <variant>

#include <QTimer>
#include "app/gui/measure/history.h"
#include "app/gui/measure/results_view.h"

namespace kiln {
class LiveSession;
}

namespace kiln::gui {

class Devices;
class Document;
class Messages;

class VersionsPanel : public QWidget {
public:
  VersionsPanel(Document& document, LiveSession& session, Devices& devices, Messages& messages, Measurer& measurer,
                OutputViews views);

  // Makes the code as it stands the baseline for the edits to come.
  void pinPresent();
  QSize sizeHint() const override { return {800, 280}; }

protected:
  void showEvent(QShowEvent* /*event*/) override { listVersions(); }
  void paintEvent(QPaintEvent* event) override;

private:
  struct OtherKernel {
    std::string name;
  };
  struct PictureFile {
    std::string path;
  };
  using Baseline = std::variant<std::monostate, Version, OtherKernel, PictureFile>;

  bool hasBaseline() const { return !std::holds_alternative<std::monostate>(baseline_); }
  void considerMeasuring();
  void measureIfDue();
  QWidget* makeList();
  void listVersions();
  void listBaselines(QMenu& menu);
  const Version* selected() const;
  void pin(const Version* version);
  void setBaseline(Baseline baseline, const QString& label);
  void measure();
  void noteRace(int version, const std::vector<Result>& results);

  Document& document_;
  LiveSession& session_;
  Devices& devices_;
  Measurer& measurer_;
  History history_;
  Baseline baseline_;
  QString baselineLabel_;
  std::map<int, QString> races_;  // by version: how it did against the baseline, timed side by side
  MeasureBar* bar_;
  QToolButton* chooser_;
  QCheckBox* automatic_;
  QTreeWidget* list_;
  ResultsView* results_;
  bool due_ = false;  // the work has changed since it was measured
  QTimer pause_;
};

}  // namespace kiln::gui
