#include "core/tools/measure/verdicts.h"

#include <algorithm>

#include "core/tools/measure/wording.h"

namespace kiln {
namespace {

const OutputValues* outputNamed(const Result& result, const std::string& name) {
  const auto found = std::ranges::find(result.outputs, name, &OutputValues::name);
  return found != result.outputs.end() ? &*found : nullptr;
}

// Outputs go by name. Those whose names the other side lacks are paired in order, so the shown ones meet.
const OutputValues* counterpartOf(const OutputValues& output, const Result& result, const Result& reference) {
  if (const OutputValues* namesake = outputNamed(reference, output.name)) return namesake;
  const auto unpaired = [](const Result& side, const Result& other) {
    std::vector<const OutputValues*> outputs;
    for (const OutputValues& own : side.outputs) {
      if (outputNamed(other, own.name) == nullptr) outputs.push_back(&own);
    }
    return outputs;
  };
  const std::vector<const OutputValues*> ours = unpaired(result, reference);
  const std::vector<const OutputValues*> theirs = unpaired(reference, result);
  const std::size_t place = std::ranges::find(ours, &output) - ours.begin();
  return place < theirs.size() ? theirs[place] : nullptr;
}

// Nothing if there is nothing to hold it against.
std::optional<Agreement> agreementOf(OutputValues output, const OutputValues* counterpart, bool isOtherDevice,
                                     std::optional<double> tolerance, double outliers) {
  if (counterpart != nullptr && !output.expected) output.expected = counterpart->expected;
  if (counterpart != nullptr && !output.tolerance) output.tolerance = counterpart->tolerance;
  if (output.expected) return testOutputs({output}, tolerance, outliers).front();
  if (counterpart == nullptr) return std::nullopt;
  Agreement agreement = compareWith({counterpart->values}, output, tolerance);
  if (isOtherDevice) allowForOutliers(agreement, outliers);
  return agreement;
}

}  // namespace

void judge(Result& result, const Result& reference, const Leeway& leeway) {
  const bool isOtherDevice =
      result.device != reference.device && result.file == reference.file && result.kernel == reference.kernel;
  result.agreements.clear();
  result.unchecked.clear();
  std::ranges::transform(reference.outputs, std::back_inserter(result.unchecked), &OutputValues::name);
  for (const OutputValues& output : result.outputs) {
    const OutputValues* counterpart = counterpartOf(output, result, reference);
    if (counterpart != nullptr) std::erase(result.unchecked, counterpart->name);
    const std::optional<Agreement> agreement =
        agreementOf(output, counterpart, isOtherDevice, leeway.tolerance, leeway.outliers.value_or(result.outliers));
    if (agreement) {
      result.agreements.push_back(*agreement);
    } else {
      result.unchecked.push_back(output.name);
    }
  }
  const Agreement* worst = result.worst();
  const bool isRight = worst != nullptr ? worst->matches : result.unchecked.empty();
  result.status = isRight ? Status::Ok : Status::Wrong;
  result.reason.clear();
  if (!isRight) result.reason = worst != nullptr ? describeWorst(result) : "only one of the two has an output";
  // A version with fewer passes may well lack a resource, but one that has it must write it too.
  for (const std::string& name : result.unchecked) {
    if (std::ranges::count(result.unwritten, name) + std::ranges::count(reference.unwritten, name) == 0) continue;
    result.agreements.push_back({.output = name, .problem = "only one of the two writes it"});
    result.status = Status::Wrong;
    result.reason = describeWorst(result);
  }
}

void judgeOutputs(std::vector<Result>& results, const std::optional<Array>& picture, const Leeway& leeway) {
  for (Result& result : results) {
    if (picture && !result.outputs.empty()) result.outputs[0].expected = {*picture, Expected::Source::Picture};
  }
  for (Result& result : results) {
    if (!result.ran()) continue;
    const Result& first =
        *std::ranges::find_if(results, [&](const Result& other) { return other.ran() && other.point == result.point; });
    const auto isTested = [](const OutputValues& output) { return output.expected.has_value(); };
    result.reference = &first == &result && std::ranges::none_of(result.outputs, isTested);
    judge(result, first, leeway);
    if (!picture || !result.outputs.empty()) continue;
    result.status = Status::Wrong;
    result.reason = "only one of the two has an output";
  }
}

}  // namespace kiln
