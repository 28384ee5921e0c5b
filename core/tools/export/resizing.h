// Finds the sizes of a preset that are free to change, and binds it at other values of them; private to this folder.
#pragma once

#include <string>
#include <vector>

#include "core/tools/export/figures.h"

namespace kiln::host {

// All that it takes to bind, with no file read.
struct Bindable {
  Preset preset;
  const std::vector<Unit>& units;
  InputLookup inputs;
  const DeviceInfo& device;
  StopCheck checkStop;
};

struct Sample {
  std::vector<std::size_t> freeSizes;
  Binding binding;
  std::vector<Figure> figures;  // the same places in every sample
};

struct Resized {
  std::vector<std::string> names;  // of the free sizes
  std::vector<Sample> samples;     // the first is the preset as it is
};

// Of a square picture.
enum class Sides { Apart, Together };

// The free sizes are the picture's sides, those of input files, and sizes that are said as plain numbers. Equal ones
// change together. One is left out if the preset does not bind as well with another value of it.
Resized resize(const Bindable& bindable, Sides sides);

}  // namespace kiln::host
