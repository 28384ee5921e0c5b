// Kiln's images have one channel or four, in the order RGBA. This brings a program's other formats into that form.
#pragma once

#include <optional>

#include "core/base/journal/records.h"
#include "core/base/model/element.h"

namespace kiln {

class CapturedImage {
public:
  // Nothing for a format that Kiln has no image for. Some serve only an image that `isWritten` is false for.
  static std::optional<CapturedImage> of(const journal::ImageShape& shape, bool isWritten, bool isReadAsFloats);

  // As the key `format` takes it.
  const Element& format() const { return format_; }
  bool needsConverting() const { return channels_ != "R" && channels_ != "RGBA"; }
  // Four channels to a pixel, as the kernel would read them.
  std::string converted(const std::string& pixels) const;

private:
  CapturedImage(Element format, std::string channels, double opaque)
      : format_(std::move(format)), channels_(std::move(channels)), opaque_(opaque) {}

  Element format_;
  std::string channels_;  // as they lie in memory; I fills all four, and L the first three
  double opaque_;
};

}  // namespace kiln
