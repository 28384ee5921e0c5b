#include "app/gui/measure/heat_map.h"

#include <QCollator>
#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>
#include <algorithm>
#include <cmath>

#include "app/gui/widgets/words.h"
#include "core/tools/measure/wording.h"

namespace kiln::gui {
namespace {

struct Heading {
  QString corner;
  QString column;
  QString row;
};

// Columns are the local size's first side where sizes were swept, and else the values of the last define.
Heading headingOf(const Variant& variant, bool swept) {
  Defines defines = variant.defines;
  if (!swept && !defines.empty()) {
    const auto last = defines.extract(std::prev(defines.end()));
    return {qt(last.key()), qt(last.mapped()), qt(describe(defines))};
  }
  const Range& local = variant.local;
  const std::string rest = local.size() > 1 ? "  × " + describe(Range(local.begin() + 1, local.end())) : "";
  return {"local", local.empty() ? "–" : QString::number(local[0]), qt(describe(defines) + rest).trimmed()};
}

// From yellow for the fastest, through teal, to indigo for four times its time. Lightness alone tells them apart.
QColor heatOf(double slowdown) {
  const std::array<QColor, 3> stops{QColor(0xF5, 0xD9, 0x4A), QColor(0x2F, 0x9E, 0x8F), QColor(0x3A, 0x33, 0x74)};
  const double place = std::clamp(std::log2(slowdown), 0.0, 1.999);
  const QColor& from = stops.at(static_cast<int>(place));
  const QColor& to = stops.at(static_cast<int>(place) + 1);
  const auto mix = [&](int a, int b) { return static_cast<int>(std::lerp(a, b, std::fmod(place, 1))); };
  return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

}  // namespace

HeatMap::HeatMap(QWidget* parent) : QWidget(parent) {
  QFont small = font();
  small.setPointSizeF(small.pointSizeF() * 0.9);
  setFont(small);
}

void HeatMap::setVariants(const std::vector<Variant>& variants, std::optional<std::size_t> best) {
  variants_ = variants;
  best_ = best;
  std::set<Defines> combinations;
  for (const Variant& variant : variants) combinations.insert(variant.defines);
  const bool swept = combinations.size() < variants.size();
  std::vector<Heading> headings;
  columns_.clear();
  rows_.clear();
  for (const Variant& variant : variants) {
    const Heading& heading = headings.emplace_back(headingOf(variant, swept));
    corner_ = heading.corner;
    columns_ << heading.column;
    rows_ << heading.row;
  }
  QCollator order(QLocale::English);
  order.setNumericMode(true);
  for (QStringList* labels : {&columns_, &rows_}) {
    labels->removeDuplicates();
    std::ranges::sort(*labels, order);
  }
  places_.clear();
  for (const Heading& heading : headings)
    places_.emplace_back(columns_.indexOf(heading.column), rows_.indexOf(heading.row));
  labelWidth_ = fontMetrics().horizontalAdvance(corner_);
  for (const QString& row : rows_) labelWidth_ = std::max(labelWidth_, fontMetrics().horizontalAdvance(row));
  labelWidth_ += 12;
  setMinimumSize(labelWidth_ + columns_.size() * smallestCell().width(), (rows_.size() + 1) * smallestCell().height());
  update();
}

QSize HeatMap::smallestCell() const {
  return {fontMetrics().horizontalAdvance("0.888 ms") + 6, fontMetrics().height() + 3};
}

QRect HeatMap::cellAt(QPoint place) const {
  const QSize least = smallestCell();
  const QSize room((width() - labelWidth_) / columns_.size(), (height() - least.height()) / rows_.size());
  const QSize size = room.boundedTo(least * 2).expandedTo(least);
  return {{labelWidth_ + place.x() * size.width(), least.height() + place.y() * size.height()}, size};
}

QRect HeatMap::cellOf(std::size_t variant) const { return cellAt(places_.at(variant)); }

bool HeatMap::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  for (std::size_t i = 0; i < variants_.size(); ++i) {
    if (!cellOf(i).contains(help->pos())) continue;
    const Result& result = variants_[i].result;
    std::string text = describe(variants_[i]) + "\n";
    if (variants_[i].finalist && result.ran())
      text += timeOf(result) + " (" + intervalOf(result) + "), " + speedOf(result) + "\n";
    QToolTip::showText(help->globalPos(), asTip(qt(text + outputOf(result))), this, cellOf(i));
  }
  return true;
}

void HeatMap::paintCell(QPainter& painter, std::size_t variant, double fastest) const {
  const Result& result = variants_[variant].result;
  const QRectF cell = QRectF(cellOf(variant)).adjusted(1, 1, -1, -1);
  const bool ok = result.status == Status::Ok;
  const QColor fill = ok ? heatOf(result.medianMs.value / fastest) : QColor(0xE5, 0x53, 0x3D, 60);
  painter.setPen(variant == best_ ? QPen(palette().windowText(), 2) : Qt::NoPen);
  painter.setBrush(fill);
  painter.drawRoundedRect(cell, 3, 3);
  const QColor ink = qGray(fill.rgb()) > 130 ? Qt::black : Qt::white;
  painter.setPen(ok ? ink : palette().windowText().color());
  QFont face = font();
  face.setUnderline(variants_[variant].finalist);
  painter.setFont(face);
  painter.drawText(cell, Qt::AlignCenter, qt(ok ? describeTime(result.medianMs.value) : nameOf(result.status)));
}

void HeatMap::paintEvent(QPaintEvent* /*event*/) {
  if (variants_.empty()) return;
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const int top = smallestCell().height();
  painter.drawText(QRect(0, 0, labelWidth_ - 6, top), Qt::AlignRight | Qt::AlignVCenter, corner_);
  for (int x = 0; x < columns_.size(); ++x) {
    const QRect cell = cellAt({x, 0});
    painter.drawText(QRect(cell.left(), 0, cell.width(), top), Qt::AlignCenter,
                     fontMetrics().elidedText(columns_[x], Qt::ElideRight, cell.width()));
  }
  for (int y = 0; y < rows_.size(); ++y) {
    const QRect cell = cellAt({0, y});
    painter.drawText(QRect(0, cell.top(), labelWidth_ - 6, cell.height()), Qt::AlignRight | Qt::AlignVCenter, rows_[y]);
  }
  double fastest = std::numeric_limits<double>::max();
  for (const Variant& variant : variants_) {
    if (variant.result.status == Status::Ok) fastest = std::clamp(variant.result.medianMs.value, 1e-9, fastest);
  }
  for (std::size_t i = 0; i < variants_.size(); ++i) paintCell(painter, i, fastest);
}

}  // namespace kiln::gui
