// Works out how large the picture and each resource are.
#pragma once

#include "core/plan/binding/binder.h"

namespace kiln::binding {

// The first two numbers of a short list that is named "size", "dims" or the like.
std::optional<Extent> sizeInAList(const PassState& pass);

// Structs are always a list, even where their file has rows. These are the sides of such a file of `count` structs.
std::optional<Extent> sidesOfStructs(const PassState& pass, std::size_t count);

// What the kernel finds at that byte of a buffer, if its file is a short list or a single struct.
std::optional<double> numberInFile(const Slot& buffer, std::size_t byte);

// What the preset says, else the size of the first input picture.
const Extent& pictureSize(Binder& binder);

const Extent& extentOf(Binder& binder, ResourceState& state);

}  // namespace kiln::binding
