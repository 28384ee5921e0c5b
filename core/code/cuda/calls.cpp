// Calls: of CUDA's functions by their patterns, and of the user's by the variant that fits.
#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <fmt/core.h>
#include <llvm/Support/Regex.h>

#include "core/base/model/text.h"
#include "core/code/cuda/function_writer.h"
#include "core/code/cuda/words.h"

namespace kiln::cuda {
namespace {

std::string wordForOperator(clang::OverloadedOperatorKind kind) {
  static const std::map<char, std::string> kWords{{'+', "plus"},    {'-', "minus"},  {'*', "times"}, {'/', "over"},
                                                  {'%', "modulo"},  {'=', "equals"}, {'!', "not"},   {'<', "less"},
                                                  {'>', "greater"}, {'[', "at"},     {'(', "call"},  {'&', "and"},
                                                  {'|', "or"},      {'^', "xor"},    {'~', "flip"}};
  std::vector<std::string> words;
  for (const char sign : std::string(clang::getOperatorSpelling(kind))) {
    if (kWords.contains(sign)) words.push_back(kWords.at(sign));
  }
  return joined(words, "_");
}

// "Vec_plus", "sum_float_local".
std::string wantedNameOf(const Variant& variant) {
  const clang::FunctionDecl& function = variant.function();
  std::string name = function.getNameAsString();
  if (function.isOverloadedOperator()) name = wordForOperator(function.getOverloadedOperator());
  if (isa<clang::CXXConstructorDecl>(function)) name = "make";
  if (const auto* method = dyn_cast<clang::CXXMethodDecl>(&function)) {
    name = (method->getParent()->isLambda() ? "lambda" : method->getParent()->getNameAsString()) + "_" + name;
  } else if (function.isOverloadedOperator()) {
    for (const clang::ParmVarDecl* parameter : function.parameters())
      name += suffixOf({parameter->getType().getNonReferenceType().getUnqualifiedType()});
  }
  if (const clang::TemplateArgumentList* arguments = function.getTemplateSpecializationArgs())
    name += suffixOf(arguments->asArray());
  const auto hasSpace = [&](Space space) {
    return variant.key.self == Levels{space} || llvm::any_of(variant.key.parameters, [&](const Levels& levels) {
             return llvm::is_contained(levels, space);
           });
  };
  for (const Space space : {Space::Local, Space::Constant}) name += hasSpace(space) ? "_" + prefixOf(space) : "";
  return name;
}

}  // namespace

std::string FunctionWriter::lanesAndMask() {
  item_.usesLanes = true;
  return "kiln_lanes, " + (guard().empty() ? "true" : guard());
}

std::string FunctionWriter::filled(const std::string& pattern, const Call& call) {
  const auto isPointer = [](const clang::Expr* argument) { return argument->getType()->isPointerType(); };
  const auto isImage = [](const clang::Expr* argument) {
    return isTexture(argument->getType()) && variableOf(argument) != nullptr;
  };
  const std::string words = withWords(pattern, [&](const std::string& word) {
    if (word == "WARP") return lanesAndMask();
    if (word == "SAMPLER" && llvm::any_of(call.arguments, isImage))
      return samplerOf(*variableOf(*llvm::find_if(call.arguments, isImage)));
    if (!word.ends_with("SPACE")) return word;
    const Levels levels = variants_.ofValue(*llvm::find_if(call.arguments, isPointer), variant_);
    const std::string space(trimmed(prefixOf(levels.empty() ? Space::Global : levels[0])));
    return word.substr(0, word.size() - 5) + (space.empty() ? "private" : space);
  });
  output_.support(words, site());
  std::string text;
  std::size_t next = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i] != '#') {
      text += words[i];
      continue;
    }
    if (std::isdigit(static_cast<unsigned char>(words[i + 1])) != 0) next = words[++i] - '1';
    text += exactly(call.arguments.at(next++)).asArgument();
  }
  return text;
}

// OpenCL's long has 64 bits, and its printf knows no other word for that.
Fragment FunctionWriter::printfCall(const Call& call) {
  static const llvm::Regex kLongLong("(%[-+ #0-9.*]*)(ll|z)([diuxX])");
  if (!isa<clang::StringLiteral>(call.arguments.at(0)->IgnoreParenImpCasts()))
    return refused(call.arguments[0], "a printf whose format is no literal");
  std::vector<std::string> arguments;
  std::ranges::transform(call.arguments, std::back_inserter(arguments),
                         [&](const clang::Expr* argument) { return code(argument).asArgument(); });
  while (kLongLong.match(arguments[0])) arguments[0] = kLongLong.sub("\\1l\\3", arguments[0]);
  return {"printf(" + joined(arguments, ", ") + ")"};
}

