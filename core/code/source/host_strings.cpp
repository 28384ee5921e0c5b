#include "core/code/source/host_strings.h"

#include <algorithm>
#include <cctype>

#include "core/base/model/text.h"

namespace kiln {
namespace {

class HostLexer {
public:
  HostLexer(std::string_view text, QuotingLanguage language)
      : text_(text), python_(language == QuotingLanguage::Python) {}

  HostFile run() {
    while (at_ < text_.size()) {
      if (skipComment()) continue;
      const std::size_t start = at_;
      const std::string_view word = readWord();
      if (sees("\"") || (python_ && sees("'"))) {
        readLiteral(word);
      } else if (!python_ && makesAString(word)) {
        readMacroArgument();
      } else {
        if (word.empty()) at_ = !python_ && sees("'") ? endOfQuotes() : at_ + 1;
        file_.code += text_.substr(start, at_ - start);
      }
    }
    return std::move(file_);
  }

private:
  bool sees(std::string_view mark) const { return text_.substr(at_).starts_with(mark); }

  void skipPast(std::string_view mark) {
    const std::size_t found = text_.find(mark, at_);
    at_ = found == std::string_view::npos ? text_.size() : found + mark.size();
  }

  bool skipComment() {
    const bool toLineEnd = sees(python_ ? "#" : "//");
    if (!toLineEnd && (python_ || !sees("/*"))) return false;
    skipPast(toLineEnd ? "\n" : "*/");
    file_.code += '\n';
    return true;
  }

  std::string_view readWord() {
    const std::size_t start = at_;
    while (at_ < text_.size() && (std::isalnum(static_cast<unsigned char>(text_[at_])) != 0 || sees("_"))) ++at_;
    return text_.substr(start, at_ - start);
  }

  // Past the literal of C that starts here. One that is not closed ends with its line.
  std::size_t endOfQuotes() const {
    std::size_t end = at_ + 1;
    while (end < text_.size() && text_[end] != text_[at_] && text_[end] != '\n') end += text_[end] == '\\' ? 2 : 1;
    return std::min(end + 1, text_.size());
  }

  // Whether `word` starts the use of a macro that quotes its argument: by its name, or by its definition in this file.
  bool makesAString(std::string_view word) {
    const std::size_t next = text_.find_first_not_of(" \t\n", at_);
    if (word.empty() || next == std::string_view::npos || text_[next] != '(') return false;
    if (!trimmed(file_.code).ends_with("define"))
      return lowered(word).find("stringi") != std::string::npos || std::ranges::count(quotingMacros_, word) > 0;
    const std::string_view definition = text_.substr(at_, text_.find('\n', at_) - at_);
    const std::string_view replacement = trimmed(definition.substr(definition.find(')') + 1));
    if (replacement.starts_with('#')) quotingMacros_.push_back(word);
    return false;
  }

  // Starts a string, or goes on with the last one if the host joins the two.
  void openString() {
    const std::string_view between = std::string_view(file_.code).substr(codeBeforeLastString_);
    // With commas, it is a list of lines such as clCreateProgramWithSource takes.
    const bool endsALine = !file_.strings.empty() && file_.strings.back().text.ends_with('\n');
    const bool isNextLine = endsALine && trimmed(between) == "," && between.find('\n') != std::string_view::npos;
    const bool isJoined = between.find_first_not_of(" \t\n\\+") == std::string_view::npos;
    if (file_.strings.empty() || !(isJoined || isNextLine)) file_.strings.emplace_back();
    codeBeforeLastString_ = file_.code.size();
  }

  // Adds `decoded` for the next `length` bytes of the file.
  void take(char decoded, std::size_t length = 1) {
    file_.strings.back().text += decoded;
    file_.strings.back().offsets.push_back(at_);
    at_ = std::min(at_ + length, text_.size());
  }

  void takeUpTo(std::size_t end) {
    while (at_ < std::min(end, text_.size())) take(text_[at_]);
  }

  void takeEscape() {
    const char escaped = at_ + 1 < text_.size() ? text_[at_ + 1] : '\n';
    switch (escaped) {
      case 'n': return take('\n', 2);
      case 't':
      case 'r':
      case '0': return take(' ', 2);
      case '"':
      case '\'':
      case '\\': return take(escaped, 2);
      case '\n': at_ = std::min(at_ + 2, text_.size()); return;
      default: return take('\\');
    }
  }

  // In a Python f-string, a doubled brace is one brace. {NAME} is left as NAME, which can be given as a define.
  void takeFormatBrace() {
    if (sees("{{") || sees("}}")) return take(text_[at_], 2);
    take(' ');
  }

  void readRawLiteral() {
    const std::size_t delimiterStart = at_ + 1;
    skipPast("(");
    const std::string closing = ")" + std::string(text_.substr(delimiterStart, at_ - 1 - delimiterStart)) + "\"";
    takeUpTo(text_.find(closing, at_));
    skipPast(closing);
  }

  void readLiteral(std::string_view prefix) {
    openString();
    if (!python_ && prefix.ends_with('R')) return readRawLiteral();
    const auto hasPrefix = [&](char letter) {
      return python_ && prefix.size() <= 2 && lowered(prefix).find(letter) != std::string::npos;
    };
    const bool isLong = python_ && sees(std::string(3, text_[at_]));
    const std::string quotes(isLong ? 3 : 1, text_[at_]);
    at_ += quotes.size();
    while (at_ < text_.size() && !sees(quotes) && (isLong || !sees("\n"))) {
      if (sees("\\") && hasPrefix('r')) {
        takeUpTo(at_ + 2);
      } else if (sees("\\")) {
        takeEscape();
      } else if (hasPrefix('f') && (sees("{") || sees("}"))) {
        takeFormatBrace();
      } else {
        take(text_[at_]);
      }
    }
    if (sees(quotes)) at_ += quotes.size();
  }

  // Comments are kept, since they may hold //@ keys. A written \n ends a line there, as it does in the string.
  void readMacroArgument() {
    openString();
    skipPast("(");
    for (int depth = 0; at_ < text_.size() && (depth > 0 || !sees(")"));) {
      if (sees("//")) {
        takeUpTo(text_.find('\n', at_));
      } else if (sees("/*")) {
        takeUpTo(text_.find("*/", at_));
      } else if (sees("\"") || sees("'")) {
        takeUpTo(endOfQuotes());
      } else if (sees("\\n")) {
        take('\n', 2);
      } else {
        depth += static_cast<int>(sees("(")) - static_cast<int>(sees(")"));
        take(text_[at_]);
      }
    }
    skipPast(")");
  }

  const std::string_view text_;
  const bool python_;
  std::size_t at_ = 0;
  HostFile file_;
  std::size_t codeBeforeLastString_ = 0;  // its length
  std::vector<std::string_view> quotingMacros_;
};

}  // namespace

HostFile splitHostFile(std::string_view text, QuotingLanguage language) { return HostLexer(text, language).run(); }

}  // namespace kiln
