// What follows from a plan's steps as a whole: what must run again when, and whether one frame differs from the next.
#pragma once

#include <vector>

#include "core/base/model/plan.h"

namespace kiln::binding {

// In one frame, repeats included. A double, since nested repeats may pass 64 bits.
double countLaunches(const std::vector<Step>& steps);

// Gives each step that runs once its fingerprint, keeps what those write, and sets `animated`, `stateful` and
// `usesPointer`.
void completeSchedule(Plan& plan);

std::uint64_t mixedWithLaunch(std::uint64_t hash, const Launch& launch, const Plan& plan);
// Marks the plan as animated, or as following the pointer, if the expression makes it so.
void noteLiveNames(const std::string& expression, const Constants& constants, Plan& plan);

}  // namespace kiln::binding
