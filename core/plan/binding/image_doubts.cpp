#include "core/plan/binding/image_doubts.h"

#include <fmt/core.h>

namespace kiln::binding {
namespace {

// As the inner side of a product does. Any window suits a filter.
bool mayLoopAcrossAnImage(const Slot& slot) {
  if (!isUnknownWholeNumber(slot) || slot.argument->element.isStruct()) return false;
  const bool isWindow = slot.number->tableMeasure && slot.number->tableMeasure->general;
  return slot.usage().boundsLoop && !isWindow;
}

bool holdsWideIntegersOfTheUsers(const Slot& image) {
  return image.memory->hasOwnFile() && image.memory->input->shape.element.scalar == Scalar::UInt;
}

bool isNarrowByDefault(const Slot& image) {
  return image.writes && !image.memory->settings.format && image.memory->resource.stored.scalar == Scalar::UChar &&
         image.guess->memory.imageAccess == Scalar::UInt;
}

}  // namespace

Diagnostics doubtsAboutImages(const PassState& pass) {
  if (!pass.enabled || !pass.kernel->bodyKnown || !hasFileOfTheUsers(pass)) return {};
  Diagnostics doubts;
  for (const Slot& slot : pass.slots) {
    if (mayLoopAcrossAnImage(slot) && !pass.derived.values.contains(slot.name))
      doubts.push_back(doubtAboutADefault(slot));
  }
  const Slot* wide = pass.findMemory(holdsWideIntegersOfTheUsers);
  const Slot* narrow = pass.findMemory(isNarrowByDefault);
  if (wide == nullptr || narrow == nullptr) return doubts;
  doubts.push_back(
      doubtAt(*narrow,
              fmt::format("'{0}' holds numbers up to 255, but '{1}' has 32 bits. For as many, set {0}.format to uint4.",
                          narrow->name, wide->name)));
  return doubts;
}

}  // namespace kiln::binding
