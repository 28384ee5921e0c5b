#include "core/data/media/built_in.h"

#include <QFile>
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <numbers>
#include <random>

#include "core/base/model/preset.h"
#include "core/base/model/text.h"
#include "core/data/media/formats.h"
#include "core/data/media/media.h"

namespace kiln {
namespace {

using Rgb = std::array<double, 3>;
using Pattern = std::function<Rgb(double x, double y)>;

Rgb grayOf(double value) { return {value, value, value}; }

Array drawPattern(Extent size, const Pattern& colorAt) {
  Array picture = formats::blankPicture(Scalar::UChar, 3, size);
  auto* to = picture.bytes.writableAs<std::uint8_t>();
  for (std::size_t row = 0; row < size.height * size.depth; ++row) {
    for (std::size_t x = 0; x < size.width; ++x) {
      for (const double value : colorAt(static_cast<double>(x), static_cast<double>(row % size.height))) {
        *to++ = std::lround(value * 255);
      }
    }
  }
  return picture;
}

// The largest part of the middle that has the proportions of `size`.
Array croppedLike(const Array& picture, Extent size) {
  const Extent whole = picture.shape.extent;
  ArrayShape shape = picture.shape;
  shape.extent.width = std::clamp<std::size_t>(whole.height * size.width / size.height, 1, whole.width);
  shape.extent.height = std::clamp<std::size_t>(whole.width * size.height / size.width, 1, whole.height);
  Array part = Array::zeros(shape);
  const std::size_t top = (whole.height - shape.extent.height) / 2;
  const std::size_t left = (whole.width - shape.extent.width) / 2;
  const std::size_t corner = top * whole.width + left;
  const std::size_t rowBytes = shape.extent.width * shape.element.size;
  for (std::size_t y = 0; y < shape.extent.height; ++y) {
    std::memcpy(part.bytes.writable() + y * rowBytes,
                picture.bytes.data() + (corner + y * whole.width) * shape.element.size, rowBytes);
  }
  return part;
}

Array drawNoise(const std::string& name, Extent size) {
  std::uint64_t seed = 0;
  if (const std::size_t slash = name.find('/'); slash != std::string::npos) {
    const auto [end, error] = std::from_chars(name.data() + slash + 1, name.data() + name.size(), seed);
    if (error != std::errc() || *end != '\0') throw Error("the seed must be a whole number, as in kiln:noise/7");
  }
  // The standard fixes this engine's output, unlike that of its distributions.
  std::mt19937_64 random(seed);
  const auto next = [&] { return static_cast<double>(random() >> 56) / 255; };
  return drawPattern(size, [&](double, double) { return Rgb{next(), next(), next()}; });
}

Array readPhotograph(const std::string& name) {
  QFile file(QString::fromStdString(":/kiln/images/" + name + ".png"));
  if (!file.open(QIODevice::ReadOnly)) throw Error("it is missing from this build of Kiln");
  return formats::readWithQt(file).value();
}

// Empty for an unknown name.
Pattern patternNamed(const std::string& name, double width, double height) {
  const double middleX = std::floor(width / 2);
  const double middleY = std::floor(height / 2);
  if (name == "checker") {
    const double side = std::max(1.0, std::floor(std::min(width, height) / 8));
    return
        [=](double x, double y) { return grayOf((static_cast<int>(x / side) + static_cast<int>(y / side) + 1) % 2); };
  }
  if (name == "gradient") return [=](double x, double) { return grayOf(x / std::max(1.0, width - 1)); };
  if (name == "bars") {
    static constexpr std::array<Rgb, 8> kBars{
        {{1, 1, 1}, {1, 1, 0}, {0, 1, 1}, {0, 1, 0}, {1, 0, 1}, {1, 0, 0}, {0, 0, 1}, {0, 0, 0}}};
    return [=](double x, double) { return kBars.at(static_cast<int>(x * 8 / width)); };
  }
  if (name == "zoneplate") {
    // The rings reach one cycle in two pixels at the ends of the longer side.
    return [=](double x, double y) {
      const double radius = std::hypot(x - middleX, y - middleY);
      return grayOf(0.5 + 0.5 * std::cos(std::numbers::pi * radius * radius / std::max(width, height)));
    };
  }
  if (name == "impulse") return [=](double x, double y) { return grayOf(x == middleX && y == middleY ? 1 : 0); };
  return {};
}

std::optional<Array> drawNamed(const std::string& name, std::optional<Extent> wanted) {
  const Extent size = wanted.value_or(Extent{960, 540});
  formats::checkPictureSize(size);
  if (name == "coffee" || name == "chelsea") {
    const Array photograph = readPhotograph(name);
    return wanted ? resample(croppedLike(photograph, size), size) : photograph;
  }
  if (name == "noise" || name.starts_with("noise/")) return drawNoise(name, size);
  const Pattern pattern = patternNamed(name, static_cast<double>(size.width), static_cast<double>(size.height));
  if (!pattern) return std::nullopt;
  return drawPattern(size, pattern);
}

}  // namespace

std::vector<BuiltInPicture> builtInPictures() {
  return {{"kiln:coffee", "Coffee"},        {"kiln:chelsea", "Chelsea the cat"},
          {"kiln:checker", "Checkerboard"}, {"kiln:gradient", "Gradient"},
          {"kiln:bars", "Colour bars"},     {"kiln:zoneplate", "Zone plate"},
          {"kiln:impulse", "Impulse"},      {"kiln:noise", "Noise"}};
}

Array drawBuiltIn(const std::string& path, std::optional<Extent> size) {
  try {
    if (path.starts_with(kBuiltInPrefix)) {
      if (auto picture = drawNamed(path.substr(kBuiltInPrefix.size()), size)) return *std::move(picture);
    }
  } catch (const Error& cause) {
    throw Error("Cannot draw " + path + ": " + cause.what() + ".");
  }
  std::vector<std::string> known;
  for (const BuiltInPicture& picture : builtInPictures()) known.push_back(picture.path);
  throw Error("There is no built-in picture '" + path + "'." + suggestion(path, known));
}

Array builtInPicture(const std::string& path, Extent size) { return drawBuiltIn(path, size); }

}  // namespace kiln
