#include "core/tools/stepping/addresses.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/base/model/text.h"

namespace kiln {
namespace {

std::string indicesOf(std::size_t index, const std::vector<std::size_t>& sides) {
  std::string text;
  for (std::size_t i = sides.size(); i > 1; --i) {
    text.insert(0, fmt::format("[{}]", index % sides[i - 1]));
    index /= sides[i - 1];
  }
  return fmt::format("[{}]{}", index, text);
}

// What follows an element's name, for so many bytes at that offset in it.
std::string partOf(const Element& element, std::size_t offset, std::size_t bytes) {
  if (offset == 0 && bytes >= element.size) return "";
  const std::vector<Field> own{{"", element.scalar, element.lanes}};
  for (const Field& field : element.isStruct() ? element.fields : own) {
    const std::size_t laneBytes = sizeOf(field.scalar);
    if (offset < field.offset || offset >= field.offset + field.lanes * laneBytes) continue;
    const std::string name = field.name.empty() ? "" : "." + field.name;
    const bool isWhole = offset == field.offset && bytes >= field.lanes * laneBytes;
    return isWhole || field.lanes == 1 ? name : fmt::format("{}[{}]", name, (offset - field.offset) / laneBytes);
  }
  return "";
}

std::string describeField(const Field& field, std::span<const std::byte> bytes, std::span<const char> isSet) {
  std::vector<std::string> lanes;
  const std::size_t size = sizeOf(field.scalar);
  for (std::size_t at = field.offset; std::ssize(lanes) < field.lanes; at += size) {
    const bool isKnown =
        at + size <= bytes.size() && (isSet.empty() || std::ranges::count(isSet.subspan(at, size), 0) == 0);
    lanes.push_back(isKnown ? formatScalar(&bytes[at], field.scalar) : "?");
  }
  return field.lanes > 1 ? "(" + joined(lanes, ", ") + ")" : lanes[0];
}

}  // namespace

std::size_t byteCountOf(const TracedVariable& variable) {
  return std::accumulate(variable.sides.begin(), variable.sides.end(), variable.elementBytes, std::multiplies());
}

AddressSpace AddressBook::realmOf(AddressSpace space) const {
  return run_.program->hasOneSpace && space != AddressSpace::Constant ? AddressSpace::Global : space;
}

void AddressBook::learn(const RecordedEvent& event) {
  const TraceSite& site = run_.siteOf(event);
  const bool isBuffer = site.kind == SiteKind::Buffer;
  if (site.kind == SiteKind::Start) entries_.clear();
  if (!isBuffer && site.kind != SiteKind::Declaration) return;
  const TracedVariable& variable = run_.program->variables.at(site.subject);
  const AddressSpace realm = realmOf(site.space);
  // A variable may take the room of others whose time is over.
  const std::size_t bytes = isBuffer || variable.pointee ? 1 : byteCountOf(variable);
  entries_.erase(entries_.lower_bound({realm, event.address}), entries_.lower_bound({realm, event.address + bytes}));
  entries_[{realm, event.address}] = {&variable, isBuffer};
}

std::optional<NamedPlace> AddressBook::nameOf(AddressSpace space, std::uint64_t address, std::size_t bytes) const {
  const auto after = entries_.upper_bound({realmOf(space), address});
  if (after == entries_.begin()) return std::nullopt;
  const auto& [start, entry] = *std::prev(after);
  if (start.first != realmOf(space)) return std::nullopt;
  const auto [variable, isBuffer] = entry;
  const std::size_t offset = address - start.second;
  if (!isBuffer && variable->pointee)
    return offset == 0 ? std::optional<NamedPlace>({variable, variable->name}) : std::nullopt;
  if (!isBuffer && offset >= byteCountOf(*variable)) return std::nullopt;

  const bool isIndexed = isBuffer || !variable->sides.empty();
  std::string name = variable->name + (isIndexed ? indicesOf(offset / variable->elementBytes, variable->sides) : "");
  const std::string part = variable->element ? partOf(*variable->element, offset % variable->elementBytes, bytes) : "";
  return NamedPlace{variable, name + part, isIndexed || part.ends_with(']')};
}

std::string describeBytes(const Element& element, std::span<const std::byte> bytes, std::span<const char> isSet) {
  constexpr std::size_t kMostFields = 12;
  if (!element.isStruct()) return describeField({"", element.scalar, element.lanes}, bytes, isSet);
  std::vector<std::string> fields;
  for (const Field& field : element.fields) {
    if (fields.size() == kMostFields) return "{" + joined(fields, ", ") + ", …}";
    fields.push_back(field.name + " = " + describeField(field, bytes, isSet));
  }
  return "{" + joined(fields, ", ") + "}";
}

}  // namespace kiln
