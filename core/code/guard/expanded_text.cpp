#include "core/code/guard/expanded_text.h"

#include <clang/Lex/PPCallbacks.h>

#include "core/code/analysis/parse.h"

namespace kiln {
namespace {

bool isSpelledByUser(clang::SourceLocation place, const clang::SourceManager& sources) {
  const clang::SourceLocation spelling = sources.getSpellingLoc(place);
  return sources.isWrittenInMainFile(spelling) || sources.isWrittenInScratchSpace(spelling);
}

}  // namespace

class ExpandedText::Directives : public clang::PPCallbacks {
public:
  Directives(ExpandedText& text, const clang::SourceManager& sources) : text_(text), sources_(sources) {}

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& definition, clang::SourceRange,
                    const clang::MacroArgs*) override {
    const clang::MacroInfo& macro = *definition.getMacroInfo();
    if (!macro.isObjectLike() || macro.isBuiltinMacro() || !isSpelledByUser(name.getLocation(), sources_)) return;
    if (sources_.isInSystemHeader(macro.getDefinitionLoc()) && name.getIdentifierInfo()->getName().starts_with("CLK_"))
      text_.constants_[name.getLocation()] = name.getIdentifierInfo()->getName();
  }

  // The user may go on to use the name for something else, while the driver has it as a macro.
  void MacroUndefined(const clang::Token& name, const clang::MacroDefinition&, const clang::MacroDirective*) override {
    if (isInProgram(name.getLocation(), sources_))
      text_.pieces_.push_back("\n#undef " + name.getIdentifierInfo()->getName().str() + "\n");
  }

  // Hints such as `unroll` are left out: they may name macros, and they do not change a result.
  void PragmaDirective(clang::SourceLocation place, clang::PragmaIntroducerKind introducer) override {
    if (introducer != clang::PIK_HashPragma || !isInProgram(place, sources_)) return;
    const llvm::StringRef line = llvm::StringRef(sources_.getCharacterData(place)).split('\n').first;
    const llvm::StringRef pragma = line.split("pragma").second.split('/').first.trim();
    if (pragma.starts_with("OPENCL")) text_.pieces_.push_back("\n#pragma " + pragma.str() + "\n");
  }

private:
  ExpandedText& text_;
  const clang::SourceManager& sources_;
};

void ExpandedText::listenTo(clang::Preprocessor& preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<Directives>(*this, preprocessor.getSourceManager()));
  preprocessor.setTokenWatcher([this, &preprocessor](const clang::Token& token) { add(token, preprocessor); });
}

void ExpandedText::add(const clang::Token& token, clang::Preprocessor& preprocessor) {
  const clang::SourceManager& sources = preprocessor.getSourceManager();
  if (token.isAnnotation() || token.is(clang::tok::eof) || !isInProgram(token.getLocation(), sources)) return;

  std::string piece = preprocessor.getSpelling(token);
  const clang::SourceLocation constant = constantBehind(token.getLocation(), sources);
  if (constant.isValid()) piece = constant == lastConstant_ ? "" : constants_.lookup(constant).str();
  lastConstant_ = constant;

  // C has no code for an `inline` function that is not inlined, and checks make functions too large for that.
  if (token.is(clang::tok::kw_inline)) piece.clear();
  if (token.isOneOf(clang::tok::semi, clang::tok::l_brace, clang::tok::r_brace)) piece += '\n';
  indices_[token.getLocation()] = pieces_.size();
  pieces_.push_back(std::move(piece));

  const int depth = depths_.back();
  depths_.resize(pieces_.size(), depth);
  depths_.push_back(depth + (token.is(clang::tok::l_paren) ? 1 : 0) - (token.is(clang::tok::r_paren) ? 1 : 0));
}

// Where the user named the constant that the token is a part of. Invalid for any other token.
clang::SourceLocation ExpandedText::constantBehind(clang::SourceLocation place,
                                                   const clang::SourceManager& sources) const {
  while (place.isMacroID() && !isSpelledByUser(place, sources)) {
    if (sources.isMacroArgExpansion(place)) {
      place = sources.getImmediateSpellingLoc(place);
      continue;
    }
    place = sources.getImmediateExpansionRange(place).getBegin();
    if (constants_.contains(place)) return place;
  }
  return {};
}

std::size_t ExpandedText::indexOf(clang::SourceLocation place) const {
  const auto found = indices_.find(place);
  if (found == indices_.end()) throw std::out_of_range("A part of the code has no tokens of its own.");
  return found->second;
}

// Clang ends the range of `(int2)(1)` before its last parenthesis.
std::size_t ExpandedText::lastIndexOf(clang::SourceRange range) const {
  const int depth = depths_.at(indexOf(range.getBegin()));
  std::size_t last = indexOf(range.getEnd());
  while (depths_.at(last + 1) > depth) ++last;
  return last;
}

std::string ExpandedText::join(std::size_t begin, std::size_t end) const {
  std::string text;
  for (std::size_t i = begin; i < end; ++i) {
    if (!text.empty() && !pieces_[i].empty()) text += ' ';
    text += pieces_[i];
  }
  return text;
}

std::string ExpandedText::textOf(clang::SourceRange range) const {
  return join(indexOf(range.getBegin()), lastIndexOf(range) + 1);
}

std::string ExpandedText::whole() const { return join(0, pieces_.size()); }

void ExpandedText::replace(clang::SourceRange range, std::string text) {
  const std::size_t first = indexOf(range.getBegin());
  const std::size_t last = lastIndexOf(range);
  for (std::size_t i = first; i <= last; ++i) pieces_[i].clear();
  pieces_[first] = std::move(text);
}

void ExpandedText::insertAfterStatement(const clang::Stmt* node, bool semicolonFollows, const std::string& text) {
  pieces_.at(lastIndexOf(node->getSourceRange()) + (semicolonFollows ? 1 : 0)) += text;
}

void ExpandedText::wrap(const clang::Stmt* node, const std::string& before, const std::string& after) {
  insertBefore(node->getBeginLoc(), before);
  pieces_[lastIndexOf(node->getSourceRange())] += after;
}

void ExpandedText::eraseBefore(clang::SourceLocation token, clang::SourceLocation first) {
  if (!indices_.contains(first)) return;
  for (std::size_t i = indexOf(first); i < indexOf(token); ++i) pieces_[i].clear();
}

std::string ExpandedText::textBetween(clang::SourceLocation before, clang::SourceLocation after) const {
  return join(indexOf(before) + 1, indexOf(after));
}

void ExpandedText::replaceBetween(clang::SourceLocation before, clang::SourceLocation after, const std::string& text) {
  const std::size_t end = indexOf(after);
  for (std::size_t i = indexOf(before) + 1; i < end; ++i) pieces_[i].clear();
  pieces_[indexOf(before)] += " " + text;
}

}  // namespace kiln
