#include "app/gui/gallery/card_grid.h"

#include <QPainter>
#include <QPainterPath>
#include <QScrollBar>
#include <QStyledItemDelegate>

#include "app/gui/style/icons.h"
#include "app/gui/widgets/words.h"

namespace kiln::gui {
namespace {

constexpr int kCardGap = 6;
constexpr int kCardPadding = 9;
constexpr int kDescriptionLines = 4;

int thumbnailHeight(int cardWidth) { return (cardWidth - 2 * kCardGap) * 9 / 16; }

QFont scaledFont(QFont font, double factor, QFont::Weight weight) {
  font.setPointSizeF(font.pointSizeF() * factor);
  font.setWeight(weight);
  return font;
}

QFont descriptionFont(const QFont& font) { return scaledFont(font, 0.9, QFont::Normal); }

class CardPainter : public QStyledItemDelegate {
public:
  explicit CardPainter(CardGrid& grid) : QStyledItemDelegate(&grid), grid_(grid) {}

  QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
    return grid_.cardSize();
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const GalleryEntry& entry = grid_.entryAt(index.row());
    const QRect card = option.rect.adjusted(kCardGap, kCardGap, -kCardGap, -kCardGap);
    const QRect picture(card.topLeft(), QSize(card.width(), thumbnailHeight(option.rect.width())));
    QPainterPath outline;
    outline.addRoundedRect(QRectF(card).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);

    painter->save();
    painter->setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    painter->fillPath(outline, colors().window);
    painter->setClipPath(outline, Qt::IntersectClip);
    if (entry.thumbnail.isNull()) {
      painter->fillRect(picture, colors().raised);
      icon(entry.broken ? "error" : "code", &Colors::muted)
          .paint(painter, {picture.center() - QPoint(16, 16), QSize(32, 32)});
    } else {
      painter->drawImage(picture, entry.thumbnail);
    }

    QRect text = card.adjusted(kCardPadding, picture.height() + kCardPadding, -kCardPadding, -kCardPadding);
    painter->setFont(scaledFont(option.font, 1, QFont::DemiBold));
    painter->setPen(colors().text);
    painter->drawText(text, Qt::TextSingleLine,
                      painter->fontMetrics().elidedText(entry.title, Qt::ElideRight, text.width()));
    text.setTop(text.top() + option.fontMetrics.height() + kCardPadding / 3);
    painter->setFont(descriptionFont(option.font));
    painter->setPen(entry.broken ? colors().error : colors().muted);
    painter->drawText(text, Qt::TextWordWrap, entry.description);
    painter->restore();

    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    const bool marked = option.state.testAnyFlags(QStyle::State_Selected | QStyle::State_MouseOver);
    painter->strokePath(outline, marked ? QPen(colors().accent, 2) : QPen(colors().border, 1));
    painter->restore();
  }

private:
  const CardGrid& grid_;
};

}  // namespace

CardGrid::CardGrid() {
  setObjectName("cards");
  setAccessibleName("Presets");
  setViewMode(IconMode);
  setMovement(Static);
  setResizeMode(Adjust);
  setSelectionRectVisible(false);
  setViewportMargins(kCardGap, 0, 0, 0);
  // A bar that came and went would change the cards' width, and so whether it is needed.
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setVerticalScrollMode(ScrollPerPixel);
  verticalScrollBar()->setSingleStep(30);
  viewport()->setAttribute(Qt::WA_Hover);
  viewport()->setAutoFillBackground(true);
  setItemDelegate(new CardPainter(*this));
}

QSize CardGrid::cardSize() const {
  const int narrowest = 13 * fontMetrics().height() + 2 * kCardGap;
  const int room = viewport()->width() - 1;
  const int width = room / std::max(1, room / narrowest);
  const int words = fontMetrics().height() + kDescriptionLines * QFontMetrics(descriptionFont(font())).lineSpacing();
  return {width, thumbnailHeight(width) + words + 2 * (kCardGap + kCardPadding) + kCardPadding / 3};
}

void CardGrid::setEntries(std::vector<GalleryEntry> entries, const QString& placeholder) {
  clear();
  entries_ = std::move(entries);
  placeholder_ = placeholder;
  for (const GalleryEntry& entry : entries_) {
    auto* item = new QListWidgetItem(entry.title, this);
    item->setData(Qt::AccessibleDescriptionRole, entry.description);
    if (entry.topic == kOwnTopic) item->setToolTip(asTip((entry.path + '\n' + entry.description).trimmed()));
  }
  setCurrentRow(0);
}

void CardGrid::paintEvent(QPaintEvent* event) {
  QListWidget::paintEvent(event);
  if (count() > 0) return;
  QPainter painter(viewport());
  painter.setPen(colors().muted);
  painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
}

}  // namespace kiln::gui
