// Every exercise of the course, as it comes and with its solution.
#include "core/tools/course/marking.h"

#include <gmock/gmock.h>

#include "core/base/files/files.h"
#include "core/base/ipc/child.h"
#include "core/code/preset/preset_file.h"
#include "tests/support/engine_on.h"

namespace kiln {
namespace {

std::vector<Lesson> lessons() { return loadCourse(dataFolder() + "/kernels/course/course.toml"); }

Grade gradeOf(const Lesson& lesson, const Exercise& exercise, const std::string& code) {
  const Preset preset = loadPreset(lesson.path);
  return markExercise(exercise, preset, {{absolutePath(preset.source.path), code}}, engineOn("pocl"), {});
}

std::string codeOf(const Lesson& lesson) { return readFile(loadPreset(lesson.path).source.path); }

TEST(Course, EachExerciseIsWrongAsItComesAndRightWithItsSolution) {
  ASSERT_GE(lessons().size(), 13);
  for (const Lesson& lesson : lessons()) {
    for (const Exercise& exercise : lesson.exercises) {
      SCOPED_TRACE(exercise.task);
      EXPECT_THAT(gradeOf(lesson, exercise, codeOf(lesson)).reason, testing::HasSubstr("own input"));
      const Grade solved = gradeOf(lesson, exercise, withSolution(codeOf(lesson), exercise));
      EXPECT_TRUE(solved.isRight) << solved.reason;
      EXPECT_FALSE(exercise.hint.empty());
    }
  }
}

TEST(Course, CodeThatDoesNotBuildOrDropsTheOutputIsWrong) {
  const Lesson first = lessons().front();
  EXPECT_THAT(gradeOf(first, first.exercises[0], "kernel void k(global float* out) { out[0] = nobody; }").reason,
              testing::HasSubstr("nobody"));
  EXPECT_THAT(
      gradeOf(first, first.exercises[0], "kernel void k(global float* other) { other[get_global_id(0)] = 1; }").reason,
      testing::HasSubstr("is gone"));
}

}  // namespace
}  // namespace kiln