Fragment FunctionWriter::patternCall(const clang::Expr* node, const Call& call, std::string pattern) {
  if (pattern.starts_with('!')) return refused(node, pattern.substr(1));
  if (pattern == "printf") return printfCall(call);
  if (pattern.starts_with("read_only") || pattern.starts_with("write_only")) pattern.erase(0, pattern.find(':') + 1);
  if (!pattern.empty()) return Fragment::simple(filled(pattern, call));
  // OpenCL has this operator on vectors built in.
  const std::string sign = clang::getOperatorSpelling(call.callee->getOverloadedOperator());
  if (call.arguments.size() == 1) return code(call.arguments[0]).after(sign);
  return {fmt::format("{} {} {}", code(call.arguments[0]).at(Level::Prefix), sign,
                      exactly(call.arguments[1]).at(Level::Prefix)),
          sign.ends_with('=') ? Level::Assignment : Level::Sum};
}

const Item& FunctionWriter::functionFor(const Call& call, Variant& callee) {
  Entry entry{&callee};
  if (callee.synchronizes) {
    entry.allEnter = guard().empty();
    for (const clang::Expr* argument : call.arguments)
      entry.steady.push_back(steadiness_.isSteady(argument) && !done_.contains(bare(argument)));
  }
  Item*& item = workshop_.functions[entry];
  if (item != nullptr) return *item;
  item = &output_.newItem(output_.freshName(wantedNameOf(callee)));
  item->findings = output_.blame.findingsAbout(callee.function());
  if (!output_.blame.isSound(callee.function())) {
    Site{*item, offset_}.refuse("'" + callee.function().getNameAsString() + "' as it is used here");
    return *item;
  }
  item->isOpen = true;
  FunctionWriter(workshop_, entry, *item).writeFunction();
  item->isOpen = false;
  return *item;
}

std::vector<std::string> FunctionWriter::argumentsFor(const Call& call, Variant& callee) {
  const clang::FunctionDecl& function = callee.function();
  std::vector<std::string> all;
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
  if (call.object != nullptr && method->isInstance() && !isEmptyClass(method->getFunctionObjectParameterType())) {
    const bool isPointer = call.object->getType()->isPointerType();
    const Fragment pointer = isPointer || copiesItsObject(function) ? code(call.object) : address(call.object);
    all.push_back((isPointer && copiesItsObject(function) ? pointer.target() : pointer).asArgument());
  }
  const auto addSampler = [&](const clang::VarDecl& theirs, const clang::VarDecl* ours) {
    if (isTexture(theirs.getType()) && callee.textures[&theirs].hasSampler && ours != nullptr)
      all.push_back(samplerOf(*ours));
  };
  for (unsigned i = 0; i < function.getNumParams(); ++i) {
    if (callee.key.functions[i] != nullptr) continue;
    all.push_back(
        (isLent(*function.getParamDecl(i)) ? address(call.arguments[i]) : code(call.arguments[i])).asArgument());
    addSampler(*function.getParamDecl(i), variableOf(call.arguments[i]));
  }
  for (const clang::VarDecl* handed : callee.handed) {
    const bool isDeclaredHere =
        isKernel(function_) && variants_.homeOf(*handed) == Home::Shared && !handed->getType()->isArrayType();
    all.push_back((isDeclaredHere ? "&" : "") + nameOf(*handed));
    addSampler(*handed, handed);
  }
  return all;
}

Fragment FunctionWriter::userCall(const Call& call, Variant& callee) {
  const Item& function = functionFor(call, callee);
  if (function.isOpen)
    site().refuse("the recursive call of '" + callee.function().getNameAsString() + "'", "Use a loop.");
  item_.needs.push_back(&function);
  std::vector<std::string> arguments = argumentsFor(call, callee);
  if (function.usesLanes) arguments.emplace_back("kiln_lanes");
  item_.usesLanes |= function.usesLanes;
  if (callee.synchronizes && !guard().empty()) arguments.push_back(guard());
  const Fragment result{function.name + "(" + joined(arguments, ", ") + ")"};
  return returnsPlace(callee.function()) ? result.target() : result;
}

Fragment FunctionWriter::call(const clang::Expr* node, const Call& call) {
  const clang::FunctionDecl* function = variants_.calleeOf(call, variant_);
  if (function == nullptr) return refused(node, "a call through a function pointer");
  const std::string name = function->getNameAsString();
  if (isKernel(*function)) return refused(node, "the launch of '" + name + "' from a kernel");
  if (const std::optional<std::string> pattern = patternOf(*function))
    return patternCall(node, {function, nullptr, call.object, call.arguments}, *pattern);
  if (name == "__builtin_expect") return code(call.arguments.at(0));
  if (name == "__builtin_assume" || isa<clang::CXXDestructorDecl>(function)) return {"(void)0", Level::Prefix};
  if (Variant* callee = variants_.calledBy(call, variant_)) return userCall(call, *callee);
  llvm::append_range(item_.findings, output_.blame.findingsAbout(*function));
  siteOf(node).refuse("the call of '" + name + "', which has no __device__ definition here,",
                      "Include the file that defines it.");
  return {"0"};
}

}  // namespace kiln::cuda
