// Whether an output holds the same values as its reference.
#pragma once

#include <optional>
#include <string>

#include "core/base/model/array.h"

namespace kiln {

// From the best to the worst.
enum class Likeness {
  Identical,
  Matches,  // within the tolerance
  Close,    // but for a few values, as between two devices that round differently
  Differs,
};

// Packed colours count as four numbers to an element.
struct WrongValue {
  std::size_t index = 0;  // among all the numbers
  std::size_t element = 0;
  std::size_t component = 0;
  double found = 0;
  double expected = 0;
};

struct Agreement {
  std::string output;  // its name
  Likeness verdict = Likeness::Differs;
  bool matches = false;
  double tolerance = 0;       // the widest of its components'
  double maxError = 0;        // infinite where NaN or infinity meets another value, or the shapes differ
  std::size_t differing = 0;  // pixels or elements with a value beyond the tolerance
  std::size_t count = 0;
  std::size_t wrong = 0;  // the same two in numbers
  std::size_t numbers = 0;
  std::optional<WrongValue> firstWrong;
  std::optional<Array> map;  // a byte for each pixel or element, 255 where it is wrong; only if one is
  double psnr = 0;           // in decibels, over the finite values; infinite where those are all equal
  std::string problem;       // why the two cannot be compared, if so
};

// With no tolerance given, the output's type decides: one level for 8- and 16-bit integers, none for wider ones, and
// for floats 1e-4 of the reference's range, or of its magnitude where it is nearly constant.
Agreement compareOutputs(const Array& reference, const Array& output, std::optional<double> tolerance = {});

// Compares in the channels and levels of the file that `picture` was read from: floats are clamped and scaled to its
// 8 or 16 bits, as saving does, and gray stands for red, green and blue alike.
Agreement compareWithPicture(const Array& picture, const Array& output, std::optional<double> tolerance = {});

// For results of the same code on two devices. One with few wrong values becomes close, and matches if their share is
// at most `outliers`.
void allowForOutliers(Agreement& agreement, double outliers);

}  // namespace kiln
