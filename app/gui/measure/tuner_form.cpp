#include "app/gui/measure/tuner_form.h"

#include <QFormLayout>

#include "app/gui/measure/varied_text.h"
#include "app/gui/widgets/words.h"
#include "core/base/model/cuda_names.h"

namespace kiln::gui {
namespace {

// The first item is the default. Any other stays chosen while it is listed.
void listChoices(Dropdown& list, const QStringList& items) {
  const int chosen = list.currentIndex() > 0 ? static_cast<int>(items.indexOf(list.currentText())) : 0;
  list.setItems(items, std::max(chosen, 0));
}

std::string choiceIn(const Dropdown& list) { return list.currentIndex() > 0 ? list.currentText().toStdString() : ""; }

}  // namespace

TunerForm::TunerForm()
    : pass_(new Dropdown("Pass to tune", 16)),
      reference_(new Dropdown("Tuner reference", 16)),
      defines_(new QLineEdit),
      restrictions_(new QLineEdit),
      most_(new QSpinBox) {
  defines_->setObjectName("Defines to vary");
  defines_->setPlaceholderText("TILE=8,16,32  UNROLL=1,4");
  restrictions_->setObjectName("Restrictions");
  restrictions_->setPlaceholderText("TILE % UNROLL == 0");
  restrictions_->setToolTip("Conditions over the defines, local_x and local_y, with ; between");
  most_->setObjectName("Most variants");
  most_->setRange(0, 20'000);
  most_->setSpecialValueText("All variants");
  most_->setSuffix(" variants");
  most_->setToolTip("With a limit, the tuner searches, and each time guides its next try");
  reference_->setToolTip("What a variant's outputs must equal. An output's own expect or reference comes first.");
  auto* form = new QFormLayout(this);
  form->setContentsMargins({});
  form->setVerticalSpacing(3);
  form->setHorizontalSpacing(6);
  form->addRow("Local size of", pass_);
  form->addRow("Vary", defines_);
  form->addRow("Only if", restrictions_);
  form->addRow("Try", most_);
  form->addRow("Right is", reference_);
  for (QLineEdit* field : {defines_, restrictions_})
    connect(field, &QLineEdit::returnPressed, this, &TunerForm::entered);
}

void TunerForm::follow(const Prepared& prepared) {
  if (!prepared.good()) return;
  const Plan& plan = *prepared.binding.plan;
  QStringList passes;
  for (const Launch& launch : plan.launches) passes << qt(launch.name);
  if (passes.size() > 1) passes.prepend("the slowest pass");
  listChoices(*pass_, passes);

  QStringList references{std::ranges::any_of(plan.outputs, &Output::isTested) ? "what is expected"
                                                                              : "the untuned code"};
  for (const Kernel& kernel : prepared.code.units.at(0).analysis.kernels) {
    if (prepared.request.preset.passes.empty() && kernel.name != translatedNameOf(prepared.binding.passes.at(0).kernel))
      references << qt(kernel.name);
  }
  listChoices(*reference_, references);
}

TuneRequest TunerForm::request() const {
  TuneRequest request{.varied = variedIn(defines_->text()),
                      .mostVariants = static_cast<std::size_t>(most_->value()),
                      .pass = choiceIn(*pass_)};
  for (const QString& condition : restrictions_->text().split(';')) {
    if (!condition.trimmed().isEmpty()) request.restrictions.push_back(condition.toStdString());
  }
  return request;
}

std::string TunerForm::referenceKernel() const { return choiceIn(*reference_); }

}  // namespace kiln::gui
