#include "core/run/script/interpreter.h"

#include <cstdlib>
#include <cstring>
#include <functional>
#include <utility>

#include "core/base/model/error.h"
#include "core/base/model/limits.h"
#include "core/base/model/text.h"
#include "core/code/lua/script_reading.h"
#include "core/run/script/hints.h"
#include "core/run/script/host_functions.h"
#include "core/run/script/keeper.h"

namespace kiln {
namespace {

constexpr const char* kKeeperKey = "keeper";  // in the registry

// Of the innermost function of the script; 0 if none is running.
int runningLine(lua_State* state) {
  lua_Debug frame;
  for (int level = 0; lua_getstack(state, level, &frame) != 0; ++level) {
    lua_getinfo(state, "Sl", &frame);
    if (std::strcmp(frame.source, kChunkName) == 0) return frame.currentline;
  }
  return 0;
}

void setNumber(lua_State* state, const char* key, double value) {
  lua_pushnumber(state, value);
  lua_setfield(state, -2, key);
}

void setInteger(lua_State* state, const char* key, std::size_t value) {
  lua_pushinteger(state, static_cast<lua_Integer>(value));
  lua_setfield(state, -2, key);
}

// In pixels. It is a list too, so that it can be given to a float2.
void pushMouse(lua_State* state, const Pointer& pointer, const Extent& size) {
  const auto width = static_cast<double>(size.width);
  const auto height = static_cast<double>(size.height);
  lua_newtable(state);
  setNumber(state, "x", pointer.x * width);
  setNumber(state, "y", pointer.y * height);
  setNumber(state, "dx", pointer.dx * width);
  setNumber(state, "dy", pointer.dy * height);
  setInteger(state, "buttons", pointer.buttons);
  lua_getfield(state, -1, "x");
  lua_rawseti(state, -2, 1);
  lua_getfield(state, -1, "y");
  lua_rawseti(state, -2, 2);
}

void pushMoment(lua_State* state, const ScriptMoment& now) {
  lua_newtable(state);
  setNumber(state, "time", now.inputs.time);
  setInteger(state, "frame", now.inputs.frame);
  setInteger(state, "width", now.size.width);
  setInteger(state, "height", now.size.height);
  pushMouse(state, now.inputs.pointer, now.size);
  lua_setfield(state, -2, "mouse");
}

int pushOwnGlobal(lua_State* state, const char* name) {
  lua_pushglobaltable(state);
  lua_pushstring(state, name);
  return lua_rawget(state, -2);
}

}  // namespace

struct Interpreter::Machine {
  Machine(ScriptText text, ScriptHost& host)
      : source(std::move(text)), host(host), state(lua_newstate(allocate, this)) {
    if (state == nullptr) throw Error(Fault::Crash, "There is not enough memory to start the script.");
  }
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine() { lua_close(state); }

  static Machine& of(lua_State* state) {
    void* machine = nullptr;
    lua_getallocf(state, &machine);
    return *static_cast<Machine*>(machine);
  }

  // Lua's allocator. For a new block, `oldBytes` is no size.
  static void* allocate(void* owner, void* block, std::size_t oldBytes, std::size_t bytes) {
    Machine& machine = *static_cast<Machine*>(owner);
    const std::size_t held = block != nullptr ? oldBytes : 0;
    if (bytes > held && bytes - held > limits::kScriptBytes - machine.usedBytes) {
      // Lua calls no handler for this error, so its line is noted now. While the stack itself moves, it cannot be read.
      constexpr std::size_t kLargestStack = 32 << 20;
      if (held == 0 || held > kLargestStack) machine.failedLine = runningLine(machine.state);
      return nullptr;
    }
    if (bytes == 0) std::free(block);
    void* moved = bytes == 0 ? nullptr : std::realloc(block, bytes);
    if (moved != nullptr || bytes == 0) machine.usedBytes += bytes - held;
    return moved;
  }

  static int explainError(lua_State* state) {
    of(state).failedLine = runningLine(state);
    const std::string message = lua::withHint(state, luaL_tolstring(state, 1, nullptr));
    lua_pushlstring(state, message.data(), message.size());
    return 1;
  }

  static int lookUpMissingGlobal(lua_State* state) {
    const std::string name = lua_type(state, 2) == LUA_TSTRING ? lua_tostring(state, 2) : "";
    if (!of(state).source.unsetNames.contains(name) || lua::isWithheld(name)) return 0;
    return luaL_error(state, "Nothing sets '%s'.%s", name.c_str(), lua::hintForName(state, name).c_str());
  }

  static int doWork(lua_State* state) {
    (*of(state).work)();
    return 0;
  }

