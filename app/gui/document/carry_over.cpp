#include "app/gui/document/carry_over.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace kiln::gui {
namespace {

// The members of a preset and of its parts. Structured bindings name them all, so a new member fails to compile here
// until it is listed.
template <class Of>
auto presetMembers(Of& preset) {
  auto& [title, description, source, size, show, options, includes, defines, args, resources, kernel, global, local,
         offset, roundUp, passes, script, flops, bytes, outliers, view, snapshots, kernels, devices, reached, sound,
         loop, graph] = preset;
  // `reached` is nothing that the user said.
  return std::tie(title, description, source, size, show, options, includes, defines, args, resources, kernel, global,
                  local, offset, roundUp, passes, script, flops, bytes, outliers, view, snapshots, kernels, devices,
                  sound, loop, graph);
}

template <class Of>
auto passMembers(Of& pass) {
  auto& [name, kernel, source, enabled, once, repeat, global, local, offset, roundUp, overwrite, args, passes, origin] =
      pass;
  return std::tie(name, kernel, source, enabled, once, repeat, global, local, offset, roundUp, overwrite, args, passes,
                  origin);
}

template <class Of>
auto viewMembers(Of& view) {
  auto& [mode, colors, slice, channel, colorMap, range, autoRange, exposure, srgb, markInvalid, indices, normals,
         wireframe] = view;
  return std::tie(mode, colors, slice, channel, colorMap, range, autoRange, exposure, srgb, markInvalid, indices,
                  normals, wireframe);
}

template <class Value>
void carry(Value& present, const Value& from, const Value& to) {
  if (present == from) present = to;
}

template <class Value>
void carry(std::map<std::string, Value>& present, const std::map<std::string, Value>& from,
           const std::map<std::string, Value>& to) {
  for (const auto& [key, old] : from) {
    const auto entry = present.find(key);
    if (entry == present.end()) continue;
    if (to.contains(key)) {
      carry(entry->second, old, to.at(key));
    } else if (entry->second == old) {
      present.erase(entry);
    }
  }
  for (const auto& [key, added] : to) {
    if (!from.contains(key)) present.try_emplace(key, added);
  }
}

void carry(View& present, const View& from, const View& to);
void carry(std::vector<Pass>& present, const std::vector<Pass>& from, const std::vector<Pass>& to);

template <class Members, class ConstMembers>
void carryEach(Members present, ConstMembers from, ConstMembers to) {
  [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    (carry(std::get<Index>(present), std::get<Index>(from), std::get<Index>(to)), ...);
  }(std::make_index_sequence<std::tuple_size_v<Members>>());
}

void carry(View& present, const View& from, const View& to) {
  carryEach(viewMembers(present), viewMembers(from), viewMembers(to));
}

// A pass is known by its label, and by how many before it have the same.
using PassKey = std::pair<std::string, int>;
using PassKeys = std::vector<PassKey>;

PassKeys passKeysOf(const std::vector<Pass>& passes) {
  std::map<std::string, int> seen;
  PassKeys keys;
  for (const Pass& pass : passes) keys.emplace_back(pass.label(), seen[pass.label()]++);
  return keys;
}

std::optional<std::size_t> placeIn(const PassKeys& keys, const PassKey& key) {
  const auto found = std::ranges::find(keys, key);
  if (found == keys.end()) return std::nullopt;
  return found - keys.begin();
}

// A pass that stands where one of another name stood has been renamed. It goes by its old key.
PassKeys withRenamesUndone(const PassKeys& from, const PassKeys& to) {
  PassKeys keys = to;
  for (std::size_t i = 0; i < std::min(from.size(), to.size()); ++i) {
    if (!placeIn(from, to[i]) && !placeIn(to, from[i])) keys[i] = from[i];
  }
  return keys;
}

PassKeys carriedOrder(PassKeys present, const PassKeys& from, const PassKeys& to) {
  if (present == from) return to;
  std::erase_if(present, [&](const PassKey& key) { return placeIn(from, key) && !placeIn(to, key); });
  std::size_t next = 0;  // an added pass follows the one that it follows in `to`
  for (const PassKey& key : to) {
    if (!placeIn(from, key) && !placeIn(present, key)) present.insert(present.begin() + next, key);
    if (const auto place = placeIn(present, key)) next = *place + 1;
  }
  return present;
}

void carry(std::vector<Pass>& present, const std::vector<Pass>& from, const std::vector<Pass>& to) {
  const PassKeys presentKeys = passKeysOf(present);
  const PassKeys fromKeys = passKeysOf(from);
  const PassKeys toKeys = withRenamesUndone(fromKeys, passKeysOf(to));
  std::vector<Pass> result;
  for (const PassKey& key : carriedOrder(presentKeys, fromKeys, toKeys)) {
    const auto inPresent = placeIn(presentKeys, key);
    const auto inFrom = placeIn(fromKeys, key);
    const auto inTo = placeIn(toKeys, key);
    Pass& pass = result.emplace_back(inPresent ? present[*inPresent] : to[inTo.value()]);
    if (inFrom && inTo) carryEach(passMembers(pass), passMembers(from[*inFrom]), passMembers(to[*inTo]));
  }
  present = std::move(result);
}

}  // namespace

Preset carryOver(Preset present, const Preset& from, const Preset& to) {
  if (present == from) return to;
  carryEach(presetMembers(present), presetMembers(from), presetMembers(to));
  return present;
}

}  // namespace kiln::gui
