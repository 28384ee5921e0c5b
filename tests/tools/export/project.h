// Exported projects, built and run.
#pragma once

#include "tests/tools/export/desk.h"

namespace kiln {

using Words = std::vector<std::string>;

inline Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

inline std::string fixture(const std::string& name) {
  return KILN_SOURCE_FOLDER "/tests/tools/export/fixtures/" + name + ".kiln";
}

// Exports `job`, moves the project, builds it with warnings as errors, and gives the command that runs it.
inline Words exported(const Desk& desk, const Words& job, const std::string& language) {
  desk.kiln(Words{"export", "--to", language, "-o", "first place"} + job);
  const std::string project = desk / ("é's " + language);
  std::filesystem::rename(desk / "first place", project);
  if (language == "python") return {"/usr/bin/python3", project + "/main.py"};
  const std::string flags = language == "c" ? "-DCMAKE_C_FLAGS=" : "-DCMAKE_CXX_FLAGS=";
  desk.run("cmake", {"-S", project, "-B", project + "/build", "-G", "Ninja", flags + "-Wall -Wpedantic -Werror"});
  desk.run("cmake", {"--build", project + "/build"});
  return {"env", project + "/build/main"};
}

inline std::string run(const Desk& desk, const Words& command, int exit = 0) {
  return desk.run(command[0], {command.begin() + 1, command.end()}, exit);
}

}  // namespace kiln
