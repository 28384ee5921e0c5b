#include "core/tools/debug/guard_wording.h"

#include <fmt/format.h>

namespace kiln {
namespace {

template <class Numbers>
std::string tupleOf(const Numbers& numbers) {
  return fmt::format(fmt::runtime(numbers.size() == 1 ? "{}" : "({})"), fmt::join(numbers, ", "));
}

const char* verbOf(Deed deed) { return deed == Deed::Read ? "reads" : "writes"; }

std::int64_t floorDivide(std::int64_t number, std::int64_t divisor) {
  return number / divisor - (number % divisor < 0 ? 1 : 0);
}

// "7", or "[1][3]" for an array of arrays.
std::string indexText(std::int64_t index, const GuardRegion& region) {
  if (region.sides.size() < 2) return std::to_string(index);
  std::string inner;
  for (std::size_t i = region.sides.size() - 1; i > 0; --i) {
    const auto side = static_cast<std::int64_t>(region.sides[i]);
    const std::int64_t outer = floorDivide(index, side);
    inner.insert(0, fmt::format("[{}]", index - outer * side));
    index = outer;
  }
  return fmt::format("[{}]{}", index, inner);
}

std::string outsideMemory(const GuardFault& fault, const GuardRegion& region) {
  const auto [offset, bytes, regionBytes] = fault.facts;
  const auto elementBytes = static_cast<std::int64_t>(region.elementBytes);
  const std::int64_t first = floorDivide(offset, elementBytes);
  const std::int64_t last = first + floorDivide(offset - first * elementBytes + bytes - 1, elementBytes);
  const std::string at = first == last
                             ? "index " + indexText(first, region)
                             : fmt::format("indices {} to {}", indexText(first, region), indexText(last, region));
  const std::int64_t count = regionBytes / elementBytes;
  const std::string valid =
      count == 0 ? "it has no room for one element"
                 : fmt::format("the valid range is {} to {}", indexText(0, region), indexText(count - 1, region));
  const char* side = offset < 0 ? "before the start of" : "past the end of";
  const char* advice = offset < 0 ? "Clamp the index, or skip the first elements."
                                  : "Compare the index with the size first, or make more room.";
  return fmt::format("{} out of bounds, {} '{}': at {}, where {}. {}", verbOf(fault.deed), side, region.name, at, valid,
                     advice);
}

std::string outsideImage(const GuardFault& fault, const GuardRegion& region) {
  const std::vector<std::int64_t> at(fault.facts.begin(), fault.facts.begin() + std::ssize(fault.imageSides));
  Range last = fault.imageSides;
  for (std::size_t& side : last) --side;
  const char* advice = fault.deed == Deed::Read
                           ? "Clamp the coordinates, or read through a sampler with CLK_ADDRESS_CLAMP_TO_EDGE."
                           : "A sampler guards only reads: compare the coordinates with get_image_dim first.";
  return fmt::format("{} out of bounds, outside the image '{}': at {}, where the valid range is {} to {}. {}",
                     verbOf(fault.deed), region.name, tupleOf(at), tupleOf(Range(last.size(), 0)), tupleOf(last),
                     advice);
}

std::string outside(const GuardFault& fault) {
  if (!fault.region) return fmt::format("{} through a pointer that is null, or was never set.", verbOf(fault.deed));
  return fault.region->image ? outsideImage(fault, *fault.region) : outsideMemory(fault, *fault.region);
}

std::string misaligned(const GuardFault& fault) {
  return fmt::format(
      "{} {} bytes through a misaligned pointer, at byte {} of '{}'. An address must be a multiple of its type's size. "
      "vload4, vstore4 and their kin take any element's address.",
      verbOf(fault.deed), fault.facts[1], fault.facts[0], fault.region ? fault.region->name : "");
}

std::string notFinite(const GuardFault& fault, GuardAim aim) {
  const char* value = aim == GuardAim::FirstNan ? "NaN" : "infinity";
  if (fault.deed != Deed::Compute) return fmt::format("first meets {} here, where it reads or converts one.", value);
  const char* causes = aim == GuardAim::FirstNan
                           ? "0 / 0, the root or logarithm of a negative number, and normalising a zero vector by hand"
                           : "a division by zero, the logarithm of zero, and an overflow";
  return fmt::format("makes its first {} here. Common causes are {}.", value, causes);
}

}  // namespace

Finding findingOf(const GuardFault& fault, const Plan& plan, GuardAim aim) {
  const Launch& launch = plan.launches.at(fault.launch);
  Finding finding{.where = fault.where, .kernel = launch.kernel, .workItem = fault.workItem, .count = fault.workItems};
  std::string deed;
  switch (fault.trouble) {
    case Trouble::Outside:
      finding.kind = FindingKind::OutOfBounds;
      deed = outside(fault);
      finding.writes = fault.deed != Deed::Read && fault.imageSides.empty();
      finding.writesBeforeTheStart = finding.writes && fault.facts[0] < 0;
      break;
    case Trouble::Misaligned:
      finding.kind = FindingKind::Misaligned;
      deed = misaligned(fault);
      break;
    case Trouble::ZeroDivisor:
      finding.kind = FindingKind::DivisionByZero;
      deed = "divides an integer by zero, which gives an undefined result. Test the divisor first.";
      break;
    case Trouble::Sought: deed = notFinite(fault, aim); break;
  }
  finding.message = fmt::format("Work-item {} {}", tupleOf(fault.workItem), deed);
  if (fault.workItems > 1)
    finding.message += fmt::format(" In all, {} work-items do so on this line.", fault.workItems);
  finding.countsWorkItems = true;
  if (fault.region) finding.argument = fault.region->name;
  return finding;
}

}  // namespace kiln
