// run, read, write, swap, size, show, control and print, as Lua calls them.
#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <exception>

#include "core/run/script/script_host.h"

namespace kiln::lua {

struct HostLink {
  ScriptHost* host = nullptr;  // null while no frame runs, as when a finalizer is called at the end
  std::exception_ptr fault;    // of the device. No pcall can make that good
  // Used again by each `run`, so that a launch allocates nothing.
  std::vector<GivenArgument> arguments;
  std::vector<std::size_t> global;
  std::vector<std::size_t> local;
};

// As globals. `link` must outlive the state.
void addHostFunctions(lua_State* state, HostLink& link);

}  // namespace kiln::lua
