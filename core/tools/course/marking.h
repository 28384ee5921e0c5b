// Marks an exercise: the learner's code runs on the exercise's own inputs, and is held against its `expect`.
#pragma once

#include "core/code/preset/course.h"
#include "core/run/session/engine.h"

namespace kiln {

struct Grade {
  bool isRight = false;
  std::string reason;  // why not
};

// Throws only if it is stopped, or the device fails.
Grade markExercise(const Exercise& exercise, Preset preset, const OpenTexts& open, Engine& engine,
                   const Deadline& deadline);

}  // namespace kiln
