// The sliders, boxes and pickers of a number or a vector.
#include <QCheckBox>
#include <QColorDialog>
#include <QPushButton>
#include <cmath>

#include "app/gui/controls/argument_row.h"
#include "app/gui/controls/slider.h"
#include "app/gui/widgets/words.h"
#include "app/gui/workbench/arguments.h"
#include "core/base/model/text.h"

namespace kiln::gui {
namespace {

// The lanes as the user wrote them where they did, which keeps expressions and all 64 bits of an integer.
QStringList laneTexts(const ArgumentBinding& argument) {
  const std::optional<SettingText>& said = argument.settings.value;
  const std::vector<std::string> written = said ? splitList(said->text) : std::vector<std::string>();
  QStringList texts;
  for (std::size_t i = 0; i < argument.values.size(); ++i)
    texts << qt(written.size() == argument.values.size() ? written[i] : textOf({argument.values[i]}));
  return texts;
}

}  // namespace

void ArgumentRow::addNumberEditor() {
  const std::size_t lanes = argument().values.size();
  if (argument().role != Role::Control) return;
  if (argument().settings.keyframes) return addKeyframeEditor();
  if (lanes == 0) return lines_->addWidget(keyField("value", &Settings::value, "A number or an expression"));
  if (!argument().settings.choices.empty()) return addChoiceList();
  if (argument().control == Control::Toggle && lanes == 1) return addToggle();
  if (argument().control == Control::Color && (lanes == 3 || lanes == 4)) return addColor();
  if (lanes > 4 || argument().control == Control::Point)
    return addGrid(static_cast<int>(lanes), lanes == 9 ? 3 : 4, [this] { return laneTexts(argument()); }, "value");
  for (std::size_t lane = 0; lane < lanes; ++lane) addSlider(lane);
}

void ArgumentRow::setLane(std::size_t lane, const std::string& text) const {
  QStringList texts = laneTexts(argument());
  texts[static_cast<int>(lane)] = qt(text);
  setKey("value", text.empty() ? "" : texts.join(',').toStdString());
}

TextField* ArgumentRow::laneField(std::size_t lane) {
  const QString name = qt(bound_.target) + (argument().values.size() > 1 ? QString("[%1]").arg(lane) : QString());
  auto* field = new TextField(name, {}, [this, lane](const std::string& text) { setLane(lane, text); });
  field->setAlignment(Qt::AlignRight);
  field->setStepper([this, lane](int direction) {
    const double span = argument().max - argument().min;
    const double step = argument().step > 0 ? argument().step : span / 100;
    setLane(lane, textOf({onSlider(argument(), argument().values[lane] + direction * step, span)}));
  });
  followers_.emplace_back([this, field, lane] { field->follow(laneTexts(argument())[static_cast<int>(lane)]); });
  return field;
}

void ArgumentRow::addSlider(std::size_t lane) {
  TextField* field = laneField(lane);
  field->setFixedWidth(64);
  auto* slider = new Slider;
  slider->setObjectName(field->objectName() + " slider");
  slider->setAccessibleName(field->objectName());
  connect(slider, &QSlider::valueChanged, this, [this, lane, field](int notch) {
    const Track track(argument());
    const double value = track.valueAt(notch);
    const std::string text = textOf({onSlider(argument(), value, track.log ? value : track.high - track.low)});
    field->follow(qt(text));
    setLane(lane, text);
  });
  followers_.emplace_back([this, slider, lane] {
    if (!slider->isSliderDown()) slider->follow(Track(argument()), argument().values[lane]);
  });
  lines_->addLayout(row({slider, field}));
}

void ArgumentRow::addToggle() {
  auto* box = new QCheckBox("On");
  box->setObjectName(qt(bound_.target));
  connect(box, &QCheckBox::clicked, this, [this](bool on) { setKey("value", on ? "1" : "0"); });
  followers_.emplace_back([this, box] { box->setChecked(argument().values[0] != 0); });
  lines_->addWidget(box);
}

void ArgumentRow::addChoiceList() {
  auto* list = new Dropdown(qt(bound_.target));
  connect(list, &QComboBox::textActivated, this,
          [this](const QString& choice) { setKey("value", choice.toStdString()); });
  followers_.emplace_back([this, list] {
    const std::vector<std::string>& choices = argument().settings.choices;
    const double value = argument().values[0];
    const bool numbers =
        std::ranges::all_of(choices, [](const std::string& choice) { return parseNumber(choice).has_value(); });
    QStringList items;
    int current = -1;
    for (const std::string& choice : choices) {
      // Words stand for their places in the list.
      const double meaning = numbers ? *parseNumber(choice) : static_cast<double>(items.size());
      if (value == meaning) current = static_cast<int>(items.size());
      items << qt(choice);
    }
    list->setItems(items, current);
  });
  lines_->addWidget(list);
}

void ArgumentRow::addColor() {
  const double white = isFloat(argument().element.scalar) ? 1 : 255;
  const auto color = [this, white] {
    const auto lane = [&](std::size_t i) {
      return i < argument().values.size() ? std::clamp(argument().values[i] / white, 0.0, 1.0) : 1;
    };
    return QColor::fromRgbF(lane(0), lane(1), lane(2), lane(3));
  };
  const auto setColor = [this, white](const QColor& chosen) {
    std::vector<double> lanes{chosen.redF(), chosen.greenF(), chosen.blueF(), chosen.alphaF()};
    lanes.resize(argument().values.size());
    for (double& lane : lanes) lane = white == 1 ? std::round(lane * 1000) / 1000 : std::round(lane * white);
    setKey("value", textOf(lanes));
  };
  auto* swatch = new QPushButton;
  swatch->setObjectName(qt(bound_.target) + " swatch");
  swatch->setToolTip("Choose a colour");
  swatch->setIconSize({26, 14});
  connect(swatch, &QPushButton::clicked, this, [=, this] {
    auto* dialog = new QColorDialog(color(), this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setOption(QColorDialog::ShowAlphaChannel, argument().values.size() == 4);
    connect(dialog, &QColorDialog::currentColorChanged, this, setColor);
    connect(dialog, &QDialog::rejected, this,
            [this, before = laneTexts(argument()).join(',')] { setKey("value", before.toStdString()); });
    dialog->show();
  });
  followers_.emplace_back([=] {
    QPixmap patch(swatch->iconSize());
    patch.fill(color().rgb());
    swatch->setIcon(patch);
  });
  QHBoxLayout* line = row({swatch}, 2);
  for (std::size_t lane = 0; lane < argument().values.size(); ++lane) line->addWidget(laneField(lane));
  lines_->addLayout(line);
}

}  // namespace kiln::gui
