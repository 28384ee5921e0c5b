#include "core/run/runtime/converter.h"

#include <fmt/core.h>

#include "core/base/model/error.h"
#include "core/data/layout/layout.h"

namespace kiln {
namespace {

// A buffer's pixels as plain numbers. A packed colour is four bytes.
struct PixelPlaces {
  Scalar scalar;
  int lanes;
  Strides strides;
};

PixelPlaces placesIn(const Resource& buffer) {
  const ArrayShape& shape = buffer.shape;
  const std::size_t width = shape.extent.width;
  if (shape.packing != Packing::None) {
    const std::size_t red = shape.packing == Packing::Bgra ? 2 : 0;
    const Strides bytes = buffer.transposed ? Strides{4 * shape.extent.height, 4} : Strides{4, 4 * width};
    return {Scalar::UChar, 4, {bytes.x, bytes.y, 0, {red, 1, 2 - red, 3}}};
  }
  const auto lanes = static_cast<std::size_t>(shape.element.lanes);
  // A picture in `char` keeps its bits, as it does on its way from a file.
  const Scalar scalar = shape.element.scalar == Scalar::Char ? Scalar::UChar : shape.element.scalar;
  return {scalar, shape.element.lanes, stridesOf(buffer).value_or(Strides{lanes, lanes * width, 0, {0, 1, 2, 3}})};
}

bool isSeenAsFractions(const Resource& resource) { return resource.normalized || isFloat(resource.stored.scalar); }

// White, as a kernel sees it.
int whiteIn(const Resource& resource) {
  if (isSeenAsFractions(resource)) return 1;
  return sizeOf(resource.stored.scalar) == 2 ? 65535 : 255;
}

// Levels are fractions of white to a float, and stay as they are for an integer that can hold them.
std::string scaleBetween(const Resource& from, const Resource& to) {
  const bool toBytes = sizeOf(to.stored.scalar) == 1 || to.shape.packing != Packing::None;
  if (!isSeenAsFractions(from) && !isSeenAsFractions(to) && !toBytes) return "";
  return fmt::format(" * {}.0f / {}.0f", whiteIn(to), whiteIn(from));
}

// As in read_imagef.
const char* suffixOfBuiltIns(const Resource& image) {
  if (isSeenAsFractions(image)) return "f";
  return isUnsigned(image.stored.scalar) ? "ui" : "i";
}

std::string loadOf(const PixelPlaces& places, int lane) {
  const std::size_t offset = places.strides.lanes.at(lane);
  return places.scalar == Scalar::Half ? fmt::format("vload_half({}, pixel)", offset)
                                       : fmt::format("(float)pixel[{}]", offset);
}

std::string storeOf(const PixelPlaces& places, int lane, const std::string& value) {
  const std::size_t offset = places.strides.lanes.at(lane);
  if (places.scalar == Scalar::Half) return fmt::format("vstore_half({}, {}, pixel);\n", value, offset);
  if (isFloat(places.scalar)) return fmt::format("pixel[{}] = {};\n", offset, value);
  return fmt::format("pixel[{}] = convert_{}_sat_rte({});\n", offset, nameOf(places.scalar), value);
}

std::string bodyToImage(const Resource& buffer, const Resource& image) {
  const PixelPlaces places = placesIn(buffer);
  const auto channel = [&](int lane) {
    if (lane < places.lanes) return loadOf(places, lane);
    if (lane == 3) return fmt::format("{}.0f", whiteIn(buffer));
    return places.lanes == 1 ? loadOf(places, 0) : "0.0f";
  };
  std::string color = fmt::format("(float4)({}, {}, {}, {}){}", channel(0), channel(1), channel(2), channel(3),
                                  scaleBetween(buffer, image));
  if (!isSeenAsFractions(image))
    color = fmt::format("convert_{}int4_sat_rte({})", isUnsigned(image.stored.scalar) ? "u" : "", color);
  return fmt::format("write_image{}(image, place, {});\n", suffixOfBuiltIns(image), color);
}

std::string bodyToBuffer(const Resource& image, const Resource& buffer) {
  const PixelPlaces places = placesIn(buffer);
  std::string body = fmt::format("float4 color = convert_float4(read_image{}(image, kPixels, place)){};\n",
                                 suffixOfBuiltIns(image), scaleBetween(image, buffer));
  if (image.stored.lanes == 1) {
    body += fmt::format("color = (float4)(color.xxx, {}.0f);\n", whiteIn(buffer));
  } else if (places.lanes == 1) {
    body += "color.x = dot(color.xyz, (float3)(0.299f, 0.587f, 0.114f));\n";
  }
  for (int lane = 0; lane < places.lanes; ++lane) body += storeOf(places, lane, fmt::format("color.s{}", lane));
  return body;
}

std::string conversionCode(const Resource& from, const Resource& to) {
  const bool toImage = from.storage == Storage::Buffer;
  const PixelPlaces places = placesIn(toImage ? from : to);
  const std::string buffer = fmt::format("global {}* numbers", nameOf(places.scalar));
  return fmt::format(
      "constant sampler_t kPixels = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;\n"
      "kernel void convert({}) {{\n"
      "int2 place = (int2)(get_global_id(0), get_global_id(1));\n"
      "global {}* pixel = numbers + place.x * {}UL + place.y * {}UL;\n"
      "{}}}\n",
      toImage ? buffer + ", write_only image2d_t image" : "read_only image2d_t image, " + buffer, nameOf(places.scalar),
      places.strides.x, places.strides.y, toImage ? bodyToImage(from, to) : bodyToBuffer(from, to));
}

}  // namespace

Converter::Converter(Context& context, const Resource& from, const Resource& to) : context_(context) {
  const BuiltProgram& built = context.build(conversionCode(from, to), "");
  if (!built.result.ok)
    throw Error(Fault::Launch, "This device cannot convert '" + from.name + "': " + built.result.log);
  kernel_ = cl::Kernel(built.program, "convert");
}

void Converter::enqueue(const Memory& from, const Memory& to, cl::Event* event) {
  const Extent& extent = to.resource().shape.extent;
  kernel_.setArg(0, from.current());
  kernel_.setArg(1, to.current());
  context_.queue().enqueueNDRangeKernel(kernel_, cl::NullRange, {extent.width, extent.height}, cl::NullRange, nullptr,
                                        event);
}

}  // namespace kiln
