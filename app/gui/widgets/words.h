// Core values as text for the window. Whatever a user wrote stays text.
#pragma once

#include <QFileInfo>
#include <QString>
#include <string_view>

#include "core/base/model/array.h"
#include "core/base/model/frame.h"
#include "core/base/model/plan.h"

namespace kiln::gui {

inline QString qt(std::string_view text) { return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size())); }
inline QString fileNameOf(std::string_view path) { return QFileInfo(qt(path)).fileName(); }

// For a tool tip, which would otherwise guess whether it is HTML.
inline QString asTip(const QString& text) {
  return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}
// For a menu, a button or a tab, where "&" would mark a shortcut.
inline QString asCaption(QString text) { return text.replace('&', "&&"); }

// Three digits and a unit: "412 µs", "12.4 ms", "2.05 s".
QString timeText(Milliseconds time);

// "640×480 float4" for a picture, and "1024 int" for a list.
inline QString shapeText(const ArrayShape& shape) {
  const std::string size = shape.picture ? describe(shape.extent) : std::to_string(shape.extent.count());
  return qt(size + " " + nameOf(shape.element));
}

}  // namespace kiln::gui
