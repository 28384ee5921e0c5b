// Works out how large the picture and each resource are.
#pragma once

#include "core/plan/binding/binder.h"

namespace kiln::binding {

// The first two numbers of a short list that is named "size", "dims" or the like.
std::optional<Extent> sizeInAList(const PassState& pass);

// What the preset says, else the size of the first input picture.
const Extent& pictureSize(Binder& binder);

const Extent& extentOf(Binder& binder, ResourceState& state);

}  // namespace kiln::binding
