#include "core/tools/measure/agreement.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "core/base/model/plan.h"
#include "core/data/display/display.h"

namespace kiln {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

bool hasLevels(Scalar scalar) { return !isFloat(scalar) && sizeOf(scalar) <= 2; }
double levelsOf(Scalar scalar) { return std::exp2(8.0 * static_cast<double>(sizeOf(scalar))) - 1; }

// A double cannot tell neighbouring 64-bit integers apart.
long double exactValue(const std::byte* from, Scalar scalar) {
  return withScalarType(scalar, [&](auto value) {
    std::memcpy(&value, from, sizeof value);
    return static_cast<long double>(value);
  });
}

std::string shapeText(const ArrayShape& shape) {
  return (shape.picture ? describe(shape.extent) : std::to_string(shape.extent.count())) + " " + nameOf(shape.element);
}

// Leaving out a colour channel would hide a difference; leaving out the alpha that the file lacks does not.
bool channelsFit(int output, int file) {
  const bool differsInAlpha = std::min(output, file) == 3 && std::max(output, file) == 4;
  return output == file || (output == 1 && file <= 4) || differsInAlpha;
}

double whiteOf(Scalar scalar) { return hasLevels(scalar) ? levelsOf(scalar) : 1; }

// What saving would make of `value`.
double savedLevel(double value, Scalar from, Scalar to) {
  if (!hasLevels(to)) return value;
  if (isFloat(from)) return std::round(std::clamp(value, 0.0, 1.0) * whiteOf(to));
  if (!hasLevels(from) || !isUnsigned(to)) return value;
  const double unsignedValue = value < 0 ? value + levelsOf(from) + 1 : value;
  return std::round(unsignedValue * whiteOf(to) / levelsOf(from));
}

// A picture with no alpha, or with nothing but zeros there, is saved as opaque.
bool hasAlpha(const Array& picture) {
  if (picture.shape.element.lanes != 4) return false;
  for (std::size_t i = 0; i < picture.shape.extent.count(); ++i) {
    if (picture.at(i, 3) != 0) return true;
  }
  return false;
}

// `output` with the channels and levels of a file of shape `file`. What cannot be converted comes back as it is.
Array inTermsOf(const ArrayShape& file, const Array& output) {
  const Element& from = output.shape.element;
  const Element& to = file.element;
  const bool samePixels = file.picture && output.shape.extent == file.extent && !from.isStruct() && !to.isStruct();
  const bool nothingToConvert = from.lanes == to.lanes && !hasLevels(to.scalar);
  if (!samePixels || !channelsFit(from.lanes, to.lanes) || nothingToConvert) return output;
  const bool madeOpaque = to.lanes == 4 && !hasAlpha(output);

  // Doubles, so that a NaN stays one.
  Array converted = Array::zeros({Element::tight(Scalar::Double, to.lanes), file.extent});
  auto* values = converted.bytes.writableAs<double>();
  for (std::size_t i = 0; i < file.extent.count(); ++i) {
    for (int lane = 0; lane < to.lanes; ++lane) {
      double& value = values[i * to.lanes + lane];
      const int source = from.lanes == 1 ? 0 : lane;
      value = lane == 3 && madeOpaque ? whiteOf(to.scalar) : savedLevel(output.at(i, source), from.scalar, to.scalar);
    }
  }
  return converted;
}

// Reads every number of an array in turn, whatever its elements are.
class NumberReader {
public:
  explicit NumberReader(const Array& array)
      : element_(array.bytes.data()), size_(array.shape.element.size), components_(componentsOf(array.shape.element)) {}

