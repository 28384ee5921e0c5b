#include "app/gui/controls/argument_row.h"

#include <QGridLayout>
#include <QPushButton>

#include "app/gui/controls/reading_chooser.h"
#include "app/gui/widgets/words.h"
#include "app/gui/workbench/preset_edits.h"
#include "core/base/model/text.h"

namespace kiln::gui {

namespace {

std::vector<std::string> rolesFor(const ArgumentBinding& argument) {
  const bool isMemory = argument.kind != ArgumentKind::Value;
  std::vector<std::string> roles = wordsFor(Role());
  std::erase_if(roles, [&](const std::string& word) { return isOfMemory(parseRole(word).value()) != isMemory; });
  return roles;
}

}  // namespace

std::string BoundRow::form() const {
  const Settings& said = argument.settings;
  const std::size_t cells = said.values ? splitList(said.values->text).size() : argument.values.size();
  std::vector<std::string> traits{
      target,        argument.type,         roleWordOf(argument), wordFor(argument.control), joined(said.choices, ","),
      argument.need, std::to_string(cells), joined(outputs, ",")};
  if (said.fill) traits.emplace_back("fill");
  if (said.keyframes) traits.emplace_back("keyframes");
  if (said.file) traits.emplace_back("file");
  for (const Reading& offer : argument.offers) traits.push_back(offer.title);
  if (argument.table) traits.emplace_back("table");
  return joined(traits, "|");
}

ArgumentRow::ArgumentRow(PresetEdits& edits, InputChooser& inputs, BoundRow bound)
    : edits_(edits), inputs_(inputs), bound_(std::move(bound)), lines_(column({}, 2)) {
  setLayout(lines_);
  addHeader();
  switch (argument().kind) {
    case ArgumentKind::Value: addNumberEditor(); break;
    case ArgumentKind::Buffer:
    case ArgumentKind::Image: addMemoryEditor(); break;
    case ArgumentKind::Local:
      lines_->addWidget(keyField("count", &Settings::count, "Elements, such as local_x * local_y"));
      break;
    case ArgumentKind::Sampler: addSamplerEditor(); break;
    case ArgumentKind::Unsupported:
      if (argument().settings.null)
        lines_->addWidget(
            pushButton("Give it memory", "In place of the null pointer.", [this] { setKey("null", "false"); }));
      break;
  }
  addOffers();
  auto* problem = new Label({}, Tone::Warning);
  problem->setWordWrap(true);
  lines_->addWidget(problem);
  followers_.emplace_back([this, problem] {
    problem->setText(qt(argument().problem));
    problem->setVisible(!argument().problem.empty());
  });
  follow(bound_);
}

void ArgumentRow::addOffers() {
  if (argument().offers.empty()) return;
  QHBoxLayout* line = row({}, 4);
  for (std::size_t i = 0; i < argument().offers.size(); ++i) {
    const QString title = qt(argument().offers[i].title);
    auto* button = new QPushButton(title);
    button->setObjectName(qt(bound_.target) + ": " + title);
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(button, &QPushButton::clicked, this, [this, i] { accept(edits_, Reading(argument().offers.at(i))); });
    line->addWidget(button);
  }
  lines_->addLayout(line);
}

void ArgumentRow::follow(BoundRow bound) {
  bound_ = std::move(bound);
  for (const auto& follower : followers_) follower();
}

void ArgumentRow::setKey(const std::string& key, const std::string& text) const {
  edits_.setValue(key == "value" ? bound_.target : bound_.target + "." + key, text);
}

// In a pipeline an image's value is its wire, which is the Pipeline panel's to change.
void ArgumentRow::reset() const {
  edits_.edit("Reset " + qt(argument().name), [&](Preset& preset) {
    if (!isMemory()) unset(preset, bound_.target);
    for (const char* key : {"role",   "control",   "min",        "max",  "step",      "file",   "size",    "count",
                            "format", "layout",    "transposed", "keep", "from",      "filter", "address", "normalized",
                            "expect", "reference", "tolerance",  "null", "keyframes", "ease"})
      unset(preset, bound_.target + "." + key);
  });
}

void ArgumentRow::addHeader() {
  auto* name = new Label(qt(argument().name));
  name->setToolTip(asTip(qt(argument().type + " " + argument().name)));
  name->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
  name->setMaximumWidth(140);
  auto* reason = new Label({}, Tone::Muted);
  reason->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  reason->setObjectName(qt(bound_.target) + " reason");
  auto* chip = new QToolButton;
  chip->setProperty("chip", true);
  chip->setObjectName(qt(bound_.target) + " role");
  chip->setText(qt(roleWordOf(argument())) + " ▾");
  chip->setToolTip("Change what this argument is bound to");
  chip->setPopupMode(QToolButton::InstantPopup);
  auto* menu = new QMenu(chip);
  chip->setMenu(menu);
  connect(menu, &QMenu::aboutToShow, this, [this, menu] { fillMenu(*menu); });
  auto* mark = new Label("default", Tone::Warning);
  mark->setObjectName(qt(bound_.target) + " is a default");
  mark->setToolTip("Nothing has set this, and nothing in the code or the inputs implies it");
  mark->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
  followers_.emplace_back([this, mark] { mark->setVisible(argument().origin == Origin::Defaulted); });
  QHBoxLayout* header = row({name, mark, reason, chip});
  header->setStretch(2, 1);
  lines_->addLayout(header);
  followers_.emplace_back([this, reason] {
    QStringList parts;
    if (bound_.resource) {
      parts << shapeText(bound_.resource->shape);
    } else if (argument().role != Role::Control && !argument().values.empty()) {
      QStringList numbers;
      for (const double value : argument().values) numbers << qt(formatNumber(value));
      parts << numbers.join(", ");
    }
    parts << qt(argument().reason);
    reason->setText(parts.join(" · "));
  });
}

void ArgumentRow::addChoices(QMenu& menu, const QString& title, const std::string& key,
                             const std::vector<std::string>& words, const std::string& current) {
  QMenu* list = title.isEmpty() ? &menu : menu.addMenu(title);
  for (const std::string& word : words) {
    QAction* action = list->addAction(qt(word), this, [this, key, word] { setKey(key, word); });
    action->setCheckable(true);
    action->setChecked(word == current);
  }
}

void ArgumentRow::addSwitch(QMenu& menu, const QString& text, const std::string& key, bool on) {
  QAction* action = menu.addAction(text, this, [this, key, on] { setKey(key, on ? "false" : "true"); });
  action->setCheckable(true);
  action->setChecked(on);
}

void ArgumentRow::fillMenu(QMenu& menu) {
  const bool isValue = argument().kind == ArgumentKind::Value;
  menu.clear();
  if (isValue && argument().role == Role::Control) fillAnimateMenu(*menu.addMenu("Animate"));
  menu.addSeparator();
  if (isValue || isMemory()) addChoices(menu, {}, "role", rolesFor(argument()), wordFor(argument().role));
  menu.addSeparator();
  if (isValue && argument().role == Role::Control) {
    addChoices(menu, "Control", "control", wordsFor(Control()), wordFor(argument().control));
    menu.addAction("Range…", this, [this] { addKeyFields(); });
  }
  if (isMemory()) fillMemoryMenu(menu);
  menu.addAction("Reset", this, [this] { reset(); });
}

void ArgumentRow::fillMemoryMenu(QMenu& menu) {
  const Settings& said = argument().settings;
  const std::optional<Resource>& resource = bound_.resource;
  if (argument().kind == ArgumentKind::Buffer) {
    addChoices(menu, "Layout", "layout", wordsFor(Layout()), resource ? wordFor(resource->layout) : "");
    addSwitch(menu, "Transposed", "transposed", said.transposed.value_or(resource && resource->transposed));
  } else {
    const std::vector<std::string> formats{"uchar4", "ushort4", "half4", "float4", "int4",
                                           "uint4",  "float2",  "uchar", "ushort", "float"};
    addChoices(menu, "Format", "format", formats, resource ? nameOf(resource->stored) : "");
  }
  addSwitch(menu, "Keep from Frame to Frame", "keep", said.keep.value_or(false));
  fillSourceMenu(*menu.addMenu("Starts As"));
  menu.addAction("Show in the Viewer", this, [this] { edits_.show(argument().resource); });
  menu.addAction("Size and Contents…", this, [this] { addKeyFields(); });
  if (resource && resource->written) menu.addAction("What Is Expected…", this, [this] { addTestFields(); });
}

TextField* ArgumentRow::keyField(const std::string& key, Key member, const QString& placeholder) {
  auto* field = new TextField(qt(bound_.target + "." + key), placeholder,
                              [this, key](const std::string& text) { setKey(key, text); });
  followers_.emplace_back([this, field, key, member] {
    const std::optional<SettingText>& said = argument().settings.*member;
    field->follow(said ? qt(said->text) : QString());
    field->setWanted(argument().need == key);
  });
  followers_.back()();
  return field;
}

void ArgumentRow::addKeyFields() {
  if (keys_ != nullptr) return keys_->setVisible(keys_->isHidden());
  keys_ = new QWidget;
  auto* form = new QFormLayout(keys_);
  form->setContentsMargins(8, 2, 0, 2);
  form->setVerticalSpacing(3);
  if (isMemory()) {
    form->addRow("size", keyField("size", &Settings::size, "A picture's: width / 2, height / 2"));
    form->addRow("count", keyField("count", &Settings::count, "A list's: 1024"));
    form->addRow("fill", keyField("fill", &Settings::fill, "Over i, x, y, c and random()"));
    form->addRow("values", keyField("values", &Settings::values, "1, 2, 1"));
  } else {
    form->addRow("min", keyField("min", &Settings::min, qt(formatNumber(argument().min))));
    form->addRow("max", keyField("max", &Settings::max, qt(formatNumber(argument().max))));
    form->addRow("step", keyField("step", &Settings::step, "Any"));
  }
  lines_->addWidget(keys_);
}

// A small table of fields, which together are the comma-separated text of `key`.
void ArgumentRow::addGrid(int cells, int columns, const std::function<QStringList()>& texts, const std::string& key) {
  auto* grid = new QGridLayout;
  grid->setSpacing(2);
  for (int i = 0; i < cells; ++i) {
    auto* field =
        new TextField(QString("%1[%2]").arg(qt(bound_.target)).arg(i), {}, [=, this](const std::string& text) {
          QStringList all = texts();
          all[i] = text.empty() ? "0" : qt(text);
          setKey(key, all.join(',').toStdString());
        });
    field->setAlignment(Qt::AlignRight);
    grid->addWidget(field, i / columns, i % columns);
    followers_.emplace_back([=] { field->follow(texts().value(i)); });
  }
  lines_->addLayout(grid);
}

}  // namespace kiln::gui
