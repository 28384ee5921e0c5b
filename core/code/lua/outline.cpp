#include "core/code/lua/outline.h"

#include <algorithm>
#include <optional>

#include "core/code/lua/tokens.h"

namespace kiln {
namespace {

using lua::Token;
using lua::TokenKind;

// A function of the top level, or a line of it.
struct Piece {
  std::set<std::string> sets;
  std::set<std::string> words;
  std::string code;
};

class Outliner {
public:
  explicit Outliner(const std::string& script) : tokens_(lua::tokensOf(script)) {}

  ScriptOutline run() {
    for (here_ = 0; here_ < std::ssize(tokens_); ++here_) {
      addToPiece();
      switch (token(0).kind) {
        case TokenKind::Word: readWord(); break;
        case TokenKind::Keyword: readKeyword(); break;
        case TokenKind::Symbol: readSymbol(); break;
        case TokenKind::String: outline_.strings.insert(token(0).text); break;
        default: break;
      }
    }
    std::erase_if(outline_.unsetNames, [&](const std::string& name) { return setNames_.contains(name); });
    for (const char* word : {"on_start", "_G", "_ENV", "rawset"}) outline_.keepsVariables |= outline_.mentions(word);
    addStartCode();
    return outline_;
  }

private:
  // What is open: a block, by its keyword, or a bracket. That of a call has the function's name.
  struct Opening {
    std::string symbol;
    std::string callee;
    std::string pass;
  };

  const Token& token(std::ptrdiff_t offset) const {
    static const Token kNothing;
    const std::ptrdiff_t index = here_ + offset;
    return index >= 0 && index < std::ssize(tokens_) ? tokens_[index] : kNothing;
  }
  bool isString(std::ptrdiff_t offset) const { return token(offset).kind == TokenKind::String; }
  bool isInAFunction() const { return std::ranges::count(open_, "function", &Opening::symbol) > 0; }

  void addToPiece() {
    const bool goesOn = token(-1).is(",") || token(-1).is("=");
    if (pieces_.empty() || (open_.empty() && token(0).line != token(-1).line && !goesOn)) pieces_.emplace_back();
    pieces_.back().code += token(0).text + ' ';
    if (token(0).kind == TokenKind::Word) pieces_.back().words.insert(token(0).text);
  }

  void noteSet(const std::string& name) {
    setNames_.insert(name);
    if (!isInAFunction()) pieces_.back().sets.insert(name);
  }

  // The names from `offset` on, which commas part.
  void declareLocals(std::ptrdiff_t offset) {
    for (; token(offset).kind == TokenKind::Word; offset += 2) {
      noteSet(token(offset).text);
      if (isInAFunction()) locals_.insert(token(offset).text);
      if (token(offset + 1).is("<")) offset += 3;  // <const>
      if (!token(offset + 1).is(",")) break;
    }
  }

  void openFunction() {
    if (token(1).kind == TokenKind::Word) noteSet(token(1).text);
    if (!isInAFunction()) locals_.clear();
    open_.push_back({"function"});
    std::ptrdiff_t bracket = 1;
    while (token(bracket).kind == TokenKind::Word || token(bracket).is(".") || token(bracket).is(":")) ++bracket;
    declareLocals(bracket + 1);
  }

  void readKeyword() {
    const Token& word = token(0);
    if (word.is("function")) openFunction();
    if (word.is("local") || word.is("for")) declareLocals(1);
    if (word.is("do") || word.is("if") || word.is("repeat")) open_.push_back({word.text});
    if ((word.is("end") || word.is("until")) && !open_.empty()) open_.pop_back();
  }

  void readSymbol() {
    const Token& symbol = token(0);
    if (symbol.is("(") || symbol.is("{") || symbol.is("[")) {
      const std::string callee = token(-1).kind == TokenKind::Word ? token(-1).text : "";
      const bool namesPass = callee == "run" && isString(1) && token(2).is(",");
      open_.push_back({symbol.text, callee, namesPass ? token(1).text : ""});
      // Any function may change a table of the top level.
      outline_.keepsVariables |= symbol.is("{") && !isInAFunction();
    }
    if ((symbol.is(")") || symbol.is("}") || symbol.is("]")) && !open_.empty()) open_.pop_back();
    if (symbol.is("]") && isString(-1) && token(1).is("=")) noteKey(token(-1).text, 2);
  }

