// Results as one HTML page that needs no other file: the charts, the table, the devices and the code.
#pragma once

#include "core/base/files/guard.h"
#include "core/tools/measure/tuner.h"

namespace kiln {

std::string toHtml(const std::vector<Result>& results);
std::string toHtml(const TuneReport& report);

// What a page may replace: an earlier one, but no other HTML file.
KindCheck reportPageKind();

}  // namespace kiln
