// A message about a place in one of the user's files.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/model/address.h"

namespace kiln {

// Lines and columns start at 1; 0 means unknown. Columns count characters, not bytes.
struct Location {
  std::string file;
  int line = 0;
  int column = 0;
  bool operator==(const Location&) const = default;
};

enum class Severity { Note, Warning, Error };

// What a diagnostic is about. Code and tests go by this, never by the wording, which is for the user alone.
enum class DiagnosticCode {
  Other,
  // From reading the code.
  UndeclaredName,
  UnknownType,
  UndefinedMacro,  // in an #if
  StrayCharacter,  // one that is invisible, or only looks like ASCII
  ShaderCode,      // GLSL
  DriverTrap,      // sound code that this driver gets wrong
  // From binding.
  NeedsFile,
  NeedsSetting,   // something other than a file, which Kiln cannot guess
  BadSetting,     // what was said of an argument cannot be bound
  UnusedSetting,  // no pass has the name
  NeverWritten,
  SizesDisagree,
  TileTooLarge,
  DoubtfulGuess,
  LooseSize,  // a number that shapes the accesses, which the buffers do not settle
  // From running.
  WrotePastEnd,
  NotFinite,
  ConstantOutput,
  CopiedInput,
  PartlyUnwritten,
  ScriptFailed,
};

struct Diagnostic {
  Severity severity = Severity::Error;
  Location where;
  std::string message;
  DiagnosticCode code = DiagnosticCode::Other;
  std::optional<Address> address;  // the argument, setting or name in the code that it is about
  bool operator==(const Diagnostic&) const = default;
};

using Diagnostics = std::vector<Diagnostic>;

bool hasErrors(const Diagnostics& diagnostics);
// Null if there is none.
const Diagnostic* firstError(const Diagnostics& diagnostics);
std::string nameOf(Severity severity);

// "file:line:column: severity: message", less the parts that are unknown.
std::string describe(const Diagnostic& diagnostic);

}  // namespace kiln
