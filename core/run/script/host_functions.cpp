#include "core/run/script/host_functions.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "core/base/model/error.h"
#include "core/base/model/limits.h"
#include "core/base/model/text.h"

namespace kiln::lua {
namespace {

Error wrongType(lua_State* state, int index, std::string_view what, const char* wanted) {
  return Error(fmt::format("{} must be {}, but it is {}{}.", what, wanted, lua_isnoneornil(state, index) ? "" : "a ",
                           lua_isnone(state, index) ? "missing" : luaL_typename(state, index)));
}

// Valid while the value is on the stack.
std::string_view nameAt(lua_State* state, int index, std::string_view what) {
  if (lua_type(state, index) != LUA_TSTRING) throw wrongType(state, index, what, "a name in quotes");
  std::size_t length = 0;
  const char* text = lua_tolstring(state, index, &length);
  return {text, length};
}

ScriptNumber numberAt(lua_State* state, int index, std::string_view what) {
  if (lua_isinteger(state, index) != 0) return std::int64_t{lua_tointeger(state, index)};
  if (lua_isboolean(state, index)) return std::int64_t{lua_toboolean(state, index)};
  if (lua_type(state, index) != LUA_TNUMBER) throw wrongType(state, index, what, "a number");
  return lua_tonumber(state, index);
}

// One number, or a list of them. Lists inside it are taken in order, so that a vector may stand in braces.
void appendNumbers(lua_State* state, int index, std::string_view what, std::vector<ScriptNumber>& numbers,
                   int depth = 0) {
  constexpr int kDeepest = 4;
  if (!lua_istable(state, index) || depth == kDeepest) return numbers.push_back(numberAt(state, index, what));
  const int list = lua_absindex(state, index);
  const auto length = static_cast<lua_Integer>(lua_rawlen(state, list));
  if (lua_rawgeti(state, list, 0) != LUA_TNIL)
    throw Error(fmt::format("{} has an item 0, but a list in Lua starts at 1.", what));
  lua_pop(state, 1);
  for (lua_Integer i = 1; i <= length; ++i) {
    lua_rawgeti(state, list, i);
    appendNumbers(state, -1, what, numbers, depth + 1);
    lua_pop(state, 1);
  }
}

// Rounded down, as Kiln's expressions are, since `n / 2` is a fraction in Lua.
std::size_t countAt(lua_State* state, int index, std::string_view what) {
  const double count = toDouble(numberAt(state, index, what));
  if (!(count >= 0 && count <= limits::kWorkItems))
    throw Error(
        fmt::format("{} cannot be {}: it must lie between 0 and {}.", what, formatNumber(count), limits::kWorkItems));
  return static_cast<std::size_t>(count + 1e-9);
}

void readRange(lua_State* state, int index, std::string_view what, std::vector<std::size_t>& range) {
  range.clear();
  if (lua_isnoneornil(state, index)) return;
  if (!lua_istable(state, index)) return range.push_back(countAt(state, index, what));
  const auto sides = static_cast<lua_Integer>(lua_rawlen(state, index));
  if (sides < 1 || sides > 3) throw Error(fmt::format("{} must have one to three sides, as in {{ 16, 16 }}.", what));
  for (lua_Integer i = 1; i <= sides; ++i) {
    lua_rawgeti(state, index, i);
    range.push_back(countAt(state, -1, what));
    lua_pop(state, 1);
  }
}

// A table with names for keys holds the fields of a struct.
void readArguments(lua_State* state, int table, const std::string& prefix, HostLink& link, std::size_t& count) {
  luaL_checkstack(state, LUA_MINSTACK, "the arguments hold themselves");
  for (lua_pushnil(state); lua_next(state, table) != 0; lua_pop(state, 1)) {
    if (lua_type(state, -2) != LUA_TSTRING) throw Error("Arguments are given by name, as in { gain = 2 }.");
    const std::string_view name = nameAt(state, -2, "");
    constexpr std::size_t kLongestName = 1000;
    const int type = lua_type(state, -1);
    if (type == LUA_TTABLE && lua_rawlen(state, -1) == 0 && prefix.size() < kLongestName) {
      readArguments(state, lua_gettop(state), prefix + std::string(name) + '.', link, count);
      continue;
    }
    if (count == link.arguments.size()) link.arguments.emplace_back();
    GivenArgument& argument = link.arguments[count++];
    // In a loop of launches it is mostly the same as the last time.
    if (!prefix.empty() || argument.name != name) argument.name.assign(prefix).append(name);
    argument.numbers.clear();
    argument.resource.clear();
    if (type == LUA_TNUMBER) {
      argument.numbers.push_back(numberAt(state, -1, name));
    } else if (type == LUA_TSTRING) {
      argument.resource = nameAt(state, -1, "");
    } else {
      appendNumbers(state, -1, argument.name, argument.numbers);
    }
  }
}

int runPass(lua_State* state, HostLink& link) {
  const std::string_view pass = nameAt(state, 1, "The pass");
  std::size_t count = 0;
  if (!lua_isnoneornil(state, 2)) {
    if (!lua_istable(state, 2)) throw Error("The arguments come second, as a table: run(pass, {}, global).");
    readArguments(state, 2, "", link, count);
  }
  // A misspelt variable would otherwise leave the pass's own range in force.
  if (lua_gettop(state) == 3 && lua_isnil(state, 3)) throw wrongType(state, 3, "The global size", "a number or a list");
  readRange(state, 3, "The global size", link.global);
  readRange(state, 4, "The local size", link.local);
  link.host->run({pass, std::span(link.arguments).first(count), link.global, link.local});
  return 0;
}

void pushNumber(lua_State* state, const ScriptNumber& number) {
  if (const auto* whole = std::get_if<std::int64_t>(&number)) return lua_pushinteger(state, *whole);
  lua_pushnumber(state, std::get<double>(number));
}

void pushList(lua_State* state, const std::vector<ScriptNumber>& numbers) {
  lua_createtable(state, static_cast<int>(numbers.size()), 0);
  lua_Integer index = 0;
  for (const ScriptNumber& number : numbers) {
    pushNumber(state, number);
    lua_rawseti(state, -2, ++index);
  }
}

std::optional<std::size_t> optionalCountAt(lua_State* state, int index, std::string_view what) {
  if (lua_isnoneornil(state, index)) return std::nullopt;
  return countAt(state, index, what);
}

int readResource(lua_State* state, HostLink& link) {
  const std::string_view resource = nameAt(state, 1, "The resource");
  pushList(state, link.host->read(resource, optionalCountAt(state, 2, "The first index").value_or(0),
                                  optionalCountAt(state, 3, "The count")));
  return 1;
}

int writeResource(lua_State* state, HostLink& link) {
  const std::string_view resource = nameAt(state, 1, "The resource");
  std::vector<ScriptNumber> values;
  appendNumbers(state, 2, "What is written", values);
  link.host->write(resource, values, optionalCountAt(state, 3, "The first index").value_or(0));
  return 0;
}

int swapResources(lua_State* state, HostLink& link) {
  link.host->swap(nameAt(state, 1, "The first resource"), nameAt(state, 2, "The second resource"));
  return 0;
}

int measureResource(lua_State* state, HostLink& link) {
  const Extent extent = link.host->size(nameAt(state, 1, "The resource"));
  for (const std::size_t side : {extent.width, extent.height, extent.depth})
    lua_pushinteger(state, static_cast<lua_Integer>(side));
  return 3;
}

int showResource(lua_State* state, HostLink& link) {
  link.host->show(nameAt(state, 1, "The resource"));
  return 0;
}

// Of the value on top of the stack.
std::vector<double> numbersOfKey(lua_State* state, std::string_view key, ScriptControl& control) {
  std::vector<ScriptNumber> numbers;
  appendNumbers(state, -1, key, numbers);
  if (numbers.empty()) throw Error(fmt::format("The {} of '{}' is an empty list.", key, control.name));
  control.isWhole &= std::ranges::all_of(numbers, [](const ScriptNumber& one) { return one.index() == 0; });
  std::vector<double> values(numbers.size());
  std::ranges::transform(numbers, values.begin(), toDouble);
  return values;
}

void readChoices(lua_State* state, ScriptControl& control) {
  if (!lua_istable(state, -1)) throw wrongType(state, -1, "choices", "a list");
  for (lua_Integer i = 1; lua_rawgeti(state, -1, i) != LUA_TNIL; ++i) {
    const bool isWord = lua_type(state, -1) == LUA_TSTRING;
    control.choices.push_back(isWord ? lua_tostring(state, -1)
                                     : formatNumber(numbersOfKey(state, "choice", control)[0]));
    lua_pop(state, 1);
  }
  lua_pop(state, 1);
}

// Returns the default, where that is a word.
std::string readControlKey(lua_State* state, std::string_view key, ScriptControl& control) {
  if (key == "value" && lua_type(state, -1) == LUA_TSTRING) return lua_tostring(state, -1);
  if (key == "value") {
    control.isSwitch = lua_isboolean(state, -1);
    control.values = numbersOfKey(state, key, control);
  } else if (key == "min") {
    control.min = numbersOfKey(state, key, control)[0];
  } else if (key == "max") {
    control.max = numbersOfKey(state, key, control)[0];
  } else if (key == "step") {
    control.step = numbersOfKey(state, key, control)[0];
  } else if (key == "choices") {
    readChoices(state, control);
  } else if (key == "control") {
    control.control = nameAt(state, -1, key);
    const std::vector<std::string> kinds{"slider", "log", "toggle", "color", "point"};
    if (std::ranges::count(kinds, control.control) == 0)
      throw Error(fmt::format("There is no control '{}'.{}", control.control, suggestion(control.control, kinds)));
  } else {
    throw Error(fmt::format("A control has no key '{}'.{}", key,
                            suggestion(key, {"value", "min", "max", "step", "control", "choices"})));
  }
  return {};
}

ScriptControl controlAskedFor(lua_State* state) {
  ScriptControl control{.name = std::string(nameAt(state, 1, "The control")), .isWhole = true};
  if (!lua_istable(state, 2)) throw Error("A control's keys come second, as in { value = 1, min = 0, max = 2 }.");
  std::string word;
  for (lua_pushnil(state); lua_next(state, 2) != 0; lua_pop(state, 1))
    word += readControlKey(state, nameAt(state, -2, "A control's key"), control);
  if (!word.empty()) {
    const auto choice = std::ranges::find(control.choices, word);
    if (choice == control.choices.end())
      throw Error(fmt::format("'{}' has no choice '{}'.{}", control.name, word, suggestion(word, control.choices)));
    control.values = {static_cast<double>(choice - control.choices.begin())};
  }
  if (control.values.empty())
    control.values = {control.choices.empty() ? control.min.value_or(0) : parseNumber(control.choices[0]).value_or(0)};
  // From 0 to 1 is meant as a fraction, however its ends are written.
  if (!control.step && control.max && *control.max - control.min.value_or(0) <= 1) control.isWhole = false;
  return control;
}

int askForControl(lua_State* state, HostLink& link) {
  const ScriptControl control = controlAskedFor(state);
  const ControlValue value = link.host->control(control);
  if (const auto* word = std::get_if<std::string>(&value)) {
    lua_pushlstring(state, word->data(), word->size());
    return 1;
  }
  std::vector<ScriptNumber> numbers;
  for (const double number : std::get<std::vector<double>>(value)) {
    const bool isInteger = control.isWhole && number == std::floor(number) && std::abs(number) < 0x1p62;
    numbers.push_back(isInteger ? ScriptNumber(static_cast<std::int64_t>(number)) : ScriptNumber(number));
  }
  if (control.isSwitch) {
    lua_pushboolean(state, toDouble(numbers[0]) != 0 ? 1 : 0);
  } else if (numbers.size() == 1) {
    pushNumber(state, numbers[0]);
  } else {
    pushList(state, numbers);
  }
  return 1;
}

void printValue(lua_State* state, int index) {
  std::size_t length = 0;
  const char* text = luaL_tolstring(state, index, &length);
  std::fwrite(text, 1, length, stdout);
  lua_pop(state, 1);
}

// Unlike Lua's own, it writes a list out, since that is what `read` gives.
int printValues(lua_State* state, HostLink& /*link*/) {
  const int count = lua_gettop(state);
  for (int i = 1; i <= count; ++i) {
    if (i > 1) std::fputc('\t', stdout);
    const bool hasOwnText = luaL_getmetafield(state, i, "__tostring") != LUA_TNIL;
    lua_settop(state, count);
    const auto length = static_cast<lua_Integer>(lua_istable(state, i) && !hasOwnText ? lua_rawlen(state, i) : 0);
    if (length == 0) printValue(state, i);
    for (lua_Integer item = 1; item <= length; ++item) {
      if (item > 1) std::fputc(' ', stdout);
      lua_rawgeti(state, i, item);
      printValue(state, -1);
      lua_pop(state, 1);
    }
  }
  std::fputc('\n', stdout);
  std::fflush(stdout);
  return 0;
}

template <int (*Function)(lua_State*, HostLink&)>
int fromLua(lua_State* state) {
  HostLink& link = *static_cast<HostLink*>(lua_touserdata(state, lua_upvalueindex(1)));
  if (link.host == nullptr || link.fault) return luaL_error(state, "No frame is running.");
  try {
    return Function(state, link);
  } catch (const Error& error) {
    if (error.fault() != Fault::Input && error.fault() != Fault::Launch) link.fault = std::current_exception();
    return luaL_error(state, "%s", error.what());
  } catch (const std::bad_alloc&) {
    return luaL_error(state, "not enough memory");
  }
}

}  // namespace

void addHostFunctions(lua_State* state, HostLink& link) {
  constexpr luaL_Reg kFunctions[] = {
      {"run", fromLua<runPass>},          {"read", fromLua<readResource>}, {"write", fromLua<writeResource>},
      {"swap", fromLua<swapResources>},   {"show", fromLua<showResource>}, {"control", fromLua<askForControl>},
      {"size", fromLua<measureResource>}, {"print", fromLua<printValues>}, {nullptr, nullptr}};
  lua_pushglobaltable(state);
  lua_pushlightuserdata(state, &link);
  luaL_setfuncs(state, kFunctions, 1);
  lua_pop(state, 1);
}

}  // namespace kiln::lua
