// What is told of a script from its words alone.
#include <gmock/gmock.h>

#include "core/code/lua/script_reading.h"

namespace kiln {
namespace {

using testing::HasSubstr;
using testing::Not;

bool keeps(const std::string& script) { return outlineOf(script).keepsVariables; }

TEST(Outline, AScriptWithOnlyLocalsAndConstantsKeepsNothing) {
  EXPECT_FALSE(
      keeps("local N <const> = 4\nlocal function f(a, b) a, b = b, a; return a end\n"
            "function on_frame(now) local t, u = { x = 1 }, 0; t.x = 2; for i = 1, N do u = u + i end end"));
}

TEST(Outline, EveryWayOfKeepingAValueIsSeen) {
  for (const char* script :
       {"local n = 0\nfunction on_frame() n = n + 1 end", "function on_frame() n = (n or 0) + 1 end",
        "local seen = {}\nfunction on_frame() seen[#seen + 1] = 1 end",
        "function f() local n end\nfunction on_frame() local a; a, n = 1, 2 end", "local count = makeCounter()",
        "function on_frame() _G.n = 1 end", "function on_start() end"})
    EXPECT_TRUE(keeps(script)) << script;
}

TEST(Outline, CommentsAndLongStringsHoldNoWords) {
  const ScriptOutline outline = outlineOf("-- now.time\n--[==[ mouse ]] \n frame ]==] print([[a \"b]], 'it\\'s')");
  EXPECT_THAT(outline.words, testing::ElementsAre("print"));
  EXPECT_TRUE(outline.strings.contains("a \"b"));
}

TEST(Outline, AKeyBelongsToThePassWhoseCallHoldsIt) {
  const ScriptOutline outline = outlineOf(R"(run("a", { gain = control("g", { step = 1 }) }); args.shared = 2)");
  EXPECT_TRUE(outline.sets("a", "gain"));
  EXPECT_FALSE(outline.sets("b", "gain"));
  EXPECT_FALSE(outline.sets("a", "step"));
  EXPECT_TRUE(outline.sets("b", "shared"));
}

TEST(Outline, TheStartsCodeIsWhatItReachesAndNoMore) {
  const std::string code = outlineOf(
                               "local SEED = 11\nlocal SPEED = 22\nlocal function sow() write('a', SEED) end\n"
                               "function on_start() sow() end\nfunction on_frame() run('p', { s = SPEED }) end")
                               .startCode;
  EXPECT_THAT(code, testing::AllOf(HasSubstr("11"), HasSubstr("write"), Not(HasSubstr("22")), Not(HasSubstr("run"))));
}

TEST(ScriptReading, ASyntaxErrorIsOnItsLineOfThePreset) {
  const ReadScript script = readScript({"p.kiln", "local a = 1\nif a != 2 then end", 10}, {});
  EXPECT_EQ(script.syntaxError.value().where, (Location{"p.kiln", 11}));
  EXPECT_THAT(script.syntaxError->message, HasSubstr("~="));
}

}  // namespace
}  // namespace kiln
