#include "core/tools/debug/machine_code.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/base/ipc/worker_protocol.h"
#include "core/base/model/text.h"
#include "core/tools/debug/assembler_text.h"

namespace kiln {
namespace {

using KernelsByProgram = std::map<int, std::set<std::string>>;

KernelsByProgram kernelsOf(const Plan& plan) {
  KernelsByProgram kernels;
  for (const Launch& launch : plan.launches) {
    if (!launch.kernel.empty()) kernels[launch.program].insert(launch.kernel);
  }
  return kernels;
}

void append(std::vector<CodeLine>& lines, const std::vector<CodeLine>& more) {
  lines.insert(lines.end(), more.begin(), more.end());
}

// libclc's, which Mesa's OpenCL driver brings with it. Empty if there are none.
std::string amdBuiltIns() {
  for (const char* folder : {"/usr/lib/clc", "/usr/share/clc", "/usr/lib64/clc"}) {
    std::string path = std::string(folder) + "/tahiti-amdgcn-mesa-mesa3d.bc";
    if (std::filesystem::exists(path)) return path;
  }
  return "";
}

MachineCode amdCodeOf(const Plan& plan, const std::string& processor, Engine& engine, const Deadline& deadline) {
  const std::string builtIns = amdBuiltIns();
  MachineCode code{MachineForm::Amd,
                   fmt::format("Clang's code for AMD {}, {}. It is not a driver's, which may differ", processor,
                               builtIns.empty() ? "in which built-ins stay calls, since libclc is not installed"
                                                : "with libclc's built-ins")};
  for (const auto& [index, kernels] : kernelsOf(plan)) {
    const Program& program = plan.programs.at(index);
    const std::string text =
        engine.analyzer().ask(CompileForAmd{program, engine.device(), processor, builtIns}, deadline);
    append(code.lines, withFunctions(linesOfAssembly(text, program), kernels));
    for (const std::string& kernel : kernels) code.uses.push_back(amdUseIn(text, kernel));
  }
  return code;
}

Blob binaryOf(const Program& program, Engine& engine, const Deadline& deadline) {
  return engine.worker(deadline).ask(ReadBinary{program.text, program.options}, deadline, "Reading the generated code");
}

MachineCode ptxOf(const Plan& plan, Engine& engine, const Deadline& deadline) {
  MachineCode code{MachineForm::Ptx, "The driver's PTX, which it goes on to assemble for this GPU"};
  for (const auto& [index, kernels] : kernelsOf(plan)) {
    Program program = plan.programs.at(index);
    program.options += " -nv-line-info";
    const Blob binary = binaryOf(program, engine, deadline);
    append(code.lines, withFunctions(linesOfAssembly({binary.as<char>(), binary.size()}, program), kernels));
  }
  return code;
}

// PoCL's binary is an archive, with a library for each kernel and work-group size, each after its path. That for the
// size 0-0-0 serves any size, and is only run where there is no other.
std::vector<Blob> librariesIn(const Blob& binary, const std::string& kernel) {
  constexpr std::string_view kElfStart = "\177ELF";
  constexpr std::size_t kLongestPath = 400;
  const std::string_view bytes(binary.as<char>(), binary.size());
  std::vector<Blob> libraries;
  for (std::size_t at = bytes.find(kElfStart); at != std::string_view::npos; at = bytes.find(kElfStart, at + 1)) {
    const std::string_view before = bytes.substr(at - std::min(at, kLongestPath), std::min(at, kLongestPath));
    const std::size_t folder = before.rfind("/" + kernel + "/");
    if (folder == std::string_view::npos) continue;
    const bool servesAnySize = before.find("/0-0-0", folder) != std::string_view::npos;
    libraries.insert(servesAnySize ? libraries.end() : libraries.begin(),
                     Blob::copyOf(binary.data() + at, binary.size() - at));
  }
  return libraries;
}

MachineCode processorCodeOf(Plan plan, Engine& engine, const Deadline& deadline) {
  const Error none(
      fmt::format("The binaries of {} hold no machine code that Kiln can read. Choose an AMD target, such "
                  "as gfx1030, or another device.",
                  engine.device().name));
  if (engine.device().platform.find("Portable Computing Language") == std::string::npos) throw Error(none);
  for (Program& program : plan.programs) program.options += " -g";
  engine.start(plan, deadline);
  engine.worker(deadline).process().setOutput({});
  engine.worker(deadline).run({}, deadline);

  MachineCode code{MachineForm::Processor, "The driver's own machine code, with its loop over a work-group"};
  for (const auto& [index, kernels] : kernelsOf(plan)) {
    const Blob binary = binaryOf(plan.programs.at(index), engine, deadline);
    for (const std::string& kernel : kernels) {
      const std::vector<Blob> libraries = librariesIn(binary, kernel);
      if (libraries.empty()) continue;
      const std::string text = engine.analyzer().ask(Disassemble{libraries.front()}, deadline);
      const std::vector<CodeLine> all = linesOfAssembly(text, plan.programs[index]);
      // The "_workgroup" function holds a copy of the kernel that has lost the source's lines, so it is second choice.
      std::vector<CodeLine> lines = withFunctions(all, {"_pocl_kernel_" + kernel});
      if (lines.empty()) lines = withFunctions(all, {"_pocl_kernel_" + kernel + "_workgroup"});
      append(code.lines, lines);
    }
  }
  if (code.lines.empty()) throw Error(none);
  return code;
}

}  // namespace

MachineCode machineCodeOf(const Plan& plan, const std::string& target, Engine& engine, const Deadline& deadline) {
  if (target == kOwnDevice)
    return givesPtx(engine.device()) ? ptxOf(plan, engine, deadline) : processorCodeOf(plan, engine, deadline);
  const bool isAmds = target.starts_with("gfx") && target.find_first_not_of("0123456789abcdef", 3) == std::string::npos;
  if (!isAmds) throw Error("There is no target '" + target + "'. Give device, or an AMD processor such as gfx1030.");
  try {
    return amdCodeOf(plan, target, engine, deadline);
  } catch (const Error& error) {
    if (std::string_view(error.what()).find("unknown target CPU") == std::string_view::npos) throw;
    throw Error("Clang knows no AMD processor '" + target + "'. Some that it knows: gfx900, gfx90a, gfx1030, gfx1100.");
  }
}

Figures figuresOf(const AmdUse& use, const std::string& target) {
  return {"From Clang, for " + target,
          {{"Vector registers", std::to_string(use.vectorRegisters)},
           {"Scalar registers", std::to_string(use.scalarRegisters)},
           {"Spills", std::to_string(use.spills)},
           {"Scratch memory", formatBytes(use.scratchBytes)},
           {"Local memory", formatBytes(use.localBytes)},
           {"Occupancy", fmt::format("{} waves on a SIMD unit", use.occupancy)}}};
}

}  // namespace kiln
