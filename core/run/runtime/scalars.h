// A resource as a script sees it: one list of scalars, in the order that a kernel indexes them, without padding.
#pragma once

#include "core/run/runtime/memory.h"
#include "core/run/script/script_host.h"

namespace kiln {

// Throws for a number that `scalar` cannot hold. An integer is rounded down. `what` opens the error.
void writeScriptNumber(std::byte* to, Scalar scalar, const ScriptNumber& number, std::string_view what);

// Both throw for a part that the resource does not have. An image that kernels see as floats gives and takes those.
std::vector<ScriptNumber> readScalars(Memory& memory, std::size_t first, std::optional<std::size_t> count);
// All but its `resource`.
ResourceWrite writeOfScalars(const Resource& resource, std::span<const ScriptNumber> values, std::size_t first);

}  // namespace kiln
