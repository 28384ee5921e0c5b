#include "core/tools/debug/generated.h"

#include <algorithm>
#include <cstdio>

#include "core/base/ipc/worker_protocol.h"

namespace kiln {
namespace {

struct Compiled {
  BuildResult build;
  std::string code;
};

Compiled compileToPtx(Program program, const DeviceInfo& device, const Deadline& deadline) {
  // A build that the driver finds in its cache has nothing to say about registers.
  Driver uncached = device.driver;
  uncached.environment["CUDA_CACHE_DISABLE"] = "1";
  Worker worker(uncached);
  worker.open(device, deadline);
  program.options += " -cl-nv-verbose";
  const BuildResult build = worker.build(program, deadline);
  if (!build.ok) throw Error(Fault::Build, "The program does not build: " + build.log);
  const Blob binary = worker.ask(ReadBinary{program.text, program.options}, deadline, "Reading the generated code");
  const std::string_view text(binary.as<char>(), binary.size());
  return {build, std::string(text.substr(0, text.find('\0')))};
}

Compiled compileToIr(const Program& program, Engine& engine, const Deadline& deadline) {
  Compiled compiled{engine.worker(deadline).build(program, deadline)};
  try {
    compiled.code = engine.analyzer().ask(EmitIr{program, engine.device()}, deadline);
  } catch (const Error& error) {
    // The driver may accept what Clang does not, and its figures still stand.
    if (error.fault() != Fault::Build) throw;
    compiled.code = "; " + describe(error.diagnostic()) + "\n";
  }
  return compiled;
}

std::size_t declaredLocalBytes(const Plan& plan, const Launch& launch, Engine& engine, const Deadline& deadline) {
  const Analysis analysis = engine.analyzer().analyze(plan.programs.at(launch.program), engine.device(), deadline);
  const auto kernel = std::ranges::find(analysis.kernels, launch.kernel, &Kernel::name);
  return kernel == analysis.kernels.end() ? 0 : kernel->localBytes;
}

}  // namespace

bool givesPtx(const DeviceInfo& device) { return std::ranges::count(device.extensions, "cl_nv_compiler_options") > 0; }

Generated generate(const Plan& plan, Engine& engine, const Deadline& deadline) {
  const bool nvidia = givesPtx(engine.device());
  Generated generated{nvidia ? CodeForm::Ptx : CodeForm::ClangIr};
  std::map<int, Compiled> programs;
  for (const Launch& launch : plan.launches) {
    if (launch.kernel.empty()) continue;
    const auto [known, fresh] = programs.try_emplace(launch.program);
    Compiled& compiled = known->second;
    if (fresh) {
      const Program& program = plan.programs.at(launch.program);
      compiled = nvidia ? compileToPtx(program, engine.device(), deadline) : compileToIr(program, engine, deadline);
      generated.code += (generated.code.empty() ? "" : "\n") + compiled.code;
    }
    const auto kernel = std::ranges::find(compiled.build.kernels, launch.kernel, &DriverKernel::name);
    if (kernel == compiled.build.kernels.end())
      throw Error(Fault::Build, "The driver has no kernel '" + launch.kernel + "'.");
    Footprint footprint{launch.name, *kernel, registersIn(compiled.build.log, launch.kernel)};
    // PoCL 6 leaves a kernel's own local arrays out.
    if (footprint.kernel.localBytes == 0)
      footprint.kernel.localBytes = declaredLocalBytes(plan, launch, engine, deadline);
    for (const BoundArgument& argument : launch.arguments) {
      if (const auto* local = std::get_if<LocalArgument>(&argument)) footprint.kernel.localBytes += local->bytes;
    }
    generated.footprints.push_back(footprint);
  }
  return generated;
}

std::optional<Registers> registersIn(const std::string& log, const std::string& kernel) {
  const std::size_t start = log.find("Function properties for " + kernel + "\n");
  const std::size_t frame = log.find("stack frame,", start);
  const std::size_t used = log.find("Used ", start);
  Registers registers;
  const bool found = frame < used && used != std::string::npos &&
                     std::sscanf(&log[frame], "stack frame, %zu bytes spill stores, %zu", &registers.spillStoreBytes,
                                 &registers.spillLoadBytes) == 2 &&
                     std::sscanf(&log[used], "Used %zu", &registers.used) == 1;
  return found ? std::optional(registers) : std::nullopt;
}

std::string describe(CodeForm form) {
  return form == CodeForm::Ptx
             ? "The driver's PTX"
             : "Clang's LLVM IR. It is not the driver's code, which this driver does not give as text";
}

}  // namespace kiln
