#include "core/tools/assist/assist.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <tuple>

#include "core/base/model/text.h"
#include "core/code/source/places.h"
#include "core/code/source/text_scan.h"
#include "core/tools/assist/built_ins.h"

namespace kiln {
namespace {

bool isWordByte(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_'; }
bool isDigit(char byte) { return byte >= '0' && byte <= '9'; }

std::optional<Symbol> named(const std::vector<Symbol>& symbols, const std::string& name) {
  const auto found = std::ranges::find(symbols, name, &Symbol::name);
  return found != symbols.end() ? std::optional(*found) : std::nullopt;
}

// The bracket that is open at `offset`, and the commas since. Nothing once the statement's start is reached.
std::optional<std::pair<std::size_t, int>> openBracket(std::string_view code, std::size_t offset) {
  int depth = 0;
  int commas = 0;
  while (offset-- > 0) {
    const char byte = code[offset];
    if (byte == ';' || byte == '{' || byte == '}') break;
    if (byte == '(' && depth == 0) return std::pair(offset, commas);
    if (byte == '[' && depth == 0) commas = 0;
    if (byte == ')' || byte == ']') ++depth;
    if ((byte == '(' || byte == '[') && depth > 0) --depth;
    if (byte == ',' && depth == 0) ++commas;
  }
  return std::nullopt;
}

// From the best to the worst.
enum class Likeness { Same, Start, StartInOtherCase, Inside };

std::optional<Likeness> likenessOf(const std::string& name, const std::string& typed) {
  constexpr std::size_t kShortestInside = 3;
  if (name == typed) return Likeness::Same;
  if (name.starts_with(typed)) return Likeness::Start;
  const std::size_t at = lowered(name).find(lowered(typed));
  if (at == 0) return Likeness::StartInOtherCase;
  if (at != std::string::npos && typed.size() >= kShortestInside) return Likeness::Inside;
  return std::nullopt;
}

}  // namespace

TextRange parameterOf(const std::string& declaration, int index) {
  std::size_t begin = declaration.find('(') + 1;
  const std::size_t close = declaration.find(')', begin);
  for (; index > 0 && begin < close; --index) begin = std::min(declaration.find(',', begin), close) + 2;
  if (begin >= close) return {};
  return {begin, std::min(declaration.find(',', begin), close)};
}

Program programHolding(const std::string& file, const Preset& preset, const OpenTexts& open) {
  for (const Source& source : sourcesOf(preset)) {
    Program program = assemble(source, buildSettingsOf(preset), open).program;
    if (std::ranges::count(program.spans, file, &LineSpan::file) == 0) continue;
    if (source.language != Language::OpenCL) throw Error("Kiln can look names up in OpenCL C, but not in CUDA.");
    return program;
  }
  throw Error("The code does not include " + file + ", so nothing is known of its names.");
}

std::vector<Symbol> matching(const std::vector<Symbol>& symbols, const std::string& typed) {
  std::multimap<Likeness, const Symbol*> ranked;
  for (const Symbol& symbol : symbols) {
    if (const auto likeness = likenessOf(symbol.name, typed)) ranked.emplace(*likeness, &symbol);
  }
  std::vector<Symbol> matches;
  matches.reserve(ranked.size());
  for (const auto& [rank, symbol] : ranked) matches.push_back(*symbol);
  return matches;
}

Assistant::Assistant(Program program, DeviceInfo device, Analyzer& analyzer, Deadline deadline)
    : program_(std::move(program)),
      code_(withoutComments(program_.text, true)),
      device_(std::move(device)),
      analyzer_(analyzer),
      deadline_(std::move(deadline)) {}

TextRange Assistant::wordAround(std::size_t offset) const {
  TextRange word{offset, offset};
  while (word.begin > 0 && isWordByte(code_[word.begin - 1])) --word.begin;
  while (word.end < code_.size() && isWordByte(code_[word.end])) ++word.end;
  return word;
}

std::optional<TextRange> Assistant::wordAt(const Location& where) const {
  const std::optional<std::size_t> offset = offsetOf(program_, where);
  if (!offset || *offset > code_.size()) return std::nullopt;
  // A letter typed there would be blanked too if the place is in a comment or a string.
  if (withoutComments(program_.text.substr(0, *offset) + "x", true).back() != 'x') return std::nullopt;
  const TextRange word = wordAround(*offset);
  const bool fraction =
      word.begin > 1 && code_[word.begin - 1] == '.' && isDigit(code_[wordAround(word.begin - 1).begin]);
  return fraction || isDigit(code_[word.begin]) ? std::nullopt : std::optional(word);
}

bool Assistant::followsDot(std::size_t offset) const {
  const std::string_view before = trimmed(std::string_view(code_).substr(0, offset));
  return before.ends_with('.') || before.ends_with("->");
}

std::vector<Symbol> Assistant::completions(const Location& where) {
  const std::optional<TextRange> word = wordAt(where);
  if (!word) return {};
  std::vector<Symbol> symbols = analyzer_.ask(ListSymbols{program_, device_, word->begin}, deadline_);
  if (followsDot(word->begin)) return symbols;
  // Where a new name is being declared, Clang offers only keywords, and functions would be noise.
  const bool naming =
      std::ranges::all_of(symbols, [](const Symbol& symbol) { return symbol.kind == SymbolKind::Keyword; });
  std::erase_if(symbols,
                [](const Symbol& symbol) { return symbol.where.line == 0 && builtIns().contains(symbol.name); });
  for (const auto& [name, symbol] : builtIns()) {
    if (!name.starts_with('_') && (!naming || symbol.kind == SymbolKind::Keyword)) symbols.push_back(symbol);
  }
  const auto rank = [](const Symbol& symbol) {
    return std::tuple<bool, bool, const std::string&>(symbol.where.line == 0, symbol.kind == SymbolKind::Macro,
                                                      symbol.name);
  };
  std::ranges::sort(symbols, {}, rank);
  const auto alike = [](const Symbol& one, const Symbol& other) { return one.name == other.name; };
  symbols.erase(std::unique(symbols.begin(), symbols.end(), alike), symbols.end());
  return symbols;
}

std::optional<Symbol> Assistant::lookUp(const TextRange& word) {
  const std::string name = code_.substr(word.begin, word.size());
  if (name.empty()) return std::nullopt;
  std::optional<Symbol> symbol = named(analyzer_.ask(ListSymbols{program_, device_, word.begin}, deadline_), name);
  const bool usersOwn = symbol && symbol->where.line > 0;
  if (followsDot(word.begin) || (usersOwn && symbol->kind != SymbolKind::Function)) return symbol;
  const auto builtIn = builtIns().find(name);
  if (builtIn != builtIns().end() && !usersOwn) return builtIn->second;
  if (symbol && symbol->kind == SymbolKind::Keyword) return std::nullopt;
  // A function may be defined further on, and in a macro's body or a declaration Clang lists few names or none.
  Program whole = program_;
  whole.text += "void kiln_end(void) { \n}\n";
  const std::size_t inLastFunction = whole.text.rfind("\n}");
  const auto global = named(analyzer_.ask(ListSymbols{whole, device_, inLastFunction}, deadline_), name);
  return global && global->kind != SymbolKind::Keyword ? global : symbol;
}

std::optional<Symbol> Assistant::symbolAt(const Location& where) {
  const std::optional<TextRange> word = wordAt(where);
  return word ? lookUp(*word) : std::nullopt;
}

std::optional<CallTip> Assistant::callTip(const Location& where) {
  std::optional<std::size_t> offset = offsetOf(program_, where);
  if (!offset || *offset > code_.size()) return std::nullopt;
  // Brackets that only group, and those of a vector literal, lead on to the call around them.
  while (const auto open = openBracket(code_, *offset)) {
    offset = open->first;
    const std::optional<Symbol> callee = lookUp(wordAround(code_.find_last_not_of(" \t\n", *offset - 1) + 1));
    if (!callee || callee->declaration.find(callee->name + "(") == std::string::npos) continue;
    // Of a built-in's forms, the first is the longest.
    return CallTip{callee->declaration, callee->help, parameterOf(callee->declaration, open->second)};
  }
  return std::nullopt;
}

std::vector<Fix> Assistant::fixes() { return analyzer_.ask(ListFixes{program_, device_}, deadline_); }

}  // namespace kiln
