// Makes a program several times quicker for PoCL to build, and its mathematics quicker to run. Quick mathematics is for
// sketches only, since the last digits of a result may differ.
//
// Most of a small program's build goes into two things. PoCL parses the declarations of all of OpenCL C's built-ins,
// and it inlines and optimises its own long versions of `sin` and the like. A lean program switches that header off
// and declares the few built-ins that it calls. With quick mathematics, it defines the costly ones itself.
#pragma once

#include <set>

#include "core/base/model/device.h"
#include "core/base/model/program.h"
#include "core/base/model/program_map.h"

namespace kiln {

bool canBuildLean(const DeviceInfo& device);

enum class Mathematics { Drivers, Quick };

std::set<ProgramMap::BuiltIn> builtInsCalledIn(const ProgramMap& map);

// `builtIns` are all that the program calls.
Program leanProgram(Program program, const std::set<ProgramMap::BuiltIn>& builtIns, Mathematics mathematics);

// The same program with the driver's own header and built-ins, for one that does not build lean. Returns false if it
// is not a lean one.
bool undoLeanBuild(Program& program);

}  // namespace kiln
