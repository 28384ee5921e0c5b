// What is worth saying about a result that may look plausible: NaN, one value everywhere, a part that nothing wrote, or
// a mere copy of an input.
#pragma once

#include "core/run/guarded/guarded_plan.h"
#include "core/run/instrument/copy.h"

namespace kiln {

struct NotFinite {
  Diagnostic warning;
  GuardAim aim = GuardAim::FirstNan;  // of the run that finds where it came from
  std::size_t firstElement = 0;
};

// `values` are those of the resource `name`.
std::optional<NotFinite> remarkOnNotFinite(const std::string& name, const Array& values);
std::optional<Diagnostic> remarkOnConstant(const std::string& name, const Array& values);

// The resources that `output` could be a copy of.
std::vector<std::string> inputsLike(const Plan& plan, const Resource& output);
std::optional<Diagnostic> remarkOnCopy(const std::string& name, const Array& values, const std::string& inputName,
                                       const Array& input);

// A result that shows nothing is no surprise where a whole number, which may be a mode or a size, is a mere default.
// The remark then becomes a warning that names those numbers.
Diagnostic blamingDefaults(Diagnostic remark, const std::vector<PassBinding>& passes);

// Whether the last row or column is all zeros, as it would be had the kernels not reached it.
bool mayBePartlyUnwritten(const Resource& output, const Array& values);

// Runs the frame again with the output filled beforehand, to tell the zeros that were written from those that were not.
// It replaces what `engine` had loaded.
std::optional<Diagnostic> remarkOnUnwritten(Engine& engine, const FrameSnapshot& snapshot, const std::string& name,
                                            const Array& values, const Deadline& deadline);

}  // namespace kiln
