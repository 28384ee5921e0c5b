// What an output should hold, by its `expect` or its `reference`.
#pragma once

#include "core/run/session/inputs.h"
#include "core/tools/measure/agreement.h"

namespace kiln {

struct Expected {
  enum class Source { Expression, Numbers, Picture };
  Array values;
  Source source = Source::Numbers;
};

// An output as it was after a frame.
struct OutputValues {
  std::string name;
  Array values;
  std::optional<double> tolerance;  // its own, which outranks any other
  std::optional<Expected> expected;
};

// Nothing if `output` is not tested. Throws for a file that cannot be read, and for an index outside its list.
std::optional<Expected> expectedOf(const Plan& plan, const Output& output, Inputs& inputs, const Deadline& deadline);

// `tolerance` serves if the output has none of its own.
Agreement compareWith(const Expected& expected, const OutputValues& output, std::optional<double> tolerance);

// For each of them that is tested. A reference file was made on some device, so `outliers` applies to it.
std::vector<Agreement> testOutputs(const std::vector<OutputValues>& outputs, std::optional<double> tolerance,
                                   double outliers);

}  // namespace kiln
