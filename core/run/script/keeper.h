// The Lua code that packs a script's variables and brings them back, in this process or in another.
#pragma once

namespace kiln::lua {

// It is run before any script, and given Lua's debug library. It takes from the globals what no script may have, and
// returns a table of the functions pack(), unpack(bytes) and inherit(bytes).
extern const char* const kKeeper;

}  // namespace kiln::lua
