#include "core/tools/assist/script_assistant.h"

#include <algorithm>
#include <map>
#include <sstream>

#include "core/code/source/places.h"
#include "core/code/source/text_scan.h"

namespace kiln {
namespace {

using lua::TokenKind;

const std::vector<Symbol>& hostFunctions() {
  const auto entry = [](const std::string& declaration, const char* help) {
    return Symbol{declaration.substr(0, declaration.find('(')), SymbolKind::BuiltIn, declaration, help};
  };
  static const std::vector<Symbol> kFunctions{
      entry("run(pass, args, global, local)",
            "Queues one launch of a pass. args overrides its own: numbers, lists for vectors, a resource's name for a "
            "buffer. "
            "All but the pass may be left out."),
      entry("read(resource, first, count)",
            "Waits for the launches so far, and gives a list of the resource's scalars. first counts from 0, and the "
            "list from 1."),
      entry("write(resource, values, first)",
            "Writes a list of scalars into a resource, from the index first, which counts from 0."),
      entry("swap(a, b)", "Trades the contents of two resources of one type and size, without copying."),
      entry("size(resource)", "Gives its width, height and depth, in pixels or elements. A list has only a width."),
      entry("show(resource)", "Chooses the resource that the picture shows."),
      entry("control(name, keys)",
            "Makes a control, and gives its value. The keys are value, min, max, step, control and choices."),
      entry("print(...)", "Writes a line to the Console."),
      entry("on_start(now)",
            "If the script defines it, it is called on the first frame and after a reset. What it writes is kept."),
      entry("on_frame(now)", "Called for every frame, with now.time, now.frame, now.width, now.height and now.mouse.")};
  return kFunctions;
}

std::optional<Symbol> hostFunctionCalled(const std::string& name) {
  const auto found = std::ranges::find(hostFunctions(), name, &Symbol::name);
  return found != hostFunctions().end() ? std::optional(*found) : std::nullopt;
}

void addWords(std::vector<Symbol>& symbols, const std::string& words, SymbolKind kind) {
  std::istringstream list(words);
  for (std::string word; list >> word;) symbols.push_back({word, kind, word});
}

std::vector<Symbol> fieldsOf(const std::string& table) {
  static const std::map<std::string, std::string> kFields{
      {"now", "time frame width height mouse"},
      {"mouse", "x y dx dy buttons"},
      {"math",
       "abs acos asin atan ceil cos deg exp floor fmod huge log max maxinteger min mininteger modf pi rad random "
       "randomseed sin sqrt tan tointeger type"},
      {"string", "byte char find format gmatch gsub len lower match rep reverse sub upper"},
      {"table", "concat insert move pack remove sort unpack"},
      {"utf8", "char codepoint codes len offset"}};
  std::vector<Symbol> symbols;
  if (kFields.contains(table)) addWords(symbols, kFields.at(table), SymbolKind::Field);
  return symbols;
}

}  // namespace

ScriptAssistant::ScriptAssistant(const std::string& text, std::vector<std::string> passes,
                                 std::vector<std::string> resources)
    : text_(withPlainLines(text)),
      tokens_(lua::tokensOf(text_, lua::Comments::Kept)),
      passes_(std::move(passes)),
      resources_(std::move(resources)) {}

std::size_t ScriptAssistant::offsetAt(const Location& where) const {
  return offsetOf({.text = text_, .spans = {{1, where.file, 1}}}, where).value_or(0);
}

std::ptrdiff_t ScriptAssistant::tokenBefore(std::size_t offset) const {
  return std::ranges::lower_bound(tokens_, offset, {}, &lua::Token::begin) - tokens_.begin() - 1;
}

std::pair<std::string, int> ScriptAssistant::callAround(std::ptrdiff_t token) const {
  int depth = 0;
  int commas = 0;
  for (; token > 0; --token) {
    const lua::Token& one = tokens_[token];
    if (one.is("(") && depth == 0) return {tokens_[token - 1].text, commas};
    if (one.is("{") && depth == 0) commas = 0;
    if (one.is(")") || one.is("}")) ++depth;
    if ((one.is("(") || one.is("{")) && depth > 0) --depth;
    if (one.is(",") && depth == 0) ++commas;
  }
  return {};
}

std::vector<Symbol> ScriptAssistant::namesForString(std::ptrdiff_t token) const {
  const auto [function, argument] = callAround(token);
  if (!hostFunctionCalled(function) || function == "print" || function == "control") return {};
  const bool isPass = function == "run" && argument == 0;
  std::vector<Symbol> symbols;
  for (const std::string& name : isPass ? passes_ : resources_)
    symbols.push_back({name, SymbolKind::Variable, isPass ? "a pass" : "a resource"});
  return symbols;
}

std::vector<Symbol> ScriptAssistant::completions(const Location& where) const {
  const std::size_t offset = offsetAt(where);
  const std::ptrdiff_t last = tokenBefore(offset);
  const bool isInside = last >= 0 && offset <= tokens_[last].end;
  const TokenKind kind = isInside ? tokens_[last].kind : TokenKind::Symbol;
  if (kind == TokenKind::String) return namesForString(last);
  if (kind == TokenKind::Comment || kind == TokenKind::Number) return {};
  const std::ptrdiff_t before = kind == TokenKind::Symbol ? last : last - 1;
  if (before > 0 && tokens_[before].is(".")) return fieldsOf(tokens_[before - 1].text);

  std::vector<Symbol> symbols = hostFunctions();
  addWords(symbols, "math string table utf8 assert error ipairs pairs pcall select tonumber tostring type",
           SymbolKind::BuiltIn);
  for (const std::string& word : lua::keywords()) symbols.push_back({word, SymbolKind::Keyword, word});
  std::set<std::string> listed;
  for (const Symbol& symbol : symbols) listed.insert(symbol.name);
  for (std::ptrdiff_t i = 0; i < std::ssize(tokens_); ++i) {
    const lua::Token& token = tokens_[i];
    if (i != last && token.kind == TokenKind::Word && listed.insert(token.text).second)
      symbols.push_back({token.text, SymbolKind::Variable, token.text});
  }
  return symbols;
}

std::optional<Symbol> ScriptAssistant::symbolAt(const Location& where) const {
  const std::size_t offset = offsetAt(where);
  const std::ptrdiff_t token = tokenBefore(offset + 1);
  const bool isOnAWord = token >= 0 && tokens_[token].kind == TokenKind::Word && offset <= tokens_[token].end;
  return isOnAWord ? hostFunctionCalled(tokens_[token].text) : std::nullopt;
}

std::optional<CallTip> ScriptAssistant::callTip(const Location& where) const {
  const auto [name, argument] = callAround(tokenBefore(offsetAt(where)));
  const std::optional<Symbol> function = hostFunctionCalled(name);
  if (!function) return std::nullopt;
  return CallTip{function->declaration, function->help, parameterOf(function->declaration, argument)};
}

}  // namespace kiln
