// kiln-analyzer: the only process that loads Clang's front end.
#include "core/base/ipc/analyzer_protocol.h"
#include "core/code/analysis/analyze.h"
#include "core/code/analysis/editing.h"
#include "core/code/analysis/ir.h"
#include "core/code/analysis/program_mapping.h"
#include "core/code/assembly/assembly.h"
#include "core/code/cuda/translate.h"
#include "core/code/guard/guard.h"
#include "core/code/mistakes/mistakes.h"
#include "core/code/tracing/tracing.h"

namespace kiln {
namespace {

template <class Request>
ClangSetup setupOf(const Request& request) {
  return setupFor(request.program, request.device, request.macros, dataFolder() + "/clang");
}

TreeCheck mistakesOn(const DeviceInfo& device) {
  return [device](clang::ASTContext& context) { warnOfMistakes(context, device); };
}

struct AnalyzerService {
  Analysis operator()(const AnalyzeProgram& request) const {
    return analyze(request.program, request.device, setupOf(request), mistakesOn(request.device));
  }
  Translation operator()(const TranslateCuda& request) const {
    return translateCuda(request.program, request.wanted, dataFolder() + "/cuda");
  }
  std::string operator()(const EmitIr& request) const { return emitIr(request.program, setupOf(request)); }
  ProgramMap operator()(const MapProgram& request) const {
    return mapProgram(request.program, setupOf(request), request.withVariables);
  }
  GuardedProgram operator()(const GuardProgram& request) const {
    return guardProgram(request.program, setupOf(request), request.kernels, request.aim);
  }
  TracedProgram operator()(const TraceProgram& request) const {
    return traceProgram(request.program, setupOf(request), request.kernels, request.aim, request.breakpoints);
  }
  std::string operator()(const CompileForAmd& request) const {
    return compileForAmd(request.program, setupOf(request), request.processor, request.builtIns);
  }
  std::string operator()(const Disassemble& request) const { return disassemble(request.file); }
  std::vector<Symbol> operator()(const ListSymbols& request) const {
    return symbolsAt(request.program, setupOf(request), request.offset);
  }
  std::vector<Fix> operator()(const ListFixes& request) const {
    return fixesOf(request.program, setupOf(request), mistakesOn(request.device));
  }
  std::vector<TextEdit> operator()(const FormatText& request) const { return formatEdits(request.text, request.path); }
};

}  // namespace
}  // namespace kiln

int main() {
  kiln::AnalyzerService service;
  kiln::serveWith<kiln::AnalyzerRequest, kiln::AnalyzerReply>(service);
}
