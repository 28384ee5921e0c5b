#include "core/data/display/display.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

#include "core/base/model/error.h"
#include "core/base/model/strips.h"

namespace kiln {
namespace {

static_assert(std::endian::native == std::endian::little, "Pixels are handled as words with red in the lowest byte.");
constexpr std::uint32_t kOpaque = 0xFF000000;
constexpr std::uint32_t kMagenta = 0xFFFF00FF;
constexpr std::uint32_t kCyan = 0xFFFFFF00;

// The comparisons are in the order that makes NaN zero.
template <class T>
std::uint32_t level(T value) {
  if constexpr (std::is_integral_v<T>) {
    return value;
  } else {
    T scaled = value * 255 + T{0.5};
    scaled = scaled > 0 ? scaled : 0;
    return static_cast<int>(scaled < 255 ? scaled : 255);
  }
}

// Without F16C, converting a half is a library call.
const auto kHalfLevels = [] {
  std::array<std::uint8_t, 65536> levels{};
  for (std::size_t bits = 0; bits < levels.size(); ++bits) {
    levels[bits] = level(static_cast<float>(std::bit_cast<Half>(static_cast<std::uint16_t>(bits))));
  }
  return levels;
}();

std::uint32_t level(Half value) { return kHalfLevels[std::bit_cast<std::uint16_t>(value)]; }

template <int Lanes, int Stride, class T>
void copyLevels(const T* __restrict from, std::size_t count, std::uint32_t* __restrict to) {
  if constexpr (Lanes == 4) {
    auto* __restrict bytes = reinterpret_cast<std::uint8_t*>(to);
    for (std::size_t i = 0; i < count * 4; ++i) bytes[i] = level(from[i]);
  } else if constexpr (Lanes == 1) {
    for (std::size_t i = 0; i < count; ++i) to[i] = level(from[i]) * 0x010101 | kOpaque;
  } else if constexpr (Stride == 4) {
    copyLevels<4, 4>(from, count, to);
    for (std::size_t i = 0; i < count; ++i) to[i] |= kOpaque;
  } else {
    // Triples do not vectorise, so a run of them is converted as plain numbers and then spread out.
    constexpr std::size_t kRun = 1024;
    std::array<std::uint8_t, kRun * 3 + 1> levels{};
    for (std::size_t start = 0; start < count; start += kRun) {
      const std::size_t run = std::min(kRun, count - start);
      for (std::size_t i = 0; i < run * 3; ++i) levels[i] = level(from[start * 3 + i]);
      for (std::size_t i = 0; i < run; ++i) {
        std::uint32_t pixel = 0;
        std::memcpy(&pixel, &levels[i * 3], 4);
        to[start + i] = pixel | kOpaque;
      }
    }
  }
}

// The bits that any, and all, of a picture's pixels have. Several threads may add to it.
struct AlphaSurvey {
  std::atomic<std::uint32_t> any = 0;
  std::atomic<std::uint32_t> all = kOpaque;

  void add(const std::uint32_t* pixels, std::size_t count) {
    any |= std::accumulate(pixels, pixels + count, 0U, std::bit_or());
    all &= std::accumulate(pixels, pixels + count, kOpaque, std::bit_and());
  }

