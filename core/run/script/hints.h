// The likely word, where a script has used a name that holds nothing.
#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <string>

namespace kiln::lua {

// Whether it is a part of Lua that scripts do not get, such as `io`.
bool isWithheld(std::string_view name);

// " Did you mean 'limit'?" from the globals and from the variables of the running function, or nothing.
std::string hintForName(lua_State* state, const std::string& name);

// One of Lua's own messages, with a hint where one can be given.
std::string withHint(lua_State* state, const std::string& message);

}  // namespace kiln::lua
