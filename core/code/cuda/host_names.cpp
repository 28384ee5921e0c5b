#include "core/code/cuda/host_names.h"

#include <llvm/ADT/STLExtras.h>

#include "core/code/cuda/words.h"

namespace kiln::cuda {
namespace {

constexpr int kDeepestHostName = 12;
constexpr std::size_t kLongestHostText = 1 << 16;
const std::string kNoConstant = "__kiln_unknown";

bool isTypeWord(const std::string& word) {
  return listed(" const constexpr static typedef using auto int unsigned signed long short char float double bool ",
                word);
}

bool changesWhatPrecedes(const std::string& word) { return listed(" += -= *= /= %= <<= >>= &= |= ^= ++ -- ", word); }

}  // namespace

const FunctionOutline* HostNames::functionAround(std::size_t token) const {
  const auto found = llvm::find_if(functions_, [&](const FunctionOutline& function) {
    return function.whole.first <= token && token < function.whole.end;
  });
  return found == functions_.end() ? nullptr : &*found;
}

Tokens HostNames::valueFrom(std::size_t first) const {
  std::size_t end = first;
  for (; end < text_.tokens.size() && !listed(" ; , ) } ", text_[end]); ++end) {
    if (listed(" ( [ { ", text_[end])) end = text_.closing(end);
  }
  return {first, end};
}

std::optional<HostNames::Declaration> HostNames::declarationAt(std::size_t token) const {
  if (!listed(" = ( { ; , [ ", text_[token + 1])) return std::nullopt;
  // Back to the start of the statement, over whole brackets only.
  std::size_t start = token;
  int depth = 0;
  for (; start > 0 && (depth > 0 || !listed(" ; { } ", text_[start - 1])); --start) {
    if (text_[start - 1] == ")") ++depth;
    if (text_[start - 1] == "(" && --depth < 0) return std::nullopt;
  }
  const bool startsWithType =
      isTypeWord(text_[start]) ||
      (text_.isName(start) && (text_.isName(start + 1) || listed(" * :: < ", text_[start + 1])));
  const bool followsType =
      isTypeWord(text_[token - 1]) || text_.isName(token - 1) || listed(" , > ", text_[token - 1]) ||
      (text_[token - 1] == "*" && (token - start <= 4 || text_[token - 2] == ",") && text_[token - 3] != "=");
  if (start == token || !startsWithType || !followsType) return std::nullopt;
  std::size_t next = token + 1;
  while (text_[next] == "[") next = text_.closing(next) + 1;
  Declaration declaration{start, token};
  if (text_[next] == "=") declaration.value = valueFrom(next + 1);
  if (text_[next] == "(" || text_[next] == "{") declaration.value = {next, text_.closing(next) + 1};
  if (text_[start] == "typedef") declaration.value = {start + 1, token};
  return declaration;
}

// Its name, where another function calls or instantiates it.
std::optional<std::size_t> HostNames::firstUseOf(const FunctionOutline& function) const {
  for (std::size_t i = 0; i < text_.tokens.size(); ++i) {
    if (text_[i] != function.name || !listed(" ( < ", text_[i + 1])) continue;
    const FunctionOutline* caller = functionAround(i);
    if (caller != &function && (caller != nullptr ? i != caller->nameToken : text_[i + 1] == "<")) return i;
  }
  return std::nullopt;
}

std::optional<HostNames::Declaration> HostNames::parameterNamed(std::size_t use,
                                                                const FunctionOutline& function) const {
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    const Tokens parameter = function.parameters[i];
    if (nameDeclaredBy(parameter, text_) != text_[use]) continue;
    Declaration declaration{parameter.first, parameter.first, defaultOf(parameter, text_), {parameter.end, use}, true};
    while (text_[declaration.name] != text_[use]) ++declaration.name;
    if (const std::optional<std::size_t> call = firstUseOf(function)) {
      const std::size_t open = text_[*call + 1] == "<" ? text_.closing(*call + 1) + 1 : *call + 1;
      const std::vector<Tokens> arguments = text_.itemsOf(text_.inside(open));
      if (i < arguments.size()) declaration.value = arguments[i];
    }
    return declaration;
  }
  return std::nullopt;
}

std::optional<HostNames::Declaration> HostNames::declarationOf(std::size_t use) const {
  const FunctionOutline* function = functionAround(use);
  for (std::size_t i = use; i-- > 0;) {
    if (function != nullptr && i == function->nameToken) {
      if (const std::optional<Declaration> parameter = parameterNamed(use, *function)) return parameter;
    }
    if (text_[i] != text_[use]) continue;
    const FunctionOutline* owner = functionAround(i);
    std::optional<Declaration> found = owner == function || owner == nullptr ? declarationAt(i) : std::nullopt;
    if (!found) continue;
    found->life = {i + 1, owner != nullptr ? use : text_.tokens.size()};
    return found;
  }
  return std::nullopt;
}

