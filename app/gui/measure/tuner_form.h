// What the tuner is to try, and what it holds the variants against.
#pragma once

#include <QLineEdit>
#include <QSpinBox>

#include "app/gui/widgets/parts.h"
#include "core/run/live/request.h"
#include "core/tools/measure/tuner.h"

namespace kiln::gui {

class TunerForm : public QWidget {
  Q_OBJECT
public:
  TunerForm();

  // Lists its passes and kernels.
  void follow(const Prepared& prepared);
  // Throws for text that cannot be read.
  TuneRequest request() const;
  // Empty for the untuned code, and the outputs' own tests.
  std::string referenceKernel() const;

Q_SIGNALS:
  void entered();

private:
  Dropdown *pass_, *reference_;
  QLineEdit *defines_, *restrictions_;
  QSpinBox* most_;
};

}  // namespace kiln::gui
