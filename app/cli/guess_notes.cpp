#include "app/cli/guess_notes.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/model/text.h"

namespace kiln::cli {
namespace {

std::string shellQuoted(const std::string& word) {
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

}  // namespace

std::string numbersText(const std::vector<double>& values) {
  std::vector<std::string> numbers;
  std::ranges::transform(values, std::back_inserter(numbers), [](double value) { return formatNumber(value); });
  return joined(numbers, ",");
}

Diagnostics notesOnDefaults(const Binding& binding) {
  constexpr std::size_t kMostListed = 24;
  std::vector<std::string> defaults;
  for (const PassBinding& pass : binding.passes) {
    for (const ArgumentBinding& argument : pass.arguments) {
      const std::optional<SettingText>& file = argument.settings.file;
      if (!pass.enabled || argument.origin != Origin::Defaulted || (argument.values.empty() && !file)) continue;
      const std::string entry = argument.name + (file ? ".file=" + file->text : "=" + numbersText(argument.values));
      if (defaults.size() < kMostListed && std::ranges::count(defaults, entry) == 0) defaults.push_back(entry);
    }
  }
  if (defaults.empty()) return {};
  return {{Severity::Note, {}, "These are only defaults, which --set changes: " + joined(defaults, " ")}};
}

Diagnostics notesOnOffers(const Binding& binding) {
  std::vector<std::string> titles;
  std::vector<std::string> flags;
  for (const PassBinding& pass : binding.passes) {
    for (const ArgumentBinding& argument : pass.arguments) {
      if (argument.offers.empty()) continue;
      titles.push_back(fmt::format("{} for '{}'", lowered(argument.offers.front().title), argument.name));
      for (const auto& [address, text] : argument.offers.front().settings)
        flags.push_back("--set " + shellQuoted(address.text() + "=" + text));
    }
  }
  if (flags.empty()) return {};
  return {{Severity::Note, {}, fmt::format("To try it with {}, add: {}", joined(titles, ", "), joined(flags, " "))}};
}

}  // namespace kiln::cli