  long double next() {
    const Field& component = components_[lane_];
    const long double value = exactValue(element_ + component.offset, component.scalar);
    ++lane_;
    if (lane_ == components_.size()) {
      lane_ = 0;
      element_ += size_;
    }
    return value;
  }

private:
  const std::byte* element_;
  std::size_t size_;
  std::vector<Field> components_;
  std::size_t lane_ = 0;
};

// NaN agrees with NaN, and an infinity with itself.
double errorBetween(long double a, long double b) {
  if (a == b || (std::isnan(a) && std::isnan(b))) return 0;
  return std::isfinite(a) && std::isfinite(b) ? static_cast<double>(std::abs(a - b)) : kInfinity;
}

Array asRgb(const Array& gray) {
  const Element& element = gray.shape.element;
  Array rgb = Array::zeros({Element::tight(element.scalar, 3), gray.shape.extent});
  for (std::size_t i = 0; i < 3 * gray.shape.extent.count(); ++i)
    std::memcpy(rgb.bytes.writable() + i * element.size, gray.bytes.data() + i / 3 * element.size, element.size);
  return rgb;
}

// The least and the greatest finite value.
struct Span {
  double low = kInfinity;
  double high = -kInfinity;

  void add(double value) {
    if (!std::isfinite(value)) return;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  double range() const { return std::clamp(high - low, 0.0, std::numeric_limits<double>::max()); }
  double magnitude() const { return high < low ? 0 : std::max(std::abs(low), std::abs(high)); }
};

// For each component of `element`. A struct's fields each have their own, and a vector's lanes share one.
std::vector<Span> spansOf(const Array& reference, const Element& element, std::size_t count) {
  const std::size_t components = componentsOf(element).size();
  std::vector<Span> spans(components);
  NumberReader numbers(reference);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t lane = 0; lane < components; ++lane)
      spans[element.isStruct() ? lane : 0].add(static_cast<double>(numbers.next()));
  }
  if (!element.isStruct()) std::ranges::fill(spans, Span(spans[0]));
  return spans;
}

double usualTolerance(Scalar scalar, const Span& span) {
  if (!isFloat(scalar)) return hasLevels(scalar) ? 1 : 0;
  // Below this, a ten-thousandth of the range would be only a few steps of a float.
  const bool isNearlyConstant = span.range() < 0.01 * span.magnitude();
  const double tolerance = 1e-4 * (isNearlyConstant ? span.magnitude() : span.range());
  constexpr double kStepOfAHalf = 1.0 / 1024;
  return scalar == Scalar::Half ? std::max(tolerance, kStepOfAHalf * span.magnitude()) : tolerance;
}

// A vectorised kernel may hold the same numbers in fewer, wider elements.
bool holdAsMany(const ArrayShape& one, const ArrayShape& other) {
  const auto numbersIn = [](const ArrayShape& shape) {
    return shape.extent.count() * componentsOf(shape.element).size();
  };
  const auto rowsOf = [](const ArrayShape& shape) { return shape.extent.height * shape.extent.depth; };
  const auto hasRows = [&](const ArrayShape& shape) { return shape.picture && rowsOf(shape) > 1; };
  const bool haveOtherRows =
      hasRows(one) && hasRows(other) && one.extent.height != other.extent.height && rowsOf(one) != rowsOf(other);
  return numbersIn(one) == numbersIn(other) && !haveOtherRows;
}

