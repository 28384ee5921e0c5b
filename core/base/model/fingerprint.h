// Hashes that tell a worker what has changed since the last plan. They never outlive the process.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace kiln {

inline std::uint64_t mixed(std::uint64_t seed, std::string_view bytes) {
  return (seed ^ std::hash<std::string_view>()(bytes)) * 0x9E3779B97F4A7C15 + (seed >> 29);
}

}  // namespace kiln
