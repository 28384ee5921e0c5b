#include "app/gui/style/theme.h"

#include <QApplication>
#include <QFile>
#include <QPalette>
#include <QStyle>

namespace kiln::gui {
namespace {

const Colors kDark{0x212328, 0x1a1b1f, 0x2e3138, 0x3a3d46, 0x121316, 0xe3e1dc, 0x989ca6, 0xf08a3c, 0x4a3a2e, 0xff6b68,
                   0xe8bd55, 0x7cc98a, 0xf29a5c, 0x6cc4d8, 0x9db4ff, 0xd9a3f0, 0xa5d18a, 0x838995, 0xe07fa0};
const Colors kLight{0xf3f2ef, 0xffffff, 0xe6e4df, 0xd0cdc6, 0xdddbd6, 0x25262a, 0x64676f, 0xd2620f, 0xfbdcc2, 0xc62f2b,
                    0x8f6400, 0x23803a, 0xb34a00, 0x0b7189, 0x3552c2, 0x8a35b0, 0x3a7a16, 0x6f747d, 0xb02a5e};
const Colors* inUse = &kDark;

QPalette paletteOf(const Colors& c) {
  QPalette palette(c.text, c.raised, c.raised, c.border, c.border, c.text, c.accent, c.base, c.window);
  palette.setColor(QPalette::AlternateBase, c.window);
  palette.setColor(QPalette::Highlight, c.selection);
  palette.setColor(QPalette::HighlightedText, c.text);
  palette.setColor(QPalette::PlaceholderText, c.muted);
  palette.setColor(QPalette::Link, c.accent);
  for (const auto role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText})
    palette.setColor(QPalette::Disabled, role, c.muted);
  return palette;
}

}  // namespace

const Colors& colors() { return *inUse; }

void applyTheme(Theme theme) {
  const Colors& c = *(inUse = theme == Theme::Dark ? &kDark : &kLight);
  QFile file(":/kiln/window.qss");
  file.open(QFile::ReadOnly);
  QString sheet = file.readAll();
  const std::pair<const char*, QColor> names[] = {
      {"@window", c.window}, {"@base", c.base},     {"@raised", c.raised}, {"@border", c.border},   {"@text", c.text},
      {"@muted", c.muted},   {"@accent", c.accent}, {"@error", c.error},   {"@warning", c.warning}, {"@good", c.good}};
  for (const auto& [name, color] : names) sheet.replace(name, color.name());
  if (qApp->styleSheet().isEmpty()) QApplication::setStyle("Fusion");
  QApplication::setPalette(paletteOf(c));
  qApp->setStyleSheet(sheet);
}

QFont codeFont() {
  // A face with no ligatures, which would show "<=" as a sign that a learner cannot type.
  QFont font({"DejaVu Sans Mono", "monospace"}, 9);
  font.setStyleHint(QFont::Monospace);
  return font;
}

}  // namespace kiln::gui
