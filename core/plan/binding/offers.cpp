#include "core/plan/binding/offers.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/model/text.h"

namespace kiln::binding {
namespace {

// `wanted` is the number of elements that the kernel's indices reach, or 0 if that is not known.
std::vector<Reading> offersOfContents(const Slot& slot, std::size_t wanted) {
  constexpr std::size_t kUsualTable = 256;
  constexpr std::size_t kUsualList = 1024;
  constexpr std::size_t kLargestFilter = 1089;
  const std::size_t usual = slot.table ? kUsualTable : kUsualList;
  const std::size_t count = wanted > 0 ? wanted : usual;
  const bool isReal =
      std::ranges::all_of(componentsOf(slot.element), [](const Field& part) { return isFloat(part.scalar); });
  const auto filledWith = [&](const char* title, const std::string& fill) {
    return Reading{title, {{slot.address.with("count"), std::to_string(count)}, {slot.address.with("fill"), fill}}};
  };
  // Whole numbers may be used as indices, so they stay below the count.
  const std::size_t levels = std::min(count, sizeOf(slot.element.scalar) == 1 ? kUsualTable : count);
  const Reading ramp = filledWith("A ramp", isReal ? fmt::format("i/{}", count) : fmt::format("i%{}", levels));
  const Reading random = filledWith("Random data", isReal ? "random()" : fmt::format("floor(random()*{})", levels));
  if (!slot.table) return {random, ramp};
  if (slot.usage().loopDepth == 0 || count > kLargestFilter) return {ramp, random};
  return {filledWith("A box filter", isReal ? fmt::format("1/{}", count) : "1"), ramp, random};
}

}  // namespace

std::vector<Reading> offersFor(const Slot& slot, const Derivation& found) {
  if (slot.need == "values" && found.likelyNumbers.contains(slot.name)) {
    const std::string number = formatNumber(found.likelyNumbers.at(slot.name));
    return {{"The number " + number, {{slot.address.with("values"), number}}}};
  }
  if (slot.need == "values")
    return offersOfContents(slot, found.wanted.contains(slot.name) ? found.wanted.at(slot.name) : 0);
  if (slot.need == "count") return {{"One for each work-item", {{slot.address.with("count"), "local_x*local_y"}}}};
  if (slot.need != "layout") return {};
  return {{"Gray", {{slot.address.with("layout"), "gray"}}}, {"RGBA", {{slot.address.with("layout"), "rgba"}}}};
}

}  // namespace kiln::binding
