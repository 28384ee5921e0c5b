// What bash offers after a Tab.
#include <gtest/gtest.h>

#include "tests/support/shell.h"

namespace kiln {
namespace {

std::string offeredAfter(const std::string& words) {
  return runShell(". '" KILN_SOURCE_FOLDER "/resources/completion/kiln-cli.bash'; COMP_WORDS=(kiln-cli " + words +
                      "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _kiln_cli; echo -n ${COMPREPLY[@]}",
                  Scratch())
      .out;
}

TEST(Completion, OffersCommandsAndTheirOwnFlagsAndLeavesFilesToTheShell) {
  EXPECT_EQ(offeredAfter("ve"), "verify");
  EXPECT_EQ(offeredAfter("tune k.cl --max"), "--max-variants");
  EXPECT_EQ(offeredAfter("render k.cl --outp"), "--output");
  EXPECT_EQ(offeredAfter("export k.cl --to p"), "python portable");
  EXPECT_EQ(offeredAfter("render k"), "");
}

}  // namespace
}  // namespace kiln
