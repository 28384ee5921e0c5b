#include "core/tools/debug/assembler_text.h"

#include <algorithm>
#include <charconv>
#include <sstream>

#include "core/base/model/text.h"

namespace kiln {
namespace {

// Empty for any other line. The labels within a function begin with a dot or a dollar.
std::string functionLabelledBy(const CodeLine& line) {
  const std::size_t colon = line.text.find(':');
  const bool isLabel = !line.isInstruction && colon != std::string::npos && line.text[0] != '.' && line.text[0] != '$';
  return isLabel ? line.text.substr(0, colon) : "";
}

// The label that stands for the head of a PTX function: ".entry blur(".
std::string labelOfPtxHead(std::string_view line) {
  const bool isHead = line.find(".entry ") != std::string_view::npos || line.find(".func ") != std::string_view::npos;
  if (!isHead || line.starts_with(".extern") || !line.ends_with('(')) return "";
  line.remove_suffix(1);
  return std::string(line.substr(line.find_last_of(" )") + 1)) + ":";
}

std::string withEvenSpacing(std::string_view instruction) {
  constexpr std::size_t kNameColumns = 22;
  const std::size_t gap = std::min(instruction.find_first_of(" \t"), instruction.size());
  std::string text = "    " + std::string(instruction.substr(0, gap));
  std::string operands(trimmed(instruction.substr(gap)));
  std::ranges::replace(operands, '\t', ' ');
  if (!operands.empty()) text.resize(std::max(text.size() + 1, kNameColumns), ' ');
  return text + operands;
}

std::size_t numberAfter(std::string_view text, std::string_view words) {
  std::size_t number = 0;
  const std::size_t at = text.find(words);
  if (at != std::string_view::npos) std::from_chars(&text[at] + words.size(), text.data() + text.size(), number);
  return number;
}

}  // namespace

std::vector<CodeLine> linesOfAssembly(std::string_view text, const Program& program) {
  std::vector<CodeLine> lines;
  std::map<int, Location> places;  // by the line of the program
  Location where;
  std::istringstream stream{std::string(text)};
  for (std::string whole; std::getline(stream, whole);) {
    const std::string_view line = trimmed(whole);
    int file = 0;
    int number = 0;
    if (line.starts_with(".section") && line.find(".debug") != std::string_view::npos) break;
    // The header of an AMD kernel is a list of settings.
    if (line.find(" = ") < line.find(';')) continue;
    if (std::sscanf(whole.c_str(), " .loc %d %d", &file, &number) == 2) {
      if (!places.contains(number)) places[number] = program.locate(number, 0);
      where = file == 1 ? places[number] : Location();
    } else if (const std::string head = labelOfPtxHead(line); !head.empty()) {
      lines.push_back({head});
    } else if (const std::string_view code = trimmed(line.substr(0, line.find(';'))); code.ends_with(':')) {
      const bool isForDebuggers = code.starts_with(".Ltmp") || code.starts_with("$L__tmp") || code.find("func_") < 5;
      if (!isForDebuggers) lines.push_back({std::string(code)});
    } else if (!line.empty() && (std::isalpha(static_cast<unsigned char>(line[0])) != 0 || line[0] == '@')) {
      lines.push_back({withEvenSpacing(line), where, true});
    }
  }
  return lines;
}

std::vector<CodeLine> withFunctions(const std::vector<CodeLine>& lines, std::set<std::string> names) {
  std::map<std::string, std::vector<CodeLine>> functions;
  std::string current;
  for (const CodeLine& line : lines) {
    if (const std::string name = functionLabelledBy(line); !name.empty()) current = name;
    if (!current.empty()) functions[current].push_back(line);
  }
  std::vector<CodeLine> kept;
  std::vector<std::string> wanted(names.begin(), names.end());
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const std::vector<CodeLine>& function = functions[wanted[i]];
    kept.insert(kept.end(), function.begin(), function.end());
    for (const CodeLine& line : function) {
      std::istringstream words(line.text);
      for (std::string word; words >> word;) {
        const std::string name = word.substr(0, word.find_first_of("@,"));
        if (functions.contains(name) && names.insert(name).second) wanted.push_back(name);
      }
    }
  }
  return kept;
}

AmdUse amdUseIn(std::string_view text, const std::string& kernel) {
  text.remove_prefix(std::min(text.find("\n" + kernel + ":"), text.size()));
  AmdUse use{.kernel = kernel,
             .vectorRegisters = numberAfter(text, "NumVgprs: "),
             .scalarRegisters = numberAfter(text, "NumSgprs: "),
             .scratchBytes = numberAfter(text, "; ScratchSize: "),
             .localBytes = numberAfter(text, "; LDSByteSize: "),
             .occupancy = numberAfter(text, "; Occupancy: ")};
  const std::string_view code = text.substr(0, text.find("; ScratchSize: "));
  for (std::size_t at = code.find("Folded Spill"); at != std::string_view::npos; at = code.find("Folded Spill", at + 1))
    ++use.spills;
  return use;
}

}  // namespace kiln
