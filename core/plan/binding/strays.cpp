#include "core/plan/binding/strays.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/model/text.h"
#include "core/plan/binding/resources.h"

namespace kiln::binding {
namespace {

// The names that a setting could have meant, each once, in the order of the passes.
class KnownNames {
public:
  void add(const std::string& name) {
    if (sorted_.insert(name).second) inOrder_.push_back(name);
  }
  void addArgumentsOf(const PassState& pass) {
    for (const Slot& slot : pass.slots) add(slot.name);
  }
  const std::vector<std::string>& all() const { return inOrder_; }
  bool hasFieldsOf(const std::string& name) const {
    const auto next = sorted_.lower_bound(name + ".");
    return next != sorted_.end() && next->starts_with(name + ".");
  }

private:
  std::set<std::string> sorted_;
  std::vector<std::string> inOrder_;
};

// A path is split at its first dot only: a resource's name may hold a colon.
Address addressOfPath(const std::string& path, const std::optional<std::string>& pass = {}) {
  Address address = Address::parse(path);
  if (address.pass) address.name = *address.pass + ":" + address.name;
  address.pass = pass;
  return address;
}

Stray strayAt(Binder& binder, const Address& address, const SettingText& said, const std::string& opening,
              const KnownNames& known) {
  const std::string name = known.hasFieldsOf(address.name) ? address.path() : address.name;
  const std::string hint = binder.problems.suggest(name, [&] { return known.all(); });
  const std::string text = fmt::format("{} '{}'.{}", opening, name, hint);
  return {address, {Severity::Error, said.where, text, DiagnosticCode::UnusedSetting, address}};
}

// A group's own args need suit only one of its members.
void findStraysOfPass(Binder& binder, const Pass& said, std::vector<Stray>& strays) {
  std::set<std::string> labels{said.label()};
  forEachPass(said.passes, [&](const Pass& member) { labels.insert(member.label()); });
  std::vector<std::string> unused;
  for (const auto& entry : said.args) {
    const auto usedBy = [&](const std::string& label) { return binder.usedPassPaths.contains({label, entry.first}); };
    if (std::ranges::none_of(labels, usedBy)) unused.push_back(entry.first);
  }
  if (unused.empty()) return;

  KnownNames known;
  for (const PassState& pass : binder.passes) {
    if (labels.contains(pass.name())) known.addArgumentsOf(pass);
  }
  // A bypassed pass keeps its settings while its kernel is away.
  if (known.all().empty() && !said.enabled) return;
  const std::string opening = "The pass '" + said.label() + "' has no argument";
  for (const std::string& path : unused)
    strays.push_back(strayAt(binder, addressOfPath(path, said.label()), said.args.at(path), opening, known));
}

}  // namespace

std::vector<Stray> findStrays(Binder& binder) {
  const Preset& preset = binder.preset;
  std::vector<Stray> strays;
  forEachPass(preset.passes, [&](const Pass& said) { findStraysOfPass(binder, said, strays); });

  KnownNames everyName;
  KnownNames resourceNames;
  for (const PassState& pass : binder.passes) everyName.addArgumentsOf(pass);
  for (const ResourceState& state : binder.resources) {
    everyName.add(state.name());
    resourceNames.add(state.name());
  }
  if (binder.script != nullptr) {
    for (const std::string& control : binder.script->outline.controls) everyName.add(control);
  }
  const std::string opening = preset.passes.empty()
                                  ? "The kernel '" + binder.passes.front().name() + "' has no argument"
                                  : "There is no argument or resource";
  for (const auto& [path, said] : preset.args) {
    if (binder.usedSharedPaths.contains(path)) continue;
    strays.push_back(strayAt(binder, addressOfPath(path), said, opening, everyName));
  }
  for (const auto& [path, said] : preset.resources) {
    const Address address = addressOfPath(path);
    if (binder.findResource(address.name) != nullptr) continue;
    strays.push_back(strayAt(binder, address, said, "No pass uses a resource named", resourceNames));
  }
  if (!preset.show.empty() && resourceCalled(binder, preset.show) == nullptr) {
    const std::string hint = suggestion(preset.show, resourceNames.all());
    const std::string text = fmt::format("There is no resource '{}' to show.{}", preset.show, hint);
    strays.push_back({{}, {Severity::Error, {}, text, DiagnosticCode::UnusedSetting}});
  }
  return strays;
}

}  // namespace kiln::binding
