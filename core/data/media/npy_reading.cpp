#include <QIODevice>
#include <QtEndian>
#include <algorithm>
#include <charconv>
#include <cstring>

#include "core/base/model/limits.h"
#include "core/base/model/text.h"
#include "core/data/media/formats.h"

namespace kiln::formats {
namespace {

constexpr std::size_t kHeaderBytes = 1 << 20;
constexpr std::size_t kStructBytes = 1 << 24;
constexpr std::size_t kStructFields = 1 << 16;
constexpr int kMostBrackets = 32;
constexpr std::size_t kMostAxes = 32;

Error damagedHeader() { return Error("its .npy header is damaged"); }

// A Python literal: a word, a string, or brackets of any kind. A dictionary's keys and values alternate.
struct Literal {
  std::string text;
  std::vector<Literal> items;

  const Literal& entry(std::string_view key) const {
    for (std::size_t i = 0; i + 1 < items.size(); i += 2) {
      if (items[i].text == key) return items[i + 1];
    }
    throw damagedHeader();
  }
};

// Skips blanks and separators, and returns the character that follows them.
char peekNext(std::string_view& rest) {
  const std::size_t next = rest.find_first_not_of(" \t\r\n,:");
  if (next == std::string_view::npos) throw damagedHeader();
  rest.remove_prefix(next);
  return rest.front();
}

Literal takeLiteral(std::string_view& rest, int depth = 0) {
  constexpr std::string_view kOpening = "([{";
  constexpr std::string_view kClosing = ")]}";
  if (depth > kMostBrackets) throw damagedHeader();
  const char first = peekNext(rest);
  Literal literal;
  if (const std::size_t bracket = kOpening.find(first); bracket != std::string_view::npos) {
    rest.remove_prefix(1);
    while (peekNext(rest) != kClosing[bracket]) literal.items.push_back(takeLiteral(rest, depth + 1));
    rest.remove_prefix(1);
    return literal;
  }
  const bool quoted = first == '\'' || first == '"';
  const std::size_t end = quoted ? rest.find(first, 1) : rest.find_first_of(" ,:)]}");
  if (end == 0 || end == std::string_view::npos) throw damagedHeader();
  const std::size_t quoteLength = quoted ? 1 : 0;
  literal.text = rest.substr(quoteLength, end - quoteLength);
  rest.remove_prefix(end + quoteLength);
  return literal;
}

std::size_t countIn(std::string_view text) {
  std::size_t count = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), count).ec != std::errc()) throw damagedHeader();
  return count;
}

// The product of a shape's sides and `unit`.
std::size_t volumeOf(const Literal& shape, std::size_t unit, std::size_t limit) {
  std::size_t volume = unit;
  for (const Literal& side : shape.items) {
    const bool overflowed = __builtin_mul_overflow(volume, countIn(side.text), &volume);
    if (overflowed || volume > limit) throw Error("its header claims more than the limit of " + formatBytes(limit));
  }
  return volume;
}

// NumPy's description of one element, flattened.
struct Dtype {
  std::vector<Field> fields;
  std::vector<Field> bigEndian;
  std::size_t size = 0;

  // Appends `count` values of a plain type such as "<f4", or of a list of (name, type, shape).
  void add(const Literal& type, const std::string& name, std::size_t count) {
    if (count == 0) throw damagedHeader();
    if (type.items.empty()) {
      addPlain(type.text, name, count);
      return;
    }
    for (std::size_t i = 0; i < count; ++i) {
      std::string prefix = name;
      if (count > 1) prefix += "[" + std::to_string(i) + "]";
      if (!name.empty()) prefix += ".";
      for (const Literal& member : type.items) addMember(member.items, prefix);
    }
  }

  void addMember(const std::vector<Literal>& member, const std::string& prefix) {
    if (member.size() < 2) throw damagedHeader();
    const std::size_t count = member.size() > 2 ? volumeOf(member[2], 1, kStructBytes) : 1;
    add(member[1], prefix + member[0].text, count);
  }

  void addPlain(const std::string& type, const std::string& name, std::size_t count) {
    if (type.size() < 2) throw damagedHeader();
    std::string code = type == "|b1" ? "u1" : type.substr(1);
    if (code == "c8" || code == "c16") {
      code = code == "c8" ? "f4" : "f8";
      count *= 2;
    }
    const bool isPadding = code[0] == 'V';
    if (isPadding) {
      size += std::clamp<std::size_t>(countIn(code.substr(1)), 1, kStructBytes) * count;
    } else {
      const auto* known = std::ranges::find(kNpyTypeCodes, code);
      if (known == kNpyTypeCodes.end()) {
        throw Error("OpenCL has no type like its '" + type + "'. Save integers, floats, complex numbers or booleans");
      }
      const auto scalar = static_cast<Scalar>(known - kNpyTypeCodes.begin());
      fields.push_back({name, scalar, static_cast<int>(count), size});
      if (type[0] == '>') bigEndian.push_back(fields.back());
      size += sizeOf(scalar) * count;
    }
    if (size > kStructBytes || fields.size() > kStructFields) throw Error("its structured type is too large");
  }
};

