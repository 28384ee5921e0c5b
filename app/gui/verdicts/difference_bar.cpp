#include "app/gui/verdicts/difference_bar.h"

#include <bit>
#include <cmath>

#include "app/gui/viewer/viewer.h"
#include "app/gui/widgets/words.h"
#include "app/gui/workbench/live_work.h"
#include "core/run/live/live_session.h"
#include "core/tools/measure/wording.h"

namespace kiln::gui {
namespace {

// A list is folded into rows of a power of two, so that a fault of every work-group shows as a stripe.
// The layers of a volume stand below each other.
Extent foldedExtentOf(const ArrayShape& shape) {
  const Extent& extent = shape.extent;
  if (shape.picture && extent.height > 1) return {extent.width, extent.height * extent.depth};
  const std::size_t width = std::bit_ceil(static_cast<std::size_t>(std::sqrt(extent.count())));
  return {width, (extent.count() + width - 1) / width};
}

// 1 where it is wrong.
Array maskOf(const Array& map) {
  Array mask = Array::zeros({Element::tight(Scalar::UChar), foldedExtentOf(map.shape)});
  std::transform(map.bytes.data(), map.bytes.data() + map.bytes.size(), mask.bytes.writable(),
                 [](std::byte wrong) { return wrong & std::byte{1}; });
  return mask;
}

}  // namespace

DifferenceBar::DifferenceBar(const LiveSession& session, const LiveWork& live, Viewer& viewer)
    : session_(session),
      viewer_(viewer),
      text_(new Label),
      follow_(
          pushButton("Follow it", "Goes to that line, and lists the work-item's variables.", [this] { follow(); })) {
  text_->setObjectName("First wrong value");
  text_->setWordWrap(true);
  QHBoxLayout* line = row({text_, follow_, toolButton("close", "Back to the output", [this] { end(); })});
  line->setStretch(0, 1);
  line->setContentsMargins(8, 2, 6, 2);
  setLayout(line);
  viewer.addBar(this);
  hide();
  connect(&live, &LiveWork::changed, this, &DifferenceBar::end);
}

void DifferenceBar::open(const Difference& difference) {
  const Agreement& agreement = difference.agreement;
  const ArrayShape& shape = difference.replay.plan.find(agreement.output)->shape;
  tasks_.cancel();
  text_->setText(qt("In '" + agreement.output + "', " + describe(*agreement.firstWrong, shape) + "."));
  follow_->hide();
  show();
  showMap(agreement);
  lookForWriter(difference);
}

void DifferenceBar::showMap(const Agreement& agreement) {
  const Array mask = maskOf(*agreement.map);
  const std::size_t width = mask.shape.extent.width;
  QString label =
      QString("Where '%1' differs: %2 of %3")
          .arg(qt(agreement.output), QString::number(agreement.differing), QString::number(agreement.count));
  if (width != agreement.map->shape.extent.width) label += QString(", %1 to a row").arg(width);
  viewer_.showInstead(label, mask, {});
  const std::size_t first = agreement.firstWrong->element;
  viewer_.canvas().setFaultyPixels(mask);
  viewer_.canvas().setMarkedPixel(QPoint(static_cast<int>(first % width), static_cast<int>(first / width)));
}

void DifferenceBar::lookForWriter(const Difference& difference) {
  const QString value = text_->text() + " ";
  text_->setText(value + "Looking for its work-item…");
  tasks_.post(
      [difference, inputs = session_.inputs()](const std::stop_token& stop) {
        Engine engine(difference.device, nullptr, inputs);
        const WrongValue& wrong = *difference.agreement.firstWrong;
        return findWriter(engine, difference.replay, difference.agreement.output, wrong.element, wrong.component,
                          {stop});
      },
      [this, value, canFollow = difference.isPresentWork](const std::optional<Writer>& writer) {
        writer_ = writer;
        const QString line = writer ? QString(" See line %1.").arg(writer->where.line) : QString();
        text_->setText(value + qt(describe(writer)) + line);
        follow_->setVisible(writer && canFollow);
      },
      [this, value](const Error& error) {
        text_->setText(value + "Kiln could not look for its work-item. " + qt(error.what()));
      });
}

void DifferenceBar::follow() {
  WorkItem item{writer_->pass};
  std::ranges::copy(writer_->workItem, item.id.begin());
  Q_EMIT placeChosen(writer_->where);
  Q_EMIT workItemChosen(item);
}

void DifferenceBar::end() {
  if (isHidden()) return;
  tasks_.cancel();
  hide();
  viewer_.canvas().setFaultyPixels({});
  viewer_.canvas().setMarkedPixel({});
  viewer_.showOutput();
}

}  // namespace kiln::gui
