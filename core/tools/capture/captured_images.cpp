#include "core/tools/capture/captured_images.h"

#include <CL/cl.h>

#include <cmath>
#include <cstring>

namespace kiln {

std::optional<CapturedImage> CapturedImage::of(const journal::ImageShape& shape, bool isWritten, bool isReadAsFloats) {
  static const std::map<std::uint32_t, Scalar> kScalars{
      {CL_UNORM_INT8, Scalar::UChar},  {CL_UNSIGNED_INT8, Scalar::UChar}, {CL_SNORM_INT8, Scalar::Char},
      {CL_SIGNED_INT8, Scalar::Char},  {CL_UNORM_INT16, Scalar::UShort},  {CL_UNSIGNED_INT16, Scalar::UShort},
      {CL_SNORM_INT16, Scalar::Short}, {CL_SIGNED_INT16, Scalar::Short},  {CL_UNSIGNED_INT32, Scalar::UInt},
      {CL_SIGNED_INT32, Scalar::Int},  {CL_HALF_FLOAT, Scalar::Half},     {CL_FLOAT, Scalar::Float}};
  static const std::map<std::uint32_t, std::string> kOrders{
      {CL_R, "R"},       {CL_RG, "RG"}, {CL_RGBA, "RGBA"}, {CL_BGRA, "BGRA"},   {CL_ARGB, "ARGB"},
      {CL_ABGR, "ABGR"}, {CL_A, "A"},   {CL_RA, "RA"},     {CL_INTENSITY, "I"}, {CL_LUMINANCE, "L"}};
  if (!kScalars.contains(shape.channelType) || !kOrders.contains(shape.channelOrder)) return std::nullopt;
  const Scalar scalar = kScalars.at(shape.channelType);
  const std::string& channels = kOrders.at(shape.channelOrder);
  const bool keepsItsLanes = channels.size() == 4 || channels == "R" || channels == "RG";
  // Kiln's image would keep the channels that the program's drops.
  if (isWritten && !keepsItsLanes) return std::nullopt;
  const double greatest = std::exp2(8 * sizeOf(scalar) - (isUnsigned(scalar) ? 0 : 1)) - 1;
  return CapturedImage(Element::tight(scalar, keepsItsLanes ? static_cast<int>(channels.size()) : 4), channels,
                       isReadAsFloats && !isFloat(scalar) ? greatest : 1);
}

std::string CapturedImage::converted(const std::string& pixels) const {
  constexpr std::string_view kLanes = "RGBA";
  const std::size_t size = sizeOf(format_.scalar);
  const std::size_t count = pixels.size() / size / channels_.size();
  std::string result(count * kLanes.size() * size, '\0');
  for (std::size_t lane = 0; lane < kLanes.size(); ++lane) {
    const bool isSpread = channels_ == "I" || (channels_ == "L" && kLanes[lane] != 'A');
    const std::size_t from = isSpread ? 0 : channels_.find(kLanes[lane]);
    for (std::size_t pixel = 0; pixel < count; ++pixel) {
      char* to = &result[(pixel * kLanes.size() + lane) * size];
      if (from != std::string::npos) {
        std::memcpy(to, &pixels[(pixel * channels_.size() + from) * size], size);
      } else if (kLanes[lane] == 'A') {
        writeScalar(reinterpret_cast<std::byte*>(to), format_.scalar, opaque_);
      }
    }
  }
  return result;
}

}  // namespace kiln
