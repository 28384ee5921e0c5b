// Finds the strings in a C, C++ or Python file, and decodes them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kiln {

enum class QuotingLanguage { C, Python };

// A literal, the argument of a macro such as STRINGIFY, or several of those that the host joins.
struct HostString {
  std::string text;                  // with its escapes decoded
  std::vector<std::size_t> offsets;  // where each byte of `text` stands in the file
};

struct HostFile {
  std::vector<HostString> strings;
  std::string code;  // what is left without the strings and the comments
};

// `text` has plain line ends.
HostFile splitHostFile(std::string_view text, QuotingLanguage language);

}  // namespace kiln
