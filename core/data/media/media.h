// Pictures and arrays in files. Values are the stored ones, with no colour transform and no loss of precision.
#pragma once

#include <string>
#include <vector>

#include "core/base/files/guard.h"
#include "core/base/model/array.h"

namespace kiln {

// Reads a picture, an array, or a built-in picture ("kiln:coffee"). Gray has one lane, RGB three, and anything with
// alpha four. A raw file is a list of bytes. Throws an Error that names the file and the cause.
Array readArray(const std::string& path);
// The same, and adds notes for the user, such as which of several layers was read.
Array readArray(const std::string& path, std::vector<std::string>& notes);

// Those in an .npz archive, each of which `readArray` takes as "PATH:NAME".
std::vector<std::string> namesOfArrays(const std::string& path);

// Writes in the format that the extension names, but not over one of `reads` or a file of another kind. Returns notes
// for the user, such as that alpha was zero everywhere. `sixteenBits` asks for a 16-bit PNG of float values; 16-bit
// integers always get one.
std::vector<std::string> writeArray(const std::string& path, const Array& array, bool sixteenBits = false,
                                    const FilesRead& reads = {});

// An .obj or a .ply file, with the scene's faces and colours.
void writeMesh(const std::string& path, const SceneArrays& scene, const FilesRead& reads = {});

void writeArchive(const std::string& path, const NamedArrays& arrays, const FilesRead& reads = {});

// Throws what `writeArray` would for an unknown extension, so that a long render can fail before it starts.
void checkWritable(const std::string& path);

struct BuiltInPicture {
  std::string path;   // "kiln:checker"
  std::string title;  // "Checkerboard"
};
std::vector<BuiltInPicture> builtInPictures();

// A built-in picture at a size: patterns are drawn at it, and photographs scaled and cropped to it.
// Noise takes a seed after its name, "kiln:noise/7".
Array builtInPicture(const std::string& path, Extent size);

// A picture at another size, with its element type unchanged.
Array resample(const Array& picture, Extent size);

}  // namespace kiln
