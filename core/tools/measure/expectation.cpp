#include "core/tools/measure/expectation.h"

#include <fmt/core.h>

#include "core/base/model/data_path.h"
#include "core/data/layout/layout.h"
#include "core/plan/binding/contents.h"

namespace kiln {
namespace {

Expected referenceFileOf(const Resource& resource, std::string path, Inputs& inputs, const Deadline& deadline) {
  // As `render -o` writes an archive: every output under its name.
  if (inputs.info(path, deadline).members.size() > 1) path += ":" + resource.name;
  const Array file = inputs.read(path, deadline);
  if (dataKindOf(path) != DataKind::Raw)
    return {file, holdsNumbers(path) ? Expected::Source::Numbers : Expected::Source::Picture};
  if (file.shape.byteCount() != resource.byteCount()) {
    throw Error(fmt::format("The reference {} holds {} bytes, but '{}' takes {}.", path, file.shape.byteCount(),
                            resource.name, resource.byteCount()));
  }
  return {fromDevice(resource, file.bytes)};
}

}  // namespace

std::optional<Expected> expectedOf(const Plan& plan, const Output& output, Inputs& inputs, const Deadline& deadline) {
  if (!output.reference.empty())
    return referenceFileOf(*plan.find(output.resource), output.reference, inputs, deadline);
  if (output.expect.empty()) return std::nullopt;
  const auto initial = [&](const Resource& resource) {
    Diagnostics toldAlready;
    const Blob bytes = inputs.contents(resource, toldAlready, deadline);
    return bytes.empty() ? Array::zeros(resource.shape) : fromDevice(resource, bytes);
  };
  const auto checkStop = [&] { deadline.check("Computing what is expected"); };
  return Expected{computeExpected(plan, output, initial, checkStop), Expected::Source::Expression};
}

Agreement compareWith(const Expected& expected, const OutputValues& output, std::optional<double> tolerance) {
  const auto comparison = expected.source == Expected::Source::Picture ? compareWithPicture : compareOutputs;
  Agreement agreement = comparison(expected.values, output.values, output.tolerance ? output.tolerance : tolerance);
  agreement.output = output.name;
  return agreement;
}

std::vector<Agreement> testOutputs(const std::vector<OutputValues>& outputs, std::optional<double> tolerance,
                                   double outliers) {
  std::vector<Agreement> agreements;
  for (const OutputValues& output : outputs) {
    if (!output.expected) continue;
    Agreement& agreement = agreements.emplace_back(compareWith(*output.expected, output, tolerance));
    if (outliers > 0 && output.expected->source != Expected::Source::Expression) allowForOutliers(agreement, outliers);
  }
  return agreements;
}

}  // namespace kiln
