// Which work-item made a pixel, and every value that it gave its variables on the way.
#pragma once

#include <array>

#include "core/run/instrument/copy.h"

namespace kiln {

// Of a line that is passed more often, this many values are listed, and then the last.
constexpr std::size_t kListedVisits = 32;

struct WorkItem {
  std::string pass;
  std::array<std::size_t, 3> id{};
  bool operator==(const WorkItem&) const = default;
};

// What one line set one variable to.
struct VariableHistory {
  std::string name;
  Location where;
  std::size_t visits = 0;
  Array values;  // a list
};

// From "12" or "40, 25". Throws for anything else.
std::array<std::size_t, 3> parseId(const std::string& text);

// Throws for one outside the launch's range.
std::array<std::uint32_t, 3> checkedIdOf(const WorkItem& item, const Launch& launch);

// The pass called `name`; with no name, the last that writes the shown resource. Throws if there is none.
const Launch& launchNamed(const Plan& plan, std::string_view name);

// One `element` for each work-item. A 1-D range with an item for each pixel of the shown picture has its shape.
ArrayShape gridOf(const Plan& plan, const Launch& launch, const Element& element);

// The work-item of `pass` that lies under a pixel of a picture of that `size`.
WorkItem workItemAt(const Plan& plan, const std::string& pass, std::size_t x, std::size_t y, const Extent& size);
std::array<std::size_t, 3> idUnderPixel(const Launch& launch, std::size_t x, std::size_t y, const Extent& size);

// Its id, as parseId reads it.
std::string describe(const WorkItem& item);

// The histories come in the order of the text, without the lines that the work-item did not reach. Another work-item of
// the same pass needs no new build.
Instrument<std::vector<VariableHistory>> following(const WorkItem& item);

// "3", "(0.5, 1)" or "0, 1, 2, … 99 (100 times)", with at most `most` values before the last. Floats are
// rounded to so many `digits`; with 0 they are exact.
std::string describe(const VariableHistory& history, std::size_t most = kListedVisits, int digits = 0);

}  // namespace kiln
