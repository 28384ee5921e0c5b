#include "core/code/guard/guard.h"

#include <fmt/core.h>

#include <bit>

#include "core/code/analysis/clang_versions.h"
#include "core/code/guard/body_guard.h"
#include "core/code/guard/runtime.h"

namespace kiln {
namespace {

using Function = clang::FunctionDecl;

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
    const std::vector<const Function*> functions = functionsOfProgram(context_);
    for (const Function* function : functions) {
      if (!function->doesThisDeclarationHaveABody() || !isOpenClKernel(*function)) continue;
      if (!llvm::is_contained(kernels, function->getName())) continue;
      launched_.insert(function);
      collectCallees(function->getBody(), called_);
    }
    // A kernel's prologue depends on what all of the bodies need.
    for (const Function* function : functions) {
      if (!launched_.contains(function) && !llvm::is_contained(called_, function)) continue;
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
  void finishDeclaration(const Function& function) {
    const Function* definition = function.getDefinition();
    if (!bodies_.contains(definition)) {
      if (&function == definition) text_.replace(function.getBody(), "{}\n");
      return;
    }
    const bool isCalled = llvm::is_contained(called_, definition);
    const std::string prologue = isCalled ? prologueOf(*definition, bodies_.at(definition)) : "";
    if (!isOpenClKernel(*definition)) return extendFunction(text_, function, moreParametersOf(function), prologue);
    const std::string copy = isCalled ? calledCopyText(text_, function, moreParametersOf(function), prologue) : "";
    if (launched_.contains(definition)) {
      extendFunction(text_, function, moreParametersOfKernel(function),
                     &function == definition ? kernelPrologue(function) : "");
    } else if (&function == definition) {
      text_.replace(function.getBody(), "{}\n");
    }
    if (!copy.empty()) text_.replace(function.getSourceRange(), text_.textOf(function.getSourceRange()) + copy);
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
  std::vector<const Function*> called_;
  std::map<const Function*, BodyGuard> bodies_;
  std::vector<GuardedKernel> kernels_;
};

}  // namespace

GuardedProgram guardProgram(const Program& program, const ClangSetup& setup, const std::vector<std::string>& kernels,
                            GuardAim aim) {
  GuardedProgram guarded;
  const auto rewrite = [&](const clang::ASTContext& context, ExpandedText& text) {
    guarded = ProgramGuard(program, context, text, aim).rewrite(kernels);
  };
  if (const std::optional<Diagnostic> error = rewriteProgram(program, setup, rewrite)) guarded.error = error;
  return guarded;
}

}  // namespace kiln
