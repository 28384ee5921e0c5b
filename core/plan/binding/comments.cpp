// Reads the `//@ key=value` comments that stand beside a kernel's arguments.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "core/base/model/error.h"
#include "core/base/model/text.h"
#include "core/plan/binding/settings.h"

namespace kiln {
namespace {

bool isKeyCharacter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.'; }

// The length of "key =" at the start of `text`, or 0.
std::size_t keyLength(std::string_view text) {
  const std::size_t end = std::ranges::find_if_not(text, isKeyCharacter) - text.begin();
  if (end == 0) return 0;
  const std::size_t sign = std::min(text.find_first_not_of(" \t", end), text.size());
  const bool assigns = text.substr(sign).starts_with('=') && !text.substr(sign).starts_with("==");
  return assigns ? sign + 1 : 0;
}

// A value may hold spaces. It ends at one that is followed by the next key, or by a plain comment.
std::size_t unquotedLength(std::string_view text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (std::isspace(static_cast<unsigned char>(text[i])) == 0) continue;
    const std::string_view rest = text.substr(i + 1);
    if (keyLength(rest) > 0 || rest.starts_with("//")) return i;
  }
  return text.size();
}

std::string takeValue(std::string_view& text, const Location& where) {
  if (text.starts_with('"') || text.starts_with('\'')) {
    const std::size_t close = text.find(text[0], 1);
    if (close == std::string_view::npos) throw Error("A quote in this //@ comment is never closed.", where);
    std::string value(text.substr(1, close - 1));
    text.remove_prefix(close + 1);
    return value;
  }
  const std::size_t length = unquotedLength(text);
  std::string value(trimmed(text.substr(0, length)));
  text.remove_prefix(length);
  // As in "min=0, max=1".
  if (value.ends_with(',')) value.pop_back();
  return value;
}

void readAnnotation(const Annotation& annotation, const Address& subject, Assignments& assignments,
                    Diagnostics& warnings) {
  const Location& where = annotation.where;
  std::string_view text = trimmed(annotation.text);
  while (!text.empty() && !text.starts_with("//")) {
    const std::size_t length = keyLength(text);
    if (length == 0) {
      warnings.push_back(
          {Severity::Warning, where, fmt::format("'{}' in this comment is not key=value, and is ignored.", text)});
      return;
    }
    const std::string key(trimmed(text.substr(0, length - 1)));
    text = trimmed(text.substr(length));
    std::string value = takeValue(text, where);
    // A path is relative to the file that the comment stands in.
    if (isFilePath("." + key, value)) value = std::filesystem::path(where.file).parent_path() / value;
    assign(assignments, subject.with(key).path(), {value, where});
    text = trimmed(text);
  }
}

}  // namespace

Assignments assignmentsOf(const Argument& argument, Diagnostics& warnings) {
  Assignments assignments;
  for (const Annotation& annotation : argument.annotations)
    readAnnotation(annotation, {.name = argument.name, .key = annotation.field}, assignments, warnings);
  return assignments;
}

}  // namespace kiln
