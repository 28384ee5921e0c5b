#include "core/code/cuda/outline.h"

#include <algorithm>

namespace kiln::cuda {
namespace {

class Outliner {
public:
  explicit Outliner(const Text& text) : text_(text) {}

  std::vector<FunctionOutline> run() {
    readScope({0, text_.tokens.size()});
    return functions_;
  }

private:
  void readScope(Tokens scope) {
    for (std::size_t next = scope.first; next < scope.end;) next = readDeclaration({next, scope.end}) + 1;
  }

  // Returns its last token.
  std::size_t readDeclaration(Tokens rest) {
    FunctionOutline function;
    for (std::size_t i = rest.first; i < rest.end; ++i) {
      const std::string& token = text_[i];
      if (token == ";" || token == "}") return i;
      if (token == "template" && text_[i + 1] == "<") {
        function.isTemplate = true;
        function.templateParameters = text_.itemsOf(text_.inside(i + 1));
        i = text_.closing(i + 1);
      } else if (token == "(") {
        readBrackets(i, function);
        i = text_.closing(i);
      } else if (token == "{") {
        function.whole = {rest.first, std::min(text_.closing(i) + 1, text_.tokens.size())};
        readBraces(i, function);
        return text_.closing(i);
      }
    }
    return rest.end;
  }

  void readBrackets(std::size_t open, FunctionOutline& function) const {
    if (text_[open - 1] == "__attribute__") {
      function.isKernel |= text_[open + 2] == "__global__";
      return;
    }
    if (!function.name.empty()) return;
    function.nameToken = open - 1;
    // A specialisation's arguments stand between its name and its parameters.
    if (text_[open - 1] == ">") {
      while (function.nameToken > 0 && text_[function.nameToken + 1] != "<") --function.nameToken;
    }
    function.name = text_[function.nameToken];
    function.parameters = text_.itemsOf(text_.inside(open));
  }

  void readBraces(std::size_t open, FunctionOutline function) {
    const std::size_t first = function.whole.first;
    const bool isNamespace = text_[first] == "namespace" || text_[first + 1] == "namespace";
    if (!function.name.empty() && !isNamespace) {
      function.namespaces = namespaces_;
      return functions_.push_back(function);
    }
    std::string name;
    for (std::size_t i = first + 1; isNamespace && i < open; ++i) name += text_[i] == "namespace" ? "" : text_[i];
    if (isNamespace) namespaces_.push_back(name);
    readScope(text_.inside(open));
    if (isNamespace) namespaces_.pop_back();
  }

  const Text& text_;
  std::vector<std::string> namespaces_;
  std::vector<FunctionOutline> functions_;
};

}  // namespace

std::vector<FunctionOutline> outlineOf(const Text& text) { return Outliner(text).run(); }

std::string nameDeclaredBy(Tokens parameter, const Text& text) {
  std::size_t end = parameter.first;
  while (end < parameter.end && text[end] != "=" && text[end] != "[") ++end;
  return end > parameter.first + 1 && text.isName(end - 1) ? text[end - 1] : "";
}

Tokens defaultOf(Tokens parameter, const Text& text) {
  while (!parameter.empty() && text[parameter.first] != "=") ++parameter.first;
  return {parameter.first + 1, parameter.end};
}

}  // namespace kiln::cuda
