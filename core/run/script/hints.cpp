#include "core/run/script/hints.h"

#include <algorithm>
#include <array>

#include "core/base/model/text.h"

namespace kiln::lua {
namespace {

// Takes the table off the stack.
void addKeysOfTop(lua_State* state, std::vector<std::string>& names) {
  for (lua_pushnil(state); lua_istable(state, -2) && lua_next(state, -2) != 0; lua_pop(state, 1)) {
    if (lua_type(state, -2) == LUA_TSTRING) names.emplace_back(lua_tostring(state, -2));
  }
}

// The variables of the function that has called the running one.
std::vector<std::string> variablesInScope(lua_State* state) {
  std::vector<std::string> names;
  lua_Debug caller;
  if (lua_getstack(state, 1, &caller) == 0) return names;
  for (int i = 1; const char* name = lua_getlocal(state, &caller, i); ++i) {
    names.emplace_back(name);
    lua_pop(state, 1);
  }
  lua_getinfo(state, "f", &caller);
  for (int i = 1; const char* name = lua_getupvalue(state, -1, i); ++i) {
    names.emplace_back(name);
    lua_pop(state, 1);
  }
  return names;
}

std::string nearest(const std::string& name, std::vector<std::string> known) {
  std::erase(known, name);
  std::ranges::sort(known);
  const std::string hint = suggestion(name, known);
  return hint.ends_with('?') ? hint : "";
}

std::string hintForField(lua_State* state, const std::string& name) {
  std::vector<std::string> known{"time", "frame", "width", "height", "mouse", "buttons"};
  for (const char* library : {"math", "string", "table", "utf8"}) {
    lua_getglobal(state, library);
    addKeysOfTop(state, known);
  }
  return nearest(name, known);
}

// The x of "(field 'x')".
std::string nameAfter(const std::string& message, const std::string& opening) {
  const std::size_t at = message.rfind(opening);
  if (at == std::string::npos || !message.ends_with("')")) return "";
  return message.substr(at + opening.size(), message.size() - at - opening.size() - 2);
}

}  // namespace

bool isWithheld(std::string_view name) {
  constexpr std::array kNames{"io",   "os",         "require",  "package", "debug", "coroutine",
                              "load", "loadstring", "loadfile", "dofile",  "warn"};
  return std::ranges::count(kNames, name) > 0;
}

std::string hintForName(lua_State* state, const std::string& name) {
  const int top = lua_gettop(state);
  lua_getglobal(state, "math");
  const bool isOfMath = lua_istable(state, -1) && lua_getfield(state, -1, name.c_str()) != LUA_TNIL;
  std::vector<std::string> known = variablesInScope(state);
  lua_pushglobaltable(state);
  addKeysOfTop(state, known);
  lua_settop(state, top);
  return isOfMath ? " Did you mean 'math." + name + "'?" : nearest(name, known);
}

std::string withHint(lua_State* state, const std::string& message) {
  const std::string global = nameAfter(message, "a nil value (global '");
  const std::string field = nameAfter(message, "a nil value (field '");
  if (isWithheld(global))
    return message + ". A script has no '" + global +
           "': it reaches only Kiln's functions, math, string, table and utf8.";
  std::string hint;
  if (!global.empty()) hint = hintForName(state, global);
  if (!field.empty())
    hint = field == "?" ? " A list in Lua starts at 1, and ends at #list." : hintForField(state, field);
  return hint.empty() ? message : message + "." + hint;
}

}  // namespace kiln::lua
