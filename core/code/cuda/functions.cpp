// The rewriter's functions: their heads, and the arguments that stand for CUDA's textures and outer variables.
#include <clang/AST/ExprCXX.h>
#include <fmt/core.h>

#include "core/base/model/text.h"
#include "core/code/cuda/barriers.h"
#include "core/code/cuda/rewriter.h"
#include "core/code/cuda/words.h"

namespace kiln::cuda {
namespace {

constexpr const char* kSamplerKeys[] = {"filter=", "address=", "normalized="};
constexpr const char* kKeyEnds = " \t\n*";

std::size_t countOf(clang::QualType type, const clang::ASTContext& context) {
  const auto* array = context.getAsConstantArrayType(type);
  return array != nullptr ? context.getConstantArrayElementCount(array) : 1;
}

}  // namespace

void Rewriter::function(const Piece& piece) {
  const clang::FunctionDecl& function = *variant_.function;
  const clang::QualType result = function.getReturnType();
  const Tokens name = survey_.tokensOf(function.getNameInfo().getSourceRange());
  const std::size_t open = name.last + 1;
  if (text_[open] != "(" || function.isVariadic()) return survey_.refuse(name.first, "a function declared like this");
  const std::size_t close = text_.closing(open);
  const std::size_t brace = survey_.tokensOf(function.getBody()).first;
  checkType(result, function.getLocation(), "the result of '" + function.getNameAsString() + "'");

  std::string head = spelling(result.getNonReferenceType().getUnqualifiedType());
  if (result->isPointerType() || returnsPlace(function))
    head = prefixOf(variant_.result) + spelling(survey_.context().getPointerType(result->getPointeeType()));
  edits_.erase({piece.tokens.first, name.last});
  edits_.replace(name.last, (isKernel(function) ? "kernel " : "") + head + " " + variant_.name);
  if (close + 1 < brace) edits_.erase({close + 1, brace - 1});
  if (function.param_empty() && close > open + 1) edits_.erase({open + 1, close - 1});

  if (isKernel(function)) {
    addKernelParameters(close, brace);
    declareSharedMemory(brace);
  } else {
    std::vector<std::string> added;
    for (const clang::VarDecl* variable : survey_.factsOf(function).handed) {
      added.push_back(handedDeclaration(*variable));
      if (isTexture(variable->getType())) added.push_back("sampler_t " + samplerOf(*variable));
    }
    if (!added.empty()) edits_.replace(close, (function.param_empty() ? "" : ", ") + joined(added, ", ") + ")");
  }
  for (const clang::ParmVarDecl* declared : function.parameters()) parameter(*declared);
  leadReturnsThroughBarriers(function, survey_, edits_);
  statement(function.getBody());
}

void Rewriter::parameter(const clang::ParmVarDecl& parameter) {
  const bool kernel = isKernel(*variant_.function);
  const clang::QualType type = parameter.getType();
  const std::string name = survey_.nameOf(parameter);
  Tokens tokens = survey_.tokensOf(parameter.getSourceRange());
  while (text_[tokens.first - 1] == "const" || text_[tokens.first - 1] == "volatile") --tokens.first;
  if (isTexture(type)) {
    return edits_.replace(
        tokens, "read_only image2d_t " + name + (kernel ? formatOf(parameter) : ", sampler_t " + samplerOf(parameter)));
  }
  if (kernel && type->isReferenceType())
    return survey_.refuse(tokens.first, "the reference '" + name + "' among a kernel's arguments");
  if (kernel && type->isBooleanType()) return edits_.replace(tokens, "uchar " + name + " /*@ control=toggle */");
  variable(parameter, tokens.first, parameter.getName().empty());
  if (parameter.hasDefaultArg()) {
    const Tokens value = survey_.tokensOf(parameter.getDefaultArgRange());
    edits_.erase({value.first - 1, value.last});
  }
}

std::string Rewriter::handedDeclaration(const clang::VarDecl& variable) {
  const clang::ASTContext& context = survey_.context();
  const clang::QualType type = variable.getType();
  const std::string name = survey_.nameOf(variable);
  const Home home = survey_.homeOf(variable);
  if (home == Home::Texture) return "read_only image2d_t " + name;
  checkType(type, variable.getLocation(), "'" + variable.getNameAsString() + "'");
  if (type->isPointerType())
    survey_.refuse(variable.getLocation(), "the pointer '" + name + "', which is no argument and no thread's own,");
  if (home >= Home::Shared && context.getBaseElementType(type).isVolatileQualified())
    survey_.refuse(variable.getLocation(),
                   "the volatile shared '" + name + "', which counts on a warp moving in step,");
  if (home == Home::Setting && !type->isArrayType())
    return type->isBooleanType() ? "uchar " + name : spelling(type, name);
  Space space = Space::Local;
  if (home == Home::Setting) space = Space::Constant;
  if (home == Home::Device) space = Space::Global;
  const clang::QualType pointer =
      type->isArrayType() ? context.getArrayDecayedType(type) : context.getPointerType(type);
  return prefixOf(space) + spelling(pointer, name);
}

// One channel is asked for by name, so that a colour file gives its luma, and so are integers wider than a byte.
std::string Rewriter::formatOf(const clang::VarDecl& texture) {
  const clang::QualType texel = survey_.texelOf(texture);
  const std::string type = texel.isNull() ? "float4" : spelling(texel.getCanonicalType());
  return type == "float4" || type == "uchar4" ? "" : " /*@ format=" + type + " */";
}

// The //@ comments after a variable on its line. They move to the argument that it becomes.
std::string Rewriter::takeAnnotations(const clang::VarDecl& variable) {
  const std::size_t begin = text_.tokens[survey_.tokenAt(variable.getLocation())].begin;
  std::string taken;
  for (const Comment& comment : text_.annotations) {
    if (comment.begin < begin || text_.lineAt(comment.begin) != text_.lineAt(begin)) continue;
    taken += " " + text_.characters.substr(comment.begin, comment.end - comment.begin);
    text_.paint(comment.begin, comment.end, Ink::Hidden);
  }
  for (const char* key : kSamplerKeys) {
    if (const std::size_t at = taken.find(key); at != std::string::npos && isTexture(variable.getType()))
      taken.erase(at, taken.find_first_of(kKeyEnds, at) - at);
  }
  return taken;
}

// A CUDA texture is an image and a sampler in one, so one comment holds the keys of both.
std::string Rewriter::takeSamplerKeys(const clang::VarDecl& texture) {
  const std::size_t name = survey_.tokenAt(texture.getLocation());
  const std::size_t begin = text_.tokens[name].begin;
  const std::size_t end = text_[name + 1] == "," ? text_.tokens[name + 2].begin : std::string::npos;
  std::vector<std::string> keys;
  for (const Comment& comment : text_.annotations) {
    if (comment.begin < begin || comment.begin > end || text_.lineAt(comment.begin) != text_.lineAt(begin)) continue;
    for (const char* key : kSamplerKeys) {
      const std::size_t at = text_.characters.find(key, comment.begin);
      if (at >= comment.end) continue;
      const std::size_t length = text_.characters.find_first_of(kKeyEnds, at) - at;
      keys.push_back(text_.characters.substr(at, length));
      text_.paint(at, at + length, Ink::Hidden);
    }
  }
  if (keys.empty() && !text_.host.samplerKeys.empty()) keys.push_back(text_.host.samplerKeys);
  return keys.empty() ? "" : " /*@ " + joined(keys, " ") + " */";
}

// Those that follow the last argument, up to the end of the brace's line, in a form that can stand before a comma.
std::string Rewriter::takeLastAnnotations(std::size_t close, std::size_t brace) {
  std::string taken;
  for (const Comment& comment : text_.annotations) {
    if (comment.begin < text_.tokens[close - 1].end || text_.lineAt(comment.begin) > text_.lineOf(brace)) continue;
    std::string shown;
    for (std::size_t i = comment.begin; i < comment.end; ++i) {
      if (text_.ink[i] != Ink::Hidden) shown += text_.characters[i];
    }
    if (!shown.empty()) taken += shown.starts_with("//") ? " /*" + shown.substr(2) + " */" : " " + shown;
    text_.paint(comment.begin, comment.end, Ink::Hidden);
  }
  return taken;
}

// The comment that tells Kiln what the declaration of an outer variable said of it.
std::string Rewriter::impliedAnnotation(const clang::VarDecl& variable) {
  const Home home = survey_.homeOf(variable);
  const clang::QualType type = variable.getType();
  if (home == Home::Texture) return formatOf(variable);
  if (home == Home::Setting && type->isBooleanType()) return " /*@ control=toggle */";
  const bool lengthIsKnown = type->isConstantArrayType() || (home == Home::Device && !type->isArrayType());
  return lengthIsKnown ? fmt::format(" /*@ count={} */", countOf(type, survey_.context())) : "";
}

// The comment that gives a table, or a float, what the host code copies to it. The user's own comment comes first.
std::string Rewriter::copiedAnnotation(const clang::VarDecl& variable) {
  const auto copied = text_.host.symbols.find(variable.getNameAsString());
  if (copied == text_.host.symbols.end() || copied->second.empty()) return "";
  const int line = text_.lineOf(survey_.tokenAt(variable.getLocation()));
  const auto isOnItsLine = [&](const Comment& comment) { return text_.lineAt(comment.begin) == line; };
  if (llvm::any_of(text_.annotations, isOnItsLine)) return "";

  const clang::QualType type = variable.getType();
  std::vector<std::string> numbers;
  numbers.reserve(copied->second.size());
  for (const double number : copied->second) numbers.push_back(formatNumber(number));
  if (survey_.homeOf(variable) == Home::Setting && type->isFloatingType()) return " /*@ value=" + numbers[0] + " */";
  if (!type->isConstantArrayType() || !type->getBaseElementTypeUnsafe()->isArithmeticType()) return "";
  const auto count = static_cast<std::size_t>(countOf(type, survey_.context()));
  // A table of rows that is not full may have been given short rows.
  const bool hasRows = type->getAsArrayTypeUnsafe()->getElementType()->isArrayType();
  if (numbers.size() > count || (hasRows && numbers.size() < count)) return "";
  numbers.resize(count, "0");
  return " /*@ values=" + joined(numbers, ",") + " */";
}

// Each has a line of its own, which leads back to the declaration that it stands for.
std::vector<Rewriter::AddedParameter> Rewriter::addedParametersOf(const clang::FunctionDecl& kernel) {
  std::vector<AddedParameter> added;
  const auto add = [&](const clang::VarDecl& variable, const std::string& text, const std::string& comment) {
    added.push_back({{text_.lineOf(survey_.tokenAt(variable.getLocation())), "    " + text}, comment});
  };
  const auto addSampler = [&](const clang::VarDecl& texture) {
    add(texture, "sampler_t " + samplerOf(texture) + takeSamplerKeys(texture), "");
  };
  bool hasDynamic = false;  // all extern __shared__ arrays are one argument
  for (const clang::VarDecl* variable : survey_.factsOf(kernel).handed) {
    const Home home = survey_.homeOf(*variable);
    if (home == Home::Shared || (home == Home::DynamicShared && hasDynamic)) continue;
    hasDynamic |= home == Home::DynamicShared;
    const std::string declaration = handedDeclaration(*variable);
    if (home == Home::Texture) addSampler(*variable);
    add(*variable, declaration + impliedAnnotation(*variable) + copiedAnnotation(*variable),
        takeAnnotations(*variable));
  }
  for (const clang::ParmVarDecl* parameter : kernel.parameters()) {
    if (isTexture(parameter->getType())) addSampler(*parameter);
  }
  return added;
}

void Rewriter::addKernelParameters(std::size_t close, std::size_t brace) {
  const clang::FunctionDecl& kernel = *variant_.function;
  std::vector<AddedParameter> added = addedParametersOf(kernel);
  if (!added.empty() && !kernel.param_empty())
    edits_.wrap({close - 1, close - 1}, "", takeLastAnnotations(close, brace) + ",");
  for (auto& [line, comment] : added) {
    const bool isLast = &line == &added.back().line;
    line.text += (isLast ? "" : ",") + comment;
    edits_.addLine(close - 1, line);
  }
}

void Rewriter::declareSharedMemory(std::size_t brace) {
  const clang::ASTContext& context = survey_.context();
  const clang::VarDecl* dynamic = nullptr;
  for (const clang::VarDecl* variable : survey_.factsOf(*variant_.function).handed) {
    const Home home = survey_.homeOf(*variable);
    if (home < Home::Shared) continue;
    const clang::QualType type = variable->getType();
    const std::string declaration = handedDeclaration(*variable);
    const int line = text_.lineOf(survey_.tokenAt(variable->getLocation()));
    if (home == Home::Shared && type->isArrayType()) {
      edits_.addLine(brace, {line, "  local " + spelling(type, survey_.nameOf(*variable)) + ";"});
    } else if (home == Home::Shared) {
      const std::string value = survey_.freshName(survey_.nameOf(*variable) + "_value");
      edits_.addLine(brace, {line, fmt::format("  local {}; {} = &{};", spelling(type, value), declaration, value)});
    } else if (dynamic == nullptr) {
      dynamic = variable;
    } else {
      // Every extern __shared__ array starts at the same address.
      checkReinterpretation(dynamic->getType(), type, variable->getLocation());
      edits_.addLine(brace, {line, fmt::format("  {} = (local {}){};", declaration,
                                               spelling(context.getArrayDecayedType(type)), survey_.nameOf(*dynamic))});
    }
  }
}

}  // namespace kiln::cuda
