// Real assembly, its links to the source, and what an edit changes in it.
#include <gmock/gmock.h>

#include "core/tools/debug/assembler_text.h"
#include "core/tools/debug/code_changes.h"
#include "tests/support/failure.h"
#include "tests/support/launched.h"

namespace kiln {
namespace {

constexpr const char* kRootAndSine = R"(kernel void unused(global int* out) { *out = 12345; }
kernel void k(global const float* in, global float* out) { int i = get_global_id(0);
  local float tile[64];
  tile[i % 64] = native_sqrt(in[i]);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = sin(tile[63 - i % 64]); })";

MachineCode codeFor(const std::string& target, const std::string& driver = "pocl") {
  Engine& engine = engineOn(driver);
  const Preset preset{.source = {"/k.cl", kRootAndSine}, .size = Extent{64, 1}, .kernel = "k"};
  return machineCodeOf(engine.plan(preset, {}, {}), target, engine, {});
}

std::set<int> linesWith(const MachineCode& code, const std::string& word) {
  std::set<int> lines;
  for (const CodeLine& line : code.lines) {
    if (line.text.find(word) != std::string::npos) lines.insert(line.where.line);
  }
  return lines;
}

TEST(Assembly, ForAmdNeedsNoCardAndHasItsBuiltIns) {
  const MachineCode code = codeFor("gfx1030");
  EXPECT_FALSE(code.isDrivers());
  EXPECT_THAT(linesWith(code, "v_sqrt_f32"), testing::ElementsAre(4));
  EXPECT_THAT(linesWith(code, "global_store"), testing::ElementsAre(6));
  EXPECT_TRUE(linesWith(code, "_Z3sinf").empty() && linesWith(code, "unused").empty());
  EXPECT_EQ(code.uses.at(0).localBytes, 64 * sizeof(float));
  EXPECT_GT(code.uses[0].vectorRegisters, 2);
  EXPECT_GT(code.uses[0].occupancy, 0);
}

TEST(Assembly, OfTheProcessorIsTheDriversOwn) {
  const MachineCode code = codeFor(std::string(kOwnDevice));
  EXPECT_TRUE(code.isDrivers());
  EXPECT_THAT(linesWith(code, "sqrt"), testing::Contains(4));
}

TEST(Assembly, ThatCannotBeHadIsRefusedByName) {
  EXPECT_THAT(failureOf([] { codeFor("gfx1"); }), testing::HasSubstr("no AMD processor 'gfx1'"));
  EXPECT_THAT(failureOf([] { codeFor("-O0"); }), testing::HasSubstr("no target '-O0'"));
  EXPECT_THAT(failureOf([] { codeFor("device", "llvmpipe"); }), testing::HasSubstr("no machine code"));
}

TEST(Assembly, InPtxIsLinkedByItsDirectives) {
  const Program program{"\n\n\n", "", {{1, "k.cl", 11}}};
  const std::vector<CodeLine> lines = linesOfAssembly(
      ".entry k(\n\t.param .u64 k_param_0\n)\n{\n\t.loc\t1 3 5\n\t@%p1 bra \t$L__BB0_2;\n$L__BB0_2:\n\tret;\n}\n",
      program);
  ASSERT_EQ(lines.size(), 4);
  EXPECT_EQ(lines[0].text, "k:");
  EXPECT_EQ(lines[1].where.line, 13);
  EXPECT_FALSE(lines[2].isInstruction);
}

TEST(Assembly, ChangesIgnoreRegisters) {
  const auto instructions = [](std::initializer_list<const char*> texts) {
    std::vector<CodeLine> lines;
    for (const char* text : texts) lines.push_back({text, {}, true});
    return lines;
  };
  std::string marked;
  for (const auto& [line, change] :
       changesBetween(instructions({"load r1", "mul r1", "add r1", "div r1", "store r1"}),
                      instructions({"load r2", "add r2", "sqrt r2", "div r2", "store r2"})))
    marked += " +-"[static_cast<int>(change)] + line.text.substr(0, 3);
  EXPECT_EQ(marked, " loa-mul add+sqr div sto");
}

}  // namespace
}  // namespace kiln
