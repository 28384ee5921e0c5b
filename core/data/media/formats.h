// One reader and one writer for each file format; private to this folder. Their Errors give the cause alone, and the
// caller adds the file's name. Writers of pictures take one tight slice of at most four lanes.
#pragma once

#include <QByteArray>
#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/model/array.h"
#include "core/base/model/error.h"

class QIODevice;

namespace kiln::formats {

using Notes = std::vector<std::string>;

// NumPy's names for the scalars, in the order of Scalar.
constexpr std::array<std::string_view, 11> kNpyTypeCodes{"i1", "u1", "i2", "u2", "i4", "u4",
                                                         "i8", "u8", "f2", "f4", "f8"};
Array readNpy(QIODevice& file);
// A list, a matrix, a picture or a volume, by its axes, the outermost first.
ArrayShape shapeOfAxes(const Element& element, std::vector<std::size_t> axes);

std::vector<std::string> npzNames(const std::string& path);
// With no name, the only one.
Array readNpz(const std::string& path, std::string name);
std::string npzBytes(const NamedArrays& arrays);

// Whole numbers come as 64-bit integers, and others as doubles.
Array readTable(std::string_view bytes, Notes& notes);
std::string tableBytes(const Array& array, char separator);

Array readPfm(std::string_view bytes);
std::string pfmBytes(const Array& picture, Notes& notes);
Array readRadiance(std::string_view bytes);
std::string radianceBytes(const Array& picture, Notes& notes);

// Each reads a list of triples: the positions, or for a `part`, the "faces" as triangles or the vertices' "colors".
Array readObj(std::string_view bytes, const std::string& part);
Array readPly(std::string_view bytes, const std::string& part);
std::string objBytes(const SceneArrays& scene);
std::string plyBytes(const SceneArrays& scene);

Array readExr(const std::string& path, Notes& notes);
std::string exrBytes(const Array& picture, Notes& notes);

// Nothing for the kinds that hold no plain samples (palette, bilevel, YCbCr, CMYK), which are left to Qt.
std::optional<Array> readTiff(QIODevice& file);
std::string tiffBytes(const Array& picture);

// Fills `size` bytes, or returns false at the end of the data.
using ReadBytes = std::function<bool(char* to, std::size_t size)>;
// PGM, PPM or PAM.
Array readNetpbm(const ReadBytes& read);

// Any other format that Kiln takes. Nothing if it is in none of them.
std::optional<Array> readWithQt(QIODevice& file);
Array readPng(QIODevice& file);
// What Qt makes of the file, with nothing mended.
Array decodeWithQt(QIODevice& file, const QByteArray& format);
std::string qtBytes(const Array& picture, const std::string& format, bool sixteenBits, Notes& notes);

// Orientations are numbered from 1 to 8, as in TIFF and EXIF. Any other number leaves a picture as it is.
constexpr int kUpright = 1;
int orientationIn(QByteArray exif);
Array upright(const Array& stored, int orientation);

inline Error truncated() { return Error("the file is cut short"); }
// Throws unless a picture of this size is within the limits.
void checkPictureSize(Extent size);
Array blankPicture(Scalar scalar, int lanes, Extent size);
// The same elements with other lanes: lane i comes from `lanes[i]`.
Array withLanes(const Array& array, const std::vector<int>& lanes);
// The first `count` lanes, with no padding.
Array firstLanes(const Array& array, int count);
// Gray with alpha becomes RGBA.
inline Array grayAlphaAsRgba(const Array& array) { return withLanes(array, {0, 0, 0, 1}); }

}  // namespace kiln::formats
