// Lists of values as they are typed into one field.
#pragma once

#include <QRegularExpression>

#include "core/tools/measure/sweep.h"

namespace kiln::gui {

// "TILE=8, 16 a.count=1,2" has two lists: each starts at a name and "=". Throws as `parseVaried` does.
inline std::vector<Varied> variedIn(const QString& text) {
  static const QRegularExpression kBeforeName(R"([\s;,]+(?=[A-Za-z_][\w.:]*\s*=(?!=)))");
  std::vector<std::string> lists;
  for (const QString& list : text.trimmed().split(kBeforeName, Qt::SkipEmptyParts)) lists.push_back(list.toStdString());
  return parseVaried(lists);
}

}  // namespace kiln::gui
