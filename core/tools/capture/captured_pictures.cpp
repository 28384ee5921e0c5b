#include "core/tools/capture/captured_pictures.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "core/base/model/limits.h"
#include "core/base/model/text.h"

namespace kiln {
namespace {

constexpr std::size_t kLeastWidth = 8;

// The number at that byte of an argument that is passed by value, or the side of an image.
double numberIn(const journal::Captured& launch, const Kernel& kernel, std::size_t index, std::size_t byte) {
  const journal::Argument& passed = launch.arguments.at(index);
  if (passed.passed == journal::Passed::Memory) {
    const journal::Sizes& sides = launch.memories[passed.memory].image.sides;
    return byte < sides.size() ? static_cast<double>(sides[byte]) : 1;
  }
  for (const Field& field : componentsOf(kernel.arguments[index].element)) {
    if (field.offset == byte && byte + sizeOf(field.scalar) <= passed.bytes.size())
      return readScalar(reinterpret_cast<const std::byte*>(passed.bytes.data()) + byte, field.scalar);
  }
  return 1;
}

// A work-item in the middle of the range, or a neighbour of it.
struct Standpoint {
  int movedAxis = -1;
  TermId movedCounter = kNoTerm;
};

std::vector<double> termsAt(const Standpoint& point, const journal::Captured& launch, const Kernel& kernel) {
  std::vector<double> values;
  for (const IndexTerm& term : kernel.indices.terms) {
    const auto sideOf = [&](const journal::Sizes& range) {
      return term.index < std::ssize(range) ? static_cast<double>(range[term.index]) : 1;
    };
    const auto operand = [&](TermId id) { return id == kNoTerm ? 0 : values[id]; };
    const double group = std::floor(sideOf(launch.global) / sideOf(launch.local) / 2);
    const double step = term.index == point.movedAxis ? 1 : 0;
    switch (term.op) {
      case IndexOp::Constant: values.push_back(term.value); break;
      case IndexOp::Argument:
        values.push_back(numberIn(launch, kernel, term.index, static_cast<std::size_t>(term.value)));
        break;
      case IndexOp::GlobalSize: values.push_back(sideOf(launch.global)); break;
      case IndexOp::LocalSize: values.push_back(sideOf(launch.local)); break;
      case IndexOp::GroupCount: values.push_back(sideOf(launch.global) / sideOf(launch.local)); break;
      case IndexOp::GlobalId: values.push_back(group * sideOf(launch.local) + step); break;
      case IndexOp::LocalId: values.push_back(step); break;
      case IndexOp::GroupId: values.push_back(group); break;
      case IndexOp::Counter: values.push_back(std::ssize(values) == point.movedCounter ? 1 : 0); break;
      case IndexOp::Data: values.push_back(0); break;
      default: values.push_back(applyIndexOp(term.op, operand(term.a), operand(term.b), operand(term.c)));
    }
  }
  return values;
}

// In bytes: how far its accesses move with each id, and with each round of a loop.
std::set<std::size_t> stridesIn(std::size_t argument, const journal::Captured& launch, const Kernel& kernel) {
  std::vector<const IndexedAccess*> accesses;
  std::vector<Standpoint> neighbours{{0}, {1}};
  for (const IndexedAccess& access : kernel.indices.accesses) {
    if (access.memory != static_cast<int>(argument)) continue;
    accesses.push_back(&access);
    for (const IndexLoop& loop : access.loops) {
      if (std::ranges::count(neighbours, loop.counter, &Standpoint::movedCounter) == 0)
        neighbours.push_back({.movedCounter = loop.counter});
    }
  }
  const std::vector<double> middle = termsAt({}, launch, kernel);
  std::set<std::size_t> strides;
  for (const Standpoint& neighbour : neighbours) {
    const std::vector<double> moved = termsAt(neighbour, launch, kernel);
    for (const IndexedAccess* access : accesses) {
      const double stride = std::abs(moved[access->offset] - middle[access->offset]);
      if (stride >= 1 && stride < static_cast<double>(limits::kPlanBytes))
        strides.insert(static_cast<std::size_t>(stride));
    }
  }
  return strides;
}

std::optional<PictureInBuffer> pictureByStrides(const std::set<std::size_t>& strides, const Element& element,
                                                std::size_t bytes, std::size_t itemsAcross) {
  // A row is long enough for most of the work-items that run along it.
  const auto row =
      strides.lower_bound(std::max(kLeastWidth, std::min<std::size_t>(itemsAcross / 2, 64)) * element.size);
  if (row == strides.end() || row == strides.begin() || *row % element.size != 0) return std::nullopt;
  const std::size_t numbers = *row / element.size;
  const auto stepsBy = [&](std::size_t channels) {
    return element.lanes == 1 && strides.contains(channels * element.size) && numbers % channels == 0;
  };
  int channels = 1;
  if (stepsBy(4)) channels = 4;
  if (stepsBy(3)) channels = 3;
  return PictureInBuffer{{numbers / channels, (bytes + *row - 1) / *row}, channels};
}

std::optional<PictureInBuffer> pictureOfSize(const Extent& extent, const Element& element, std::size_t bytes) {
  for (const int channels : {1, 3, 4}) {
    if (extent.count() * channels * element.size == bytes && (channels == 1 || element.lanes == 1))
      return PictureInBuffer{extent, channels};
  }
  return std::nullopt;
}

Extent extentNamed(const journal::Captured& launch, const Kernel& kernel, const Guesses& guesses) {
  Extent extent{0, 0};
  for (std::size_t i = 0; i < kernel.arguments.size(); ++i) {
    const std::vector<NumberGuess>& numbers = guesses.arguments[i].numbers;
    if (kernel.arguments[i].kind != ArgumentKind::Value || numbers.size() != 1) continue;
    const double value = numberIn(launch, kernel, i, 0);
    if (!(value >= 1 && value <= limits::kPictureSide)) continue;
    if (numbers[0].plainRole() == Role::Width) extent.width = static_cast<std::size_t>(value);
    if (numbers[0].plainRole() == Role::Height) extent.height = static_cast<std::size_t>(value);
  }
  return extent;
}

// Libraries pass the length of a row straight after its buffer.
std::optional<PictureInBuffer> pictureByNextArgument(std::size_t argument, const journal::Captured& launch,
                                                     const Kernel& kernel, const Element& element, std::size_t bytes,
                                                     std::size_t namedWidth) {
  if (argument + 1 == kernel.arguments.size()) return std::nullopt;
  const Argument& next = kernel.arguments[argument + 1];
  const auto namesIt = [&](const char* word) { return lowered(next.name).find(word) != std::string::npos; };
  if (next.kind != ArgumentKind::Value || std::ranges::none_of(std::array{"step", "stride", "pitch"}, namesIt))
    return std::nullopt;
  const double step = numberIn(launch, kernel, argument + 1, 0);
  // It counts what the pointer is declared to point to, which may be bytes that the kernel casts.
  const double rowBytes = step * static_cast<double>(kernel.arguments[argument].element.size);
  if (!(step >= kLeastWidth && rowBytes <= static_cast<double>(bytes))) return std::nullopt;
  const auto row = static_cast<std::size_t>(rowBytes);
  if (row % element.size != 0) return std::nullopt;
  const std::size_t numbers = row / element.size;
  const bool hasChannels = element.lanes == 1 && (numbers == 3 * namedWidth || numbers == 4 * namedWidth);
  const std::size_t channels = hasChannels ? numbers / namedWidth : 1;
  return PictureInBuffer{{numbers / channels, (bytes + row - 1) / row}, static_cast<int>(channels)};
}

}  // namespace

std::optional<PictureInBuffer> pictureIn(std::size_t argument, const journal::Captured& launch, const Kernel& kernel,
                                         const Guesses& guesses) {
  const MemoryGuess& guess = guesses.arguments[argument].memory;
  const Element& element = guess.element;
  const std::size_t bytes = launch.memories[launch.arguments[argument].memory].bytes;
  if (element.lanes > 4 || (element.isStruct() && !guess.isPixelStruct)) return std::nullopt;
  Element pixel = element;
  if (element.isStruct()) pixel.lanes = static_cast<int>(element.fields.size());
  std::optional<PictureInBuffer> picture;
  if (launch.global.size() > 1)
    picture = pictureByStrides(stridesIn(argument, launch, kernel), pixel, bytes, launch.global[0]);
  const Extent named = extentNamed(launch, kernel, guesses);
  if (!picture) picture = pictureByNextArgument(argument, launch, kernel, pixel, bytes, named.width);
  if (!picture) picture = pictureOfSize(named, pixel, bytes);
  if (!picture && launch.global.size() == 2)
    picture = pictureOfSize({launch.global[0], launch.global[1]}, pixel, bytes);
  const bool isPossible = picture && picture->extent.height > 1 && picture->extent.count() <= limits::kPicturePixels &&
                          std::max(picture->extent.width, picture->extent.height) <= limits::kPictureSide;
  return isPossible ? picture : std::nullopt;
}

}  // namespace kiln
