// One argument in the Controls panel: what it was bound to and why, and the means to change that.
#pragma once

#include <QFormLayout>
#include <QMenu>

#include "app/gui/widgets/label.h"
#include "app/gui/widgets/parts.h"
#include "app/gui/widgets/text_field.h"
#include "core/plan/binding/binding.h"

namespace kiln::gui {

class InputChooser;
class PresetEdits;

struct BoundRow {
  std::string target;
  ArgumentBinding argument;
  std::optional<Resource> resource;
  std::vector<std::string> outputs;  // the arguments that it could be fed back from

  // Rows of the same form differ only in the values that they show.
  std::string form() const;
};

class ArgumentRow : public QWidget {
public:
  ArgumentRow(PresetEdits& edits, InputChooser& inputs, BoundRow bound);
  void follow(BoundRow bound);

protected:
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

private:
  using Key = std::optional<SettingText> Settings::*;

  const ArgumentBinding& argument() const { return bound_.argument; }
  bool isMemory() const { return argument().kind == ArgumentKind::Buffer || argument().kind == ArgumentKind::Image; }
  void setKey(const std::string& key, const std::string& text) const;
  void reset() const;
  void addHeader();
  void addOffers();
  void fillMenu(QMenu& menu);
  void fillMemoryMenu(QMenu& menu);
  void addSwitch(QMenu& menu, const QString& text, const std::string& key, bool on);
  void addChoices(QMenu& menu, const QString& title, const std::string& key, const std::vector<std::string>& words,
                  const std::string& current);
  TextField* keyField(const std::string& key, Key member, const QString& placeholder);
  void addKeyFields();
  void addGrid(int cells, int columns, const std::function<QStringList()>& texts, const std::string& key);

  void addNumberEditor();
  void setLane(std::size_t lane, const std::string& text) const;
  TextField* laneField(std::size_t lane);
  void addSlider(std::size_t lane);
  void addToggle();
  void addChoiceList();
  void addColor();

  void fillAnimateMenu(QMenu& menu);
  void animate(const QString& label, const std::string& key, const std::string& text, bool needsSound = false) const;
  void addKeyframeEditor();
  std::vector<double> presentValues() const;
  void setKeyframe(double seconds, const std::vector<double>& values) const;

  void addMemoryEditor();
  void addTestFields();
  void addValueList();
  void addSourceButton();
  void fillSourceMenu(QMenu& menu);
  void addFeedback();
  void setFeedback(Preset& preset, const std::string& output, bool on) const;
  void addSamplerEditor();

  PresetEdits& edits_;
  InputChooser& inputs_;
  BoundRow bound_;
  QVBoxLayout* lines_;
  QWidget* keys_ = nullptr;
  QWidget* tests_ = nullptr;
  std::vector<std::function<void()>> followers_;  // each brings one widget in line with `bound_`
};

}  // namespace kiln::gui