  void settle(Picture& picture, std::size_t count) const {
    picture.alphaIgnored = (any & kOpaque) == 0;
    picture.opaque = picture.alphaIgnored || all == kOpaque;
    if (!picture.alphaIgnored) return;
    auto* pixels = picture.pixels.writableAs<std::uint32_t>();
    for (std::size_t i = 0; i < count; ++i) pixels[i] |= kOpaque;
  }
};

template <class T>
using LevelCopy = void (*)(const T*, std::size_t, std::uint32_t*);

template <class T>
LevelCopy<T> levelCopyFor(int lanes, std::size_t stride) {
  if (lanes == 4 && stride == 4) return copyLevels<4, 4, T>;
  if (lanes == 3 && stride == 4) return copyLevels<3, 4, T>;
  if (lanes == 3 && stride == 3) return copyLevels<3, 3, T>;
  if (lanes == 1 && stride == 1) return copyLevels<1, 1, T>;
  return nullptr;
}

// The common case, in which no value needs more than a clamp. False if the element has no such loop.
template <class T>
bool paintPlain(const T* from, const Element& element, std::size_t count, Picture& picture) {
  const std::size_t stride = element.size / sizeof(T);
  const LevelCopy<T> copy = levelCopyFor<T>(element.lanes, stride);
  if (copy == nullptr) return false;
  auto* to = picture.pixels.writableAs<std::uint32_t>();
  AlphaSurvey alpha;
  inStrips(count, [&](std::size_t first, std::size_t length) {
    constexpr std::size_t kRun = 8192;  // still in the cache when it is surveyed
    for (std::size_t start = first; start < first + length; start += kRun) {
      const std::size_t run = std::min(kRun, first + length - start);
      copy(from + start * stride, run, to + start);
      alpha.add(to + start, run);
    }
  });
  alpha.settle(picture, count);
  return true;
}

using Palette = std::array<std::uint32_t, 256>;

Palette paletteOf(ColorMap map) {
  using Stops = std::vector<std::array<double, 3>>;
  Stops stops{{0, 0, 0}, {255, 255, 255}};
  if (map == ColorMap::Heat) stops = {{0, 0, 0}, {90, 15, 110}, {205, 55, 65}, {250, 160, 20}, {255, 255, 220}};
  if (map == ColorMap::Ocean) stops = {{5, 10, 40}, {25, 70, 140}, {25, 145, 160}, {120, 210, 170}, {240, 255, 235}};
  if (map == ColorMap::Diverging) stops = {{30, 70, 170}, {245, 245, 245}, {180, 25, 40}};
  Palette palette{};
  for (std::size_t i = 0; i < palette.size(); ++i) {
    const double place = static_cast<double>(i * (stops.size() - 1)) / 255;
    const std::size_t stop = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    palette[i] = kOpaque;
    for (int c = 0; c < 3; ++c) {
      const double value = std::lerp(stops[stop][c], stops[stop + 1][c], place - static_cast<double>(stop));
      palette[i] |= static_cast<std::uint32_t>(std::lround(value)) << (8 * c);
    }
  }
  return palette;
}

// A table, because `pow` on every value would cost more than most kernels.
std::uint32_t srgbLevel(double linear) {
  constexpr int kSteps = 65535;
  static const auto table = [] {
    std::vector<std::uint8_t> levels(kSteps + 1);
    for (int i = 0; i <= kSteps; ++i) {
      const double x = static_cast<double>(i) / kSteps;
      levels[i] = level(x <= 0.0031308 ? x * 12.92 : 1.055 * std::pow(x, 1 / 2.4) - 0.055);
    }
    return levels;
  }();
  if (!(linear > 0)) return 0;
  const int nearestStep = static_cast<int>(std::min(linear, 1.0) * (2 * kSteps) + 1) / 2;
  return table[nearestStep];
}

// One slice's values.
template <class T>
struct Samples {
  const T* values;
  std::size_t count;
  std::size_t stride;
  int lanes;

  double at(std::size_t pixel, int lane) const { return static_cast<double>(values[pixel * stride + lane]); }

  // Of the finite values. A constant picture's range reaches to zero, so that it is never empty.
  ValueRange range(int firstLane, int laneCount) const {
    ValueRange found{std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest()};
    for (std::size_t i = 0; i < count; ++i) {
      for (int lane = firstLane; lane < firstLane + laneCount; ++lane) {
        const double value = at(i, lane);
        if (std::isfinite(value)) found = {std::min(found.low, value), std::max(found.high, value)};
      }
    }
    if (found.low == found.high) found = {std::min(found.low, 0.0), std::max(found.high, 0.0)};
    return found.low < found.high ? found : ValueRange{};
  }
};

template <class T>
void markInvalid(const Samples<T>& samples, int firstLane, int laneCount, std::uint32_t* to) {
  for (std::size_t i = 0; i < samples.count; ++i) {
    bool nan = false;
    bool infinite = false;
    for (int lane = firstLane; lane < firstLane + laneCount; ++lane) {
      nan |= std::isnan(samples.at(i, lane));
      infinite |= std::isinf(samples.at(i, lane));
    }
    if (nan || infinite) to[i] = nan ? kMagenta : kCyan;
  }
}

// Turns a value into a level from 0 to 255.
class ToneCurve {
public:
  // The range is halved, so that the span of two huge doubles stays finite.
  ToneCurve(ValueRange range, const View& view) : halfLow_(range.low / 2), srgb_(view.srgb) {
    const double halfSpan = range.high / 2 - halfLow_;
    gain_ = std::exp2(view.exposure) / (halfSpan == 0 ? std::numeric_limits<double>::min() : halfSpan);
  }

