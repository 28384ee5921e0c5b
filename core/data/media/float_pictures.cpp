// Portable float maps (.pfm) and Radiance pictures (.hdr).
#include <QtEndian>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <sstream>

#include "core/base/model/text.h"
#include "core/data/media/formats.h"

namespace kiln::formats {
namespace {

using Rgbe = std::array<std::uint8_t, 4>;  // three mantissas and their shared exponent
constexpr int kExponentBias = 128;

std::uint8_t takeByte(std::string_view& rest) {
  if (rest.empty()) throw truncated();
  const auto byte = static_cast<std::uint8_t>(rest.front());
  rest.remove_prefix(1);
  return byte;
}

// Each of the four bytes of a row's pixels is packed by itself.
void takePackedRow(std::string_view& rest, std::vector<Rgbe>& row) {
  constexpr std::size_t kLongestLiteral = 128;
  rest.remove_prefix(sizeof(Rgbe));
  for (std::size_t part = 0; part < sizeof(Rgbe); ++part) {
    for (std::size_t x = 0; x < row.size();) {
      const std::size_t code = takeByte(rest);
      const bool isRun = code > kLongestLiteral;
      const std::size_t end = x + (isRun ? code - kLongestLiteral : code);
      if (end == x || end > row.size()) throw Error("its Radiance data is damaged");
      const std::uint8_t repeated = isRun ? takeByte(rest) : 0;
      for (; x < end; ++x) row[x].at(part) = isRun ? repeated : takeByte(rest);
    }
  }
}

void takeRow(std::string_view& rest, std::vector<Rgbe>& row) {
  const std::array<char, 4> packedStart{2, 2, static_cast<char>(row.size() >> 8), static_cast<char>(row.size())};
  if (row.size() >= 8 && rest.starts_with(std::string_view(packedStart.data(), packedStart.size())))
    return takePackedRow(rest, row);
  for (Rgbe& pixel : row) {
    for (std::uint8_t& byte : pixel) byte = takeByte(rest);
  }
}

// Gray becomes three equal channels, and 8- and 16-bit levels become fractions of white.
float lightAt(const Array& picture, std::size_t pixel, int channel) {
  const Element& element = picture.shape.element;
  const double white = element.scalar == Scalar::UChar ? 255 : element.scalar == Scalar::UShort ? 65535 : 1;
  if (element.lanes == 2 && channel == 2) return 0;
  return static_cast<float>(picture.at(pixel, element.lanes == 1 ? 0 : channel) / white);
}

void noteLostAlpha(const Array& picture, Notes& notes) {
  if (picture.shape.element.lanes == 4) notes.emplace_back("This format has no alpha, so that was left out.");
}

}  // namespace

Array readPfm(std::string_view bytes) {
  constexpr std::size_t kLongestHeader = 256;
  std::istringstream header{std::string(bytes.substr(0, kLongestHeader))};
  header.imbue(std::locale::classic());
  std::string kind;
  Extent size;
  double scale = 0;  // only its sign counts: negative for little-endian
  if (!(header >> kind >> size.width >> size.height >> scale) || header.eof()) throw Error("its PFM header is damaged");
  bytes.remove_prefix(static_cast<std::size_t>(header.tellg()) + 1);
  const int lanes = kind == "PF" ? 3 : 1;
  checkPictureSize(size);
  const std::size_t inRow = size.width * lanes;
  if (bytes.size() < inRow * size.height * sizeof(float)) throw truncated();
  // A header whose lines end in CR LF leaves one byte over.
  if (bytes.size() == inRow * size.height * sizeof(float) + 1) bytes.remove_prefix(1);
  Array picture = blankPicture(Scalar::Float, lanes, size);
  for (std::size_t y = 0; y < size.height; ++y) {
    const char* from = bytes.data() + (size.height - 1 - y) * inRow * sizeof(float);  // the bottom row comes first
    float* to = picture.bytes.writableAs<float>() + y * inRow;
    (scale < 0 ? qFromLittleEndian<float>(from, static_cast<qsizetype>(inRow), to)
               : qFromBigEndian<float>(from, static_cast<qsizetype>(inRow), to));
  }
  return picture;
}

std::string pfmBytes(const Array& picture, Notes& notes) {
  noteLostAlpha(picture, notes);
  const auto [width, height, depth] = picture.shape.extent;
  const int lanes = picture.shape.element.lanes == 1 ? 1 : 3;
  std::string bytes =
      (lanes == 1 ? "Pf\n" : "PF\n") + std::to_string(width) + " " + std::to_string(height) + "\n-1.0\n";
  for (std::size_t y = height; y-- > 0;) {
    for (std::size_t i = 0; i < width * lanes; ++i) {
      const float value = lightAt(picture, y * width + i / lanes, static_cast<int>(i % lanes));
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
  }
  return bytes;
}

Array readRadiance(std::string_view bytes) {
  const std::size_t headerEnd = bytes.find("\n\n");
  const std::size_t sizeEnd = headerEnd == std::string_view::npos ? headerEnd : bytes.find('\n', headerEnd + 2);
  if (sizeEnd == std::string_view::npos) throw truncated();
  if (bytes.substr(0, headerEnd).find("xyze") != std::string_view::npos) throw Error("its colours are XYZ, not RGB");
  std::istringstream line{std::string(bytes.substr(headerEnd, sizeEnd - headerEnd))};
  std::string down;
  std::string across;
  Extent size;
  if (!(line >> down >> size.height >> across >> size.width)) throw Error("its Radiance header is damaged");
  if ((down != "-Y" && down != "+Y") || across != "+X") throw Error("its rows run in an order that Kiln does not read");
  bytes.remove_prefix(sizeEnd + 1);

  Array picture = blankPicture(Scalar::Float, 3, size);
  std::vector<Rgbe> row(size.width);
  for (std::size_t y = 0; y < size.height; ++y) {
    takeRow(bytes, row);
    float* to = picture.bytes.writableAs<float>() + 3 * size.width * (down == "-Y" ? y : size.height - 1 - y);
    for (const auto& [red, green, blue, exponent] : row) {
      const float unit = exponent == 0 ? 0 : std::ldexp(1.0F, exponent - kExponentBias - 8);
      for (const std::uint8_t mantissa : {red, green, blue}) *to++ = unit * static_cast<float>(mantissa);
    }
  }
  return picture;
}

std::string radianceBytes(const Array& picture, Notes& notes) {
  noteLostAlpha(picture, notes);
  const Extent& size = picture.shape.extent;
  std::string bytes = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y " + std::to_string(size.height) + " +X " +
                      std::to_string(size.width) + "\n";
  constexpr float kLeast = 1e-32F;
  constexpr float kMost = 1e38F;
  bool isClamped = false;
  for (std::size_t pixel = 0; pixel < size.count(); ++pixel) {
    std::array<float, 3> light{};
    for (int channel = 0; channel < 3; ++channel) {
      const float value = lightAt(picture, pixel, channel);
      light.at(channel) = value > 0 ? std::min(value, kMost) : 0;
      isClamped |= light.at(channel) != value;
    }
    const float brightest = std::ranges::max(light);
    int exponent = 0;
    std::frexp(brightest, &exponent);
    for (const float value : light)
      bytes += static_cast<char>(brightest < kLeast ? 0 : static_cast<int>(std::ldexp(value, 8 - exponent)));
    bytes += static_cast<char>(brightest < kLeast ? 0 : exponent + kExponentBias);
  }
  if (isClamped) notes.emplace_back("This format holds no negative number, NaN or infinity. A .pfm file does.");
  return bytes;
}

}  // namespace kiln::formats