  // Any call into Lua may raise an error, if only for memory, so all of them are made inside this.
  void protect(const std::function<void()>& task) {
    work = &task;
    link.host = &host;
    failedLine = 0;
    lua_settop(state, 0);
    lua_pushcfunction(state, explainError);
    lua_pushcfunction(state, doWork);
    const int status = lua_pcall(state, 0, 0, 1);
    link.host = nullptr;
    if (link.fault) std::rethrow_exception(std::exchange(link.fault, {}));
    if (status == LUA_OK) return;
    std::string message = lua_type(state, -1) == LUA_TSTRING ? lua_tostring(state, -1) : "The script failed.";
    if (message.ends_with("not enough memory") || message.ends_with("resulting string too large"))
      message = "The script has passed its limit of " + formatBytes(limits::kScriptBytes) + " of memory.";
    throw Error(Fault::Build, scriptError(source, message, std::max(failedLine, 1)));
  }

  void openLibraries() {
    constexpr luaL_Reg kLibraries[] = {{LUA_GNAME, luaopen_base},
                                       {LUA_MATHLIBNAME, luaopen_math},
                                       {LUA_STRLIBNAME, luaopen_string},
                                       {LUA_TABLIBNAME, luaopen_table},
                                       {LUA_UTF8LIBNAME, luaopen_utf8}};
    for (const auto& [name, open] : kLibraries) luaL_requiref(state, name, open, 1);
    lua::addHostFunctions(state, link);
    lua_pushglobaltable(state);
    lua_newtable(state);
    lua_pushcfunction(state, lookUpMissingGlobal);
    lua_setfield(state, -2, "__index");
    lua_setmetatable(state, -2);

    // Kept aside, since the script may replace it.
    lua_getglobal(state, LUA_MATHLIBNAME);
    lua_getfield(state, -1, "randomseed");
    lua_setfield(state, LUA_REGISTRYINDEX, "randomseed");
    load(lua::kKeeper, "=keeper");
    luaL_requiref(state, LUA_DBLIBNAME, luaopen_debug, 0);
    lua_call(state, 1, 1);
    lua_setfield(state, LUA_REGISTRYINDEX, kKeeperKey);
  }

  void load(std::string_view text, const char* name) const {
    if (luaL_loadbufferx(state, text.data(), text.size(), name, "t") != LUA_OK) lua_error(state);
  }

  // So that a frame gives the same numbers on every device, and whenever it is run again.
  void seedRandom(lua_Integer frame, lua_Integer stream) const {
    lua_getfield(state, LUA_REGISTRYINDEX, "randomseed");
    lua_pushinteger(state, frame);
    lua_pushinteger(state, stream);
    lua_call(state, 2, 0);
  }

  // Leaves its result on the stack.
  void callKeeper(const char* function, const std::string& bytes = {}) const {
    lua_getfield(state, LUA_REGISTRYINDEX, kKeeperKey);
    lua_getfield(state, -1, function);
    lua_pushlstring(state, bytes.data(), bytes.size());
    lua_call(state, 1, 1);
  }

  ScriptText source;
  ScriptHost& host;
  lua::HostLink link;
  std::size_t usedBytes = 0;
  int failedLine = 0;
  const std::function<void()>* work = nullptr;
  lua_State* state;
};

Interpreter::Interpreter(ScriptText source, ScriptHost& host)
    : machine_(std::make_unique<Machine>(std::move(source), host)) {
  machine_->protect([&] { machine_->openLibraries(); });
}

Interpreter::~Interpreter() = default;

const ScriptText& Interpreter::source() const { return machine_->source; }

void Interpreter::runTopLevel() {
  lua_State* state = machine_->state;
  machine_->protect([&] {
    machine_->seedRandom(0, 0);
    machine_->load(source().text, kChunkName);
    lua_call(state, 0, 0);
    if (pushOwnGlobal(state, "on_frame") != LUA_TNIL || pushOwnGlobal(state, "on_start") != LUA_TNIL) return;
    luaL_error(state, "The script needs a function that is called on_frame, and is not local.");
  });
}

bool Interpreter::has(const char* function) {
  bool exists = false;
  machine_->protect([&] { exists = pushOwnGlobal(machine_->state, function) != LUA_TNIL; });
  return exists;
}

void Interpreter::call(const char* function, const ScriptMoment& now) {
  lua_State* state = machine_->state;
  machine_->protect([&] {
    machine_->seedRandom(now.inputs.frame, std::strcmp(function, "on_start") == 0 ? 1 : 2);
    if (pushOwnGlobal(state, function) == LUA_TNIL) return;
    pushMoment(state, now);
    lua_call(state, 1, 0);
  });
}

std::string Interpreter::pack() {
  std::string variables;
  machine_->protect([&] {
    machine_->callKeeper("pack");
    std::size_t length = 0;
    const char* bytes = lua_tolstring(machine_->state, -1, &length);
    variables.assign(bytes, length);
  });
  return variables;
}

void Interpreter::unpack(const std::string& variables) {
  machine_->protect([&] { machine_->callKeeper("unpack", variables); });
}

void Interpreter::inherit(const std::string& variables) {
  machine_->protect([&] { machine_->callKeeper("inherit", variables); });
}

}  // namespace kiln
