#include "app/gui/measure/results_view.h"

#include <QHeaderView>

#include "app/gui/style/icons.h"
#include "app/gui/verdicts/difference_bar.h"
#include "app/gui/widgets/file_dialogs.h"
#include "app/gui/widgets/words.h"
#include "core/base/files/files.h"
#include "core/base/files/output_file.h"
#include "core/base/model/text.h"
#include "core/tools/measure/charts.h"
#include "core/tools/measure/page.h"
#include "core/tools/measure/report.h"
#include "core/tools/measure/table_kind.h"
#include "core/tools/measure/verdicts.h"
#include "core/tools/measure/wording.h"

namespace kiln::gui {
namespace {

constexpr int kPointColumn = 1;
constexpr int kFlopsColumn = 6;
constexpr int kOutputColumn = 9;

bool hasMap(const Result& result) { return result.worst() != nullptr && result.worst()->map; }

QIcon markOf(const Result& result) {
  if (result.isClose()) return icon(Severity::Warning);
  return result.status == Status::Ok ? icon("check", &Colors::good) : icon(Severity::Error);
}

// Sorts by its figures, not by their text, and keeps the rows that have none last.
class ResultRow : public QTreeWidgetItem {
public:
  ResultRow(const Result& result, std::size_t index) : index_(index), ranked_(result.ranked()) {
    const Rates rates = ratesOf(result);
    const Estimate& time = result.medianMs;
    figures_ = {0,
                static_cast<double>(index),
                time.value,
                time.high - time.low,
                result.speedup ? result.speedup->ratio.value : 1,
                rates.megapixels,
                rates.gigaflops,
                rates.gigabytes,
                rates.copyGigabytes,
                result.worst() != nullptr ? result.worst()->maxError : 0};
    const std::array cells{result.label,
                           describe(result.point),
                           timeOf(result),
                           intervalOf(result),
                           speedOf(result),
                           describeRate(rates.megapixels),
                           describeRate(rates.gigaflops),
                           describeRate(rates.gigabytes),
                           describeRate(rates.copyGigabytes),
                           outputOf(result)};
    for (int column = 0; column <= kOutputColumn; ++column) {
      setText(column, qt(cells.at(column)).simplified());
      const bool isFigure = column > kPointColumn && column < kOutputColumn;
      if (isFigure) {
        setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
      } else {
        setToolTip(column, asTip(qt(cells.at(column))));
      }
    }
    setIcon(kOutputColumn, markOf(result));
  }

  std::size_t index() const { return index_; }

