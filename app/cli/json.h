// Writes a command's one JSON value to stdout.
#pragma once

#include <cstdio>
#include <nlohmann/json.hpp>

namespace kiln::cli {

// Sources and file names may hold bytes that are not UTF-8; those become U+FFFD.
inline void printJson(const nlohmann::json& value) {
  std::puts(value.dump(2, ' ', false, nlohmann::json::error_handler_t::replace).c_str());
}

}  // namespace kiln::cli
