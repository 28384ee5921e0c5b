// Writes a command's one JSON value to stdout.
#pragma once

#include <nlohmann/json.hpp>

#include "core/base/model/diagnostic.h"

namespace kiln::cli {

// Sources and file names may hold bytes that are not UTF-8; those become U+FFFD.
void printJson(const nlohmann::json& value);
void printJsonText(const std::string& text);

// The first is the message of `printJsonError`.
void rememberError(const Diagnostic& error);
// For a command that failed under --json. It prints nothing if the command has printed its own value.
void printJsonError(int exitCode);

}  // namespace kiln::cli