// Whether the statement that starts at `first` has been run whenever `last` is come to.
bool HostNames::alwaysPrecedes(std::size_t first, std::size_t last) const {
  if (!listed(" ; { } ", text_[first - 1])) return false;
  for (std::size_t i = first; i < last; ++i) {
    if (text_[i] == "}") return false;
    if (text_[i] == "{" && text_.closing(i) < last) i = text_.closing(i);
  }
  return true;
}

// The last value that it is sure to have been given, or the only one. Nothing if it may have changed since.
std::optional<Tokens> HostNames::valueOf(const Declaration& declaration, const std::string& member) const {
  std::optional<Tokens> value = member.empty() ? declaration.value : Tokens();
  if (isDeclaredWith(declaration, "const") || isDeclaredWith(declaration, "constexpr")) return value;
  for (std::size_t i = declaration.life.first; i < declaration.life.end; ++i) {
    if (text_[i] != text_[declaration.name] || listed(" . -> ", text_[i - 1]) || declarationAt(i)) continue;
    if (!member.empty() && (text_[i + 1] != "." || text_[i + 2] != member)) continue;
    const std::size_t next = member.empty() ? i + 1 : i + 3;
    const bool isLent = text_[i - 1] == "&" && listed(" ( , ) ", text_[i - 2]);
    if (changesWhatPrecedes(text_[next]) || listed(" ++ -- >> ", text_[i - 1]) || isLent) value.reset();
    if (text_[next] != "=") continue;
    const bool isSure = (value && value->empty()) || alwaysPrecedes(i, declaration.life.end);
    value = isSure ? std::optional(valueFrom(next + 1)) : std::nullopt;
  }
  return value;
}

bool HostNames::isDeclaredWith(const Declaration& declaration, const std::string& word) const {
  for (std::size_t i = declaration.start; i < declaration.name && !listed(" = ( , ", text_[i]); ++i) {
    if (text_[i] == word) return true;
  }
  return false;
}

std::optional<std::string> HostNames::templateArgumentFor(std::size_t use, int depth) const {
  const FunctionOutline* function = functionAround(use);
  for (std::size_t i = 0; function != nullptr && i < function->templateParameters.size(); ++i) {
    const Tokens parameter = function->templateParameters[i];
    if (nameDeclaredBy(parameter, text_) != text_[use]) continue;
    Tokens argument = defaultOf(parameter, text_);
    const std::optional<std::size_t> call = firstUseOf(*function);
    if (call && text_[*call + 1] == "<") {
      const std::vector<Tokens> arguments = text_.itemsOf(text_.inside(*call + 1));
      if (i < arguments.size()) argument = arguments[i];
    }
    return argument.empty() ? kNoConstant : resolved(argument, depth + 1);
  }
  return std::nullopt;
}

std::string HostNames::resolvedName(std::size_t use, int depth) const {
  if (const std::optional<std::string> argument = templateArgumentFor(use, depth)) return *argument;
  const std::optional<Declaration> declaration = declarationOf(use);
  if (!declaration) return text_[use];
  const bool isType = isDeclaredWith(*declaration, "typedef") || isDeclaredWith(*declaration, "using");
  const bool isConstant = isDeclaredWith(*declaration, "const") || isDeclaredWith(*declaration, "constexpr");
  if (functionAround(declaration->name) == nullptr && (isType || isConstant)) return text_[use];
  std::optional<Tokens> value = valueOf(*declaration);
  if (!value || value->empty()) return kNoConstant;
  if (text_[value->first] == "{") value = text_.inside(value->first);
  std::string text = resolved(*value, depth + 1);
  if (isType) return text;
  const bool mayHaveFraction = isDeclaredWith(*declaration, "float") || isDeclaredWith(*declaration, "double") ||
                               isDeclaredWith(*declaration, "auto");
  if (mayHaveFraction) return (isDeclaredWith(*declaration, "auto") ? "(" : "(double)(") + text + ")";
  return "(long long)(" + text + ")";
}

// A few functions of the library have stand-ins that Clang can work out.
std::string HostNames::asConstantCode(std::size_t token) const {
  const auto hasStandIn = [&](std::size_t name) {
    return listed(" ceil ceilf min max ", text_[name]) && text_[name + 1] == "(";
  };
  const bool isTheirNamespace =
      (text_[token] == "std" && hasStandIn(token + 2)) || (text_[token] == "::" && hasStandIn(token + 1));
  if (isTheirNamespace) return "";
  return hasStandIn(token) ? "__kiln_" + text_[token] : text_[token];
}

