#include "core/plan/binding/scripting.h"

#include <algorithm>

#include "core/base/model/fingerprint.h"
#include "core/base/model/text.h"
#include "core/plan/binding/expressions.h"
#include "core/plan/binding/passes.h"
#include "core/plan/binding/resources.h"
#include "core/plan/binding/schedule.h"

namespace kiln::binding {
namespace {

// The argument that the script gives the resource to, or that of a resource which it is swapped with or numbered like.
const Slot* argumentLike(const Binder& binder, const std::string& name) {
  const ScriptOutline& outline = binder.script->outline;
  for (auto [given, end] = outline.argumentsByResource.equal_range(name); given != end; ++given) {
    for (const PassState& pass : binder.passes) {
      const Slot* slot = pass.find(given->second);
      if (slot != nullptr && slot->memory != nullptr) return slot;
    }
  }
  for (auto [partner, end] = outline.swaps.equal_range(name); partner != end; ++partner) {
    if (const ResourceState* other = binder.findResource(partner->second)) return &other->firstSlot();
  }
  for (const ResourceState& other : binder.resources) {
    if (stemOfName(other.name()) == stemOfName(name)) return &other.firstSlot();
  }
  return nullptr;
}

// A name that the script only reads, writes or shows holds floats. One that it keeps in a variable most likely goes to
// the kernels, so it has their type, if they have only one.
const Slot* argumentOfTheOnlyType(const Binder& binder, const std::string& name) {
  if (binder.script->outline.transferred.contains(name) || binder.resources.empty()) return nullptr;
  const Slot& first = binder.resources.front().firstSlot();
  const auto isAlike = [&](const ResourceState& other) {
    return other.firstSlot().element == first.element && other.resource.storage == first.argument->storage;
  };
  return std::ranges::all_of(binder.resources, isAlike) ? &first : nullptr;
}

Kernel standInFor(const Binder& binder, const std::string& name, const SettingText& said) {
  const Slot* model = argumentLike(binder, name);
  if (model == nullptr) model = argumentOfTheOnlyType(binder, name);
  Argument argument{.type = "global float*", .kind = ArgumentKind::Buffer, .usage = {.written = true}};
  if (model != nullptr) argument = *model->argument;
  argument.name = name;
  argument.where = said.where;
  argument.annotations.clear();
  // The rest of its use is told in terms of the other arguments of its kernel.
  const Usage usage = argument.usage;
  argument.usage = {.read = usage.read,
                    .written = usage.written,
                    .onlyFirst = false,
                    .indexedById = true,
                    .accessedAs = usage.accessedAs,
                    .packed = usage.packed};
  const int dimensions = model != nullptr ? model->memory->uses.front().pass->kernel->dimensions : 1;
  return {.name = "(" + name + ")", .where = said.where, .arguments = {argument}, .dimensions = dimensions};
}

GivenControl controlGivenAs(Binder& binder, const std::string& text) {
  GivenControl given{text};
  try {
    for (const std::string& lane : splitList(text)) {
      const Number number = numberOf(binder, binder.passes.front(), lane);
      given.lanes.push_back({number.live.empty() ? formatNumber(number.value) : number.live, number.constants});
    }
  } catch (const Error& error) {
    if (error.fault() != Fault::Input) throw;
    given = {.text = text, .problem = error.what()};
  }
  return given;
}

ScriptedPass scriptedPassOf(const PassState& pass, const Launch& launch, const Plan& plan) {
  ScriptedPass scripted{.global = launch.global,
                        .valuesFingerprint = mixedWithLaunch(0, launch, plan),
                        .codeFingerprint = mixed(0, plan.programs.at(launch.program).text)};
  for (const Slot& slot : pass.slots) {
    if (slot.kind == ArgumentKind::Sampler || slot.kind == ArgumentKind::Unsupported) continue;
    scripted.arguments.push_back({slot.name, slot.kind, slot.index, slot.offset, slot.element});
  }
  return scripted;
}

// A run finds these too, but only where it gets to them.
void warnOfMissingPasses(Binder& binder) {
  std::vector<std::string> known;
  forEachPass(binder.preset.passes, [&](const Pass& pass) {
    if (pass.passes.empty()) known.push_back(pass.label());
  });
  if (known.empty()) known.push_back(binder.passes.front().name());
  for (const auto& [name, line] : binder.script->outline.passLines) {
    if (std::ranges::count(known, name) > 0) continue;
    binder.problems.add({Severity::Warning, binder.script->source.locate(line),
                         "There is no pass '" + name + "'." + suggestion(name, known)});
  }
}

}  // namespace

void markScriptedArguments(Binder& binder, PassState& pass) {
  if (binder.script == nullptr) return;
  for (Slot& slot : pass.slots) {
    const bool isNumber = slot.kind == ArgumentKind::Value || slot.kind == ArgumentKind::Local;
    if (!isNumber || !binder.script->outline.sets(pass.name(), slot.name)) continue;
    slot.isScripted = true;
    const std::optional<SettingText>& said = slot.spoken.value;
    const bool isSetByHand = said && said->where.file.empty() && !binder.script->outline.controls.contains(slot.name);
    if (isSetByHand) {
      binder.problems.add(
          {Severity::Warning, slot.argument->where,
           "The script sets '" + slot.name + "', so your value holds only in launches where it does not."});
    }
  }
}

void addScriptsOwnResources(Binder& binder) {
  if (binder.script == nullptr) return;
  for (const auto& [path, said] : binder.preset.resources) {
    const std::string name = path.substr(0, path.find('.'));
    if (binder.findResource(name) != nullptr || !binder.script->outline.mayName(name)) continue;
    connect(binder, addStandIn(binder, standInFor(binder, name, said)));
  }
}

std::map<std::string, GivenControl> takeControls(Binder& binder) {
  std::map<std::string, GivenControl> controls;
  if (binder.script == nullptr) return controls;
  const ScriptOutline& outline = binder.script->outline;
  for (const auto& [path, said] : binder.preset.args) {
    const Address address = Address::parse(path);
    const std::string& name = address.name;
    const bool mayBeAskedFor =
        outline.controls.contains(name) || (outline.computesControlNames && outline.mayName(name));
    const bool isOfItsSlider = address.key == "min" || address.key == "max" || address.key == "step";
    if (!mayBeAskedFor || !(address.key.empty() || isOfItsSlider)) continue;
    binder.usedSharedPaths.insert(path);
    if (!isOfItsSlider) controls[name] = controlGivenAs(binder, said.text);
  }
  return controls;
}

void addScript(Binder& binder, Plan& plan, std::map<std::string, GivenControl> controls) {
  if (binder.script == nullptr) return;
  const ScriptOutline& outline = binder.script->outline;
  Script script{.source = binder.script->source,
                .startFingerprint = mixed(0, outline.startCode),
                .controls = std::move(controls)};
  warnOfMissingPasses(binder);
  plan.steps.clear();
  for (const PassState& pass : binder.passes) {
    const std::size_t next = script.passes.size();
    if (next == plan.launches.size() || plan.launches[next].name != pass.name()) {
      script.idlePasses.push_back(pass.name());
      continue;
    }
    script.passes.push_back(scriptedPassOf(pass, plan.launches[next], plan));
    plan.steps.push_back({.launch = static_cast<int>(next)});
  }
  // The script may write any of them.
  for (Resource& resource : plan.resources) resource.written |= resource.keep;
  plan.stateful = outline.keepsVariables || std::ranges::any_of(plan.resources, &Resource::keep);
  plan.animated = outline.mentions("time") || outline.mentions("frame") || outline.mentions("random");
  plan.usesPointer = outline.mentions("mouse");
  for (const auto& [name, control] : script.controls) {
    for (const LiveFormula& lane : control.lanes) noteLiveNames(lane.expression, lane.constants, plan);
  }
  plan.script = std::move(script);
}

}  // namespace kiln::binding
