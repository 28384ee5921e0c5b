#include "core/run/script/keeper.h"

namespace kiln::lua {

// The bytes list every table and function that the globals lead to: first what each is, and then what each holds, so
// that they may refer to each other in circles. A function travels as its bytecode, which no script ever sees.
const char* const kKeeper = R"lua(
local debug = ...
-- A script may change any global, so the keeper holds its own.
local globals, next, type, rawget, rawset, error, load = _G, next, type, rawget, rawset, error, load
local encode, decode, dump, concat, numberType = string.pack, string.unpack, string.dump, table.concat, math.type
_G.load, _G.loadfile, _G.dofile, _G.warn, string.dump = nil, nil, nil, nil, nil

-- What every state has from its start travels as its name.
local builtIns = { _G = globals, ["(strings)"] = getmetatable(""), ["(globals)"] = getmetatable(globals),
                   ["(ipairs)"] = ipairs({}) }
for name, value in next, globals do
  if type(value) == "table" or type(value) == "function" then builtIns[name] = value end
end
for _, library in next, { "math", "string", "table", "utf8", "(strings)", "(globals)" } do
  for name, value in next, builtIns[library] do
    if type(value) == "function" then builtIns[library .. "." .. name] = value end
  end
end
local names = {}
for name, value in next, builtIns do names[value] = name end

local function upvalueCount(f) return debug.getinfo(f, "u").nups end
local function isInLua(value) return type(value) == "function" and debug.getinfo(value, "S").what ~= "C" end

local function headOf(object)
  if names[object] then return encode("c1s", "B", names[object]) end
  if type(object) == "table" then return encode("c1s", "T", "") end
  if isInLua(object) then return encode("c1s", "F", dump(object)) end
  error("A variable holds an iterator, such as that of string.gmatch, which cannot be kept from frame to frame.", 0)
end

local function pack()
  local objects, places, owners = { globals }, { [globals] = 1 }, {}
  local heads, bodies = {}, {}
  local function put(value)
    local kind, bytes = numberType(value or false) or type(value), nil
    if kind == "integer" then bytes = encode("c1j", "j", value)
    elseif kind == "float" then bytes = encode("c1n", "n", value)
    elseif kind == "string" then bytes = encode("c1s", "s", value)
    elseif kind == "boolean" then bytes = value and "t" or "f"
    elseif kind == "nil" then bytes = "-"
    else
      if not places[value] then
        objects[#objects + 1] = value
        places[value] = #objects
      end
      bytes = encode("c1j", "o", places[value])
    end
    bodies[#bodies + 1] = bytes
  end
  while #heads < #objects do
    local place = #heads + 1
    local object = objects[place]
    heads[place] = headOf(object)
    if type(object) == "table" then
      for key, value in next, object do put(key); put(value) end
      put(nil)
      put(debug.getmetatable(object))
    elseif isInLua(object) then
      -- Functions that share a variable must go on sharing it. The first that has it is its owner.
      for index = 1, upvalueCount(object) do
        local id = debug.upvalueid(object, index)
        owners[id] = owners[id] or { place, index }
        local _, value = debug.getupvalue(object, index)
        put(owners[id][1]); put(owners[id][2]); put(value)
      end
    end
  end
  return encode("j", #heads) .. concat(heads) .. concat(bodies)
end

-- Returns the globals that the bytes hold. `inPlace` makes them this state's own, and otherwise they are a copy.
local function rebuild(bytes, inPlace)
  local count, at = decode("j", bytes)
  local objects = {}
  for place = 1, count do
    local kind, text
    kind, text, at = decode("c1s", bytes, at)
    local object = kind == "F" and load(text, "=script", "b") or kind == "B" and builtIns[text] or {}
    objects[place] = (type(object) == "table" and not inPlace) and {} or object
  end
  local function take()
    local kind, value
    kind, at = decode("c1", bytes, at)
    if kind == "-" then return nil end
    if kind == "t" or kind == "f" then return kind == "t" end
    value, at = decode(kind == "o" and "j" or kind, bytes, at)
    if kind == "o" then return objects[value] end
    return value
  end
  for place = 1, count do
    local object = objects[place]
    if type(object) == "table" then
      for key in take do rawset(object, key, take()) end
      debug.setmetatable(object, take())
    elseif isInLua(object) then
      for index = 1, upvalueCount(object) do
        debug.upvaluejoin(object, index, objects[take()], take())
        debug.setupvalue(object, index, take())
      end
    end
  end
  return objects[1]
end

-- The locals of the top level live on only in the functions that use them.
local function forEachLocal(holder, visit)
  local seen = {}
  local function walk(f)
    if not isInLua(f) or seen[f] then return end
    seen[f] = true
    for index = 1, upvalueCount(f) do
      local name, value = debug.getupvalue(f, index)
      visit(f, index, name, value)
      walk(value)
    end
  end
  for _, value in next, holder do walk(value) end
end

local function inherit(bytes)
  local old, locals = rebuild(bytes, false), {}
  forEachLocal(old, function(_, _, name, value)
    if type(value) ~= "function" then locals[name] = value end
  end)
  forEachLocal(globals, function(f, index, name, value)
    if value == nil then debug.setupvalue(f, index, locals[name]) end
  end)
  for name, value in next, old do
    if type(value) ~= "function" and rawget(globals, name) == nil then rawset(globals, name, value) end
  end
end

return { pack = pack, unpack = function(bytes) rebuild(bytes, true) end, inherit = inherit }
)lua";

}  // namespace kiln::lua
