// The course: its lessons, their exercises and the solutions to those, as kernels/course/course.toml lists them.
#pragma once

#include "core/base/model/preset.h"

namespace kiln {

struct Exercise {
  std::string task;
  std::string hint;
  std::map<std::string, std::string> check;  // set as --set does, for marking; one of them is an `expect`
  std::optional<Extent> size;
  std::vector<std::pair<std::string, std::string>> solution;  // each replaces a text that the lesson has once
};

struct Lesson {
  std::string path;  // of its preset
  std::string introduction;
  std::vector<Exercise> exercises;
};

// Throws an Error with the line.
std::vector<Lesson> loadCourse(const std::string& path);

// `code` is the lesson's, as it comes. Throws if it lacks a text that the solution replaces.
std::string withSolution(std::string code, const Exercise& exercise);

}  // namespace kiln
