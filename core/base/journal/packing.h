// The two records that every command has, as plain bytes. CBOR costs a program too much for them, and both sides are on
// one machine. Private to this folder.
#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "core/base/journal/records.h"

namespace kiln::journal {

// The name follows it.
struct PackedQueued {
  CommandId id = 0;
  CommandKind kind = CommandKind::Launch;
  int process = 0;
  int queue = 0;
  std::int64_t time = 0;
  std::size_t bytes = 0;
  // 0 past the last side.
  std::array<std::size_t, 3> global{};
  std::array<std::size_t, 3> local{};
};

template <class Plain>
std::string_view rawBytesOf(const Plain& value) {
  return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

template <class Plain>
Plain fromRawBytes(std::string_view bytes) {
  Plain value;
  bytes.copy(reinterpret_cast<char*>(&value), sizeof(value));
  return value;
}

inline std::string pack(const Queued& queued) {
  PackedQueued head{queued.id, queued.kind, queued.process, queued.queue, queued.time, queued.bytes};
  std::ranges::copy(queued.global, head.global.begin());
  std::ranges::copy(queued.local, head.local.begin());
  return std::string(rawBytesOf(head)) + queued.name;
}

inline Queued unpackQueued(std::string_view bytes) {
  const auto head = fromRawBytes<PackedQueued>(bytes);
  const auto sizesIn = [](const auto& sides) { return Sizes(sides.begin(), std::ranges::find(sides, 0)); };
  const std::string name(bytes.substr(std::min(bytes.size(), sizeof(head))));
  return {head.id,
          head.kind,
          name,
          head.process,
          head.queue,
          head.time,
          head.bytes,
          sizesIn(head.global),
          sizesIn(head.local)};
}

}  // namespace kiln::journal
