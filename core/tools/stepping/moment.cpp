#include "core/tools/stepping/moment.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "core/base/model/text.h"
#include "core/tools/stepping/addresses.h"

namespace kiln {
namespace {

constexpr std::size_t kMostShownElements = 1024;
constexpr std::size_t kElementsInASummary = 8;

// Some memory, as far as the work-item has set it.
struct KnownBytes {
  std::vector<std::byte> bytes;
  std::vector<char> isSet;
};

ShownValue shownElement(const std::string& name, const Element& element, const KnownBytes& known, std::size_t offset) {
  const std::span bytes = std::span(known.bytes).subspan(offset, element.size);
  const std::span isSet = std::span(known.isSet).subspan(offset, element.size);
  ShownValue shown{.name = name, .text = describeBytes(element, bytes, isSet)};
  for (const Field& field : element.fields) {
    const std::string text = describeBytes(Element::tight(field.scalar, field.lanes), bytes.subspan(field.offset),
                                           isSet.subspan(field.offset));
    shown.parts.push_back({.name = field.name, .text = text});
  }
  return shown;
}

// `sides` may be empty. `shownElements` counts those of the whole variable.
ShownValue shownArray(const std::string& name, const Element& element, std::span<const std::size_t> sides,
                      const KnownBytes& known, std::size_t& shownElements) {
  if (sides.empty()) return shownElement(name, element, known, element.size * shownElements++);
  ShownValue shown{.name = name};
  std::vector<std::string> summary;
  for (std::size_t i = 0; i < sides[0] && shownElements < kMostShownElements; ++i) {
    shown.parts.push_back(shownArray(fmt::format("[{}]", i), element, sides.subspan(1), known, shownElements));
    if (i < kElementsInASummary) summary.push_back(shown.parts.back().text);
  }
  if (summary.size() < sides[0]) summary.emplace_back("…");
  shown.text = "[" + joined(summary, ", ") + "]";
  return shown;
}

// The run as it stands before one of its events.
class Standstill {
public:
  Standstill(const RecordedRun& run, std::size_t now) : run_(run), now_(now), book_(run) {}

  // The variables that `call` has in scope at `site`.
  std::vector<ShownValue> variablesOf(int call, std::uint32_t site) {
    if (declared_.empty()) findDeclarations(call);
    std::map<std::string, int> innermost;
    for (const auto& [variable, event] : declared_) {
      const TracedVariable& traced = run_.program->variables[variable];
      const RecordedEvent& declaration = run_.events[event];
      if (declaration.call == call && declaration.site < site + 1 && site <= traced.lastSite)
        innermost[traced.name] = variable;
    }
    std::vector<ShownValue> shown;
    for (const auto& [variable, event] : declared_) {
      const auto found = innermost.find(run_.program->variables[variable].name);
      if (found != innermost.end() && found->second == variable) shown.push_back(shownVariable(variable));
    }
    return shown;
  }

private:
  void findDeclarations(int call) {
    while (run_.calls[call].caller >= 0) call = run_.calls[call].caller;
    for (std::size_t i = run_.calls[call].event; i < now_; ++i) {
      const TraceSite& site = run_.siteOf(run_.events[i]);
      if (site.kind == SiteKind::Declaration) declared_[site.subject] = i;
      book_.learn(run_.events[i]);
    }
  }

  // What the events from `first` on have left there.
  KnownBytes read(AddressSpace space, std::uint64_t address, std::size_t size, std::size_t first) const {
    KnownBytes known{std::vector<std::byte>(size), std::vector<char>(size)};
    for (std::size_t i = first; i < now_; ++i) {
      const RecordedEvent& event = run_.events[i];
      const std::uint64_t from = std::max(address, event.address);
      const std::uint64_t to = std::min(address + size, event.address + event.bytes.size());
      if (from >= to) continue;
      const TraceSite& site = run_.siteOf(event);
      const bool changes = site.kind == SiteKind::Store || site.kind == SiteKind::LocalContents || i == first;
      if (!changes || book_.realmOf(site.space) != book_.realmOf(space)) continue;
      std::memcpy(&known.bytes[from - address], &event.bytes[from - event.address], to - from);
      std::fill_n(&known.isSet[from - address], to - from, 1);
    }
    return known;
  }

  ShownValue shownVariable(int index) const {
    const TracedVariable& variable = run_.program->variables[index];
    const std::size_t declaration = declared_.at(index);
    ShownValue shown{.name = variable.name, .text = "Not shown, since it holds a pointer"};
    if (variable.pointee) {
      shown = shownPointer(variable, declaration);
    } else if (variable.element) {
      const KnownBytes known =
          read(variable.space, run_.events[declaration].address, byteCountOf(variable), declaration);
      std::size_t shownElements = 0;
      shown = shownArray(variable.name, *variable.element, variable.sides, known, shownElements);
    }
    shown.type = variable.type;
    return shown;
  }

