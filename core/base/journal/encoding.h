// Records as CBOR, which takes text in any encoding; private to this folder.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "core/base/journal/records.h"

namespace kiln::journal {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceUnit, text, options, includeFolders, headers, givenHeaders, includesByMacro)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ImageShape, channelOrder, channelType, sides)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Memory, bytes, image, overlapsAnother)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sampler, normalized, addressing, filter)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Argument, passed, size, bytes, memory, sampler)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Captured, id, kernel, launch, device, source, global, local, offset, arguments,
                                   memories, ownSource)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Completed, id, changed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Remark, what, kernel, detail, version)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Orders, kernels, skip, count, refusesBinaries, knownBinaries)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Replacement, version, text, global, local, stamps, onlyFor)

inline std::string cborOf(const nlohmann::json& value) {
  std::string bytes;
  nlohmann::json::to_cbor(value, bytes);
  return bytes;
}

template <class Value>
std::optional<Value> fromCbor(std::string_view bytes) {
  try {
    return nlohmann::json::from_cbor(bytes).get<Value>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

}  // namespace kiln::journal
