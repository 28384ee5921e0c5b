#include "app/gui/step/local_memory_view.h"

#include "app/gui/widgets/words.h"
#include "core/data/display/display.h"

namespace kiln::gui {
namespace {

// A list is broken into rows of 32, so that for words each column is a bank.
Array asRows(Array values) {
  constexpr std::size_t kColumns = 32;
  const std::size_t count = values.shape.extent.count();
  if (!values.shape.picture && count % kColumns == 0) values.shape.extent = {kColumns, count / kColumns};
  values.shape.picture = true;
  return values;
}

}  // namespace

LocalMemoryView::LocalMemoryView()
    : caption_(new Label({}, Tone::Muted)),
      variable_(new Dropdown("Local variable")),
      form_(new Dropdown("Local memory form", 6)),
      pages_(new QStackedWidget),
      table_(new ArrayTable),
      picture_(new Canvas) {
  caption_->setObjectName("Local memory caption");
  table_->setObjectName("Local memory table");
  picture_->setObjectName("Local memory picture");
  picture_->setMinimumSize(40, 30);
  form_->setItems({"Table", "Picture"}, 0);
  pages_->addWidget(table_);
  pages_->addWidget(picture_);
  pages_->setMinimumHeight(30);
  QHBoxLayout* header = row({caption_, variable_, form_});
  header->setStretch(0, 1);
  header->setContentsMargins(8, 2, 4, 2);
  QVBoxLayout* rows = column({pages_});
  rows->insertLayout(0, header);
  rows->setStretch(1, 1);
  setLayout(rows);
  for (Dropdown* box : {variable_, form_}) connect(box, &QComboBox::activated, this, &LocalMemoryView::showChosen);
  showChosen();
}

void LocalMemoryView::setContents(std::vector<LocalContents> contents) {
  contents_ = std::move(contents);
  QStringList names;
  for (const LocalContents& one : contents_) names << qt(one.name);
  if (!names.empty()) variable_->setItems(names, std::max<int>(0, names.indexOf(variable_->currentText())));
  showChosen();
}

void LocalMemoryView::showChosen() {
  const LocalContents* chosen = contents_.empty() ? nullptr : &contents_.at(variable_->currentIndex());
  const bool hasValues = chosen != nullptr && chosen->values;
  variable_->setVisible(contents_.size() > 1);
  form_->setVisible(hasValues && !chosen->values->shape.element.isStruct());
  pages_->setVisible(hasValues);
  if (chosen == nullptr) return caption_->setText("Local memory is shown from the first barrier on.");
  if (!hasValues) return caption_->setText("The record had no room left for local memory at this barrier.");
  caption_->setText(QString("%1 at the barrier on line %2").arg(qt(chosen->name)).arg(chosen->barrier.line));
  const bool asPicture = form_->currentIndex() == 1 && !chosen->values->shape.element.isStruct();
  pages_->setCurrentIndex(asPicture ? 1 : 0);
  if (!asPicture) return table_->setArray(*chosen->values);
  const Array rows = asRows(*chosen->values);
  picture_->setImage(imageOf(toPicture(rows, {.colorMap = ColorMap::Heat, .autoRange = true, .markInvalid = true})),
                     true);
  picture_->setValues(rows);
}

}  // namespace kiln::gui
