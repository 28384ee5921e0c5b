#include "app/gui/profile/warp_card.h"

#include <QPainter>
#include <QScreen>

#include "app/gui/style/theme.h"
#include "app/gui/widgets/label.h"
#include "app/gui/widgets/parts.h"
#include "app/gui/widgets/words.h"

namespace kiln::gui {
namespace {

constexpr double kLaneWidth = 14;
constexpr int kDiagramWidth = static_cast<int>(kLaneWidth * kWarpLanes);
constexpr double kCaptionHeight = 17;
constexpr double kBoxHeight = 11;
constexpr double kWireHeight = 34;

// The 32 lanes in a row and, for an access, the sectors or banks under them.
class WarpDiagram : public QWidget {
public:
  WarpDiagram(std::uint32_t running, std::optional<WarpAccess> access, LineTrouble trouble)
      : running_(running), access_(std::move(access)), trouble_(trouble) {
    setObjectName("Warp diagram");
    const double lanes = kCaptionHeight + kBoxHeight + 2;
    setFixedSize(kDiagramWidth, static_cast<int>(access_ ? 2 * lanes + kWireHeight : lanes));
  }

private:
  static QRectF laneBox(std::size_t lane) {
    return {kLaneWidth * static_cast<double>(lane) + 1, kCaptionHeight, kLaneWidth - 2, kBoxHeight};
  }

  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(colors().muted);
    painter.drawText(QRectF(0, 0, width(), kCaptionHeight),
                     "The lanes of one warp; those that run the line are filled");
    for (std::size_t lane = 0; lane < kWarpLanes; ++lane)
      painter.fillRect(laneBox(lane), (running_ >> lane & 1) != 0 ? colorOf(trouble_) : colors().border);
    if (access_ && access_->space == AddressSpace::Local) paintBanks(painter);
    if (access_ && access_->space != AddressSpace::Local) paintSectors(painter);
  }

  static double boxesTop() { return kCaptionHeight + kBoxHeight + kWireHeight; }

  void paintWire(QPainter& painter, std::size_t lane, double x) const {
    painter.setPen(QPen(colorOf(trouble_), 0.8));
    painter.drawLine(QPointF(laneBox(lane).center().x(), laneBox(lane).bottom()), QPointF(x, boxesTop()));
  }

  void paintCaption(QPainter& painter, const QString& text) const {
    painter.setPen(colors().muted);
    painter.drawText(QRectF(0, boxesTop() + kBoxHeight + 2, width(), kCaptionHeight), text);
  }

  // Only the sectors that are touched are drawn, each with the bytes that are asked of it.
  void paintSectors(QPainter& painter) const {
    std::map<std::uint32_t, std::size_t> sectors;
    for (const std::optional<std::uint32_t>& place : access_->places) {
      for (std::uint32_t i = 0; place && i < access_->bytes; ++i) sectors[(*place + i) / kSectorBytes];
    }
    std::size_t count = 0;
    for (auto& [sector, index] : sectors) index = count++;
    const double step = std::min(64.0, 1.0 * width() / static_cast<double>(count));
    const double left = (width() - step * static_cast<double>(count)) / 2;
    const double inside = step - std::min(2.0, step / 4);
    const auto xOf = [&](std::uint32_t byte) {
      return left + step * static_cast<double>(sectors.at(byte / kSectorBytes)) +
             inside * (byte % kSectorBytes) / kSectorBytes;
    };
    for (const auto& [sector, index] : sectors)
      painter.fillRect(QRectF(xOf(sector * kSectorBytes), boxesTop(), inside, kBoxHeight), colors().border);
    for (std::size_t lane = 0; lane < kWarpLanes; ++lane) {
      const std::optional<std::uint32_t>& place = access_->places[lane];
      if (!place) continue;
      for (std::uint32_t i = 0; i < access_->bytes; ++i)
        painter.fillRect(QRectF(xOf(*place + i), boxesTop(), inside / kSectorBytes + 0.3, kBoxHeight),
                         colorOf(trouble_));
      paintWire(painter, lane, xOf(*place));
    }
    paintCaption(painter, QString("The %1 sectors of 32 bytes that move; the gray part is not used").arg(count));
  }

  void paintBanks(QPainter& painter) const {
    std::array<std::multiset<std::uint32_t>, kBanks> words;
    for (std::size_t lane = 0; lane < kWarpLanes; ++lane) {
      const std::optional<std::uint32_t>& place = access_->places[lane];
      if (!place) continue;
      for (std::uint32_t word = *place / kBankBytes; word <= (*place + access_->bytes - 1) / kBankBytes; ++word) {
        if (access_->isAtomic || !words[word % kBanks].contains(word)) words[word % kBanks].insert(word);
      }
      paintWire(painter, lane, laneBox(*place / kBankBytes % kBanks).center().x());
    }
    QFont small = font();
    small.setPixelSize(9);
    painter.save();
    painter.setFont(small);
    painter.setPen(colors().base);
    for (std::size_t bank = 0; bank < kBanks; ++bank) {
      const QRectF box = laneBox(bank).translated(0, kBoxHeight + kWireHeight);
      painter.fillRect(box, words[bank].empty() ? colors().border : colorOf(trouble_));
      if (!words[bank].empty()) painter.drawText(box, Qt::AlignCenter, QString::number(words[bank].size()));
    }
    painter.restore();
    paintCaption(painter, "The 32 banks, with the turns that each takes");
  }

  std::uint32_t running_;
  std::optional<WarpAccess> access_;
  LineTrouble trouble_;
};

QWidget* diagramOf(const LineProfile& line, LineTrouble trouble) {
  if (trouble == LineTrouble::Divergence) return new WarpDiagram(line.divergence->running, std::nullopt, trouble);
  const WarpAccess& access = trouble == LineTrouble::Scattering ? *line.scattering : *line.conflict;
  std::uint32_t running = 0;
  for (std::size_t lane = 0; lane < kWarpLanes; ++lane) running |= (access.places[lane] ? 1U : 0U) << lane;
  return new WarpDiagram(running, access, trouble);
}

QString headlineOf(const LineProfile& line) {
  if (line.visits == 0) return "No work-item of the sample runs this line.";
  return qt(describeShare(line.share) + " of the frame's counted cost, in " + describeCount(line.visits) + " visits");
}

}  // namespace

const QColor& colorOf(LineTrouble trouble) {
  if (trouble == LineTrouble::Divergence) return colors().type;
  return trouble == LineTrouble::Scattering ? colors().warning : colors().keyword;
}

WarpCard::WarpCard(const LineProfile& line, QWidget* owner) : QFrame(owner, Qt::ToolTip) {
  setObjectName("Warp card");
  setFrameShape(Box);
  auto* headline = new QLabel(headlineOf(line));
  headline->setObjectName("Line cost");
  QVBoxLayout* rows = column({headline}, 8);
  rows->setContentsMargins(12, 10, 12, 10);
  for (const LineHint& hint : hintsFor(line)) {
    auto* words = new Label(qt(hint.finding + " " + hint.remedy));
    words->setObjectName("Line hint");
    words->setWordWrap(true);
    words->setFixedWidth(kDiagramWidth);
    rows->addWidget(diagramOf(line, hint.trouble));
    rows->addWidget(words);
  }
  setLayout(rows);
}

void WarpCard::showAt(const QPoint& onScreen) {
  adjustSize();
  const QRect room = parentWidget()->screen()->availableGeometry();
  move(std::min(onScreen.x(), room.right() - width()),
       std::max(room.top(), std::min(onScreen.y(), room.bottom() - height())));
  show();
}

}  // namespace kiln::gui
