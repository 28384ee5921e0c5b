// An array read as up to three numbers for each point; private to this folder.
#pragma once

#include <algorithm>

#include "core/base/model/array.h"
#include "core/data/display/space.h"

namespace kiln {

class Triples {
public:
  Triples(const Array& array, bool scalarsInThrees) : array_(array), numbers_(componentsOf(array.shape.element)) {
    stride_ = array.shape.element.size;
    if (numbers_.size() == 1 && scalarsInThrees) {
      for (std::size_t i = 1; i < 3; ++i) numbers_.push_back({"", numbers_[0].scalar, 1, i * stride_});
      stride_ *= 3;
    }
    numbers_.resize(std::min<std::size_t>(numbers_.size(), 3));
  }

  std::size_t size() const { return array_.bytes.size() / stride_; }
  std::size_t width() const { return numbers_.size(); }
  Scalar scalar() const { return numbers_[0].scalar; }
  double at(std::size_t index, std::size_t place) const {
    return readScalar(array_.bytes.data() + index * stride_ + numbers_[place].offset, numbers_[place].scalar);
  }
  Vector3 operator[](std::size_t index) const {
    Vector3 triple{};
    for (std::size_t i = 0; i < numbers_.size(); ++i) triple[i] = static_cast<float>(at(index, i));
    return triple;
  }

private:
  const Array& array_;
  std::vector<Field> numbers_;
  std::size_t stride_;
};

}  // namespace kiln
