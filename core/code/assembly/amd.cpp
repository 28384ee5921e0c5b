#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/Support/TargetSelect.h>

#include "core/base/model/error.h"
#include "core/code/analysis/parse.h"
#include "core/code/assembly/assembly.h"

namespace kiln {

std::string compileForAmd(const Program& program, ClangSetup setup, const std::string& processor,
                          const std::string& builtIns) {
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmPrinters();
  std::vector<std::string>& arguments = setup.arguments;
  // The one that libclc is built for. Its code is the same for every generation of AMD's GPUs.
  *(std::ranges::find(arguments, "-triple") + 1) = "amdgcn-mesa-mesa3d";
  const bool optimised = program.options.find("-cl-opt-disable") == std::string::npos;
  arguments.insert(arguments.end(), {"-target-cpu", processor, optimised ? "-O3" : "-O0", "-fvisibility=hidden",
                                     "-debug-info-kind=line-tables-only", "-dwarf-version=4", "-w"});
  if (!builtIns.empty()) arguments.insert(arguments.end(), {"-mlink-builtin-bitcode", builtIns});

  llvm::SmallString<0> text;
  clang::EmitAssemblyAction action;
  const Diagnostics diagnostics = runClang(program, setup, action, [&](clang::CompilerInstance& compiler) {
    compiler.setOutputStream(std::make_unique<llvm::raw_svector_ostream>(text));
  });
  if (const Diagnostic* error = firstError(diagnostics))
    throw Error(Fault::Build, "Clang cannot compile this code for " + processor + ": " + error->message, error->where);
  return std::string(text);
}

}  // namespace kiln
