#include "core/code/lua/script_reading.h"

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <charconv>
#include <memory>

#include "core/base/files/files.h"
#include "core/code/source/text_scan.h"

namespace kiln {
namespace {

std::optional<Diagnostic> syntaxErrorOf(const ScriptText& source) {
  const std::unique_ptr<lua_State, decltype(&lua_close)> state(luaL_newstate(), lua_close);
  if (luaL_loadbufferx(state.get(), source.text.data(), source.text.size(), kChunkName, "t") == LUA_OK)
    return std::nullopt;
  Diagnostic error = scriptError(source, lua_tostring(state.get(), -1), 1);
  // What a programmer of C writes first.
  const std::pair<const char*, const char*> habits[] = {{"near '!'", " Lua writes ~= for !=, and not for !."},
                                                        {"near '//'", " In Lua, a comment starts with --."},
                                                        {"near '+'", " Lua has no += or ++: write n = n + 1."},
                                                        {"near '&'", " Lua writes and for &&."}};
  for (const auto& [sign, advice] : habits) {
    if (error.message.ends_with(sign)) error.message += std::string(".") + advice;
  }
  return error;
}

}  // namespace

std::string bytesOfScript(const Source& source, const OpenTexts& open) {
  if (source.code) return *source.code;
  const auto unsaved = open.find(absolutePath(source.path));
  return unsaved != open.end() ? unsaved->second : readFile(source.path);
}

ReadScript readScript(const Source& source, const OpenTexts& open) {
  ReadScript script{{withPlainLines(bytesOfScript(source, open)), source.path, source.firstLine}};
  // As Lua does for a file, so that one may start with "#!".
  if (script.source.text.starts_with('#')) script.source.text.insert(0, "--");
  script.outline = outlineOf(script.source.text);
  script.source.unsetNames = script.outline.unsetNames;
  script.syntaxError = syntaxErrorOf(script.source);
  return script;
}

Diagnostic scriptError(const ScriptText& source, std::string_view message, int line) {
  const std::string opening = std::string(kChunkName + 1) + ':';
  const std::size_t text = message.find(": ");
  if (message.starts_with(opening) && text != std::string_view::npos) {
    std::from_chars(message.data() + opening.size(), message.data() + text, line);
    message.remove_prefix(text + 2);
  }
  return {Severity::Error, source.locate(line), std::string(message), DiagnosticCode::ScriptFailed};
}

}  // namespace kiln
