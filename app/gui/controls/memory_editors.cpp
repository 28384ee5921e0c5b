// Where an image's or a buffer's contents come from, what they should become, and how a sampler reads them.
#include <QCheckBox>
#include <QDropEvent>
#include <QMimeData>
#include <QPushButton>
#include <cmath>

#include "app/gui/controls/argument_row.h"
#include "app/gui/style/icons.h"
#include "app/gui/widgets/file_dialogs.h"
#include "app/gui/widgets/words.h"
#include "app/gui/workbench/input_chooser.h"
#include "app/gui/workbench/preset_edits.h"
#include "core/base/model/text.h"
#include "core/data/media/consent.h"
#include "core/data/media/media.h"

namespace kiln::gui {

void ArgumentRow::addMemoryEditor() {
  const Settings& said = argument().settings;
  if (isFed(argument().role))
    return lines_->addLayout(row({new Label("count", Tone::Muted), keyField("count", &Settings::count, {})}));
  const bool needsContents = !argument().need.empty() && argument().need != "file";
  if (said.values || (needsContents && !said.fill)) {
    addValueList();
  } else if (said.fill) {
    lines_->addWidget(keyField("fill", &Settings::fill, "An expression over i, x, y, c and random()"));
    if (said.count) lines_->addLayout(row({new Label("count", Tone::Muted), keyField("count", &Settings::count, {})}));
  }
  const bool unfedInput = argument().role == Role::Input && !said.hasContents() && !said.value && !said.from;
  if (said.file || needsContents || unfedInput) addSourceButton();
  if (!bound_.outputs.empty()) addFeedback();
  setAcceptDrops(true);
}

void ArgumentRow::addTestFields() {
  if (tests_ != nullptr) return tests_->setVisible(tests_->isHidden());
  tests_ = new QWidget;
  auto* form = new QFormLayout(tests_);
  form->setContentsMargins(8, 2, 0, 2);
  form->setVerticalSpacing(3);
  QToolButton* choose = toolButton("open", "Choose a file with the right contents", [this] {
    // The row may be replaced while the dialog is open.
    PresetEdits& edits = edits_;
    const std::string key = bound_.target + ".reference";
    const std::string path = askToOpen(this, "Choose the Reference", "pictures", kInputFilter);
    if (!path.empty()) edits.setValue(key, path);
  });
  form->addRow("expect", keyField("expect", &Settings::expect, "An expression: a[i] + b[i]"));
  form->addRow("reference", row({keyField("reference", &Settings::reference, "Or a file"), choose}, 0));
  form->addRow("tolerance", keyField("tolerance", &Settings::tolerance, "Automatic"));
  lines_->addWidget(tests_);
}

void ArgumentRow::dragEnterEvent(QDragEnterEvent* event) {
  const QList<QUrl> urls = event->mimeData()->urls();
  if (!urls.empty() && urls[0].isLocalFile()) event->acceptProposedAction();
}

// For an output, a file may be where it starts or where it should end.
void ArgumentRow::dropEvent(QDropEvent* event) {
  const std::string path = event->mimeData()->urls().at(0).toLocalFile().toStdString();
  if (!bound_.resource || !bound_.resource->written) return inputs_.give(path, bound_.target);
  auto* menu = new QMenu(this);
  menu->setObjectName("Use of the dropped file");
  menu->setAttribute(Qt::WA_DeleteOnClose);
  menu->addAction("Start as This File", this, [this, path] { inputs_.give(path, bound_.target); });
  menu->addAction("Expect This File", this, [this, path] { setKey("reference", path); });
  menu->popup(mapToGlobal(event->position().toPoint()));
}

// A short list also gets a field for each number, in a square if it is one, such as a filter's weights.
void ArgumentRow::addValueList() {
  constexpr int kMostCells = 49;
  constexpr int kUsualColumns = 5;
  lines_->addWidget(keyField("values", &Settings::values, "Its numbers, such as 1, 2, 1"));
  if (!argument().settings.values) return;
  const auto texts = [this] {
    QStringList all;
    for (const std::string& item : splitList(argument().settings.values->text)) all << qt(item);
    return all;
  };
  const int cells = static_cast<int>(texts().size());
  if (cells <= 1 || cells > kMostCells) return;
  const int side = qRound(std::sqrt(cells));
  addGrid(cells, side * side == cells ? side : kUsualColumns, texts, "values");
}

void ArgumentRow::addSourceButton() {
  auto* file = new QPushButton(icon("open"), {});
  file->setObjectName(qt(bound_.target) + " file");
  file->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  // The row may be replaced while the dialog is open, so the call must not depend on it.
  connect(file, &QPushButton::clicked, &inputs_,
          [&inputs = inputs_, file, target = bound_.target] { inputs.ask(file, target); });
  QToolButton* more = toolButton("down", "Built-in pictures, the clipboard and more");
  auto* menu = new QMenu(more);
  more->setMenu(menu);
  more->setPopupMode(QToolButton::InstantPopup);
  fillSourceMenu(*menu);
  followers_.emplace_back([this, file] {
    const std::optional<SettingText>& said = argument().settings.file;
    QString title = said ? fileNameOf(said->text) : "Choose a file…";
    for (const BuiltInPicture& picture : builtInPictures()) {
      if (said && said->text == picture.path) title = qt(picture.title);
    }
    if (said && said->text == kCamera) title = "The camera";
    file->setText(asCaption(title));
    file->setToolTip(asTip("Choose a file" + (said ? " in place of " + qt(said->text) : QString())));
  });
  QHBoxLayout* line = row({file, more}, 2);
  line->setStretch(0, 1);
  lines_->addLayout(line);
}

void ArgumentRow::fillSourceMenu(QMenu& menu) {
  InputChooser* inputs = &inputs_;
  const std::string target = bound_.target;
  menu.addAction("A File…", inputs, [=, this] { inputs->ask(this, target); });
  menu.addAction("The Clipboard", this, [=] { inputs->paste(target); });
  menu.addAction("The Camera", this, [=] {
    giveConsent(kCamera);
    inputs->give(std::string(kCamera), target);
  });
  menu.addAction("An Expression", this, [this] { setKey("fill", "random()"); });
  menu.addSeparator();
  for (const BuiltInPicture& picture : builtInPictures())
    menu.addAction(qt(picture.title), this, [=] { inputs->give(picture.path, target); });
}

void ArgumentRow::addFeedback() {
  for (const std::string& output : bound_.outputs) {
    auto* box =
        new QCheckBox(bound_.outputs.size() > 1 ? "Feed " + asCaption(qt(output)) + " back" : "Feed the output back");
    box->setObjectName(qt(bound_.target + " from " + output));
    box->setToolTip("Each frame reads what the one before it wrote");
    connect(box, &QCheckBox::clicked, this, [this, output](bool on) {
      edits_.edit("Feed the output back", [&](Preset& preset) { setFeedback(preset, output, on); });
    });
    followers_.emplace_back([this, box, output] { box->setChecked(argument().settings.from == SettingText{output}); });
    lines_->addWidget(box);
  }
}

void ArgumentRow::setFeedback(Preset& preset, const std::string& output, bool on) const {
  const Settings& said = argument().settings;
  const std::string& target = bound_.target;
  if (on) {
    // The output takes over the input's picture, so that the first frame still starts from it.
    if (said.file) set(preset, target + ".file", {said.file->text});
    set(preset, target + ".from", {output});
    unset(preset, target);
    return;
  }
  unset(preset, target + ".from");
  // Naming its own resource overrules a `from` in the kernel's comment.
  const bool saidInComment = said.from && !said.from->where.file.empty();
  if (saidInComment) set(preset, target, {argument().name});
}

void ArgumentRow::addSamplerEditor() {
  QHBoxLayout* line = row({}, 2);
  const auto addList = [&](const std::string& key, const std::vector<std::string>& words,
                           const std::function<int()>& current) {
    auto* list = new Dropdown(qt(bound_.target + "." + key), 5);
    for (const std::string& word : words) list->addItem(qt(word));
    connect(list, &QComboBox::textActivated, this,
            [this, key](const QString& word) { setKey(key, word.toStdString()); });
    followers_.emplace_back([=] { list->setCurrentIndex(current()); });
    line->addWidget(list);
  };
  addList("filter", wordsFor(Filter()),
          [this] { return static_cast<int>(argument().settings.filter.value_or(Filter::Nearest)); });
  addList("address", wordsFor(Addressing()),
          [this] { return static_cast<int>(argument().settings.address.value_or(Addressing::Edge)); });
  auto* normalized = new QCheckBox("0 to 1");
  normalized->setToolTip("Coordinates are normalised");
  connect(normalized, &QCheckBox::clicked, this, [this](bool on) { setKey("normalized", on ? "true" : "false"); });
  followers_.emplace_back(
      [this, normalized] { normalized->setChecked(argument().settings.normalized.value_or(false)); });
  line->addWidget(normalized);
  lines_->addLayout(line);
}

}  // namespace kiln::gui
