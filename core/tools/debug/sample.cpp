#include "core/tools/debug/sample.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace kiln {
namespace {

Range groupCounts(const Sample& sample) {
  Range counts(3, 1);
  for (std::size_t i = 0; i < sample.global.size(); ++i) counts[i] = sample.global[i] / sample.local[i];
  return counts;
}

Range idOfGroup(std::size_t index, const Range& counts) {
  return {index % counts[0], index / counts[0] % counts[1], index / counts[0] / counts[1]};
}

// Multiples of the golden ratio spread evenly, however many are taken.
std::size_t spreadOver(std::size_t all, std::size_t i) {
  return static_cast<std::size_t>(std::fmod(static_cast<double>(i) * 0.6180339887498949, 1.0) * all);
}

}  // namespace

std::size_t productOf(const Range& range) {
  return std::accumulate(range.begin(), range.end(), std::size_t{1}, std::multiplies<>());
}

Range Sample::groupId(const Range& asRun) const {
  return groups.empty() ? asRun : idOfGroup(groups.at(asRun.at(0)), groupCounts(*this));
}

Range dividingLocal(const Range& global, std::size_t wanted, std::size_t most) {
  Range local(global.size(), 1);
  const auto grow = [&](std::size_t axis, std::size_t limit) {
    for (std::size_t side = local[axis] + 1; productOf(local) / local[axis] * side <= limit; ++side) {
      if (global[axis] % side != 0) continue;
      local[axis] = side;
      return true;
    }
    return false;
  };
  for (bool grown = true; grown;) {
    grown = false;
    for (std::size_t axis = 0; axis < local.size(); ++axis) grown |= grow(axis, std::min(wanted, most));
  }
  for (std::size_t axis = 0; axis < local.size() && productOf(local) == 1; ++axis) grow(axis, most);
  return local;
}

Sample sampleOf(const Range& global, const Range& local, std::size_t groups) {
  Sample sample{global, local};
  const std::size_t all = sample.allGroups();
  if (groups >= all) return sample;
  const Range counts = groupCounts(sample);
  const std::size_t row = counts[0];
  const std::size_t middle = (counts[2] / 2 * counts[1] + counts[1] / 2) * row + row / 2;
  std::set<std::size_t> taken;
  const auto take = [&](std::size_t group) {
    if (sample.groups.size() < groups && group < all && taken.insert(group).second) sample.groups.push_back(group);
  };
  for (const std::size_t group : {std::size_t{0}, all - 1, middle, std::size_t{1}, row, row - 1, all - row, row + 1})
    take(group);
  for (std::size_t i = 1; sample.groups.size() < groups; ++i) {
    const std::size_t spread = spreadOver(all, i);
    for (const std::size_t group : {spread, spread + 1, spread + row, i + 1, all - 1 - i}) take(group);
  }
  return sample;
}

Sample evenSampleOf(const Range& global, const Range& local, std::size_t groups) {
  Sample sample{global, local};
  const std::size_t all = sample.allGroups();
  std::set<std::size_t> taken;
  for (std::size_t i = 1; groups < all && taken.size() < groups; ++i) taken.insert(spreadOver(all, i));
  sample.groups.assign(taken.begin(), taken.end());
  return sample;
}

// The look-up has no branch, so that every call costs the same. Row 0 of its table holds the numbers of groups.
std::string preludeOf(const Sample& sample) {
  if (sample.groups.empty()) return "";
  const Range counts = groupCounts(sample);
  std::string table = fmt::format("{{{},1}}", fmt::join(counts, ","));
  for (const std::size_t group : sample.groups)
    table += fmt::format(",{{{}}}", fmt::join(idOfGroup(group, counts), ","));
  return fmt::format(R"(constant ulong kiln_groups[][4] = {{{0}}};
__attribute__((noinline, const)) size_t {1}(size_t id, size_t items, uint d) {{
  return kiln_groups[id * (get_group_id(0) + 1)][d < 3 ? d : 3] * (1 + items * (get_local_size(d) - 1)) +
         id * items * (get_local_id(d) + get_global_offset(d));
}}
#define get_num_groups(d) {1}(0, 0, d)
#define get_global_size(d) {1}(0, 1, d)
#define get_group_id(d) {1}(1, 0, d)
#define get_global_id(d) {1}(1, 1, d)
#define kiln_id_in_range(d) (get_global_id(d) - get_global_offset(d))
#define get_global_linear_id() \
  ((kiln_id_in_range(2) * get_global_size(1) + kiln_id_in_range(1)) * get_global_size(0) + kiln_id_in_range(0))
)",
                     table, kGroupLookUp);
}

std::vector<int> launchOrder(const std::vector<Step>& steps, int mostRepeats) {
  std::vector<int> order;
  for (const Step& step : steps) {
    const std::vector<int> once = step.launch >= 0 ? std::vector{step.launch} : launchOrder(step.steps, mostRepeats);
    for (int i = 0; i < std::min(step.repeat, mostRepeats); ++i) order.insert(order.end(), once.begin(), once.end());
  }
  return order;
}

std::vector<Step> withRepeatsCut(std::vector<Step> steps, int mostRepeats) {
  for (Step& step : steps) {
    step.repeat = std::min(step.repeat, mostRepeats);
    step.steps = withRepeatsCut(std::move(step.steps), mostRepeats);
  }
  return steps;
}

}  // namespace kiln
