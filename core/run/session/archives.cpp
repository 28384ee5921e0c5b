#include "core/run/session/archives.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/base/model/text.h"

namespace kiln {
namespace {

const ArgumentBinding* takerOf(const Binding& binding, const std::string& name) {
  for (const PassBinding& pass : binding.passes) {
    for (const ArgumentBinding& argument : pass.arguments) {
      const bool isMemory = argument.kind == ArgumentKind::Buffer || argument.kind == ArgumentKind::Image;
      const bool isNamed = argument.name == name || argument.resource == name;
      if (isNamed && (isMemory || argument.kind == ArgumentKind::Value)) return &argument;
    }
  }
  return nullptr;
}

void giveNumbers(Preset& preset, const ArgumentBinding& argument, const std::string& path, const InputInfo& array) {
  if (std::ssize(array.firstNumbers) != argument.element.lanes) {
    throw Error(fmt::format("{} holds {} numbers, but '{}' is of type {} and takes {}.", path,
                            array.shape.extent.count() * array.shape.element.lanes, argument.name, argument.type,
                            argument.element.lanes));
  }
  std::vector<std::string> numbers;
  std::ranges::transform(array.firstNumbers, std::back_inserter(numbers),
                         [](double number) { return formatNumber(number); });
  set(preset, Address::parse(argument.name), {joined(numbers, ",")});
}

}  // namespace

std::string kernelForArchive(const std::vector<Kernel>& kernels, const std::vector<std::string>& members) {
  const auto takenBy = [&](const Kernel& kernel) {
    return std::ranges::count_if(
        kernel.arguments, [&](const Argument& argument) { return std::ranges::count(members, argument.name) > 0; });
  };
  const auto best = std::ranges::max_element(kernels, {}, takenBy);
  return best != kernels.end() && takenBy(*best) > 0 ? best->name : "";
}

bool handOutArchive(Preset& preset, const std::string& path, const Binding& binding, const InputLookup& inputs,
                    const std::vector<std::string>& namedFiles, Diagnostics& remarks) {
  const std::vector<std::string> members = inputs(path).members;
  std::set<std::string> references;
  for (const PassBinding& pass : binding.passes) {
    for (const ArgumentBinding& argument : pass.arguments) {
      if (argument.settings.reference) references.insert(argument.settings.reference->text);
    }
  }
  std::vector<std::string> unused;
  std::size_t taken = 0;
  for (const std::string& member : members) {
    const std::string array = fmt::format("{}:{}", path, member);
    const ArgumentBinding* taker = takerOf(binding, member);
    // The right result must not be there before the kernel has run.
    if (references.contains(array)) continue;
    if (taker == nullptr) {
      unused.push_back(member);
      continue;
    }
    ++taken;
    const Settings& said = taker->settings;
    if (taker->kind == ArgumentKind::Value) {
      const bool isSetByAFlag = said.value && said.value->where.file.empty();
      if (!isSetByAFlag) giveNumbers(preset, *taker, array, inputs(array));
    } else if (!said.file || std::ranges::count(namedFiles, said.file->text) == 0) {
      set(preset, Address::parse(member).with("file"), {array});
    }
  }
  if (taken == 0 && members.size() == 1) return false;
  if (taken == 0 && !binding.passes.empty()) {
    throw Error(
        fmt::format("No argument of '{}' is named as an array of {} is: {}. Give one by name, as in -i NAME={}:{}.",
                    binding.passes[0].name, path, joined(members, ", "), path, members[0]));
  }
  if (!unused.empty())
    remarks.push_back({Severity::Note, {}, fmt::format("No argument takes {} of {}.", joined(unused, ", "), path)});
  return true;
}

}  // namespace kiln
