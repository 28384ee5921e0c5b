// A program as the parser saw it, token by token, open to rewriting. The user's macros are written out, so a check can
// go anywhere. The constants of OpenCL keep their names, because each driver has values of its own for them.
#pragma once

#include <clang/AST/Stmt.h>
#include <clang/Lex/Preprocessor.h>

#include <string>
#include <vector>

namespace kiln {

class ExpandedText {
public:
  // Call before parsing. This must outlive the parse.
  void listenTo(clang::Preprocessor& preprocessor);

  // With the changes made so far. Change the inner parts of a range before the whole.
  std::string textOf(clang::SourceRange range) const;
  std::string textOf(const clang::Stmt* node) const { return textOf(node->getSourceRange()); }
  std::string whole() const;

  void replace(clang::SourceRange range, std::string text);
  void replace(const clang::Stmt* node, std::string text) { replace(node->getSourceRange(), std::move(text)); }

  // These keep what has been inserted at the same token before nearer to it.
  void insertBefore(clang::SourceLocation token, const std::string& text) { pieces_[indexOf(token)].insert(0, text); }
  void insertAfter(clang::SourceLocation token, const std::string& text) { pieces_[indexOf(token)] += text; }
  void insertAfterStatement(const clang::Stmt* node, bool semicolonFollows, const std::string& text);
  void wrap(const clang::Stmt* node, const std::string& before, const std::string& after);
  // From `first` on, if that is a token of the text.
  void eraseBefore(clang::SourceLocation token, clang::SourceLocation first);

  // The tokens between the two, without either.
  std::string textBetween(clang::SourceLocation before, clang::SourceLocation after) const;
  void replaceBetween(clang::SourceLocation before, clang::SourceLocation after, const std::string& text);

private:
  class Directives;

  void add(const clang::Token& token, clang::Preprocessor& preprocessor);
  clang::SourceLocation constantBehind(clang::SourceLocation place, const clang::SourceManager& sources) const;
  std::size_t indexOf(clang::SourceLocation place) const;
  std::size_t lastIndexOf(clang::SourceRange range) const;
  std::string join(std::size_t begin, std::size_t end) const;

  std::vector<std::string> pieces_;  // tokens, and the directives that the driver must still see
  std::vector<int> depths_{0};       // how many parentheses are open before each piece, and after the last
  llvm::DenseMap<clang::SourceLocation, std::size_t> indices_;
  llvm::DenseMap<clang::SourceLocation, llvm::StringRef> constants_;  // where the user names one of OpenCL's
  clang::SourceLocation lastConstant_;
};

}  // namespace kiln
