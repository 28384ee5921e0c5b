// What arguments' names suggest, whatever their types and uses. The word lists are data, in names.cpp.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/plan/inference/guesses.h"

namespace kiln::inference {

// In lower case, split at '_', capitals and digits, less affixes such as "ptr" and "d_": "d_srcImage2" gives src,
// image, 2. Only the last part of a field's name counts.
Words wordsOf(const std::string& name);

bool suggestsInput(const Words& words);
bool suggestsOutput(const Words& words);
// Words such as "palette" and "matrix" name a table only where the index does not follow the work-item.
bool suggestsTable(const Words& words, const Usage& usage);
bool suggestsSpan(const Words& words);
bool suggestsHistogram(const Words& words);
bool suggestsBins(const Words& words);
bool suggestsPadding(const Words& words);
bool suggestsSize(const Words& words);
bool suggestsStep(const Words& words);
bool suggestsPosition(const Words& words);
bool suggestsCountOfItems(const Words& words);
bool suggestsResizing(const std::string& kernel);
bool suggestsColor(const Words& words);

std::optional<int> planeNamed(const Words& words);

// Whether two names differ only as the ends of one span do: "xmin" and "xmax", or "left" and "right".
bool nameEndsOfASpan(const std::string& lower, const std::string& upper);

// The roles that a number's name asks for, the likeliest first. Whether they suit it is for the caller to say.
std::vector<RoleGuess> rolesNamed(const Words& words);
std::optional<TableMeasure> tableMeasureNamed(const Words& words);
std::optional<ControlGuess> controlNamed(const Words& words, bool isInteger);

}  // namespace kiln::inference
