#include "core/plan/binding/outputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/expression/formula.h"
#include "core/base/model/text.h"
#include "core/plan/binding/expressions.h"

namespace kiln::binding {
namespace {

bool isLeftAsAResult(const ResourceState& state) {
  if (state.twinOf != nullptr || state.twin != nullptr) return false;
  const PassState* lastWriter = nullptr;
  const PassState* lastReader = nullptr;
  for (const auto& [pass, slot] : state.uses) {
    if (pass->enabled && slot->writes) lastWriter = pass;
    if (pass->enabled && slot->reads) lastReader = pass;
  }
  return lastWriter != nullptr &&
         (lastReader == nullptr || lastReader == lastWriter || state.uses.back().pass == lastWriter);
}

// The resource behind each name that `expect` indexes.
std::map<std::string, std::string> listsOf(const Binder& binder, const ResourceState& state,
                                           const SettingText& expect) {
  std::map<std::string, std::string> resources;
  Formula formula(expect.text, Formula::Lists::Allowed);
  for (const auto& [name, unused] : formula.lists()) {
    const Slot* slot = state.uses.back().pass->find(name);
    const ResourceState* list = slot != nullptr && slot->memory != nullptr ? slot->memory : binder.findResource(name);
    if (list == nullptr) {
      std::vector<std::string> known;
      std::ranges::transform(binder.resources, std::back_inserter(known), &ResourceState::name);
      throw Error(fmt::format("{}.expect reads '{}', which is no image or buffer.{}", state.name(), name,
                              suggestion(name, known)));
    }
    resources[name] = list->name();
  }
  return resources;
}

Output outputOf(Binder& binder, const ResourceState& state) {
  const Settings& said = state.settings;
  PassState& pass = *state.uses.back().pass;
  Output output{.resource = state.name()};
  if (said.reference) output.reference = said.reference->text;
  if (said.expect) {
    output.expect = said.expect->text;
    output.lists = located(said.expect->where, [&] { return listsOf(binder, state, *said.expect); });
    output.constants = constantsOf(binder, pass, *said.expect, {"i", "x", "y", "z", "c"}, Formula::Lists::Allowed);
  }
  if (said.tolerance) {
    output.tolerance = evaluateIn(binder, pass, *said.tolerance);
    if (!(*output.tolerance >= 0))
      throw Error(state.name() + ".tolerance takes a number that is 0 or more.", said.tolerance->where);
  }
  return output;
}

std::optional<double> amountOf(Binder& binder, const std::string& text, const char* what) {
  if (text.empty()) return std::nullopt;
  const double amount = evaluateIn(binder, binder.passes.front(), {text});
  if (!(amount > 0) || std::isinf(amount))
    throw Error(fmt::format("A frame's {} must be more than 0, but '{}' is {}.", what, text, formatNumber(amount)));
  return amount;
}

}  // namespace

std::vector<Output> outputsOf(Binder& binder, const std::string& shown) {
  std::vector<Output> outputs;
  for (const ResourceState& state : binder.resources) {
    const bool isTested = state.settings.expect || state.settings.reference;
    if (state.name() == shown || isTested || isLeftAsAResult(state)) outputs.push_back(outputOf(binder, state));
  }
  std::ranges::stable_partition(outputs, [&](const Output& output) { return output.resource == shown; });
  return outputs;
}

Work workOf(Binder& binder) {
  return {amountOf(binder, binder.preset.flops, "flops"), amountOf(binder, binder.preset.bytes, "bytes")};
}

}  // namespace kiln::binding
