// A host script as a plan carries it, and what its frames leave behind.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "core/base/model/diagnostic.h"
#include "core/base/model/live_formula.h"
#include "core/base/model/signature.h"

namespace kiln {

struct ScriptText {
  std::string text;
  std::string path;
  int firstLine = 1;  // of `path`, on which the text starts
  // Those that it uses and never sets. Lua would give nil for a misspelt one, and a nil in a table is simply gone.
  std::set<std::string> unsetNames;
  bool operator==(const ScriptText&) const = default;

  Location locate(int line) const { return {path, line > 0 ? firstLine + line - 1 : 0}; }
};

// An argument, or one field of a struct, that `run` may set.
struct ScriptedArgument {
  std::string name;
  ArgumentKind kind = ArgumentKind::Value;
  std::size_t index = 0;
  std::size_t offset = 0;
  Element element;
};

struct ScriptedPass {
  std::vector<ScriptedArgument> arguments;
  std::vector<std::size_t> global;  // where `run` gives none
  // If on_start runs the pass, it runs again when these change. Kiln's own copies of a plan leave them as they are.
  std::uint64_t valuesFingerprint = 0;
  std::uint64_t codeFingerprint = 0;
};

// What the preset or a flag says of a name that `control` may ask for.
struct GivenControl {
  std::string text;
  std::vector<LiveFormula> lanes;  // empty if the text is no number, as the word of a choice is not
  std::string problem;             // why it is none
};

struct Script {
  ScriptText source;
  std::uint64_t startFingerprint = 0;   // of on_start, and of the functions and constants that it uses
  std::vector<ScriptedPass> passes;     // for each of the plan's launches
  std::vector<std::string> idlePasses;  // bypassed, with nothing to copy
  std::map<std::string, GivenControl> controls;
};

// What a call of `control` asks for.
struct ScriptControl {
  std::string name;
  std::vector<double> values;  // its default; of a list of words, the place
  bool isWhole = false;        // all of its numbers are written as integers
  bool isSwitch = false;       // its default is true or false
  std::optional<double> min;
  std::optional<double> max;
  std::optional<double> step;
  std::string control;  // as that key of an argument
  std::vector<std::string> choices;
  bool operator==(const ScriptControl&) const = default;
};

// What the script has asked of the window so far.
struct ScriptRequests {
  std::vector<ScriptControl> controls;
  std::string shown;
  bool operator==(const ScriptRequests&) const = default;
};

// What the top level and on_start depended on, and what they wrote.
struct ScriptStart {
  std::set<std::string> passes;
  ScriptRequests requests;
  std::set<std::string> written;  // these resources last from frame to frame
  bool seedsASimulation = false;  // a frame has since written one of them
  std::uint64_t valuesFingerprint = 0;
  std::uint64_t codeFingerprint = 0;
};

struct ScriptState {
  ScriptStart start;
  ScriptRequests requests;
  std::uint64_t textFingerprint = 0;  // of the script whose variables these are
  std::string variables;              // as the interpreter packs them
};

}  // namespace kiln
