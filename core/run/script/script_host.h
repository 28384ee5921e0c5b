// All that a script can reach. Each call throws an Error that the script's author can act on.
#pragma once

#include <span>
#include <string_view>
#include <variant>

#include "core/base/model/array.h"
#include "core/base/model/script.h"

namespace kiln {

// A 64-bit integer keeps all of its digits.
using ScriptNumber = std::variant<std::int64_t, double>;

inline double toDouble(const ScriptNumber& number) {
  return std::visit([](auto held) { return static_cast<double>(held); }, number);
}

struct GivenArgument {
  std::string name;
  std::vector<ScriptNumber> numbers;
  std::string resource;  // in place of numbers
};

struct PassCall {
  std::string_view pass;
  std::span<const GivenArgument> arguments;
  std::span<const std::size_t> global;  // both are empty where the script gives none
  std::span<const std::size_t> local;
};

// Numbers, or the word that was chosen.
using ControlValue = std::variant<std::vector<double>, std::string>;

class ScriptHost {
public:
  virtual ~ScriptHost() = default;

  virtual void run(const PassCall& call) = 0;
  // `first` and `count` are in scalars. With no count, the rest.
  virtual std::vector<ScriptNumber> read(std::string_view resource, std::size_t first,
                                         std::optional<std::size_t> count) = 0;
  virtual void write(std::string_view resource, std::span<const ScriptNumber> values, std::size_t first) = 0;
  virtual void swap(std::string_view one, std::string_view other) = 0;
  virtual Extent size(std::string_view resource) = 0;
  virtual void show(std::string_view resource) = 0;
  virtual ControlValue control(const ScriptControl& control) = 0;
};

}  // namespace kiln
