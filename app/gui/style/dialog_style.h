// Qt's Fusion style, with Kiln's own icons in the standard dialogs.
#pragma once

#include <QProxyStyle>

namespace kiln::gui {

class DialogStyle : public QProxyStyle {
public:
  DialogStyle() : QProxyStyle("Fusion") {}

  QIcon standardIcon(StandardPixmap which, const QStyleOption* option, const QWidget* widget) const override;
  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* more) const override;
};

}  // namespace kiln::gui