ArrayShape shapeFor(const Dtype& type, bool structured, const std::vector<std::size_t>& sides, std::size_t count) {
  // Opaque records, such as "|V16", are only bytes.
  if (type.fields.empty()) return {Element::tight(Scalar::UChar), {count * type.size}, false};
  if (structured) return {{Scalar::Float, 1, type.size, type.fields}, {count}, false};
  return shapeOfAxes(Element::tight(type.fields.front().scalar, type.fields.front().lanes), sides);
}

void swapByteOrder(Blob& bytes, const Field& field, std::size_t elementBytes) {
  const std::size_t width = sizeOf(field.scalar);
  for (std::size_t at = field.offset; at < bytes.size(); at += elementBytes) {
    for (int lane = 0; lane < field.lanes; ++lane) {
      std::byte* value = bytes.writable() + at + lane * width;
      std::reverse(value, value + width);
    }
  }
}

// In Fortran's order, the first axis runs fastest.
Blob fromFortranOrder(const Blob& stored, const std::vector<std::size_t>& sides, std::size_t unit) {
  Blob result = Blob::zeros(stored.size());
  for (std::size_t i = 0; i < stored.size() / unit; ++i) {
    std::size_t rest = i;
    std::size_t place = 0;
    for (const std::size_t side : sides) {
      place = place * side + rest % side;
      rest /= side;
    }
    std::memcpy(result.writable() + place * unit, stored.data() + i * unit, unit);
  }
  return result;
}

// Version 2 widened the header's length from 16 bits to 32, and version 3 made its text UTF-8.
Literal readHeader(QIODevice& file) {
  const QByteArray start = file.read(8);
  if (start.size() < 8) throw truncated();
  const int version = static_cast<uchar>(start[6]);
  if (version < 1 || version > 3) throw Error("it is in version " + std::to_string(version) + " of the .npy format");
  const QByteArray lengthBytes = file.read(version == 1 ? 2 : 4).leftJustified(4, '\0');
  const std::size_t length = qFromLittleEndian<quint32>(lengthBytes.constData());
  if (length > kHeaderBytes) throw damagedHeader();
  const QByteArray bytes = file.read(static_cast<qint64>(length));
  if (length == 0 || static_cast<std::size_t>(bytes.size()) < length) throw truncated();
  const std::string text = (version == 3 ? QString::fromUtf8(bytes) : QString::fromLatin1(bytes)).toStdString();
  std::string_view rest = text;
  return takeLiteral(rest);
}

}  // namespace

ArrayShape shapeOfAxes(const Element& element, std::vector<std::size_t> axes) {
  if (axes.size() < 2) return {element, {axes.empty() ? 1 : axes[0]}, false};

  const std::size_t last = axes.back();
  const bool isVectorWidth = element.lanes == 1 && (last <= 4 || last == 8 || last == 16);
  // Too many short rows for a picture are what a list of vectors looks like.
  const bool tooTall = axes[0] > limits::kPictureSide;
  const bool vectors = isVectorWidth && (axes.size() > 2 || tooTall);
  const Element whole = vectors ? Element::tight(element.scalar, static_cast<int>(last)) : element;
  if (vectors) axes.pop_back();
  // A batch of volumes is one deeper volume.
  for (; axes.size() > 3; axes.erase(axes.begin())) axes[1] *= axes[0];
  const Extent extent{axes.back(), axes.size() > 1 ? axes[axes.size() - 2] : 1, axes.size() == 3 ? axes[0] : 1};
  // What is too long for a picture is still a list, and its axes tell the kernel's sides.
  const bool fitsAPicture = std::ranges::max(axes) <= limits::kPictureSide && extent.count() <= limits::kPicturePixels;
  if (axes.size() == 1 || !fitsAPicture) return {whole, {extent.count()}, false};
  return {whole, extent};
}

Array readNpy(QIODevice& file) {
  const Literal header = readHeader(file);
  Dtype type;
  type.add(header.entry("descr"), "", 1);
  const bool structured = !header.entry("descr").items.empty();

  const std::size_t size = volumeOf(header.entry("shape"), type.size, limits::kPlanBytes);
  if (size == 0) throw Error("the array is empty");
  if (static_cast<std::size_t>(file.bytesAvailable()) < size) throw truncated();
  std::vector<std::size_t> sides;
  for (const Literal& side : header.entry("shape").items) sides.push_back(countIn(side.text));
  if (sides.size() > kMostAxes) throw damagedHeader();

  Array array = Array::zeros(shapeFor(type, structured, sides, size / type.size));
  const auto wanted = static_cast<qint64>(size);
  if (file.read(array.bytes.writableAs<char>(), wanted) != wanted) throw truncated();
  for (const Field& field : type.bigEndian) swapByteOrder(array.bytes, field, type.size);
  if (header.entry("fortran_order").text == "True") array.bytes = fromFortranOrder(array.bytes, sides, type.size);
  array.axes = sides;
  return array;
}

}  // namespace kiln::formats
