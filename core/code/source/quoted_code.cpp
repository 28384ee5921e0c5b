#include "core/code/source/quoted_code.h"

#include <QRegularExpression>
#include <QSet>
#include <algorithm>
#include <ranges>

#include "core/base/model/text.h"
#include "core/code/source/host_strings.h"

namespace kiln {
namespace {

bool definesAKernel(const std::string& code) {
  static const QRegularExpression kKernel(R"(\b(?:__)?kernel\s+(?:__attribute__\s*\(\(.*?\)\)\s*)*void\s[^;{]*\{)");
  return code.find("kernel") != std::string::npos && QString::fromStdString(code).contains(kKernel);
}

QSet<QString> namesMatching(const QRegularExpression& pattern, const std::string& code) {
  QSet<QString> names;
  for (auto matches = pattern.globalMatch(QString::fromStdString(code)); matches.hasNext();)
    names.insert(matches.next().captured(1));
  return names;
}

// Macros, types, constants and functions.
QSet<QString> namesDefinedBy(const std::string& code) {
  static const QRegularExpression kDefinition(
      R"((?|#\s*define\s+(\w+)|\}\s*(\w+)\s*;|\btypedef\s[^;{]*\b(\w+)\s*;|\bstruct\s+(\w+)\s*\{|)"
      R"(constant\s[^;=(]*?(\w+)\s*[=\[]|\b\w+[ \t*]+(?!if|for|while|switch)(\w+)\s*\([^;{}]*\)\s*\{))");
  return namesMatching(kDefinition, code);
}

// From the last string to the first, since what a kernel uses is defined before it. A shader or a message stays out.
std::vector<const HostString*> stringsWithCode(const std::vector<HostString>& strings) {
  static const QRegularExpression kName(R"((\w+))");
  std::vector<const HostString*> kept;
  QSet<QString> wanted;
  for (const HostString& string : std::views::reverse(strings)) {
    const bool isNeeded = !kept.empty() && namesDefinedBy(string.text).intersects(wanted);
    if (!isNeeded && !definesAKernel(string.text)) continue;
    kept.insert(kept.begin(), &string);
    wanted.unite(namesMatching(kName, string.text));
    wanted.subtract(namesDefinedBy(string.text));
  }
  return kept;
}

// Lays the strings out on the lines and in the columns where the file has them.
class QuotedLayout {
public:
  explicit QuotedLayout(std::string_view file) : file_(file) {}

  void add(const HostString& string) {
    for (std::size_t i = 0; i < string.text.size(); ++i) {
      advanceTo(string.offsets[i]);
      add(string.text[i]);
    }
    if (!line_.empty()) endLine();
  }

  QuotedCode finish() { return std::move(code_); }

private:
  static bool startsACharacter(char byte) { return (byte & 0xC0) != 0x80; }

  void advanceTo(std::size_t offset) {
    for (; offset_ < offset; ++offset_) {
      if (file_[offset_] != '\n') {
        fileColumn_ += startsACharacter(file_[offset_]) ? 1 : 0;
        continue;
      }
      // The string's line goes on where the file's ends. That matters to a directive, and inside quotes.
      if (inQuotes_ || continued_ || trimmed(line_).starts_with('#')) line_ += '\\';
      if (!line_.empty()) endLine();
      ++fileLine_;
      fileColumn_ = 0;
    }
  }

  void add(char byte) {
    if (byte == '\n') {
      inQuotes_ = false;
      return endLine();
    }
    // An escape is shorter once it is decoded. The spaces that make up for it must not get into a literal.
    if (!inQuotes_ && startsACharacter(byte) && column_ < fileColumn_) {
      line_.append(fileColumn_ - column_, ' ');
      column_ = fileColumn_;
    }
    if ((byte == '"' || byte == '\'') && !line_.ends_with('\\') && line_.find("//") == std::string::npos)
      inQuotes_ = !inQuotes_;
    line_ += byte;
    column_ += startsACharacter(byte) ? 1 : 0;
  }

  void endLine() {
    continued_ = line_.ends_with('\\');
    code_.text += line_ + '\n';
    code_.linesBefore.push_back(fileLine_);
    line_.clear();
    column_ = 0;
  }

  const std::string_view file_;
  std::size_t offset_ = 0;
  int fileLine_ = 0;
  std::size_t fileColumn_ = 0;
  QuotedCode code_;
  std::string line_;  // the one that is being written
  std::size_t column_ = 0;
  bool inQuotes_ = false;
  bool continued_ = false;
};

}  // namespace

std::optional<QuotedCode> findQuotedCode(std::string_view text, std::string_view path) {
  const HostFile file = splitHostFile(text, path.ends_with(".py") ? QuotingLanguage::Python : QuotingLanguage::C);
  const std::vector<const HostString*> kept = stringsWithCode(file.strings);
  if (kept.empty() || definesAKernel(file.code)) return std::nullopt;
  QuotedLayout layout(text);
  for (const HostString* string : kept) layout.add(*string);
  return layout.finish();
}

}  // namespace kiln
