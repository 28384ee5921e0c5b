#include "core/tools/measure/variant_space.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

namespace kiln {
namespace {

// `number` is read as digits: the local size's, then one for each define from the last to the first.
Choice settingAt(std::uint64_t number, const std::vector<Varied>& varied, const std::vector<Range>& localSizes) {
  constexpr double kOctavesOfLocalSize = 6;
  Choice setting{.local = localSizes[number % localSizes.size()]};
  number /= localSizes.size();
  for (const auto& [name, values] : std::views::reverse(varied)) {
    const std::size_t digit = number % values.size();
    number /= values.size();
    setting.defines[name] = values[digit];
    setting.place.push_back(static_cast<double>(digit) /
                            static_cast<double>(std::max<std::size_t>(values.size(), 2) - 1));
  }
  for (const std::size_t side : setting.local)
    setting.place.push_back(std::log2(static_cast<double>(side)) / kOctavesOfLocalSize);
  return setting;
}

}  // namespace

VariantSpace variantsOf(const std::vector<Varied>& varied, const std::vector<Range>& localSizes,
                        Restrictions& restrictions, std::size_t most) {
  constexpr std::uint64_t kMostLookedAt = 1 << 20;
  std::uint64_t all = localSizes.size();
  for (const Varied& define : varied) {
    if (__builtin_mul_overflow(all, define.values.size(), &all))
      throw Error("The values make too many combinations to count. List fewer.");
  }
  std::mt19937_64 random(1);
  std::set<std::uint64_t> allowed;
  for (std::uint64_t i = 0; i < std::min(all, kMostLookedAt); ++i) {
    const std::uint64_t number = all <= kMostLookedAt ? i : random() % all;
    const Choice setting = settingAt(number, varied, localSizes);
    if (restrictions.allow(setting.defines, setting.local)) allowed.insert(number);
  }
  std::vector<std::uint64_t> kept;
  std::sample(allowed.begin(), allowed.end(), std::back_inserter(kept), most, random);
  VariantSpace space{.isWhole = all <= kMostLookedAt && kept.size() == allowed.size()};
  for (const std::uint64_t number : kept) space.choices.push_back(settingAt(number, varied, localSizes));
  return space;
}

}  // namespace kiln
