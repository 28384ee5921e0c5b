// What the name of an input or an output says about the data in it.
#pragma once

#include <string>

#include "core/base/model/array.h"

namespace kiln {

// "data.npz:a" is one array of an archive, and "model.obj:faces" a part of a mesh.
struct DataPath {
  std::string file;
  std::string member;  // empty for a whole file
};
DataPath splitDataPath(const std::string& path);
std::string memberPath(const std::string& archive, const std::string& member);

enum class DataKind {
  Picture,   // or a video, or unknown
  Array,     // .npy
  Archive,   // .npz, or one array of it
  Table,     // .csv, .tsv
  Raw,       // .bin, .raw
  Vertices,  // .ply, .obj
};
DataKind dataKindOf(const std::string& path);

// Those of the still pictures that Kiln reads.
bool hasPictureExtension(const std::string& path);
bool hasSoundExtension(const std::string& path);

// Its values are numbers as they stand, and not levels of light that may be scaled or blended.
inline bool holdsNumbers(const std::string& path) { return dataKindOf(path) != DataKind::Picture; }

// A grid of single numbers that are no picture's levels.
inline bool isMatrix(const std::string& path, const ArrayShape& shape) {
  const bool hasLevels = shape.element.scalar == Scalar::UChar || shape.element.scalar == Scalar::UShort;
  return holdsNumbers(path) && shape.picture && shape.element.lanes == 1 && !hasLevels;
}

}  // namespace kiln
