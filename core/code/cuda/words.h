// What single words mean on the way from CUDA to OpenCL C.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::cuda {

// `list` has a space on either side of each word.
bool listed(std::string_view list, const std::string& word);

bool isWordCharacter(char c);

// `text` with each identifier put through `change`.
std::string withWords(std::string_view text, const std::function<std::string(const std::string&)>& change);
std::vector<std::string> wordsIn(std::string_view text);

// A keyword, a type or a macro in OpenCL C that is a free name in CUDA: `kernel`, `local`, `half`.
bool isKeyword(const std::string& word);
// That, or a built-in function, which only a variable inside a function may hide.
bool isReserved(const std::string& word);

// "the library name 'thrust'", for a name of CUDA's that has no counterpart.
std::optional<std::string> describeUnsupported(const std::string& word);

constexpr const char* kCastOfTriples = "a cast to or from a pointer to 3-vectors, beside helper_math.h's use of them,";

std::string refusalOf(const std::string& what, const std::string& advice = "");

}  // namespace kiln::cuda
