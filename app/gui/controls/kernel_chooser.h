// Chooses the kernel that runs, where a lone source has several, and the instance of a CUDA template.
#pragma once

#include <QWidget>

#include "app/gui/widgets/parts.h"
#include "app/gui/widgets/text_field.h"
#include "core/run/live/request.h"

namespace kiln::gui {

class PresetEdits;

class KernelChooser : public QWidget {
public:
  explicit KernelChooser(PresetEdits& edits);

  void follow(const Prepared& prepared);

private:
  void choose(const std::string& kernel);
  void chooseInstance(std::string arguments);

  PresetEdits& edits_;
  Dropdown* kernels_;
  TextField* arguments_;
};

}  // namespace kiln::gui
