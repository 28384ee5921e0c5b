// One Lua state with one script in it. It has math, string, table and utf8, and otherwise reaches only its host.
#pragma once

#include <memory>

#include "core/base/model/frame.h"
#include "core/run/script/script_host.h"

namespace kiln {

// What a script gets as `now`.
struct ScriptMoment {
  FrameInputs inputs;
  Extent size;
};

// A fault of the script is thrown as a Fault::Build on its line. A fault of the device passes through as it is.
class Interpreter {
public:
  Interpreter(ScriptText source, ScriptHost& host);
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;
  ~Interpreter();

  const ScriptText& source() const;

  // Throws too if that defines neither on_start nor on_frame.
  void runTopLevel();
  bool has(const char* function);
  // Does nothing if the script has no such function.
  void call(const char* function, const ScriptMoment& now);

  // Every variable, function and table, as bytes.
  std::string pack();
  // In place of `runTopLevel`: becomes the interpreter of the same script that packed them.
  void unpack(const std::string& variables);
  // After `runTopLevel`: the variables that are still nil take the values that an earlier script left in them.
  void inherit(const std::string& variables);

private:
  struct Machine;
  std::unique_ptr<Machine> machine_;
};

}  // namespace kiln
