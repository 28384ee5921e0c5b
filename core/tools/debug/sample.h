// Cuts a plan down to some of its work-groups, which still see the ids and sizes of the whole range.
#pragma once

#include <vector>

#include "core/base/model/plan.h"

namespace kiln {

std::size_t productOf(const Range& range);

// The part of one launch that is run.
struct Sample {
  Range global;
  Range local;
  std::vector<std::size_t> groups;  // counted along dimension 0 first; empty means all of them
  bool operator==(const Sample&) const = default;

  std::size_t allGroups() const { return productOf(global) / productOf(local); }
  std::size_t groupCount() const { return groups.empty() ? allGroups() : groups.size(); }
  std::size_t itemCount() const { return groupCount() * productOf(local); }
  // The id in the whole range of a work-group of the run.
  Range groupId(const Range& asRun) const;
};

// The largest local size of at most `wanted` items that divides `global`. Where that is a single item, which would
// hide every fault between neighbours, the smallest above it that has at most `most`.
Range dividingLocal(const Range& global, std::size_t wanted, std::size_t most);

// Corners, the middle and runs of neighbours come first: that is where indices go wrong and where groups collide.
Sample sampleOf(const Range& global, const Range& local, std::size_t groups);

// Favours no place, as an average needs.
Sample evenSampleOf(const Range& global, const Range& local, std::size_t groups);

// The function that answers a sampled kernel's questions about its place in the range, and the instructions inside it
// once optimised. One of them is a load from constant memory.
constexpr const char* kGroupLookUp = "kiln_look_up";
constexpr int kGroupLookUpInstructions = 20;

// Source that makes the work-item functions answer for the whole range; empty if all of it is run.
std::string preludeOf(const Sample& sample);

// The launches that a frame makes, in order, with no step repeated more than `mostRepeats` times.
std::vector<int> launchOrder(const std::vector<Step>& steps, int mostRepeats);
std::vector<Step> withRepeatsCut(std::vector<Step> steps, int mostRepeats);

}  // namespace kiln
