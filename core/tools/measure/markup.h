// Users' text inside HTML, SVG and XML.
#pragma once

#include <QString>
#include <string>

namespace kiln {

// Bytes that are not UTF-8, and the control characters that XML forbids, become U+FFFD.
inline std::string asMarkup(const std::string& text) {
  QString escaped = QString::fromStdString(text).toHtmlEscaped();
  for (QChar& letter : escaped) {
    if (letter < u' ' && letter != u'\n' && letter != u'\t' && letter != u'\r') letter = QChar::ReplacementCharacter;
  }
  return escaped.toStdString();
}

}  // namespace kiln
