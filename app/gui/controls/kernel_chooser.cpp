#include "app/gui/controls/kernel_chooser.h"

#include <QRegularExpression>

#include "app/gui/widgets/words.h"
#include "app/gui/workbench/preset_edits.h"
#include "core/base/model/cuda_names.h"
#include "core/code/source/text_scan.h"

namespace kiln::gui {
namespace {

struct ListedKernel {
  std::string name;
  QString templateParameters;
};

// A translation lacks the kernels that have errors, and all of them if the chosen one has. So the text is searched.
void addCudaKernels(const std::string& text, std::vector<ListedKernel>& kernels) {
  static const QRegularExpression kHead(R"((?:\btemplate\s*<([^;{}]*)>[\w\s]*?)?\b__global__\b)"
                                        R"((?:__\w+__\s*\([^;{}]*?\)|[\w\s])*?\b(?!__)(\w+)\s*\([^;{}]*\{)");
  for (auto heads = kHead.globalMatch(qt(withoutComments(text, true))); heads.hasNext();) {
    const QRegularExpressionMatch head = heads.next();
    const std::string name = head.captured(2).toStdString();
    if (std::ranges::count(kernels, name, &ListedKernel::name) == 0)
      kernels.push_back({name, head.captured(1).simplified()});
  }
}

bool isListedAs(const ListedKernel& kernel, const std::string& name) {
  return name == kernel.name || name == kernel.name + "_";
}

std::vector<ListedKernel> kernelsOf(const Prepared& prepared) {
  const Preset& preset = prepared.request.preset;
  const Unit& unit = prepared.code.units[0];
  std::vector<ListedKernel> kernels;
  if (unit.isTranslated) {
    if (preset.source.code) addCudaKernels(*preset.source.code, kernels);
    for (const auto& [path, text] : prepared.request.open) {
      if (prepared.code.files.contains(path)) addCudaKernels(text, kernels);
    }
  }
  const bool namesAnInstance = preset.kernel.find('<') != std::string::npos;
  for (const Kernel& kernel : unit.analysis.kernels) {
    const auto isThis = [&](const ListedKernel& listed) {
      return unit.isTranslated && isListedAs(listed, kernel.name);
    };
    const bool isTheInstance = namesAnInstance && kernel.name == translatedNameOf(preset.kernel);
    if (!isTheInstance && std::ranges::none_of(kernels, isThis)) kernels.push_back({kernel.name});
  }
  return kernels;
}

// "float, 4" for "scale<float, 4>".
QString templateArgumentsIn(const std::string& kernel) {
  return qt(kernel).section('<', 1).section('>', 0, -2).trimmed();
}

}  // namespace

KernelChooser::KernelChooser(PresetEdits& edits)
    : edits_(edits),
      kernels_(new Dropdown("Kernel")),
      arguments_(new TextField("Template arguments", {}, [this](const std::string& text) { chooseInstance(text); })) {
  kernels_->setToolTip("The kernel that runs");
  setLayout(column({kernels_, arguments_}, 6));
  connect(kernels_, &QComboBox::textActivated, this, [this](const QString& kernel) { choose(kernel.toStdString()); });
}

// A template comes back as the instance that it was left with, if values were kept for that.
void KernelChooser::choose(const std::string& kernel) {
  const Preset& preset = edits_.preset();
  if (kernelNameIn(preset.kernel) == kernel) return;
  const auto kept =
      std::ranges::find(preset.kernels, kernel, [](const auto& entry) { return kernelNameIn(entry.first); });
  edits_.switchTo(kept != preset.kernels.end() ? std::string(kept->first) : kernel);
}

// All instances have the same arguments, so the values stay.
void KernelChooser::chooseInstance(std::string arguments) {
  if (!arguments.empty() && !arguments.starts_with('<')) arguments = "<" + arguments + ">";
  const std::string instance = kernels_->currentText().toStdString() + arguments;
  edits_.edit("Run " + qt(instance), [&](Preset& preset) { preset.kernel = instance; });
}

void KernelChooser::follow(const Prepared& prepared) {
  const Preset& preset = prepared.request.preset;
  if (!preset.passes.empty()) return hide();
  if (prepared.code.units.empty() || (!prepared.code.built && !prepared.code.units[0].isTranslated)) return;
  const std::vector<ListedKernel> kernels = kernelsOf(prepared);
  // Code that is not built has the binding of the last that was.
  const std::vector<PassBinding>& passes = prepared.binding.passes;
  const bool goesByTheBinding = !passes.empty() && (prepared.code.built || preset.kernel.empty());
  const std::string chosen = goesByTheBinding ? passes[0].kernel : preset.kernel;
  auto current = std::ranges::find(kernels, kernelNameIn(chosen), &ListedKernel::name);
  if (current == kernels.end())
    current = std::ranges::find_if(kernels,
                                   [&](const ListedKernel& one) { return chosen.empty() || isListedAs(one, chosen); });

  QStringList names;
  for (const ListedKernel& kernel : kernels) names << qt(kernel.name);
  kernels_->setItems(names, current == kernels.end() ? -1 : static_cast<int>(current - kernels.begin()));
  const QString parameters = current == kernels.end() ? QString() : current->templateParameters;
  const QString arguments = templateArgumentsIn(chosen);
  const bool isTemplate = !parameters.isEmpty() || !arguments.isEmpty();
  arguments_->setPlaceholderText("<" + parameters + ">");
  arguments_->setToolTip("The template's arguments, such as: float, 4. With none, those of the host code's launch.");
  arguments_->follow(arguments);
  arguments_->setVisible(isTemplate);
  setVisible(names.size() > 1 || isTemplate);
}

}  // namespace kiln::gui
