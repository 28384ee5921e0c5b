#include "core/plan/binding/contents.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "core/base/expression/formula.h"
#include "core/base/model/data_path.h"
#include "core/base/model/error.h"
#include "core/base/model/text.h"
#include "core/plan/binding/numbers.h"

namespace kiln {
namespace {

// Calls `visit` with each index below `count`, and lets the work be stopped between short runs of them.
template <class Visit>
void forEachIndex(std::size_t count, const StopCheck& checkStop, const Visit& visit) {
  constexpr std::size_t kRun = 4096;
  for (std::size_t first = 0; first < count; first += kRun) {
    checkStop();
    const std::size_t end = std::min(count, first + kRun);
    for (std::size_t index = first; index < end; ++index) visit(index);
  }
}

// The value that stands for white or opaque in a picture of this type.
double fullScale(Scalar scalar) {
  if (isFloat(scalar)) return 1;
  return scalar == Scalar::UShort || scalar == Scalar::Short ? 65535 : 255;
}

// What a kernel's 1.0 is in storage.
double storedUnit(const Resource& resource) {
  if (!resource.normalized) return 1;
  const double white = fullScale(resource.stored.scalar);
  return isUnsigned(resource.stored.scalar) ? white : (white - 1) / 2;
}

// `value` is on the kernel's scale.
void storeNumber(std::byte* to, Scalar scalar, double value, double unit, std::string_view text = {}) {
  if (unit == 1) {
    binding::writeNumber(to, scalar, value, text);
  } else {
    writeScalar(to, scalar, value * unit);
  }
}

Array evaluatedOver(const Resource& resource, Formula& fill, const StopCheck& checkStop) {
  fill.seed(fillSeedOf(resource.name));
  double unused = 0;
  const auto variable = [&](const std::string& name) -> double& {
    const auto found = fill.variables().find(name);
    return found == fill.variables().end() ? unused : found->second;
  };
  double& index = variable("i");
  double& x = variable("x");
  double& y = variable("y");
  double& z = variable("z");
  double& channel = variable("c");

  const std::vector<Field> components = componentsOf(resource.shape.element);
  const Extent& extent = resource.shape.extent;
  const double unit = storedUnit(resource);
  Array array = Array::zeros(resource.shape);
  forEachIndex(extent.count(), checkStop, [&](std::size_t i) {
    const std::size_t row = i / extent.width;
    const std::size_t slice = row / extent.height;
    index = static_cast<double>(i);
    x = static_cast<double>(i % extent.width);
    y = static_cast<double>(row % extent.height);
    z = static_cast<double>(slice);
    std::byte* element = array.bytes.writable() + i * resource.shape.element.size;
    for (std::size_t c = 0; c < components.size(); ++c) {
      channel = static_cast<double>(c);
      storeNumber(element + components[c].offset, components[c].scalar, fill.evaluate(), unit);
    }
  });
  return array;
}

// There is a value for every number of the resource, or one for them all.
Array computeValues(const Resource& resource, const StopCheck& checkStop) {
  const Contents& contents = resource.contents;
  const std::vector<Field> components = componentsOf(resource.shape.element);
  const double unit = storedUnit(resource);
  const std::size_t elementSize = resource.shape.element.size;
  const auto constant = [&](const std::string& name) { return contents.constants.at(name); };
  Array array = Array::zeros(resource.shape);
  forEachIndex(resource.shape.extent.count(), checkStop, [&](std::size_t i) {
    std::byte* element = array.bytes.writable() + i * elementSize;
    if (i > 0 && contents.values.size() == 1) {
      std::memcpy(element, array.bytes.data(), elementSize);
      return;
    }
    for (std::size_t c = 0; c < components.size(); ++c) {
      const Scalar scalar = components[c].scalar;
      const std::string& text = contents.values[(i * components.size() + c) % contents.values.size()];
      const double value = evaluate(text, constant);
      if (unit == 1 && !binding::canHold(scalar, value, text))
        throw Error(fmt::format("{}.values holds {}, which is no {}.", resource.name, text, nameOf(scalar)));
      storeNumber(element + components[c].offset, scalar, value, unit, text);
    }
  });
  return array;
}

struct Converted {
  Array array;
  bool lossy = false;
};

// Number by number, with no regard for channels: lists, structs and volumes.
Converted convertNumbers(const Resource& resource, const Array& file, const StopCheck& checkStop) {
  const std::vector<Field> from = componentsOf(file.shape.element);
  const std::vector<Field> to = componentsOf(resource.shape.element);
  const std::size_t given = file.shape.extent.count() * from.size();
  const std::size_t wanted = resource.shape.extent.count() * to.size();
  if (given != wanted) {
    throw Error(fmt::format("{} holds {} numbers, but '{}' takes {}: {} elements of {}.", resource.contents.file, given,
                            resource.name, wanted, resource.shape.extent.count(), nameOf(resource.stored)));
  }
  const double unit = storedUnit(resource);
  Converted converted{Array::zeros(resource.shape)};
  forEachIndex(wanted, checkStop, [&](std::size_t i) {
    const Field& source = from[i % from.size()];
    const Field& target = to[i % to.size()];
    const std::byte* in = file.bytes.data() + i / from.size() * file.shape.element.size + source.offset;
    std::byte* out = converted.array.bytes.writable() + i / to.size() * resource.shape.element.size + target.offset;
    const bool areBothLong =
        sizeOf(source.scalar) == 8 && sizeOf(target.scalar) == 8 && !isFloat(source.scalar) && !isFloat(target.scalar);
    // A double would round a large 64-bit integer on its way.
    if (source.scalar == target.scalar || (areBothLong && readScalar(in, Scalar::Long) >= 0)) {
      std::memcpy(out, in, sizeOf(source.scalar));
      return;
    }
    const double value = readScalar(in, source.scalar) * unit;
    writeScalar(out, target.scalar, value);
    converted.lossy |= !std::isnan(value) && readScalar(out, target.scalar) != value;
  });
  return converted;
}

// Reads pixel `index` as RGBA on the file's own scale.
template <class From>
std::array<double, 4> pixelAt(const From* pixels, std::size_t index, int lanes, double opaque) {
  const From* pixel = pixels + index * lanes;
  const auto lane = [&](int i) { return static_cast<double>(pixel[i]); };
  if (lanes == 1) return {lane(0), lane(0), lane(0), opaque};
  return {lane(0), lane(1), lanes > 2 ? lane(2) : 0, lanes > 3 ? lane(3) : opaque};
}

// Returns whether `value` was changed by more than a float's rounding.
template <class From>
bool storeLevel(std::byte* to, Scalar scalar, double value) {
  // Nearly every photograph, so worth a short way.
  if constexpr (std::is_same_v<From, std::uint8_t>) {
    if (scalar == Scalar::UChar) {
      *to = static_cast<std::byte>(std::lround(value));
      return false;
    }
    if (scalar == Scalar::Float) {
      *reinterpret_cast<float*>(to) = static_cast<float>(value);
      return false;
    }
  }
  writeScalar(to, scalar, value);
  return std::abs(readScalar(to, scalar) - value) > 1e-6 * std::abs(value) + 1e-7;
}

// How a file's levels become a resource's.
struct Leveling {
  double scale = 1;
  Scalar scalar = Scalar::Float;  // of one channel as it is stored
  bool dropsBits = false;
  std::optional<int> plane;
};

// 8- and 16-bit pictures are fractions of white to a float, and their own levels to an integer that can hold them.
Leveling levelingFor(const Resource& resource, const ArrayShape& file) {
  const Scalar from = file.element.scalar;
  const Scalar to = resource.shape.element.scalar;
  const bool packed = resource.shape.packing != Packing::None;
  const bool fromLevels = file.picture && (from == Scalar::UChar || from == Scalar::UShort);
  const bool fromFractions = isFloat(from) && !holdsNumbers(resource.contents.file);
  const bool toBytes = packed || sizeOf(to) == 1;

  Leveling leveling{storedUnit(resource), to, from == Scalar::UShort && toBytes, resource.contents.plane};
  if (isFloat(to) || resource.normalized) {
    if (fromLevels) leveling.scale /= fullScale(from);
  } else if (fromFractions || (fromLevels && toBytes)) {
    leveling.scale = (toBytes ? 255 : fullScale(to)) / fullScale(from);
  }
  // A picture in `char` keeps its bits, as a host program's memcpy would leave them.
  if (packed || (fromLevels && toBytes && !resource.normalized)) leveling.scalar = Scalar::UChar;
  return leveling;
}

template <class From>
Converted convertPixels(const Array& file, const ArrayShape& shape, const Leveling& leveling,
                        const StopCheck& checkStop) {
  const int lanes = file.shape.element.lanes;
  const int outLanes = shape.packing != Packing::None ? 4 : std::min(shape.element.lanes, 4);
  const bool toLuma = outLanes == 1 && lanes > 2;
  const double opaque = fullScale(file.shape.element.scalar);
  const std::size_t step = sizeOf(leveling.scalar);
  const std::size_t slice = file.shape.extent.count();
  Array array = Array::zeros(shape);
  bool changed = false;
  forEachIndex(shape.extent.count(), checkStop, [&](std::size_t i) {
    // Every slice of a volume gets the same picture.
    std::array<double, 4> pixel = pixelAt(file.bytes.as<From>(), i < slice ? i : i % slice, lanes, opaque);
    if (toLuma)
      pixel[0] = leveling.plane ? pixel.at(*leveling.plane) : 0.299 * pixel[0] + 0.587 * pixel[1] + 0.114 * pixel[2];
    if (shape.packing == Packing::Bgra) std::swap(pixel[0], pixel[2]);
    std::byte* out = array.bytes.writable() + i * shape.element.size;
    for (int lane = 0; lane < outLanes; ++lane)
      changed |= storeLevel<From>(out + lane * step, leveling.scalar, pixel[lane] * leveling.scale);
  });
  // A change of channels, such as to luma, is expected to round.
  return {array, leveling.dropsBits || (changed && outLanes == lanes)};
}

// The file as pixels that match the resource's one for one. Nothing if only its numbers match.
std::optional<Array> asPixelsOf(const ArrayShape& shape, Array file) {
  const ArrayShape& has = file.shape;
  if (shape.element.isStruct() || has.element.isStruct() || shape.element.lanes > 4) return std::nullopt;
  const bool sameGrid = has.extent.width == shape.extent.width && has.extent.height == shape.extent.height;
  const bool lanesAreVoxels =
      !sameGrid && shape.extent.depth > 1 && has.extent.count() * has.element.lanes == shape.extent.count();
  const bool holdsVectors = has.picture || has.element.lanes > 1;
  const bool matches =
      shape.picture ? sameGrid || lanesAreVoxels : holdsVectors && has.extent.count() == shape.extent.count();
  if (!matches) return std::nullopt;
  if (lanesAreVoxels) file.shape = {Element::tight(has.element.scalar), shape.extent};
  return file;
}

// Text has no type of its own. A decimal is rounded to a float as a literal is, but a whole number must be one.
void checkTypeOfCells(const Resource& resource, const Array& file) {
  const std::vector<Field> components = componentsOf(resource.shape.element);
  const Scalar from = file.shape.element.scalar;
  for (std::size_t i = 0; i < file.shape.extent.count() * file.shape.element.lanes && !resource.normalized; ++i) {
    const Scalar to = components[i % components.size()].scalar;
    const std::byte* cell = file.bytes.data() + i * sizeOf(from);
    const double value = readScalar(cell, from);
    std::array<std::byte, sizeof(double)> stored{};
    writeScalar(stored.data(), to, value);
    const double kept = readScalar(stored.data(), to);
    if (isFloat(to) ? std::isfinite(kept) == std::isfinite(value) : kept == value) continue;
    throw Error(fmt::format("Number {} of {} is {}, but '{}' takes {}, which cannot hold that.", i + 1,
                            resource.contents.file, formatScalar(cell, from), resource.name, nameOf(to)));
  }
}

Converted convertFile(const Resource& resource, const Array& file, const StopCheck& checkStop) {
  const std::optional<Array> pixels = asPixelsOf(resource.shape, file);
  if (!pixels) return convertNumbers(resource, file, checkStop);
  const Leveling leveling = levelingFor(resource, file.shape);
  return withScalarType(file.shape.element.scalar, [&]<class From>(From) {
    return convertPixels<From>(*pixels, resource.shape, leveling, checkStop);
  });
}

}  // namespace

Array computeContents(const Resource& resource, const StopCheck& checkStop) {
  if (!resource.contents.values.empty()) return computeValues(resource, checkStop);
  Formula fill(resource.contents.fill);
  fill.assign(resource.contents.constants);
  return evaluatedOver(resource, fill, checkStop);
}

Array computeExpected(const Plan& plan, const Output& output, const InitialContents& initial,
                      const StopCheck& checkStop) {
  Formula expect(output.expect, Formula::Lists::Allowed);
  expect.assign(output.constants);
  for (auto& [name, list] : expect.lists()) {
    const Resource& input = *plan.find(output.lists.at(name));
    list = [label = output.resource + ".expect reads " + name, values = initial(input),
            components = componentsOf(input.shape.element), unit = storedUnit(input)](double index) {
      const std::size_t numbers = values.shape.extent.count() * components.size();
      const double whole = binding::roundedDown(index);
      if (!(whole >= 0 && whole < static_cast<double>(numbers)))
        throw Error(fmt::format("{}[{}], but that has {} numbers.", label, formatNumber(index), numbers));
      const auto place = static_cast<std::size_t>(whole);
      const Field& component = components[place % components.size()];
      const std::byte* element = values.bytes.data() + place / components.size() * values.shape.element.size;
      return readScalar(element + component.offset, component.scalar) / unit;
    };
  }
  return evaluatedOver(*plan.find(output.resource), expect, checkStop);
}

Array convertContents(const Resource& resource, const Array& file, Diagnostics& warnings, const StopCheck& checkStop) {
  const ArrayShape& shape = resource.shape;
  const bool fitsAsItIs = file.shape.element == shape.element && file.shape.extent.count() == shape.extent.count();
  const bool areLikeStructs =
      file.shape.element.isStruct() && shape.element.isStruct() && file.shape.byteCount() == shape.byteCount();
  const bool differOnlyInPadding =
      areLikeStructs && componentsOf(file.shape.element).size() != componentsOf(shape.element).size();
  if (fitsAsItIs || differOnlyInPadding) return {shape, file.bytes};
  const bool isText = dataKindOf(resource.contents.file) == DataKind::Table;
  if (isText) checkTypeOfCells(resource, file);
  const Converted converted = convertFile(resource, file, checkStop);
  if (converted.lossy && !isText) {
    const std::string text =
        fmt::format("{} holds {} values, but '{}' takes {}: precision is lost.", resource.contents.file,
                    nameOf(file.shape.element.scalar), resource.name, nameOf(resource.stored.scalar));
    warnings.push_back({Severity::Warning, {}, text});
  }
  return converted.array;
}

std::uint64_t fillSeedOf(const std::string& name) {
  std::uint64_t seed = 0;
  for (const char c : name) seed = seed * 131 + static_cast<unsigned char>(c);
  return seed;
}

}  // namespace kiln