// `judgedAs` has as many components as the elements of `found`, and their types decide the tolerances.
Agreement compareNumbers(const Array& expected, const Array& found, const Element& judgedAs,
                         std::optional<double> tolerance) {
  const std::vector<Field> components = componentsOf(judgedAs);
  const std::size_t count = found.shape.extent.count();
  Agreement agreement{.count = count, .numbers = count * components.size()};
  if (!holdAsMany(expected.shape, found.shape)) {
    agreement.maxError = kInfinity;
    agreement.differing = count;
    agreement.wrong = agreement.numbers;
    agreement.problem =
        fmt::format("the output is {}, but the reference is {}", shapeText(found.shape), shapeText(expected.shape));
    return agreement;
  }
  const std::vector<Span> spans = spansOf(expected, judgedAs, count);
  std::vector<double> tolerances;
  tolerances.reserve(components.size());
  for (std::size_t lane = 0; lane < components.size(); ++lane)
    tolerances.push_back(tolerance.value_or(usualTolerance(components[lane].scalar, spans[lane])));

  double squares = 0;
  Array map = Array::zeros({Element::tight(Scalar::UChar), found.shape.extent, found.shape.picture});
  NumberReader expectedNumbers(expected);
  NumberReader foundNumbers(found);
  for (std::size_t i = 0; i < agreement.numbers; ++i) {
    const long double right = expectedNumbers.next();
    const long double value = foundNumbers.next();
    const double error = errorBetween(right, value);
    if (error == 0) continue;
    if (error < kInfinity) squares += error * error;
    agreement.maxError = std::max(agreement.maxError, error);
    const std::size_t lane = i % components.size();
    if (error <= tolerances[lane] && error < kInfinity) continue;
    if (agreement.wrong++ == 0)
      agreement.firstWrong = {i, i / components.size(), lane, static_cast<double>(value), static_cast<double>(right)};
    std::byte& mark = map.bytes.writable()[i / components.size()];
    if (std::exchange(mark, std::byte{255}) == std::byte{0}) ++agreement.differing;
  }
  const double peak = hasLevels(components[0].scalar) ? levelsOf(components[0].scalar)
                                                      : std::max(spans[0].range(), spans[0].magnitude());
  agreement.psnr =
      squares == 0 ? kInfinity : 10 * std::log10(peak * peak * static_cast<double>(agreement.numbers) / squares);
  agreement.tolerance = std::ranges::max(tolerances);
  agreement.matches = agreement.wrong == 0;
  if (agreement.matches) agreement.verdict = agreement.maxError == 0 ? Likeness::Identical : Likeness::Matches;
  if (!agreement.matches) agreement.map = map;
  return agreement;
}

// A file does not say that its integers are packed colours.
Array unpackedLike(Array array, const ArrayShape& other) {
  const Element& element = array.shape.element;
  const bool mayBePacked = !element.isStruct() && element.lanes == 1 && element.size == 4 && !isFloat(element.scalar);
  if (mayBePacked && array.shape.packing == Packing::None) array.shape.packing = other.packing;
  return unpacked(array);
}

}  // namespace

Agreement compareOutputs(const Array& reference, const Array& output, std::optional<double> tolerance) {
  // Whole colours in a spreadsheet come as 64-bit numbers, and are compared whole.
  const bool staysPacked = reference.shape.element.size == 8 && reference.shape.element.lanes == 1 &&
                           reference.shape.extent.count() == output.shape.extent.count();
  const Array found = staysPacked ? output : unpackedLike(output, reference.shape);
  return compareNumbers(unpackedLike(reference, output.shape), found, found.shape.element, tolerance);
}

Agreement compareWithPicture(const Array& picture, const Array& output, std::optional<double> tolerance) {
  const Array plain = unpacked(output);
  const Array file = unpackedLike(picture, output.shape);
  const bool gray = file.shape.picture && !file.shape.element.isStruct() && file.shape.element.lanes == 1;
  const bool colour = plain.shape.extent == file.shape.extent && plain.shape.element.lanes >= 3;
  const Array reference = gray && colour ? asRgb(file) : file;
  const Array found = inTermsOf(reference.shape, plain);
  const bool isConverted = found.shape != plain.shape;
  const Element& judgedAs =
      isConverted && hasLevels(reference.shape.element.scalar) ? reference.shape.element : found.shape.element;
  return compareNumbers(reference, found, judgedAs, tolerance);
}

void allowForOutliers(Agreement& agreement, double outliers) {
  constexpr double kFew = 1e-3;
  if (agreement.verdict != Likeness::Differs || !agreement.problem.empty()) return;
  const double share = static_cast<double>(agreement.wrong) / static_cast<double>(agreement.numbers);
  if (share <= std::max(kFew, outliers)) agreement.verdict = Likeness::Close;
  agreement.matches = share <= outliers;
}

}  // namespace kiln
