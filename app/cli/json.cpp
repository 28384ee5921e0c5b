#include "app/cli/json.h"

#include <cstdio>

namespace kiln::cli {
namespace {

// A process runs one command.
bool hasPrintedJson = false;
std::string firstErrorText;

}  // namespace

void printJson(const nlohmann::json& value) {
  printJsonText(value.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

void printJsonText(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  hasPrintedJson = true;
}

void rememberError(const Diagnostic& error) {
  if (firstErrorText.empty()) firstErrorText = error.where.file.empty() ? error.message : describe(error);
}

void printJsonError(int exitCode) {
  if (!hasPrintedJson) printJson({{"error", {{"code", exitCode}, {"message", firstErrorText}}}});
}

}  // namespace kiln::cli
