#include <gmock/gmock.h>

#include "tests/code/preset/fixture.h"
#include "tests/support/failure.h"
#include "tests/support/scratch.h"

namespace kiln {
namespace {

using testing::HasSubstr;

TEST(ReadPreset, OpensAPipelineOfFormatOne) {
  Preset expected{.title = "Game of Life",
                  .description = "Two lines\nof text.",
                  .source = {"/home/life.cl"},
                  .size = Extent{512, 256},
                  .show = "picture",
                  .options = "-cl-fast-relaxed-math",
                  .includes = {"/home/lib", "/common"},
                  .defines = {{"WRAP", "1"}, {"SCALE", "1.0"}, {"MASK", "0xFF"}, {"KIND", "float4"}},
                  .args = {{"glow", {"0.5"}},
                           {"glow.max", {"2"}},
                           {"look.tint", {"1,0.5,0"}},
                           {"weights.values", {"1,2,3,4"}},
                           {"seed", {"9007199254740993"}},
                           {"photo.file", {"/home/images/new.png"}}},
                  .resources = {{"cells.keep", {"true"}}, {"paper.file", {"kiln:noise/7"}}}};
  const Pass advance{.kernel = "advance",
                     .repeat = "4",
                     .global = {"width / 4", "height"},
                     .local = {"16", "16"},
                     .roundUp = true,
                     .overwrite = true,
                     .args = {{"src", {"cells"}}, {"dst", {"cells"}}}};
  const Pass fade{.kernel = "fade", .source = {.path = "/home/fade.cu", .language = Language::Cuda}, .enabled = false};
  expected.passes = {
      {.kernel = "seed", .once = true, .args = {{"dst", {"cells"}}, {"density", {"0.3"}}}},
      {.name = "steps", .repeat = "n * 2", .passes = {advance, fade}},
      {.kernel = "paint", .source = {"", "# pragma once\n__global__ void paint() {}\n", 1, Language::Cuda}}};
  expected.view = {ViewMode::Points,    "tints", 2,   Channel::Green, ColorMap::Heat,
                   ValueRange{-1, 2.5}, true,    1.5, true,           true};
  expected.snapshots["calm"] = {{"glow", {"0.1"}}, {"seed:density", {"0.05"}}};
  expected.devices["Some GPU (2.0)"] = {{{"advance", {"32", "8"}}}, {{"TILE", "16"}}, 0.25};
  const Preset preset = parsePreset(fixture("pipeline"), kHome);
  EXPECT_TRUE(preset == expected) << formatPreset(preset, kHome);
  EXPECT_EQ(preset.args.at("seed").where, (Location{kHome, 24}));
  EXPECT_EQ(preset.passes[0].origin.where.line, 34);
  EXPECT_EQ(preset.passes[2].source.path, kHome + "#paint");
}

TEST(ReadPreset, OpensALoneKernelOfFormatOne) {
  const Preset preset = parsePreset(fixture("kernel"), kHome);
  EXPECT_EQ(preset.kernel, "fill");
  EXPECT_EQ(preset.size, (Extent{4, 3, 2}));
  EXPECT_EQ(preset.global, RangeText{"64"});
  EXPECT_EQ(preset.local, (RangeText{"TILE", "2"}));
  EXPECT_TRUE(preset.roundUp);
  EXPECT_EQ(preset.source.firstLine, 11);
  EXPECT_EQ(preset.source.path, kHome);
}

TEST(ReadPreset, ReadsAFileFromWindowsAsTheCleanOne) {
  for (const std::string& clean : {fixture("pipeline"), fixture("kernel")}) {
    const Preset preset = parsePreset(asSavedOnWindows(clean), kHome);
    EXPECT_TRUE(preset == parsePreset(clean, kHome));
    EXPECT_EQ(preset.source.firstLine, parsePreset(clean, kHome).source.firstLine);
  }
}

TEST(ReadPreset, ReadsUtf16AndNoBreakSpacesAsTheCleanFile) {
  const std::string clean = replaced(fixture("pipeline"), "Format 1", "Format");
  const Preset expected = parsePreset(clean, kHome);
  for (const std::string& saved : {asUtf16(clean), replaced(clean, " = ", "\u00A0=\u202F")}) {
    const Preset preset = parsePreset(saved, kHome);
    EXPECT_TRUE(preset == expected);
    EXPECT_EQ(preset.args.at("seed").where.line, 24);
  }
}

TEST(ReadPreset, KeepsEveryDigitOfANumber) {
  const std::string longFraction = "0." + std::string(300, '3');
  const Preset preset = parsePreset(
      "kiln = 1\ncode = ''\ndefines = { 7 = 0xFFFFFFFFFFFFFFFF, F = +1.50 }\n"
      "args = { 'é' = 18_446_744_073_709_551_615, b = 0xFFFFFFFFFFFFFFFF, c = [0o17, 0b11, 1e999], d = " +
          longFraction + " }",
      kHome);
  EXPECT_EQ(preset.defines, (Defines{{"7", "0xFFFFFFFFFFFFFFFF"}, {"F", "1.50"}}));
  EXPECT_EQ(preset.args.at("é").text, "18446744073709551615");
  EXPECT_EQ(preset.args.at("b").text, "18446744073709551615");
  EXPECT_EQ(preset.args.at("c").text, "15,3,1e999");
  EXPECT_EQ(preset.args.at("d").text, longFraction);
}

TEST(ReadPreset, AHeaderMayAddToTheLastPassOfAListInBrackets) {
  const Preset preset = parsePreset("kiln=1\ncode=''\npasses=[{kernel='a'},{kernel='b'}]\n[passes.args]\nn=2", kHome);
  ASSERT_EQ(preset.passes.size(), 2);
  EXPECT_TRUE(preset.passes[0].args.empty());
  EXPECT_EQ(preset.passes[1].args.at("n").text, "2");
}

TEST(ReadPreset, ABackslashPartsFoldersUnlessAFileHasItInItsName) {
  const Scratch scratch;
  const std::string path = scratch.path("p.kiln");
  const std::string odd = scratch.path("a\\b.cl");
  const std::string saved = formatPreset({.source = {odd}}, path);
  EXPECT_EQ(parsePreset(saved, path).source.path, scratch.path("a/b.cl"));
  scratch.write("a\\b.cl", "");
  EXPECT_EQ(parsePreset(saved, path).source.path, odd);
}

TEST(ReadPreset, KeepsTheCodeOfPassesWithOneLabelApart) {
  const Preset preset = parsePreset("kiln=1\npasses=[{kernel='k',code='a'},{kernel='k',code='b'}]", kHome);
  EXPECT_EQ(sourcesOf(preset).size(), 2);
}

TEST(ReadPreset, LinksAnyOtherFileAsItsSource) {
  EXPECT_EQ(loadPreset("a/b.CU").source, (Source{.path = "a/b.CU", .language = Language::Cuda}));
}

TEST(ReadPreset, NamesTheLineAndTheCause) {
  const std::string start = "kiln = 1\nsource = 'a.cl'\n";
  const std::vector<std::tuple<std::string, int, std::string>> cases{
      {"", 1, "kiln = 1"},
      {"\nklin = 1", 2, "Did you mean 'kiln'?"},
      {"kiln = 999\nnovelty = 1", 1, "999"},
      {"kiln = 1", 1, "no code"},
      {"kiln = 1\n[[passes]]\nkernel = 'k'", 2, "no code"},
      {start + "code = ''", 3, "Both"},
      {start + "size = [1, 2]\ntitel = 'x'", 4, "Did you mean 'title'?"},
      {start + "title = 3", 3, "must be a string"},
      {start + "size = [70000, 1]", 3, "65536"},
      {start + "size = [65536, 65536]", 3, "pixels"},
      {start + "local = [1, 2, 3, 4]", 3, "one to three"},
      {start + "[[passes]]\nrun = 'onec'", 4, "Did you mean 'once'?"},
      {start + "[passes]\nkernel = 'k'", 3, "[[passes]]"},
      {start + "[view]\nexposure = nan", 4, "finite"},
      {start + "[args]\nsrc.file = 'a'\nsrc.fill = 1", 5, "contradicts"},
      {start + "[args]\nday = 2020-01-01", 4, "a date"},
      {start + "size = [1, 2]\ntitle = \"open\nshow = 'a'", 4, "not valid TOML"},
      {start + "size = [1, 2]\nsource = 'b.cl'", 4, "cannot redefine existing string 'source'"},
      {start + "title = '''\nopen\n\n", 3, "never closed"},
      {start + "[args]\ngain = 1.", 4, "'1.' is not a number"},
      {start + "passes = [{}]\n[[passes]]", 4, "'passes' is given twice"},
      {start + "passes = [{}]\npasses = [{}]", 4, "cannot redefine existing array."},
      {start + "defines = {" + replaced(std::string(80000, 'x'), "x", "a=1,") + "b=1}", 3, "10000 keys"},
      {start + "a = []\n[[a.b]]", 4, "not valid TOML"},
      {start + "a = " + std::string(100000, '['), 3, "nesting"},
      {start + replaced(std::string(100000, 'a'), "a", "a.") + "a = 1", 3, "nesting"},
      {start + replaced(std::string(257, 'x'), "x", "[[passes]]\n"), 259, "256"}};
  for (const auto& entry : cases) {
    const std::string failure = failureOf([&] { parsePreset(std::get<0>(entry), kHome); });
    EXPECT_THAT(failure, HasSubstr(kHome + ":" + std::to_string(std::get<1>(entry)) + ":"));
    EXPECT_THAT(failure, HasSubstr(std::get<2>(entry)));
  }
}

TEST(PresetLines, ThatEndInCarriageReturnsAloneAreNamedAsTheCause) {
  EXPECT_THAT(failureOf([] { parsePreset("kiln = 1\r# code\rsource = 'k.cl'\r", kHome); }), HasSubstr("CR alone"));
}

TEST(ReadPreset, ASourceIsCudaByItsNameOrAHeaderByItsKernel) {
  const Scratch folder;
  const auto languageOf = [&](const std::string& name, const std::string& code) {
    return loadPreset(folder.write(name, code)).source.language;
  };
  EXPECT_EQ(languageOf("k.cuh", ""), Language::Cuda);
  EXPECT_EQ(languageOf("k.HIP", ""), Language::Cuda);
  EXPECT_EQ(languageOf("k.h", "__global__ void k() {}"), Language::Cuda);
  EXPECT_EQ(languageOf("k.h", "// was __global__\nkernel void k() {}"), Language::OpenCL);
  EXPECT_EQ(languageOf("k.h", "#define __global__ __kernel\n__global__ void k() {}"), Language::OpenCL);
}

}  // namespace
}  // namespace kiln
