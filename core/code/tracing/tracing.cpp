#include "core/code/tracing/tracing.h"

#include <fmt/core.h>

#include "core/code/analysis/clang_versions.h"
#include "core/code/tracing/body_tracer.h"
#include "core/code/tracing/conditions.h"
#include "core/code/tracing/runtime.h"

namespace kiln {
namespace {

using Function = clang::FunctionDecl;

constexpr const char* kMoreParameters = "KILN_RUN kiln";

// As a Launcher passes them to a shadow.
std::string shadowParametersOf(const Function& kernel) {
  std::string parameters =
      "__global uint* kiln_record, __global const uint* kiln_orders, uint kiln_turn, uint kiln_has_groups";
  for (const clang::ParmVarDecl* parameter : kernel.parameters()) {
    if (isLocalPointer(parameter->getType()))
      parameters += fmt::format(", uint kiln_bytes_{}", parameter->getFunctionScopeIndex());
  }
  return parameters;
}

class ProgramTracer {
public:
  ProgramTracer(const Program& program, const clang::ASTContext& context, ExpandedText& text, TraceAim aim)
      : text_(text), tables_(program, context, aim) {}

  TracedProgram rewrite(const std::vector<std::string>& kernels) {
    const std::vector<const Function*> functions = functionsOfProgram(tables_.context);
    for (const Function* function : functions) {
      if (!function->doesThisDeclarationHaveABody() || !isOpenClKernel(*function)) continue;
      if (!llvm::is_contained(kernels, function->getName())) continue;
      launched_.push_back(function);
      collectCallees(function->getBody(), called_);
    }
    for (const Function* function : llvm::concat<const Function*>(called_, launched_)) {
      const auto [body, isNew] = bodies_.try_emplace(function, *function, text_, tables_);
      if (isNew) body->second.rewrite();
    }
    for (const Function* function : functions) finishDeclaration(*function);

    TracedProgram traced = tables_.made;
    traced.hasOneSpace = tables_.context.getLangOpts().OpenCLGenericAddressSpace != 0;
    traced.text = traceRuntimeFor(traced, tables_.aim, tables_.localRegions) + text_.whole();
    constexpr double kMostInlinedReports = 600;
    double reports = 0;
    for (const Function* kernel : launched_) reports += reportsOnceInlined(*kernel);
    if (reports > kMostInlinedReports) traced.text.insert(0, "#define KILN_REPORTS_APART 1\n");
    return traced;
  }

private:
  double reportsOnceInlined(const Function& function) {
    // The entry is made first, so that a recursion, which the driver will refuse, ends here.
    const auto [known, isNew] = reports_.try_emplace(&function);
    if (!isNew) return known->second;
    const auto index = tables_.functions.find(&function);
    const auto own = index == tables_.functions.end()
                         ? 0
                         : std::ranges::count(tables_.made.sites, index->second, &TraceSite::function);
    return known->second = static_cast<double>(own) + reportsOfCallsIn(function.getBody());
  }

  double reportsOfCallsIn(const clang::Stmt* node) {
    if (node == nullptr) return 0;
    const auto* call = llvm::dyn_cast<clang::CallExpr>(node);
    const Function* callee = call != nullptr ? call->getDirectCallee() : nullptr;
    double reports = callee != nullptr && callee->isDefined() ? reportsOnceInlined(*callee->getDefinition()) : 0;
    for (const clang::Stmt* child : node->children()) reports += reportsOfCallsIn(child);
    return reports;
  }

  void finishDeclaration(const Function& function) {
    const Function* definition = function.getDefinition();
    const bool isCalled = llvm::is_contained(called_, definition);
    if (isCalled && !isOpenClKernel(*definition))
      return extendFunction(text_, function, kMoreParameters, bodies_.at(definition).prologue());

    const std::string copy =
        isCalled ? calledCopyText(text_, function, kMoreParameters, bodies_.at(definition).prologue()) : "";
    if (llvm::is_contained(launched_, definition)) {
      extendFunction(text_, function, shadowParametersOf(function), kernelPrologue(*definition));
    } else if (&function == definition) {
      text_.replace(function.getBody(), "{}\n");
    }
    if (!copy.empty()) text_.replace(function.getSourceRange(), text_.textOf(function.getSourceRange()) + copy);
  }

  // A work-item that is not wanted leaves at once. If the kernel has barriers, its whole group does.
  std::string kernelPrologue(const Function& kernel) const {
    const BodyTracer& body = bodies_.at(&kernel);
    const char* hasGroups = tables_.groupUsers.contains(&kernel) ? "1" : "kiln_has_groups";
    return fmt::format(
        "kiln_run kiln_own;\n"
        "KILN_RUN kiln = &kiln_own;\n"
        "if (!kiln_begin(kiln, kiln_record, kiln_orders, kiln_turn, {})) return;\n{}{}",
        hasGroups, body.kernelPrologue(), body.prologue());
  }

  ExpandedText& text_;
  TraceTables tables_;
  std::vector<const Function*> launched_;  // definitions, as are the others
  std::vector<const Function*> called_;
  std::map<const Function*, BodyTracer> bodies_;
  std::map<const Function*, double> reports_;
};

}  // namespace

TracedProgram traceProgram(const Program& program, const ClangSetup& setup, const std::vector<std::string>& kernels,
                           TraceAim aim, const std::vector<Breakpoint>& breakpoints) {
  const Conditioned conditioned = withConditions(program, setup, breakpoints);
  if (conditioned.error) return {.error = conditioned.error};
  TracedProgram traced;
  const auto rewrite = [&](const clang::ASTContext& context, ExpandedText& text) {
    traced = ProgramTracer(conditioned.program, context, text, aim).rewrite(kernels);
  };
  if (std::optional<Diagnostic> error = rewriteProgram(conditioned.program, conditioned.setup, rewrite)) {
    // The program was sound without them.
    if (conditioned.program != program) error->code = DiagnosticCode::BadSetting;
    traced.error = error;
  }
  return traced;
}

}  // namespace kiln
