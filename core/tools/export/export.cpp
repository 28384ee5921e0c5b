#include "core/tools/export/export.h"

#include <algorithm>
#include <filesystem>

#include "core/base/expression/formula.h"
#include "core/base/model/data_path.h"
#include "core/tools/export/draft.h"

namespace kiln {
namespace {

// The files that are the same in every project.
void addFixedFiles(host::Draft& draft) {
  const auto copy = [&](const std::string& from, const std::string& to) {
    draft.folder.put(to, host::templateFile(from));
  };
  if (draft.settings.language == HostLanguage::Python) return;
  const bool c = draft.settings.language == HostLanguage::C;
  copy(c ? "c/CMakeLists.txt" : "cpp/CMakeLists.txt", "CMakeLists.txt");
  copy(c ? "c/device.h" : "cpp/device.h", "device.h");
  if (c) copy("c/device.c", "device.c");
  copy("c_family/support.h", "support.h");
  copy("c_family/support.c", c ? "support.c" : "support.cpp");
  if (draft.usesFormulas) copy("c_family/formulas.h", "formulas.h");
}

std::string mainText(host::Draft& draft, const std::string& title) {
  const host::Parts& part = draft.part;
  const ExportSettings& settings = draft.settings;
  host::Lines includes;
  if (draft.usesFormulas) includes += part("formulas");
  if (draft.usesHalf) includes += part("half");
  const auto isLine = [](const Resource& r) { return r.storage >= Storage::Image1d && r.storage < Storage::Image2d; };
  if (std::ranges::any_of(draft.plan.resources, isLine)) includes += part("one_dimensional");
  if (draft.usesMoment) {
    draft.types += part("moment", {{"time", host::literalOf(settings.time, settings.language)},
                                   {"fps", host::literalOf(settings.fps, settings.language)}});
  }
  const auto body = [&](const host::Lines& lines) { return lines.text.empty() ? part("nothing") : lines.text; };
  return part("main", {{"title", title},
                       {"frames", std::to_string(settings.frames)},
                       {"includes", includes.text},
                       {"types", draft.types.text},
                       {"set_sizes", draft.sizeCodes.empty() ? "" : part("call_set_sizes")},
                       {"members", draft.members.text},
                       {"set_up", draft.setUp.text},
                       {"passes", draft.passes.text},
                       {"frame", body(draft.frame)},
                       {"report", body(draft.report)},
                       {"result", body(draft.result)},
                       {"release", draft.release.text}}) +
         "\n";
}

host::SizeFormulas sizeFormulasOf(const Planned& planned, const Code& code, Engine& engine, const Deadline& deadline) {
  const InputLookup lookUp = [&](const std::string& path) { return engine.inputs().info(path, deadline); };
  const auto checkStop = [&] { deadline.check("Exporting"); };
  const host::Bindable bindable{planned.preset, code.units, lookUp, engine.device(), checkStop};
  const host::SizeFormulas found = host::formulasFor(resize(bindable, host::Sides::Apart), code.units);
  // A kernel for square matrices may bind at an oblong size, but by another reading.
  return found.unexplained.empty() ? found : host::formulasFor(resize(bindable, host::Sides::Together), code.units);
}

FilesRead filesReadBy(const Code& code, const Plan& plan) {
  std::vector<std::string> paths(code.files.begin(), code.files.end());
  for (const Resource& resource : plan.resources) {
    if (!resource.contents.file.empty()) paths.push_back(splitDataPath(resource.contents.file).file);
  }
  return FilesRead(paths);
}

bool usesAGroupsCounter(const Launch& launch) {
  return std::ranges::any_of(launch.arguments, [](const BoundArgument& argument) {
    const auto* value = std::get_if<ValueArgument>(&argument);
    const auto usesOne = [](const LiveValue& live) {
      Formula formula(live.expression);
      return std::ranges::any_of(formula.variables(), [&](const auto& variable) {
        return variable.first != kCounter && isCounter(variable.first) && !live.constants.contains(variable.first);
      });
    };
    return value != nullptr && std::ranges::any_of(value->live, usesOne);
  });
}

void refuseWhatOnlyKilnDoes(const Plan& plan) {
  const char* instead = " A portable folder keeps it, and runs with kiln-cli.";
  if (plan.script) {
    throw Error(std::string("Kiln cannot export the host script, which decides what runs.") + instead,
                plan.script->source.locate(0));
  }
  if (plan.launchesVary() || std::ranges::any_of(plan.launches, usesAGroupsCounter))
    throw Error(std::string("Kiln cannot export `iteration` in a range or a repeat, nor the counter of a group.") +
                instead);
  const auto isLive = [](const Resource& one) {
    return one.contents.feed != Feed::None || one.contents.file == kCamera;
  };
  if (plan.usesSound || std::ranges::any_of(plan.resources, isLive))
    throw Error(std::string("Kiln cannot export sound, the camera or the keyboard.") + instead);
  if (plan.loop && plan.animated) throw Error(std::string("Kiln cannot export the clock's loop.") + instead);
  for (const Launch& launch : plan.launches) {
    const auto storageOf = [&](int place) {
      return plan.resources.at(std::get<MemoryArgument>(launch.arguments.at(place)).resource).storage;
    };
    if (launch.kernel.empty() && storageOf(0) != storageOf(1))
      throw Error("Kiln cannot export the conversion of " + launch.name + "." + instead);
  }
}

}  // namespace

Diagnostics exportProject(const Preset& preset, const OpenTexts& open, const ExportSettings& settings,
                          const std::string& folder, Engine& engine, const Deadline& deadline) {
  const Code code = engine.compile(preset, open, deadline);
  throwUnlessBuilt(code);
  const Planned planned = engine.bind(preset, code, {}, deadline);
  const Plan& plan = planned.planOrThrow();
  refuseWhatOnlyKilnDoes(plan);
  const host::SizeFormulas sizes = sizeFormulasOf(planned, code, engine, deadline);
  host::Draft draft{plan, settings};
  writeSizes(draft, sizes);
  Diagnostics warnings = writeMemories(draft, engine.inputs());
  if (!sizes.unexplained.empty())
    warnings.push_back({Severity::Note,
                        {},
                        "The program's sizes are fixed, since Kiln found no formula for '" + sizes.unexplained +
                            "'. Say it as an expression, and export again."});
  writePasses(draft, code);
  if (plan.usesPointer)
    warnings.push_back({Severity::Note, {}, "The program has no window, so its pointer rests at the top left."});

  const host::Parts& part = draft.part;
  const std::string title = host::literalOf(
      preset.title.empty() ? std::filesystem::path(code.units.at(0).path).filename().string() : preset.title);
  const std::string commands = part("commands", {{"needs", part("needs")}, {"main", part("main_file")}});
  draft.folder.put(part("main_file"), mainText(draft, title));
  draft.folder.put("README.md",
                   host::filled(host::templateFile("README.md"), {{"title", title}, {"commands", commands}}));
  addFixedFiles(draft);
  draft.folder.writeTo(folder, filesReadBy(code, plan));
  return warnings;
}

}  // namespace kiln
