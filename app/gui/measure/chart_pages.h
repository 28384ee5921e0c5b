// A view of results, with tabs that lead to the same charts as a report has.
#pragma once

#include <QStackedWidget>
#include <QTabBar>
#include <functional>

#include "core/tools/measure/plot.h"

namespace kiln::gui {

struct Chart {
  QString title;
  std::function<std::string(const ChartStyle&)> svg;  // empty text if there is nothing to draw
};

class ChartPages : public QStackedWidget {
public:
  ChartPages(const QString& title, QWidget* first);

  // The caller places them. They are hidden while there is no chart.
  QTabBar* tabs() const { return tabs_; }
  // Keeps the page that is in front, if there still is one of its title.
  void setCharts(const std::vector<Chart>& charts);
  void turnTo(const QString& title);

private:
  QTabBar* tabs_;
};

}  // namespace kiln::gui
