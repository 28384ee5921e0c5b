// How a resource is shown. Nothing here changes the data.
#pragma once

#include <optional>
#include <string>

#include "core/base/model/blob.h"

namespace kiln {

enum class ViewMode { Automatic, Table, Plot, Points, Mesh, Volume };
enum class Channel { All, Red, Green, Blue, Alpha };
enum class ColorMap { Gray, Heat, Ocean, Diverging };  // for a single channel

struct ValueRange {
  double low = 0;
  double high = 1;
  bool operator==(const ValueRange&) const = default;
};

struct View {
  ViewMode mode = ViewMode::Automatic;
  std::string colors;  // the resource that colours a point cloud or a mesh
  int slice = 0;       // of a 3-D image or an image array
  Channel channel = Channel::All;
  ColorMap colorMap = ColorMap::Gray;
  // The values shown as black and white. Unset: 0..1 for floats, the whole of an 8- or 16-bit type read as unsigned,
  // and the data's own range for wider integers.
  std::optional<ValueRange> range;
  bool autoRange = false;
  double exposure = 0;       // in stops
  bool srgb = false;         // encode linear values for the screen
  bool markInvalid = false;  // paint NaN magenta and infinity cyan
  std::string indices;       // the resource that lists a mesh's triangles; without one, its vertices are a grid
  std::string normals;       // without one, they follow from the faces
  bool wireframe = false;
  bool operator==(const View&) const = default;

  bool isIn3d() const { return mode == ViewMode::Points || mode == ViewMode::Mesh || mode == ViewMode::Volume; }
};

// 8-bit RGBA for the screen: straight alpha, rows tight, row 0 at the top.
struct Picture {
  int width = 0;
  int height = 0;
  Blob pixels;
  bool opaque = true;         // every alpha is 255
  bool alphaIgnored = false;  // alpha was zero everywhere, so it was made 255
  ValueRange range;           // the values that became black and white
};

}  // namespace kiln
