// Results as charts and a sortable table, from which they can be saved, or an output sent to the viewer.
#pragma once

#include <QTreeWidget>

#include "app/gui/measure/chart_pages.h"
#include "app/gui/measure/measure_bar.h"
#include "app/gui/measure/time_chart.h"
#include "app/gui/viewer/viewer.h"

namespace kiln::gui {

class DifferenceBar;

// Where a panel of results shows an output, and where that is wrong.
struct OutputViews {
  Viewer& viewer;
  DifferenceBar& differences;
};

class ResultsView : public QWidget {
public:
  using Conclusion = std::function<std::string(const std::vector<Result>&)>;

  // The results' `conclusion` goes to `bar`, whose tolerance they follow. `subject` heads the first column.
  ResultsView(const QString& subject, const Measurer& measurer, MeasureBar& bar, OutputViews views,
              Conclusion conclusion);

  // `method` is that by which they were measured.
  void setResults(std::vector<Result> results, const Method& method = {});

private:
  const Result* selected() const;
  const Array* outputToShow() const;
  const Result* rowThatDiffers() const;
  void showDifference();
  void fillTable();
  void followSelection();
  void judgeAgain();
  void save();

  const Measurer& measurer_;
  MeasureBar& bar_;
  OutputViews views_;
  Conclusion conclusion_;
  std::vector<Result> results_;
  Method method_;
  TimeChart* chart_;
  QTreeWidget* table_;
  ChartPages* pages_;
  Label* stages_;
  QPushButton* where_;
  QToolButton *show_, *save_;
  TaskQueue tasks_;
};

}  // namespace kiln::gui