  bool operator<(const QTreeWidgetItem& item) const override {
    const auto& other = static_cast<const ResultRow&>(item);
    const int column = treeWidget()->sortColumn();
    if (column <= 0) return text(0) < other.text(0);
    if (ranked_ != other.ranked_)
      return ranked_ == (treeWidget()->header()->sortIndicatorOrder() == Qt::AscendingOrder);
    return figures_.at(column) < other.figures_.at(column);
  }

private:
  std::size_t index_;
  bool ranked_;
  std::array<double, kOutputColumn + 1> figures_{};
};

}  // namespace

ResultsView::ResultsView(const QString& subject, const Measurer& measurer, MeasureBar& bar, OutputViews views,
                         Conclusion conclusion)
    : measurer_(measurer),
      bar_(bar),
      views_(views),
      conclusion_(std::move(conclusion)),
      chart_(new TimeChart),
      table_(new QTreeWidget),
      stages_(new Label({}, Tone::Muted)),
      where_(pushButton("Show where", "Shows a map of the values that differ, and finds the first one's work-item.",
                        [this] { showDifference(); })),
      show_(toolButton("compare", "Compare the picture with this output",
                       [this] {
                         views_.viewer.compareWith(method_.picture ? "the reference picture" : qt(selected()->label),
                                                   *outputToShow());
                       })),
      save_(toolButton("download", "Save the results as a page, CSV or JSON", [this] { save(); })) {
  table_->setObjectName(subject + " results");
  table_->setHeaderLabels(
      {subject, "At", "Median", "95% interval", "Speed", "Mpixel/s", "GFLOP/s", "GB/s", "Copy", "Output"});
  QTreeWidgetItem& head = *table_->headerItem();
  for (int column = kPointColumn + 1; column < kOutputColumn; ++column)
    head.setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
  head.setToolTip(4, "Against the baseline, from samples taken in turns");
  head.setToolTip(7, "Gigabytes a second: those that the preset states, or else each launch's images and buffers once");
  head.setToolTip(8, "Gigabytes a second that this device reads and writes in a plain copy");
  table_->setRootIsDecorated(false);
  table_->header()->setSortIndicator(-1, Qt::AscendingOrder);
  table_->setSortingEnabled(true);
  auto* tablePage = new QWidget;
  tablePage->setLayout(column({chart_, table_}, 4));
  pages_ = new ChartPages("Table", tablePage);
  stages_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  QHBoxLayout* foot = row({pages_->tabs(), stages_, where_, show_, save_}, 4);
  foot->setStretchFactor(stages_, 1);
  foot->setContentsMargins(8, 0, 6, 2);
  QVBoxLayout* rows = column({pages_}, 4);
  rows->addLayout(foot);
  setLayout(rows);
  connect(table_, &QTreeWidget::currentItemChanged, this, &ResultsView::followSelection);
  connect(table_, &QTreeWidget::itemActivated, this,
          [this] { hasMap(*selected()) ? showDifference() : show_->click(); });
  connect(pages_, &QStackedWidget::currentChanged, this, &ResultsView::followSelection);
  connect(&bar, &MeasureBar::toleranceChanged, this, &ResultsView::judgeAgain);
  setResults({});
}

void ResultsView::setResults(std::vector<Result> results, const Method& method) {
  tasks_.cancel();
  table_->clear();
  results_ = std::move(results);
  method_ = method;
  const bool isSweep = !results_.empty() && !results_[0].point.empty();
  // Times at different points were not taken side by side, so they get no ranking.
  chart_->setResults(isSweep ? std::vector<Result>() : results_);
  fillTable();
  pages_->setCharts({{"Sweep", [this](const ChartStyle& style) { return sweepSvg(results_, style); }},
                     {"Roofline", [this](const ChartStyle& style) { return rooflineSvg(results_, style); }}});
  pages_->turnTo("Sweep");
  followSelection();
  save_->setEnabled(!results_.empty());
  const bool right =
      std::ranges::all_of(results_, [](const Result& result) { return result.ran() && !result.isWrong(); });
  if (!results_.empty()) bar_.conclude(qt(conclusion_(results_)).simplified(), right ? Tone::Heading : Tone::Error);
}

void ResultsView::fillTable() {
  constexpr int kWidestName = 190;
  for (std::size_t i = 0; i < results_.size(); ++i) table_->addTopLevelItem(new ResultRow(results_[i], i));
  // The header would keep room for a sort arrow in every column, which the last one needs more.
  for (int column = 0; column < kOutputColumn; ++column) {
    table_->showColumn(column);
    const int cells = static_cast<QAbstractItemView*>(table_)->sizeHintForColumn(column) + 8;
    const int heading = fontMetrics().horizontalAdvance(table_->headerItem()->text(column)) + 18;
    table_->setColumnWidth(column, std::min(std::max(cells, heading), kWidestName));
  }
  table_->setColumnHidden(kPointColumn, results_.empty() || results_[0].point.empty());
  table_->setColumnHidden(
      kFlopsColumn, std::ranges::none_of(results_, [](const Result& result) { return result.work.flops.has_value(); }));
  table_->setCurrentItem(table_->topLevelItem(0));
}

const Result* ResultsView::selected() const {
  const auto* item = static_cast<const ResultRow*>(table_->currentItem());
  return item != nullptr ? &results_.at(item->index()) : nullptr;
}

const Array* ResultsView::outputToShow() const {
  if (selected() == nullptr || selected()->outputs.empty()) return nullptr;
  const Array& values = method_.picture ? *method_.picture : selected()->outputs[0].values;
  return isShownAsPicture(values.shape, {}) ? &values : nullptr;
}

// The chosen row if it has wrong values, and else the first that has.
const Result* ResultsView::rowThatDiffers() const {
  if (selected() != nullptr && hasMap(*selected())) return selected();
  const auto first = std::ranges::find_if(results_, hasMap);
  return first != results_.end() ? &*first : nullptr;
}

void ResultsView::showDifference() {
  const Result& result = *rowThatDiffers();
  // Of the rows on one device, the last is the present code.
  const bool isLastOfItsDevice =
      &*std::ranges::find(results_.rbegin(), results_.rend(), result.device, &Result::device) == &result;
  const bool isPresentWork =
      isLastOfItsDevice && result.point.empty() && !bar_.isOld() && result.device == measurer_.present().device;
  const Replay replay{
      .plan = result.plan, .state = method_.state, .frames = {method_.inputs}, .frameLimit = method_.limit};
  views_.differences.open({*result.worst(), result.device, replay, isPresentWork});
}

void ResultsView::followSelection() {
  const Result* result = selected();
  if (pages_->currentIndex() > 0) {
    stages_->setText(qt(joined(remarksOn(results_), " ")));
  } else {
    stages_->setText(result != nullptr && result->ran() ? qt(result->label + ": " + stagesOf(*result)) : QString());
  }
  show_->setEnabled(outputToShow() != nullptr);
  where_->setVisible(rowThatDiffers() != nullptr);
}

void ResultsView::judgeAgain() {
  if (results_.empty()) return;
  if (!results_[0].point.empty())
    return bar_.say("A sweep does not keep its outputs. Run it again for the new tolerance.", Tone::Warning);
  tasks_.cancel();
  tasks_.post(
      [results = results_, picture = method_.picture, tolerance = bar_.tolerance()](const std::stop_token&) mutable {
        judgeOutputs(results, picture, {tolerance, {}});
        return results;
      },
      [this](std::vector<Result> results) { setResults(std::move(results), Method(method_)); },
      [this](const Error& error) { bar_.say(qt(error.what()), Tone::Error); });
}

void ResultsView::save() {
  // Another measurement may begin while the dialog is open.
  const std::vector<Result> results = results_;
  const std::string path =
      askToSave(this, "Save the Results", "results", "results",
                {"Spreadsheet (*.csv)", "Page with charts (*.html)", "JSON, with every sample (*.json)"});
  if (path.empty()) return;
  try {
    if (extensionOf(path) == ".json") {
      writeFile(path, toJson(results), {.kind = kindNamedBy(path)});
    } else if (extensionOf(path).starts_with(".htm")) {
      writeFile(path, toHtml(results), {.kind = reportPageKind()});
    } else {
      writeFile(path, toCsv(results), {.kind = resultTableKind()});
    }
  } catch (const Error& error) {
    bar_.say(qt(error.what()), Tone::Error);
  }
}

}  // namespace kiln::gui