  std::uint32_t operator()(double value) const {
    const double share = (value / 2 - halfLow_) * gain_;
    return srgb_ ? srgbLevel(share) : level(share);
  }

private:
  double halfLow_;
  double gain_;
  bool srgb_;
};

// Integers this wide seldom fill their type, so they are stretched over the values that they have.
template <class T>
constexpr bool kIsWideInteger = std::is_integral_v<T> && sizeof(T) > 2;

template <class T>
constexpr double fullScaleOf() {
  if constexpr (std::is_integral_v<T>) return static_cast<double>(std::numeric_limits<T>::max());
  return 1;
}

template <class T>
void paintColors(const Samples<T>& samples, const ToneCurve tone, std::uint32_t* to) {
  const bool hasBlue = samples.lanes >= 3;
  const bool hasAlpha = samples.lanes >= 4;
  const double fullAlpha = kIsWideInteger<T> && hasAlpha ? samples.range(3, 1).high : fullScaleOf<T>();
  const double alphaGain = 1 / fullAlpha;
  for (std::size_t i = 0; i < samples.count; ++i) {
    const std::uint32_t red = tone(samples.at(i, 0));
    const std::uint32_t green = tone(samples.at(i, 1));
    const std::uint32_t blue = hasBlue ? tone(samples.at(i, 2)) : 0;
    const std::uint32_t alpha = hasAlpha ? level(samples.at(i, 3) * alphaGain) : 255;
    to[i] = red | green << 8 | blue << 16 | alpha << 24;
  }
}

template <class T>
void paint(const Samples<T>& samples, const View& view, Picture& picture) {
  auto* to = picture.pixels.writableAs<std::uint32_t>();
  const Palette palette = paletteOf(view.colorMap);
  const bool isolated = view.channel != Channel::All;
  // A gray picture's one lane stands for red, green and blue alike.
  const bool gray = samples.lanes == 1 && view.channel != Channel::Alpha;
  const int firstLane = isolated && !gray ? static_cast<int>(view.channel) - 1 : 0;
  const int colorLanes = isolated ? 1 : std::min(samples.lanes, 3);
  if (firstLane >= samples.lanes) {
    std::fill_n(to, samples.count, view.channel == Channel::Alpha ? palette.back() : palette.front());
    return;
  }

  const bool measured = view.autoRange || (kIsWideInteger<T> && !view.range);
  const ValueRange usualRange{0, fullScaleOf<T>()};
  picture.range = measured ? samples.range(firstLane, colorLanes) : view.range.value_or(usualRange);
  const ToneCurve tone(picture.range, view);
  if (colorLanes == 1) {
    for (std::size_t i = 0; i < samples.count; ++i) to[i] = palette[tone(samples.at(i, firstLane))];
  } else {
    paintColors(samples, tone, to);
  }

  AlphaSurvey alpha;
  alpha.add(to, samples.count);
  alpha.settle(picture, samples.count);
  if constexpr (!std::is_integral_v<T>) {
    const int shownLanes = isolated ? 1 : std::min(samples.lanes, 4);
    if (view.markInvalid) markInvalid(samples, firstLane, shownLanes, to);
  }
}

// Pixels of 8 and 16 bits are levels, whichever sign the kernel's type has.
Scalar shownScalarOf(Scalar scalar) {
  if (scalar == Scalar::Char) return Scalar::UChar;
  if (scalar == Scalar::Short) return Scalar::UShort;
  return scalar;
}

bool isPlain(const View& view, int lanes) {
  const bool ownColors = view.channel == Channel::All && (view.colorMap == ColorMap::Gray || lanes > 1);
  const bool ownTones = !view.range && !view.autoRange && view.exposure == 0 && !view.srgb;
  return ownColors && ownTones && !view.markInvalid;
}

}  // namespace

Array unpacked(const Array& array) {
  if (array.shape.packing == Packing::None || array.shape.element.size != 4) return array;
  Array result{{Element::tight(Scalar::UChar, 4), array.shape.extent, array.shape.picture}, array.bytes};
  if (array.shape.packing == Packing::Rgba) return result;
  result.bytes = Blob::zeros(array.bytes.size());
  const auto* from = array.bytes.as<std::uint32_t>();
  std::transform(from, from + array.bytes.size() / 4, result.bytes.writableAs<std::uint32_t>(),
                 [](std::uint32_t bgra) { return (bgra & 0xFF00FF00) | (bgra >> 16 & 0xFF) | (bgra & 0xFF) << 16; });
  return result;
}

Picture toPicture(const Array& array, const View& view, Blob pixels) {
  const Array source = unpacked(array);
  const Element& element = source.shape.element;
  const Extent& extent = source.shape.extent;
  if (element.isStruct()) throw Error("Structs cannot be shown as a picture. Show them as a table.");
  if (pixels.empty()) pixels = Blob::zeros(pictureBytes(source.shape));
  if (source.bytes.size() < source.shape.byteCount() || pixels.size() < pictureBytes(source.shape)) {
    throw Error("The picture's data is shorter than its size says.");
  }
  Picture picture{static_cast<int>(extent.width), static_cast<int>(extent.height), std::move(pixels)};
  if (extent.count() == 0) return picture;
  const std::size_t count = extent.width * extent.height;
  const std::size_t slice = std::min<std::size_t>(std::max(view.slice, 0), extent.depth - 1);
  const std::byte* start = source.bytes.data() + slice * count * element.size;

  withScalarType(shownScalarOf(element.scalar), [&]<class T>(T) {
    const auto* values = reinterpret_cast<const T*>(start);
    if constexpr (std::is_same_v<T, float> || std::is_same_v<T, Half> || std::is_same_v<T, std::uint8_t>) {
      if (isPlain(view, element.lanes) && paintPlain(values, element, count, picture)) {
        picture.range.high = std::is_integral_v<T> ? 255 : 1;
        return;
      }
    }
    if constexpr (!std::is_same_v<T, std::int8_t> && !std::is_same_v<T, std::int16_t>) {
      paint(Samples<T>{values, count, element.size / sizeof(T), element.lanes}, view, picture);
    }
  });
  return picture;
}

Array arrayOf(const Picture& picture) {
  const Extent extent{static_cast<std::size_t>(picture.width), static_cast<std::size_t>(picture.height)};
  return {{Element::tight(Scalar::UChar, 4), extent}, picture.pixels};
}

}  // namespace kiln
