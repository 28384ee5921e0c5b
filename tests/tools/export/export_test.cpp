#include "core/tools/export/export.h"

#include <fmt/core.h>

#include "core/data/display/display.h"
#include "core/data/media/media.h"
#include "core/tools/export/folder.h"
#include "core/tools/export/formula_code.h"
#include "tests/tools/export/project.h"

namespace kiln {
namespace {

using testing::AllOf;
using testing::HasSubstr;

void expectKilnsResult(const Desk& desk, const Words& job, const Words& languages = {"c", "cpp", "python"}) {
  desk.kiln(Words{"render", "-o", "kiln.npy"} + job);
  const Array expected = readArray(desk / "kiln.npy");
  ASSERT_NE(expected.bytes, Blob::zeros(expected.bytes.size()));
  if (expected.shape.picture) desk.kiln(Words{"render", "-o", "kiln.png"} + job);
  for (const std::string& language : languages) {
    SCOPED_TRACE(language);
    EXPECT_THAT(run(desk, exported(desk, job, language)), AllOf(HasSubstr("Device: "), HasSubstr(" ms")));
    const Array result = readArray(desk / "out.npy");
    EXPECT_TRUE(result.shape == expected.shape);
    EXPECT_TRUE(result.bytes == expected.bytes);
    if (expected.shape.picture) {
      EXPECT_TRUE(toPicture(readArray(desk / "out.png")).pixels == toPicture(readArray(desk / "kiln.png")).pixels);
    }
    std::filesystem::remove(desk / "out.npy");
    EXPECT_EQ(std::filesystem::remove(desk / "out.png"), expected.shape.picture);
  }
}

TEST(Export, AFilterGivesKilnsResultInEveryLanguage) { expectKilnsResult({}, {fixture("filter")}); }

TEST(Export, StructsAndComputedValuesGiveKilnsResultInEveryLanguage) {
  expectKilnsResult({}, {fixture("structs"), "--time", "1.25", "--frames", "3", "--fps", "8"});
}

// One value for each operator and function, at the last of four frames.
Words everyKindOfExpression() {
  Words values{"frame << 3",
               "frame >> 1",
               "!frame + !(frame - 3)",
               "-frame % 2",
               "2 ^ -frame",
               "-frame ^ 2",
               "frame - (1 - frame) * 2",
               "1 / (2 / frame)",
               "1 / (frame > 9 ? 1 : 0)",
               "rint(-frame / 2)",
               "clamp(frame, 0, 2)",
               "avg(frame, 1, 8)",
               "sum(frame, 2) * min(frame, 9, 2)",
               "max(1, sqrt(-frame))",
               "sign(sqrt(-frame))",
               "round(frame / 6 - 2 ^ -54)",
               "(frame < 3 < 1) + 2 * (frame == 3 == 1)",
               "(frame > 1 && random() < 2) + random() * 0",
               "frame < 2 || random() < 0.5 ? random() : -random()"};
  for (const char* symbol : {"<", "<=", ">", ">=", "==", "!=", "&&", "||"}) {
    values.push_back(fmt::format("(frame {0} 3) + 2 * (frame {0} 0) + 4 * (frame {0} 4)", symbol));
  }
  for (const expression::Function& function : expression::functions()) {
    const char* inDomain = function.name == "acosh" ? "frame" : "frame / 4";
    values.push_back(fmt::format("{}({})", function.name, function.ofTwo != nullptr ? "-frame, 2" : inDomain));
  }
  return values;
}

TEST(Export, EveryOperatorAndFunctionGivesKilnsResultInEveryLanguage) {
  const Words values = everyKindOfExpression();
  Words job{"k.cl", "--frames", "4", "--size", fmt::format("{}x1", values.size())};
  std::string parameters;
  std::string body;
  for (std::size_t i = 0; i < values.size(); ++i) {
    parameters += fmt::format(", float v{}", i);
    body += fmt::format("if (get_global_id(0) == {0}) out[{0}] = v{0};\n", i);
    job = job + Words{"--set", fmt::format("v{}={}", i, values[i])};
  }
  const Desk desk;
  desk.write("k.cl", "kernel void k(global float* out" + parameters + ") {\n" + body + "}");
  expectKilnsResult(desk, job);
}

TEST(Export, RefusesAnExpressionTooDeepForACompiler) {
  std::string deep = "time";
  for (int level = 0; level < 300; ++level) deep.insert(0, "sin(").append(")");
  EXPECT_THAT([&] { host::formulaCode(expression::parse(deep), HostLanguage::C, ""); },
              testing::ThrowsMessage<Error>(HasSubstr("190 brackets")));
}

TEST(Export, AFeedbackPipelineGivesKilnsResultInEveryLanguage) {
  expectKilnsResult({}, {fixture("feedback"), "--frames", "3"});
}

TEST(Export, EveryKindOfImageAndAMovingInputGiveKilnsResult) {
  const Desk desk;
  writeArray(desk / "f0.png", builtInPicture("kiln:bars", {4, 3}));
  writeArray(desk / "f1.png", builtInPicture("kiln:noise", {4, 3}));
  const Words job{fixture("images"), "-i", "film=f%d.png", "--frames", "2"};
  expectKilnsResult(desk, job, {"c", "cpp"});
  EXPECT_THAT(desk.kiln(Words{"export", "--to", "python", "-o", "p"} + job, 2), HasSubstr("PyOpenCL cannot"));
  expectKilnsResult(desk, job + Words{"--set", "lines.size=4,1"}, {"python"});
}

TEST(Export, TheProgramExplainsABadDeviceAMissingInputAndABrokenKernel) {
  const Desk desk;
  for (const std::string language : {"c", "python"}) {
    const Words program = exported(desk, {fixture("filter")}, language);
    EXPECT_THAT(run(desk, program + Words{"--list"}), HasSubstr("Portable Computing Language"));
    EXPECT_THAT(run(desk, program + Words{"--device", "abacus"}, 1), HasSubstr("No device matches 'abacus'"));
    desk.write("é's " + language + "/filter.cl", "kernel void filter() { misspelt; }");
    EXPECT_THAT(run(desk, program + Words{"--device", "PORTABLE"}, 1), HasSubstr("undeclared identifier 'misspelt'"));
    std::filesystem::remove(desk / ("é's " + language + "/data/src.npy"));
    EXPECT_THAT(run(desk, program, 1), HasSubstr("data/src.npy"));
  }
}

TEST(Export, ReplacesItsOwnFilesButNeverAPersons) {
  const Desk desk;
  const auto save = [&](const std::string& text) {
    Folder folder;
    folder.put("a.txt", text);
    folder.put("data/b.txt", text);
    folder.writeTo(desk / "out");
  };
  save("first");
  save("second");
  desk.write("out/data/b.txt", "mine");
  EXPECT_THAT([&] { save("third"); }, testing::ThrowsMessage<Error>(HasSubstr("your own data/b.txt")));
  EXPECT_EQ(readFile(desk / "out/a.txt"), "second");
  EXPECT_EQ(readFile(desk / "out/data/b.txt"), "mine");
}

TEST(Export, NeverReplacesAFileThatItReads) {
  const Desk desk;
  desk.write("k.cl", "kernel void k(global int* out) { out[get_global_id(0)] = 1; }\n");
  desk.kiln({"export", "k.cl", "--to", "c", "-o", "x"});
  const std::string before = readFile(desk / "x/k.cl");
  EXPECT_THAT(desk.kiln({"export", "x/k.cl", "-D", "N=1", "--to", "c", "-o", "x"}, 2),
              HasSubstr("k.cl, which this export reads"));
  EXPECT_EQ(readFile(desk / "x/k.cl"), before);
}

TEST(Export, DoesNotTakeOverAPersonsFileThatHappenedToMatch) {
  const Desk desk;
  desk.write("out/a.txt", "same");
  Folder folder;
  folder.put("a.txt", "same");
  folder.writeTo(desk / "out");
  folder.put("a.txt", "changed");
  EXPECT_THAT([&] { folder.writeTo(desk / "out"); }, testing::ThrowsMessage<Error>(HasSubstr("your own a.txt")));
  desk.write("other/.checksums", "my notes");
  EXPECT_THAT([&] { folder.writeTo(desk / "other"); }, testing::ThrowsMessage<Error>(HasSubstr("your own .checksums")));
}

TEST(Export, FileNamesStayInsideTheFolderAndDifferInMoreThanCase) {
  Folder folder;
  EXPECT_EQ(folder.reserve("../../a \"b\".npy", "data/"), "data/a_b_.npy");
  EXPECT_EQ(folder.reserve("Größe.h"), "Größe.h");
  EXPECT_EQ(folder.reserve("größe.H"), "größe_2.H");
  EXPECT_EQ(folder.reserve(".cl"), "file.cl");
}

}  // namespace
}  // namespace kiln
