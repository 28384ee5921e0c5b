#include "core/code/guard/guard.h"

#include <clang/AST/TypeLoc.h>
#include <fmt/core.h>

#include <bit>

#include "core/code/analysis/clang_versions.h"
#include "core/code/analysis/parse.h"
#include "core/code/guard/body_guard.h"
#include "core/code/guard/runtime.h"

namespace kiln {
namespace {

using Function = clang::FunctionDecl;

void collectCallees(const clang::Stmt* node, std::set<const Function*>& called) {
  if (node == nullptr) return;
  const auto* call = llvm::dyn_cast<clang::CallExpr>(node);
  const Function* callee = call != nullptr ? call->getDirectCallee() : nullptr;
  if (callee != nullptr && callee->hasBody() && called.insert(callee->getDefinition()).second)
    collectCallees(callee->getBody(), called);
  for (const clang::Stmt* child : node->children()) collectCallees(child, called);
}

// What a function takes after its own parameters.
std::string moreParametersOf(const Function& function) {
  std::string parameters = "KILN_RUN kiln";
  for (const clang::ParmVarDecl* parameter : function.parameters()) {
    if (hasSpan(parameter->getType()))
      parameters += fmt::format(", KILN_SPAN kiln_given_{}", parameter->getFunctionScopeIndex());
  }
  return parameters;
}

std::string moreParametersOfKernel(const Function& kernel) {
  std::string parameters = "__global uchar* kiln_records, __global uint* kiln_marks, __global uchar* kiln_cells";
  for (const clang::ParmVarDecl* parameter : kernel.parameters()) {
    if (parameter->getType()->isPointerType())
      parameters += fmt::format(", ulong kiln_bytes_{}", parameter->getFunctionScopeIndex());
  }
  return parameters;
}

std::string prologueOf(const Function& function, BodyGuard& body) {
  std::string prologue = body.declarations();
  for (const clang::ParmVarDecl* parameter : function.parameters()) {
    if (!hasSpan(parameter->getType())) continue;
    prologue +=
        fmt::format("*{} = *kiln_given_{};\n", body.spanOfVariable(*parameter), parameter->getFunctionScopeIndex());
  }
  return prologue;
}

class ProgramGuard {
public:
  ProgramGuard(const Program& program, const clang::ASTContext& context, ExpandedText& text, GuardAim aim)
      : context_(context), text_(text), aim_(aim), tables_(program, context) {}

  GuardedProgram rewrite(const std::vector<std::string>& kernels) {
    const std::vector<const Function*> functions = functionsOfProgram();
    for (const Function* function : functions) {
      if (!function->doesThisDeclarationHaveABody() || !isOpenClKernel(*function)) continue;
      if (!llvm::is_contained(kernels, function->getName())) continue;
      launched_.insert(function);
      collectCallees(function->getBody(), called_);
    }
    // A kernel's prologue depends on what all of the bodies need.
    for (const Function* function : functions) {
      if (!launched_.contains(function) && !called_.contains(function)) continue;
      bodies_.try_emplace(function, *function, aim_, text_, tables_).first->second.rewrite();
    }
    for (const Function* function : functions) finishDeclaration(*function);

    GuardedProgram guarded = tables_.finish();
    guarded.kernels = kernels_;
    const bool generic = context_.getLangOpts().OpenCLGenericAddressSpace != 0;
    guarded.text = runtimeFor(guarded, {aim_, tables_.hasUnknownRegions(), generic}) + text_.whole();
    return guarded;
  }

private:
  // Each declaration of each function that has a body.
  std::vector<const Function*> functionsOfProgram() const {
    std::vector<const Function*> functions;
    for (const clang::Decl* declaration : context_.getTranslationUnitDecl()->decls()) {
      const auto* function = llvm::dyn_cast<Function>(declaration);
      if (function == nullptr || function->isImplicit() || !function->hasBody()) continue;
      if (isInProgram(function->getLocation(), context_.getSourceManager())) functions.push_back(function);
    }
    return functions;
  }

  void finishDeclaration(const Function& function) {
    const Function* definition = function.getDefinition();
    if (!bodies_.contains(definition)) {
      if (&function == definition) text_.replace(function.getBody(), "{}\n");
      return;
    }
    if (!isOpenClKernel(*definition)) {
      extend(function, moreParametersOf(function), prologueOf(*definition, bodies_.at(definition)));
      return;
    }
    const std::string copy = called_.contains(definition) ? calledCopy(function) : "";
    if (launched_.contains(definition)) {
      extend(function, moreParametersOfKernel(function), &function == definition ? kernelPrologue(function) : "");
    } else if (&function == definition) {
      text_.replace(function.getBody(), "{}\n");
    }
    if (!copy.empty()) text_.replace(function.getSourceRange(), text_.textOf(function.getSourceRange()) + copy);
  }

  std::string parametersWith(const Function& function, const std::string& more) const {
    if (function.param_empty()) return more;
    const clang::FunctionTypeLoc brackets = function.getFunctionTypeLoc();
    return text_.textBetween(brackets.getLParenLoc(), brackets.getRParenLoc()) + ", " + more;
  }

  void extend(const Function& function, const std::string& moreParameters, const std::string& prologue) {
    const clang::FunctionTypeLoc brackets = function.getFunctionTypeLoc();
    text_.replaceBetween(brackets.getLParenLoc(), brackets.getRParenLoc(), parametersWith(function, moreParameters));
    if (function.doesThisDeclarationHaveABody()) text_.replace(function.getBody()->getBeginLoc(), "{\n" + prologue);
  }

