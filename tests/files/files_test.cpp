#include "core/files/files.h"

#include <gmock/gmock.h>

#include <QTemporaryDir>

#include "tests/files/failure.h"

namespace kiln {
namespace {

using testing::HasSubstr;

TEST(Files, KeepsEveryByteUpToTheLimit) {
  const QTemporaryDir folder;
  const std::string path = folder.filePath("é a.cl").toStdString();
  const std::string bytes("\xEF\xBB\xBF\0\r\n\xE9", 7);
  writeFile(path, bytes);
  EXPECT_EQ(readFile(path, 7), bytes);
  EXPECT_THAT(failureOf([&] { readFile(path, 6); }), HasSubstr("limit of 6 bytes"));
}

TEST(Files, NamesTheFileThatFails) {
  const QTemporaryDir folder;
  const std::string path = folder.filePath("none/a.cl").toStdString();
  EXPECT_THAT(failureOf([&] { readFile(path); }), HasSubstr("Cannot read " + path));
  EXPECT_THAT(failureOf([&] { writeFile(path, "x"); }), HasSubstr("Cannot write " + path));
}

TEST(Files, FindsPathsFromAFilesFolder) {
  EXPECT_EQ(besideFile("/a/b/p.kiln", "../k.cl"), "/a/k.cl");
  EXPECT_EQ(besideFile("p.kiln", "/k.cl"), "/k.cl");
  EXPECT_EQ(extensionOf("a.b/c.PNG"), ".png");
}

}  // namespace
}  // namespace kiln
