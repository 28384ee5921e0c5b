#include "app/layer/headers.h"

#include <filesystem>
#include <iomanip>
#include <sstream>

#include "core/base/journal/spool.h"

namespace kiln::layer {
namespace {

namespace fs = std::filesystem;

// Drivers look in the working folder too.
std::vector<std::string> includeFoldersIn(const std::string& options) {
  std::error_code ignored;
  std::vector<std::string> folders;
  std::istringstream words(options);
  while (words >> std::ws && words.peek() != EOF) {
    std::string word;
    const std::istringstream::pos_type start = words.tellg();
    if (words.get() == '-' && words.get() == 'I') {
      words >> std::quoted(word);
      folders.push_back(fs::absolute(word, ignored).lexically_normal());
    } else {
      words.seekg(start) >> word;
    }
  }
  folders.push_back(fs::current_path(ignored));
  return folders;
}

// What follows "#include" on the line; empty if it is no such line.
std::string_view operandIn(std::string_view line) {
  for (const std::string_view word : {"#", "include"}) {
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    if (!line.starts_with(word)) return {};
    line.remove_prefix(word.size());
  }
  return line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
}

void addHeadersOf(const std::string& text, const fs::path& ownFolder, journal::SourceUnit& unit);

void addHeader(const std::string& name, const fs::path& ownFolder, journal::SourceUnit& unit) {
  std::vector<fs::path> folders(unit.includeFolders.begin(), unit.includeFolders.end());
  if (!ownFolder.empty()) folders.insert(folders.begin(), ownFolder);
  for (const fs::path& folder : folders) {
    const fs::path path = (folder / name).lexically_normal();
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored)) continue;
    if (unit.headers.contains(path)) return;
    const std::string& text = unit.headers[path] = journal::bytesOf(path).value_or("");
    return addHeadersOf(text, path.parent_path(), unit);
  }
}

void addHeadersOf(const std::string& text, const fs::path& ownFolder, journal::SourceUnit& unit) {
  if (text.find("include") == std::string::npos) return;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    const std::string_view operand = operandIn(line);
    if (operand.empty()) continue;
    if (operand[0] != '"' && operand[0] != '<') {
      unit.includesByMacro = true;
      continue;
    }
    const std::string name(operand.substr(1, operand.find_first_of("\">", 1) - 1));
    if (!unit.givenHeaders.contains(name)) addHeader(name, ownFolder, unit);
  }
}

}  // namespace

void addHeaders(journal::SourceUnit& unit) {
  unit.includeFolders = includeFoldersIn(unit.options);
  unit.headers.clear();
  addHeadersOf(unit.text, {}, unit);
  for (const auto& [name, text] : unit.givenHeaders) addHeadersOf(text, {}, unit);
}

}  // namespace kiln::layer