  // One to a private variable also shows what is there, as `this` needs in CUDA.
  ShownValue shownPointer(const TracedVariable& pointer, std::size_t declaration) const {
    std::uint64_t address = 0;
    const KnownBytes known = read(pointer.space, run_.events[declaration].address, sizeof address, declaration);
    if (known.isSet[0] == 0) return {.name = pointer.name, .text = "?"};
    // Some devices have pointers of four bytes, whose neighbours are no part of them.
    const std::size_t width = run_.events[declaration].bytes.size();
    std::memcpy(&address, known.bytes.data(), width > 0 ? std::min(width, sizeof address) : sizeof address);
    const std::optional<NamedPlace> place = book_.nameOf(*pointer.pointee, address, pointer.elementBytes);
    if (!place) return {.name = pointer.name, .text = address == 0 ? "null" : fmt::format("{:#x}", address)};

    ShownValue shown{.name = pointer.name, .text = "→ " + place->name};
    const auto target = declared_.find(static_cast<int>(place->variable - run_.program->variables.data()));
    const bool isPrivate = !place->variable->pointee && place->variable->space == AddressSpace::Private;
    if (!isPrivate || !pointer.element || target == declared_.end()) return shown;
    const KnownBytes there = read(AddressSpace::Private, address, pointer.element->size, target->second);
    const ShownValue value = shownElement("", *pointer.element, there, 0);
    shown.text += " = " + value.text;
    shown.parts = value.parts;
    return shown;
  }

  const RecordedRun& run_;
  std::size_t now_;
  AddressBook book_;
  std::map<int, std::size_t> declared_;  // the last event for each variable, in this run of the kernel
};

std::string textOfEvent(const RecordedRun& run, const RecordedEvent& event) {
  const std::optional<Element>& element = run.siteOf(event).element;
  return element ? describeBytes(*element, event.bytes) : "a pointer";
}

// A list, or rows as long as the array's own.
Array arrayOfContents(const TracedVariable& variable, std::span<const std::byte> bytes) {
  const Element stored = variable.element.value_or(Element::tight(Scalar::UChar));
  const Element tight = stored.isStruct() ? stored : Element::tight(stored.scalar, stored.lanes);
  const std::size_t count = bytes.size() / stored.size;
  const std::size_t width = variable.sides.size() > 1 && variable.element ? variable.sides.back() : count;
  Array array = Array::zeros({tight, {width, count / width}, width < count && !stored.isStruct()});
  if (!array.shape.picture) array.shape.extent = {count};
  for (std::size_t i = 0; i < count; ++i)
    std::memcpy(array.bytes.writable() + i * tight.size, &bytes[i * stored.size], tight.size);
  return array;
}

}  // namespace

std::vector<StackEntry> stackAt(const RecordedRun& run, std::size_t step) {
  const RecordedStep& now = run.steps.at(step);
  Standstill standstill(run, now.event);
  std::vector<StackEntry> stack;
  Location where = now.where;
  std::uint32_t site = now.site;
  for (int call = now.call; call >= 0; call = run.calls[call].caller) {
    stack.push_back(
        {run.program->functions.at(run.calls[call].function).name, where, standstill.variablesOf(call, site)});
    site = run.events[run.calls[call].event].site;
    where = run.program->sites[site].where;
  }
  return stack;
}

std::vector<ListedStore> storesOf(const RecordedRun& run) {
  std::vector<ListedStore> stores;
  AddressBook book(run);
  std::size_t step = 0;
  for (std::size_t i = 0; i < run.events.size() && !run.steps.empty(); ++i) {
    const RecordedEvent& event = run.events[i];
    const TraceSite& site = run.siteOf(event);
    while (step + 1 < run.steps.size() && run.steps[step + 1].event <= i) ++step;
    book.learn(event);
    // What a function of Kiln's own stores belongs to the line that called it.
    const Location& where = site.where.line > 0 ? site.where : run.steps[step].where;
    if (site.kind == SiteKind::ImageStore && i > 0) {
      const std::string place = textOfEvent(run, run.events[i - 1]);
      stores.push_back(
          {site.memory + (place.starts_with('(') ? place : "(" + place + ")"), textOfEvent(run, event), where, step});
    }
    if (site.kind != SiteKind::Store) continue;
    const std::optional<NamedPlace> place = book.nameOf(site.space, event.address, event.bytes.size());
    if (!place || !place->isIndexed) continue;
    const AddressSpace space = place->variable->pointee.value_or(place->variable->space);
    stores.push_back({place->name, textOfEvent(run, event), where, step, space});
  }
  return stores;
}

std::vector<LocalContents> localMemoryAt(const RecordedRun& run, std::size_t step) {
  const auto isContents = [&](std::size_t event) {
    return run.siteOf(run.events[event]).kind == SiteKind::LocalContents;
  };
  std::size_t end = step + 1 < run.steps.size() ? run.steps[step + 1].event : run.events.size();
  while (end > 0 && !isContents(end - 1)) {
    --end;
    if (run.siteOf(run.events[end]).kind == SiteKind::Start && end < run.steps[step].event) return {};
  }
  if (end == 0) return {};
  const auto after = std::ranges::lower_bound(run.steps, end, {}, &RecordedStep::event);
  std::vector<LocalContents> contents;
  for (; isContents(end - 1); --end) {
    const RecordedEvent& event = run.events[end - 1];
    const TracedVariable& variable = run.program->variables.at(run.siteOf(event).subject);
    if (std::ranges::count(contents, variable.name, &LocalContents::name) > 0) break;
    LocalContents one{.name = variable.name, .barrier = (after - 1)->where};
    if (event.bytes.size() >= variable.elementBytes) one.values = arrayOfContents(variable, event.bytes);
    contents.insert(contents.begin(), one);
  }
  return contents;
}

}  // namespace kiln