  // To follow a declaration of a kernel that is also called. A prototype's semicolon comes after it.
  std::string calledCopy(const Function& kernel) {
    const std::string head =
        fmt::format("void {}({})", calledCopyOf(kernel), parametersWith(kernel, moreParametersOf(kernel)));
    if (!kernel.doesThisDeclarationHaveABody()) return "; " + head;
    const clang::Stmt& body = *kernel.getBody();
    return fmt::format("{} {{\n{}{}}}\n", head, prologueOf(kernel, bodies_.at(&kernel)),
                       text_.textBetween(body.getBeginLoc(), body.getEndLoc()));
  }

  std::string sinkFor(clang::LangAS space, const std::string& word) const {
    const std::size_t bytes = tables_.sinkBytes(space);
    if (bytes == 0) return "";
    return fmt::format(
        "__{0} uchar kiln_{0}_sink[{1}] __attribute__((aligned(128)));\nkiln->{0}Sink = kiln_{0}_sink;\n", word, bytes);
  }

  std::string kernelPrologue(const Function& kernel) {
    BodyGuard& body = bodies_.at(&kernel);
    std::string prologue =
        body.declarations() +
        "kiln_span kiln_returned = {0};\n"
        "kiln_run kiln_own = {(__global kiln_record*)kiln_records, kiln_marks, kiln_cells};\n"
        "KILN_RUN kiln = &kiln_own;\n"
        "kiln->returned = &kiln_returned;\n"
        "kiln->item = kiln_item();\n"
        "kiln->id = (uint4)((uint)get_global_id(0), (uint)get_global_id(1), (uint)get_global_id(2), get_work_dim());\n"
        "ulong kiln_next_cell = 0;\n" +
        sinkFor(clang::LangAS::opencl_local, "local") + sinkFor(clang::LangAS::opencl_private, "private");
    if (tables_.hasUnknownRegions())
      prologue += fmt::format("kiln_span kiln_buffers[{}];\nkiln->buffers = kiln_buffers;\n", kernel.param_size() + 1);

    GuardedKernel& guarded = kernels_.emplace_back(GuardedKernel{.name = kernel.getNameAsString()});
    for (const clang::ParmVarDecl* parameter : kernel.parameters()) {
      if (!hasSpan(parameter->getType())) continue;
      guarded.arguments.push_back(argumentFor(*parameter));
      prologue += spanSetup(*parameter, guarded.arguments.back(), body.spanOfVariable(*parameter));
    }
    return prologue;
  }

  GuardedArgument argumentFor(const clang::ParmVarDecl& parameter) {
    const std::uint32_t region = tables_.regionOf(parameter);
    const clang::QualType type = parameter.getType();
    return {.index = parameter.getFunctionScopeIndex(),
            .region = region,
            .mapped = type->isPointerType() && type->getPointeeType().getAddressSpace() != clang::LangAS::opencl_local,
            .cellShift = static_cast<std::uint32_t>(std::countr_zero(tables_.region(region).elementBytes))};
  }

  std::string spanSetup(const clang::ParmVarDecl& parameter, const GuardedArgument& argument,
                        const std::string& span) const {
    if (parameter.getType()->isImageType()) return fmt::format("kiln_whole({}, 0, 0, {});\n", span, argument.region);
    const clang::QualType pointee = parameter.getType()->getPointeeType();
    std::string setup = fmt::format("kiln_whole({}, kiln_address{}({}), kiln_bytes_{}, {});\n", span,
                                    spaceWordOf(pointee), parameter.getNameAsString(), argument.index, argument.region);
    if (argument.mapped)
      setup += fmt::format("kiln_next_cell = kiln_map({}, {}, kiln_next_cell);\n", span, argument.cellShift);
    if (tables_.hasUnknownRegions() && pointee.getAddressSpace() == clang::LangAS::opencl_global)
      setup += fmt::format("kiln_buffers[kiln->bufferCount++] = *{};\n", span);
    return setup;
  }

  const clang::ASTContext& context_;
  ExpandedText& text_;
  GuardAim aim_;
  GuardTables tables_;
  std::set<const Function*> launched_;  // definitions, as are the others
  std::set<const Function*> called_;
  std::map<const Function*, BodyGuard> bodies_;
  std::vector<GuardedKernel> kernels_;
};

}  // namespace

GuardedProgram guardProgram(const Program& program, const ClangSetup& setup, const std::vector<std::string>& kernels,
                            GuardAim aim) {
  ExpandedText text;
  GuardedProgram guarded;
  const auto rewrite = [&](clang::ASTContext& context, clang::Preprocessor&) {
    if (context.getDiagnostics().hasErrorOccurred()) return;
    // No exception may pass through Clang, which is built without them.
    try {
      guarded = ProgramGuard(program, context, text, aim).rewrite(kernels);
    } catch (const std::out_of_range& error) {
      guarded.error = Diagnostic{Severity::Error, {}, error.what()};
    }
  };
  const auto listen = [&](clang::Preprocessor& preprocessor) { text.listenTo(preprocessor); };
  const Diagnostics found = parse(program, setup, rewrite, listen);
  const auto error = std::ranges::find(found, Severity::Error, &Diagnostic::severity);
  if (error != found.end()) guarded.error = *error;
  return guarded;
}

}  // namespace kiln