  void noteKey(const std::string& key, std::ptrdiff_t value) {
    if (std::ranges::count(open_, "control", &Opening::callee) > 0) return;
    const auto call = std::ranges::find(open_.rbegin(), open_.rend(), "run", &Opening::callee);
    outline_.keysByPass[call != open_.rend() ? call->pass : ""].insert(key);
    if (isString(value)) outline_.argumentsByResource.emplace(token(value).text, key);
  }

  // In `a, b = 1, 2`, both are.
  bool isAssigned() const {
    std::ptrdiff_t next = 1;
    while (token(next).is(",") && token(next + 1).kind == TokenKind::Word) next += 2;
    return token(next).is("=");
  }

  void readWord() {
    const std::string& name = token(0).text;
    outline_.words.insert(name);
    const bool isField = token(-1).is(".") || token(-1).is(":");
    const bool isInATable = !open_.empty() && open_.back().symbol == "{";
    if ((isField || isInATable) && token(1).is("=")) return noteKey(name, 2);
    if (isField) return;
    outline_.unsetNames.insert(name);
    if (!isInATable && isAssigned()) {
      noteSet(name);
      outline_.keepsVariables |= isInAFunction() && !locals_.contains(name);
    }
    if (token(1).is("(") && !token(-1).is("function")) readCall(name);
    // Under another name, its calls cannot be seen.
    outline_.computesControlNames |= name == "control" && !token(1).is("(");
  }

  void readCall(const std::string& name) {
    outline_.keepsVariables |= !isInAFunction();
    const bool startsWithAName = isString(2) && (token(3).is(",") || token(3).is(")"));
    if (name == "control") outline_.computesControlNames |= !startsWithAName;
    if (name == "run" && startsWithAName) outline_.passLines.try_emplace(token(2).text, token(2).line);
    if (name == "control" && startsWithAName) outline_.controls.insert(token(2).text);
    if ((name == "read" || name == "write" || name == "show") && startsWithAName)
      outline_.transferred.insert(token(2).text);
    if (name == "show" && startsWithAName && outline_.firstShown.empty()) outline_.firstShown = token(2).text;
    if (name == "swap" && startsWithAName && isString(4))
      outline_.swaps.insert({{token(2).text, token(4).text}, {token(4).text, token(2).text}});
  }

  void addStartCode() {
    std::set<std::string> used{"on_start"};
    const auto isUsed = [&](const Piece& piece) {
      return std::ranges::any_of(piece.sets, [&](const std::string& name) { return used.contains(name); });
    };
    for (std::size_t known = 0; known != used.size();) {
      known = used.size();
      for (const Piece& piece : pieces_) {
        if (isUsed(piece)) used.insert(piece.words.begin(), piece.words.end());
      }
    }
    for (const Piece& piece : pieces_) {
      if (isUsed(piece)) outline_.startCode += piece.code;
    }
  }

  std::vector<Token> tokens_;
  std::ptrdiff_t here_ = 0;
  std::vector<Opening> open_;
  std::set<std::string> locals_;  // of the outermost function that is open
  std::set<std::string> setNames_;
  std::vector<Piece> pieces_;
  ScriptOutline outline_;
};

}  // namespace

std::string stemOfName(const std::string& name) { return name.substr(0, name.find_first_of("%0123456789")); }

bool ScriptOutline::sets(const std::string& pass, const std::string& argument) const {
  const auto hasIt = [&](const std::string& owner) {
    const auto keys = keysByPass.find(owner);
    // A struct's field may be given in a table of its own.
    const std::string field = argument.substr(argument.rfind('.') + 1);
    return keys != keysByPass.end() && (keys->second.contains(argument) || keys->second.contains(field));
  };
  return hasIt(pass) || hasIt("");
}

bool ScriptOutline::mayName(const std::string& resource) const {
  const std::string stem = stemOfName(resource);
  return strings.contains(resource) || std::ranges::any_of(strings, [&](const std::string& text) {
           return text == stem || text.starts_with(stem + '%');
         });
}

ScriptOutline outlineOf(const std::string& script) { return Outliner(script).run(); }

}  // namespace kiln