std::string HostNames::resolved(Tokens tokens, int depth) const {
  std::string text;
  for (std::size_t i = tokens.first; i < tokens.end; ++i) {
    if (depth > kDeepestHostName || text.size() > kLongestHostText) return kNoConstant;
    const bool isOwnName = text_.isName(i) && !listed(" . -> :: ", text_[i - 1]) && !listed(" ( :: ", text_[i + 1]);
    if (isOwnName && text_[i + 1] == "." && listed(" x y z ", text_[i + 2])) {
      text += "(long long)(" + sidesOf({i, i + 1}, depth + 1).at(text_[i + 2][0] - 'x') + ")";
      i += 2;
    } else {
      text += isOwnName ? resolvedName(i, depth) : asConstantCode(i);
    }
    if (i + 1 < tokens.end) text += " ";
  }
  return text;
}

std::array<std::string, 3> HostNames::sidesOf(Tokens size, int depth) const {
  std::array<std::string, 3> sides{kNoConstant, "1", "1"};
  if (depth > kDeepestHostName || size.empty()) return sides;
  if (text_[size.first] == "dim3") ++size.first;
  if (listed(" ( { ", text_[size.first]) && text_.closing(size.first) + 1 == size.end) {
    const std::vector<Tokens> items = text_.itemsOf(text_.inside(size.first));
    if (items.size() == 1) return sidesOf(items[0], depth + 1);
    for (std::size_t i = 0; i < std::min(items.size(), sides.size()); ++i) sides.at(i) = resolved(items[i], depth + 1);
    return sides;
  }
  const std::optional<Declaration> declaration = size.end == size.first + 1 ? declarationOf(size.first) : std::nullopt;
  if (!declaration || !(isDeclaredWith(*declaration, "dim3") || isDeclaredWith(*declaration, "auto")))
    return {resolved(size, depth + 1), "1", "1"};
  const std::optional<Tokens> whole = valueOf(*declaration);
  // A variable with no value is 1×1×1, but a parameter is whatever a caller in another file passes.
  if (!whole || (whole->empty() && declaration->isParameter)) return sides;
  sides = whole->empty() ? std::array<std::string, 3>{"1", "1", "1"} : sidesOf(*whole, depth + 1);
  for (std::size_t axis = 0; axis < sides.size(); ++axis) {
    const std::optional<Tokens> side = valueOf(*declaration, std::string(1, "xyz"[axis]));
    if (!side || !side->empty()) sides.at(axis) = side ? resolved(*side, depth + 1) : kNoConstant;
  }
  return sides;
}

std::string HostNames::elementsOf(Tokens pointer) const {
  while (!pointer.empty() && !text_.isName(pointer.first)) ++pointer.first;
  std::optional<Declaration> array = pointer.empty() ? std::nullopt : declarationOf(pointer.first);
  if (!array || array->value.empty()) return "";
  for (std::size_t i = array->value.end; i < array->life.end; ++i) {
    if (text_[i] != text_[array->name] || declarationAt(i)) continue;
    std::size_t next = i + 1;
    while (text_[next] == "[") next = text_.closing(next) + 1;
    // It is written to, or handed to a function that may fill it.
    const bool isHandedOn =
        next == i + 1 && i != pointer.first && text_[i - 2] != "sizeof" && !isDeclaredWith(*array, "const");
    if (text_[next] == "=" || changesWhatPrecedes(text_[next]) || isHandedOn) return "";
  }
  std::string elements = resolved(array->value);
  std::erase_if(elements, [](char letter) { return letter == '{' || letter == '}'; });
  return elements;
}

std::string HostNames::bytesAllocatedFor(Tokens pointer, int depth) const {
  const bool isOneName = pointer.end == pointer.first + 1 && depth < kDeepestHostName;
  const std::optional<Declaration> declaration = isOneName ? declarationOf(pointer.first) : std::nullopt;
  if (!declaration) return "";
  for (std::size_t i = declaration->life.end; i-- > declaration->life.first;) {
    if (!listed(" cudaMalloc cudaMallocManaged cudaMallocAsync hipMalloc ", text_[i]) || text_[i + 1] != "(") continue;
    const std::vector<Tokens> arguments = text_.itemsOf(text_.inside(i + 1));
    if (arguments.size() < 2) continue;
    for (std::size_t word = arguments[0].first; word < arguments[0].end; ++word) {
      if (text_[word] == text_[pointer.first]) return resolved(arguments[1]);
    }
  }
  return bytesAllocatedFor(declaration->value, depth + 1);
}

std::string HostNames::baseTypeOf(Tokens variable) const {
  const std::optional<Declaration> declaration =
      variable.end == variable.first + 1 ? declarationOf(variable.first) : std::nullopt;
  if (!declaration) return kNoConstant;
  Tokens type{declaration->start, declaration->start};
  while (listed(" const static constexpr ", text_[type.first])) type.end = ++type.first;
  do {
    ++type.end;
  } while (isTypeWord(text_[type.end]) && type.end < declaration->name);
  return resolved(type);
}

}  // namespace kiln::cuda
