#include "core/tools/debug/remarks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

namespace kiln {
namespace {

std::span<const std::byte> bytesOfElement(const Array& values, std::size_t index) {
  return {values.bytes.data() + index * values.shape.element.size, values.shape.element.size};
}

bool isZeroElement(const Array& values, std::size_t index) {
  return std::ranges::all_of(bytesOfElement(values, index), [](std::byte part) { return part == std::byte{0}; });
}

const char* nounOf(const ArrayShape& shape) { return shape.picture ? "pixels" : "elements"; }

std::string placeOfElement(const ArrayShape& shape, std::size_t index) {
  if (!shape.picture || shape.extent.depth > 1) return fmt::format("index {}", index);
  return fmt::format("({}, {})", index % shape.extent.width, index / shape.extent.width);
}

struct ElementTally {
  std::size_t count = 0;
  std::size_t first = 0;

  void add(std::size_t index) {
    if (count++ == 0) first = index;
  }

  // "3 of its 64 pixels, the first at (5, 0)"
  std::string describe(const ArrayShape& shape) const {
    return fmt::format("{} of its {} {}, {}at {}", count, shape.extent.count(), nounOf(shape),
                       count > 1 ? "the first " : "", placeOfElement(shape, first));
  }
};

// What stands for full intensity, since a kernel may read bytes as fractions and write floats.
double fullScaleOf(Scalar scalar) {
  if (scalar == Scalar::UChar) return 255;
  return scalar == Scalar::UShort ? 65535 : 1;
}

bool haveSameValues(const Array& one, const Array& other) {
  if (one.shape.element == other.shape.element)
    return std::ranges::equal(std::span(one.bytes.data(), one.bytes.size()),
                              std::span(other.bytes.data(), other.bytes.size()));
  const Element& element = one.shape.element;
  if (element.isStruct() || other.shape.element.isStruct() || element.lanes != other.shape.element.lanes) return false;
  constexpr double kRounding = 1e-6;
  const double scale = fullScaleOf(element.scalar);
  const double otherScale = fullScaleOf(other.shape.element.scalar);
  for (std::size_t i = 0; i < one.shape.extent.count(); ++i) {
    for (int lane = 0; lane < element.lanes; ++lane) {
      const bool isClose = std::abs(one.at(i, lane) / scale - other.at(i, lane) / otherScale) <= kRounding;
      if (!isClose) return false;
    }
  }
  return true;
}

}  // namespace

std::optional<NotFinite> remarkOnNotFinite(const std::string& name, const Array& values) {
  std::vector<Field> floats = componentsOf(values.shape.element);
  std::erase_if(floats, [](const Field& component) { return !isFloat(component.scalar); });
  if (floats.empty()) return std::nullopt;
  ElementTally nans;
  ElementTally infinities;
  for (std::size_t i = 0; i < values.shape.extent.count(); ++i) {
    bool hasNan = false;
    bool hasInfinity = false;
    for (const Field& component : floats) {
      const double value = readScalar(bytesOfElement(values, i).data() + component.offset, component.scalar);
      hasNan |= std::isnan(value);
      hasInfinity |= std::isinf(value);
    }
    if (hasNan) nans.add(i);
    if (hasInfinity) infinities.add(i);
  }
  const bool isNan = nans.count > 0;
  const ElementTally& tally = isNan ? nans : infinities;
  if (tally.count == 0) return std::nullopt;
  const std::string message =
      fmt::format("'{}' holds {} in {}.", name, isNan ? "NaN" : "infinity", tally.describe(values.shape));
  return NotFinite{{Severity::Warning, {}, message, DiagnosticCode::NotFinite},
                   isNan ? GuardAim::FirstNan : GuardAim::FirstInfinity,
                   tally.first};
}

std::optional<Diagnostic> remarkOnConstant(const std::string& name, const Array& values) {
  const std::size_t count = values.shape.extent.count();
  if (count < 2) return std::nullopt;
  for (std::size_t i = 1; i < count; ++i) {
    if (!std::ranges::equal(bytesOfElement(values, i), bytesOfElement(values, 0))) return std::nullopt;
  }
  constexpr std::size_t kMostShown = 4;
  std::vector<std::string> numbers;
  for (const Field& component : componentsOf(values.shape.element))
    numbers.push_back(formatScalar(values.bytes.data() + component.offset, component.scalar));
  const std::string value = numbers.size() > kMostShown ? "" : fmt::format(": {}", fmt::join(numbers, ", "));
  return Diagnostic{Severity::Note,
                    {},
                    fmt::format("All {} {} of '{}' have the same value{}.", count, nounOf(values.shape), name, value),
                    DiagnosticCode::ConstantOutput};
}

std::vector<std::string> inputsLike(const Plan& plan, const Resource& output) {
  std::vector<std::string> names;
  for (const Resource& resource : plan.resources) {
    if (resource.written || resource.contents.empty() || &resource == &output) continue;
    if (resource.shape.extent == output.shape.extent) names.push_back(resource.name);
  }
  return names;
}

std::optional<Diagnostic> remarkOnCopy(const std::string& name, const Array& values, const std::string& inputName,
                                       const Array& input) {
  if (values.shape.extent != input.shape.extent || !haveSameValues(values, input)) return std::nullopt;
  return Diagnostic{Severity::Note,
                    {},
                    fmt::format("'{}' is equal to the input '{}'.", name, inputName),
                    DiagnosticCode::CopiedInput};
}

Diagnostic blamingDefaults(Diagnostic remark, const std::vector<PassBinding>& passes) {
  std::vector<std::string> defaults;
  for (const PassBinding& pass : passes) {
    for (const ArgumentBinding& argument : pass.arguments) {
      const bool isWhole = argument.values.size() == 1 && !isFloat(argument.element.scalar);
      if (pass.enabled && isWhole && argument.origin == Origin::Defaulted)
        defaults.push_back(fmt::format("{} = {}", argument.name, argument.values[0]));
    }
  }
  if (defaults.empty()) return remark;
  remark.severity = Severity::Warning;
  remark.message += fmt::format(" That may be because Kiln only guessed {}.", fmt::join(defaults, ", "));
  return remark;
}

bool mayBePartlyUnwritten(const Resource& output, const Array& values) {
  const std::size_t count = values.shape.extent.count();
  if (!output.written || output.keep || !output.contents.empty() || count < 2) return false;
  const auto areZero = [&](std::size_t first, std::size_t step) {
    for (std::size_t i = first; i < count; i += step) {
      if (!isZeroElement(values, i)) return false;
    }
    return true;
  };
  const std::size_t width = values.shape.extent.width;
  return areZero(count - width, 1) || areZero(width - 1, width);
}

std::optional<Diagnostic> remarkOnUnwritten(Engine& engine, const FrameSnapshot& snapshot, const std::string& name,
                                            const Array& values, const Deadline& deadline) {
  Plan filled = snapshot.plan;
  Resource& output = *std::ranges::find(filled.resources, name, &Resource::name);
  output.contents.fill = "1";
  output.fingerprint = std::hash<std::string>()("filled " + std::to_string(output.fingerprint));
  const RanCopy copy = runInPlace(engine, snapshot, filled, deadline);
  const Array again = copy.worker.read(name, copy.deadline).array;

  // A kernel that adds to its output changes the elements that it reaches, and an empty bin is no mistake.
  ElementTally unwritten;
  for (std::size_t i = 0; i < values.shape.extent.count(); ++i) {
    if (std::ranges::equal(bytesOfElement(values, i), bytesOfElement(again, i))) continue;
    if (!isZeroElement(values, i)) return std::nullopt;
    unwritten.add(i);
  }
  if (unwritten.count == 0) return std::nullopt;
  return Diagnostic{Severity::Note,
                    {},
                    fmt::format("No kernel writes to '{}' in {}. They stay zero: check the global size, and the "
                                "arguments that give sizes.",
                                name, unwritten.describe(values.shape)),
                    DiagnosticCode::PartlyUnwritten};
}

}  // namespace kiln
