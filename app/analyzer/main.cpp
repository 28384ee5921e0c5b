// kiln-analyzer: the only process that loads Clang's front end.
#include "core/analysis/analyze.h"
#include "core/analysis/ir.h"
#include "core/ipc/analyzer_protocol.h"

namespace kiln {
namespace {

struct AnalyzerService {
  std::string headers = dataFolder() + "/clang";

  Analysis operator()(const AnalyzeProgram& request) const { return analyze(request.program, request.device, headers); }
  std::string operator()(const EmitIr& request) const { return emitIr(request.program, request.device, headers); }
};

}  // namespace
}  // namespace kiln

int main() {
  kiln::AnalyzerService service;
  kiln::serveWith<kiln::AnalyzerRequest, kiln::AnalyzerReply>(service);
}
