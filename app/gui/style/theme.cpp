#include "app/gui/style/theme.h"

#include <QApplication>

#include <QPalette>
#include <QStyle>
#include "app/gui/style/dialog_style.h"
#include "app/gui/widgets/words.h"
#include "core/base/files/files.h"

namespace kiln::gui {
namespace {

const Colors kDark{.window = 0x212328,
                   .base = 0x1a1b1f,
                   .raised = 0x2e3138,
                   .border = 0x3a3d46,
                   .backdrop = 0x121316,
                   .text = 0xe3e1dc,
                   .muted = 0x989ca6,
                   .accent = 0xf08a3c,
                   .selection = 0x4a3a2e,
                   .error = 0xff6b68,
                   .warning = 0xe8bd55,
                   .good = 0x7cc98a,
                   .keyword = 0xf29a5c,
                   .type = 0x6cc4d8,
                   .builtIn = 0x9db4ff,
                   .number = 0xd9a3f0,
                   .string = 0xa5d18a,
                   .comment = 0x838995,
                   .directive = 0xe07fa0};
const Colors kLight{.window = 0xf3f2ef,
                    .base = 0xffffff,
                    .raised = 0xe6e4df,
                    .border = 0xd0cdc6,
                    .backdrop = 0xdddbd6,
                    .text = 0x25262a,
                    .muted = 0x64676f,
                    .accent = 0xd2620f,
                    .selection = 0xfbdcc2,
                    .error = 0xc62f2b,
                    .warning = 0x8f6400,
                    .good = 0x23803a,
                    .keyword = 0xb34a00,
                    .type = 0x0b7189,
                    .builtIn = 0x3552c2,
                    .number = 0x8a35b0,
                    .string = 0x3a7a16,
                    .comment = 0x6f747d,
                    .directive = 0xb02a5e};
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
  inUse = theme == Theme::Dark ? &kDark : &kLight;
  const Colors& c = colors();
  QString sheet = qt(readFile(":/kiln/window.qss"));
  const std::pair<const char*, QColor> names[] = {
      {"@window", c.window}, {"@base", c.base},     {"@raised", c.raised}, {"@border", c.border},   {"@text", c.text},
      {"@muted", c.muted},   {"@accent", c.accent}, {"@error", c.error},   {"@warning", c.warning}, {"@good", c.good}};
  for (const auto& [name, color] : names) sheet.replace(name, color.name());
  if (qApp->styleSheet().isEmpty()) QApplication::setStyle(new DialogStyle);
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
