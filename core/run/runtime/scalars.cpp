#include "core/run/runtime/scalars.h"

#include <fmt/core.h>

#include <cmath>
#include <cstring>

#include "core/base/model/error.h"
#include "core/base/model/limits.h"
#include "core/base/model/text.h"

namespace kiln {
namespace {

// Some of a resource's scalars.
class ScalarSpan {
public:
  ScalarSpan(const Resource& resource, std::size_t first, std::optional<std::size_t> count, const char* deed)
      : resource_(resource), components_(componentsOf(resource.stored)), first_(first) {
    const std::size_t all = resource.shape.extent.count() * components_.size();
    count_ = count.value_or(all - std::min(first, all));
    if (first + count_ <= all) return;
    throw Error(fmt::format("'{}' has {} numbers, so {} from index {} cannot be {}. The first index is 0.",
                            resource.name, all, count_, first, deed));
  }

  std::size_t count() const { return count_; }
  std::size_t start() const { return offsetOf(first_); }
  std::size_t bytes() const { return count_ == 0 ? 0 : placeOf(count_ - 1) + sizeOf(scalarOf(count_ - 1)); }
  // From `start`.
  std::size_t placeOf(std::size_t index) const { return offsetOf(first_ + index) - start(); }
  Scalar scalarOf(std::size_t index) const { return components_[(first_ + index) % components_.size()].scalar; }

private:
  std::size_t offsetOf(std::size_t scalar) const {
    return scalar / components_.size() * resource_.stored.size + components_[scalar % components_.size()].offset;
  }

  const Resource& resource_;
  std::vector<Field> components_;
  std::size_t first_;
  std::size_t count_ = 0;
};

// The integer that an image's 1.0 is stored as.
double whiteOf(Scalar scalar) {
  return std::ldexp(1, static_cast<int>(8 * sizeOf(scalar)) - (isUnsigned(scalar) ? 0 : 1)) - 1;
}

ScriptNumber numberStoredAt(const std::byte* from, Scalar scalar) {
  if (isFloat(scalar)) return readScalar(from, scalar);
  return withScalarType(scalar, [&](auto stored) {
    std::memcpy(&stored, from, sizeof stored);
    return static_cast<std::int64_t>(stored);
  });
}

}  // namespace

// As in C, 0xFF000000 gives a signed integer its bits, and Lua's own integers give a ulong theirs.
void writeScriptNumber(std::byte* to, Scalar scalar, const ScriptNumber& number, std::string_view what) {
  if (isFloat(scalar)) return writeScalar(to, scalar, toDouble(number));
  const auto* exact = std::get_if<std::int64_t>(&number);
  const double value = std::floor(toDouble(number) + 1e-9);
  const double span = std::ldexp(1, static_cast<int>(8 * sizeOf(scalar)));
  const double low = isUnsigned(scalar) ? 0 : -span / 2;
  const bool fits = value >= low && value < low + span;
  const bool isBitPattern =
      exact != nullptr && (sizeOf(scalar) == sizeof *exact || (scalar == Scalar::Int && value >= 0 && value < span));
  if (!fits && !isBitPattern)
    throw Error(
        fmt::format("'{}' is of type {}, so it cannot be {}.", what, nameOf(scalar), formatNumber(toDouble(number))));
  if (exact == nullptr) return writeScalar(to, scalar, value);
  withScalarType(scalar, [&](auto stored) {
    stored = static_cast<decltype(stored)>(*exact);
    std::memcpy(to, &stored, sizeof stored);
  });
}

std::vector<ScriptNumber> readScalars(Memory& memory, std::size_t first, std::optional<std::size_t> count) {
  const Resource& resource = memory.resource();
  const ScalarSpan span(resource, first, count, "read");
  if (span.count() > limits::kScriptBytes / sizeof(ScriptNumber))
    throw Error(fmt::format("The {} numbers of '{}' are more than a script has memory for. Read a part.", span.count(),
                            resource.name));
  std::vector<std::byte> bytes(span.bytes());
  if (!bytes.empty()) memory.readPart(span.start(), bytes);
  std::vector<ScriptNumber> numbers(span.count());
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    numbers[i] = numberStoredAt(bytes.data() + span.placeOf(i), span.scalarOf(i));
    if (resource.normalized) numbers[i] = toDouble(numbers[i]) / whiteOf(span.scalarOf(i));
  }
  return numbers;
}

ResourceWrite writeOfScalars(const Resource& resource, std::span<const ScriptNumber> values, std::size_t first) {
  const ScalarSpan span(resource, first, values.size(), "written");
  ResourceWrite write{.offset = span.start(), .bytes = Blob::zeros(span.bytes())};
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::byte* to = write.bytes.writable() + span.placeOf(i);
    if (resource.normalized) {
      writeScalar(to, span.scalarOf(i), toDouble(values[i]) * whiteOf(span.scalarOf(i)));
    } else {
      writeScriptNumber(to, span.scalarOf(i), values[i], resource.name);
    }
  }
  return write;
}

}  // namespace kiln
