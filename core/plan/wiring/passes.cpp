// Changes to the list of passes that need no signatures.
#include <algorithm>
#include <utility>

#include "core/base/model/error.h"
#include "core/plan/wiring/unused_name.h"
#include "core/plan/wiring/wiring.h"

namespace kiln {
namespace {

// Where a pass stands: in the preset's own list, or in a group's.
struct Position {
  std::vector<Pass>& siblings;
  std::vector<Pass>::iterator pass;

  bool isFirst() const { return pass == siblings.begin(); }
  bool isLast() const { return std::next(pass) == siblings.end(); }
};

Position positionOf(Preset& preset, int place) {
  const Pass& pass = passAt(preset, place);
  std::vector<Pass>* siblings = &preset.passes;
  forEachPass(preset.passes, [&](Pass& group) {
    const auto isThePass = [&](const Pass& member) { return &member == &pass; };
    if (std::ranges::any_of(group.passes, isThePass)) siblings = &group.passes;
  });
  return {*siblings, siblings->begin() + (&pass - siblings->data())};
}

// What the snapshots say to the pass `from`, or with none to all passes, they now say to `to`.
void readdressSnapshots(Preset& preset, const std::optional<std::string>& from, const std::string& to) {
  for (auto& [title, snapshot] : preset.snapshots) {
    Assignments moved;
    for (const auto& [text, said] : snapshot) {
      Address address = Address::parse(text);
      if (address.pass == from) address.pass = to;
      moved[address.text()] = said;
    }
    snapshot = std::move(moved);
  }
}

}  // namespace

Pass& passAt(Preset& preset, int place) {
  std::vector<Pass*> all;
  forEachPass(preset.passes, [&](Pass& pass) { all.push_back(&pass); });
  if (place < 0 || place >= std::ssize(all)) throw Error("That pass is no longer there.");
  return *all[place];
}

void makePipeline(Preset& preset, const std::string& kernel) {
  if (!preset.passes.empty()) return;
  preset.passes = {{.kernel = kernel,
                    .global = std::exchange(preset.global, {}),
                    .local = std::exchange(preset.local, {}),
                    .offset = std::exchange(preset.offset, {}),
                    .roundUp = std::exchange(preset.roundUp, false),
                    .args = std::exchange(preset.args, {})}};
  readdressSnapshots(preset, std::nullopt, kernel);
  // Last, since `kernel` may be this very string.
  preset.kernel.clear();
}

void movePass(Preset& preset, int place, bool later) {
  const Position at = positionOf(preset, place);
  if (later && at.isLast()) throw Error("'" + at.pass->label() + "' is the last already.");
  if (!later && at.isFirst()) throw Error("'" + at.pass->label() + "' is the first already.");
  std::iter_swap(at.pass, later ? std::next(at.pass) : std::prev(at.pass));
}

void groupWithNext(Preset& preset, int place) {
  const Position at = positionOf(preset, place);
  Pass& group = *at.pass;
  if (at.isLast()) throw Error("No pass follows '" + group.label() + "' to be grouped with it.");
  if (group.passes.empty()) group = {.name = unusedName("group", labelsOf(preset)), .passes = {group}};
  const auto next = std::next(at.pass);
  // Inside the group it would otherwise inherit the group's source.
  if (next->source.empty() && !group.source.empty()) next->source = preset.source;
  group.passes.push_back(*next);
  at.siblings.erase(next);
}

void ungroup(Preset& preset, int place) {
  const Position at = positionOf(preset, place);
  const Pass& group = *at.pass;
  if (group.passes.empty()) throw Error("'" + group.label() + "' is not a group.");
  std::vector<Pass> members = group.passes;
  for (Pass& member : members) {
    if (member.source.empty()) member.source = group.source;
    member.args.insert(group.args.begin(), group.args.end());
    member.enabled &= group.enabled;
    member.once |= group.once;
  }
  const auto gap = at.siblings.erase(at.pass);
  at.siblings.insert(gap, members.begin(), members.end());
}

void renamePass(Preset& preset, int place, const std::string& name) {
  Pass& pass = passAt(preset, place);
  const std::string old = pass.label();
  const std::string label = name.empty() ? pass.kernel : name;
  if (label == old) return;
  if (label.empty() || label.find(':') != std::string::npos || labelsOf(preset).contains(label))
    throw Error("A pass needs a name of its own, with no colon in it.");
  pass.name = label == pass.kernel ? "" : label;
  readdressSnapshots(preset, old, label);
  if (auto entry = preset.graph.extract(old)) preset.graph[label] = entry.mapped();
  for (auto& [device, tuning] : preset.devices) {
    if (auto entry = tuning.local.extract(old)) tuning.local[label] = entry.mapped();
  }
}

}  // namespace kiln
