#include <fmt/core.h>
#include <llvm-c/Disassembler.h>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>

#include <map>

#include "core/code/assembly/assembly.h"

namespace kiln {
namespace {

struct MachineFunction {
  std::string name;
  llvm::ArrayRef<std::uint8_t> code;
  std::uint64_t section = 0;
};

using MachineFunctions = std::map<std::uint64_t, MachineFunction>;  // by address

MachineFunctions functionsOf(const llvm::object::ELFObjectFileBase& file) {
  MachineFunctions functions;
  for (const llvm::object::ELFSymbolRef symbol : file.symbols()) {
    const auto name = llvm::expectedToOptional(symbol.getName());
    const auto address = llvm::expectedToOptional(symbol.getAddress());
    const auto section = llvm::expectedToOptional(symbol.getSection());
    if (symbol.getELFType() != llvm::ELF::STT_FUNC || !name || !address || !section) continue;
    if (*section == file.section_end() || symbol.getSize() == 0) continue;
    const llvm::StringRef contents = llvm::expectedToOptional((*section)->getContents()).value_or("");
    const llvm::StringRef code = contents.substr(*address - (*section)->getAddress(), symbol.getSize());
    functions[*address] = {name->str(), llvm::arrayRefFromStringRef(code), (*section)->getIndex()};
  }
  return functions;
}

const char* nameOfTarget(void* functions, std::uint64_t address, std::uint64_t* kind, std::uint64_t /*from*/,
                         const char** comment) {
  const bool isBranch = *kind == LLVMDisassembler_ReferenceType_In_Branch;
  *kind = LLVMDisassembler_ReferenceType_InOut_None;
  *comment = nullptr;
  const MachineFunctions& known = *static_cast<const MachineFunctions*>(functions);
  const auto found = known.find(address);
  return isBranch && found != known.end() ? found->second.name.c_str() : nullptr;
}

// The innermost of the inlined calls that lies in the program, and not in the driver's own library.
unsigned lineAt(llvm::DWARFContext& debugging, const llvm::object::SectionedAddress& address) {
  const llvm::DIInliningInfo calls = debugging.getInliningInfoForAddress(address);
  for (unsigned i = 0; i < calls.getNumberOfFrames(); ++i) {
    const llvm::DILineInfo& outermost = calls.getFrame(calls.getNumberOfFrames() - 1);
    if (calls.getFrame(i).FileName == outermost.FileName) return calls.getFrame(i).Line;
  }
  return 0;
}

}  // namespace

std::string disassemble(const Blob& file) {
  llvm::InitializeAllTargetInfos();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllDisassemblers();
  const llvm::MemoryBufferRef bytes({file.as<char>(), file.size()}, "binary");
  const auto object = llvm::expectedToOptional(llvm::object::ObjectFile::createELFObjectFile(bytes));
  const std::string triple = llvm::sys::getProcessTriple();
  if (!object || (*object)->getArch() != llvm::Triple(triple).getArch()) return "";

  MachineFunctions functions = functionsOf(llvm::cast<llvm::object::ELFObjectFileBase>(**object));
  const std::unique_ptr<llvm::DWARFContext> debugging = llvm::DWARFContext::create(**object);
  const std::string processor = llvm::sys::getHostCPUName().str();
  const std::unique_ptr<void, decltype(&LLVMDisasmDispose)> reader(
      LLVMCreateDisasmCPU(triple.c_str(), processor.c_str(), &functions, 0, nullptr, nameOfTarget), LLVMDisasmDispose);
  if (!reader) return "";

  std::string text;
  for (const auto& [start, function] : functions) {
    text += function.name + ":\n";
    std::vector<std::uint8_t> code = function.code.vec();
    for (std::size_t at = 0; at < code.size();) {
      std::array<char, 256> words{};
      const std::size_t size =
          LLVMDisasmInstruction(reader.get(), &code[at], code.size() - at, start + at, words.data(), words.size());
      text += fmt::format("\t.loc 1 {}\n{} # {:#x}\n", lineAt(*debugging, {start + at, function.section}),
                          size > 0 ? words.data() : "\t(unknown)", start + at);
      at += std::max<std::size_t>(size, 1);
    }
  }
  return text;
}

}  // namespace kiln
