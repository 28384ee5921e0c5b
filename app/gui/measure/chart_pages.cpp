#include "app/gui/measure/chart_pages.h"

#include <QPainter>
#include <QSvgRenderer>

#include "app/gui/style/theme.h"

namespace kiln::gui {
namespace {

// Drawn anew for each size, so that its text stays readable.
class ChartView : public QWidget {
public:
  explicit ChartView(Chart chart) : chart_(std::move(chart)) {
    setObjectName(chart_.title + " chart");
    setMinimumHeight(140);
  }

protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    const ChartStyle style{1.0 * width(), 1.0 * height(), colors().text.name().toStdString(),
                           colors().border.name().toStdString()};
    QPainter painter(this);
    QSvgRenderer(QByteArray::fromStdString(chart_.svg(style))).render(&painter, rect());
  }

private:
  Chart chart_;
};

}  // namespace

ChartPages::ChartPages(const QString& title, QWidget* first) : tabs_(new QTabBar) {
  addWidget(first);
  tabs_->setObjectName(title + " and charts");
  tabs_->setDrawBase(false);
  tabs_->addTab(title);
  tabs_->hide();
  connect(tabs_, &QTabBar::currentChanged, this, &QStackedWidget::setCurrentIndex);
}

void ChartPages::setCharts(const std::vector<Chart>& charts) {
  const QString front = tabs_->tabText(tabs_->currentIndex());
  tabs_->setCurrentIndex(0);
  while (count() > 1) {
    tabs_->removeTab(1);
    delete widget(1);
  }
  for (const Chart& chart : charts) {
    if (chart.svg({}).empty()) continue;
    addWidget(new ChartView(chart));
    tabs_->addTab(chart.title);
  }
  tabs_->setVisible(count() > 1);
  turnTo(front);
}

void ChartPages::turnTo(const QString& title) {
  for (int i = 0; i < tabs_->count(); ++i) {
    if (tabs_->tabText(i) == title) tabs_->setCurrentIndex(i);
  }
}

}  // namespace kiln::gui
