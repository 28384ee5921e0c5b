// An exported project while it is being written, and the steps that write it; private to this folder.
#pragma once

#include "core/tools/export/export.h"
#include "core/tools/export/folder.h"
#include "core/tools/export/formula_code.h"
#include "core/tools/export/size_formulas.h"
#include "core/tools/export/spelling.h"
#include "core/tools/export/templates.h"

namespace kiln::host {

// What the code calls one resource.
struct MemoryCode {
  std::string current;
  std::string second;  // empty unless it is doubled
  std::string kind;    // "buffer" or "image", as in the names of parts
  Blanks blanks;
};

struct Draft {
  const Plan& plan;
  const ExportSettings& settings;
  Parts part{settings.language};
  Names names;
  Folder folder;
  std::vector<MemoryCode> memories;  // as the plan's resources
  std::vector<std::pair<Element, std::string>> structs;
  std::map<Place, std::string> sizeCodes;  // for the numbers that follow a size

  // The blanks of the main file.
  Lines types, members, setUp, passes, frame, report, result, release;
  bool usesMoment = false;
  bool usesFormulas = false;
  bool usesHalf = false;
};

// Declares the sizes. Call it first.
void writeSizes(Draft& draft, const SizeFormulas& found);
// The variable for that place, or else `size` as it is.
std::string sizeCode(const Draft& draft, const Place& place, std::size_t size);
// Removes those of an expression's constants that follow a size, and gives their code.
NameCodes takeSizesFrom(Constants& constants, const Draft& draft, Place place);

// Creates each resource, gives it its contents, and saves the one that is shown.
Diagnostics writeMemories(Draft& draft, Inputs& inputs);
// Copies one resource's current values to `to`, which is like it.
std::string copyCode(const Draft& draft, int resource, const std::string& to);

// Builds the programs, and launches their kernels in order.
void writePasses(Draft& draft, const Code& code);

struct ValueCode {
  std::string text;
  bool usesMoment = false;
};
// Declares the variable `name` with an argument's value. Globals that it needs are named in `scope` too.
ValueCode valueCode(Draft& draft, Names& scope, const std::string& name, const Element& element,
                    const ValueArgument& value, const Place& place);
// `code` is a double, and the result a `scalar`, rounded as Kiln rounds it.
std::string convertedCode(Draft& draft, std::string code, bool isLoneName, Scalar scalar);

}  // namespace kiln::host
