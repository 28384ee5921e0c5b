#include "app/cli/cost.h"

#include <fmt/core.h>

#include "app/cli/json.h"
#include "core/tools/debug/machine_code.h"

namespace kiln::cli {
namespace {

nlohmann::json footprintAsJson(const Footprint& footprint) {
  nlohmann::json json{{"pass", footprint.pass},
                      {"kernel", footprint.kernel.name},
                      {"local_bytes", footprint.kernel.localBytes},
                      {"private_bytes", footprint.kernel.privateBytes},
                      {"max_work_group", footprint.kernel.maxWorkGroup},
                      {"preferred_multiple", footprint.kernel.preferredMultiple}};
  if (footprint.registers) {
    json["registers"] = footprint.registers->used;
    json["spill_store_bytes"] = footprint.registers->spillStoreBytes;
    json["spill_load_bytes"] = footprint.registers->spillLoadBytes;
  }
  return json;
}

nlohmann::json countsAsJson(const Counts& counts) {
  nlohmann::json accesses = nlohmann::json::object();
  for (const auto& [name, tally] : counts.accesses) accesses[name] = {{"count", tally.count}, {"bytes", tally.bytes}};
  return {{"counted_items", counts.countedItems},
          {"optimised", !counts.asWritten},
          {"instructions", counts.instructions},
          {"accesses", accesses},
          {"built_ins", counts.builtIns}};
}

void printFigures(const Figures& figures) {
  std::printf("  %s\n", figures.source.c_str());
  for (const auto& [name, value] : figures.rows) std::printf("    %-22s %s\n", name.c_str(), value.c_str());
}

// With a comment wherever the line of the source changes.
std::string listingOf(const MachineCode& code) {
  std::string listing;
  Location last;
  for (const CodeLine& line : code.lines) {
    if (line.where.line > 0 && line.where != last)
      listing += fmt::format("; {}:{}\n", line.where.file, line.where.line);
    if (line.where.line > 0) last = line.where;
    listing += line.text + "\n";
  }
  return listing;
}

nlohmann::json useAsJson(const AmdUse& use) {
  return {
      {"kernel", use.kernel},      {"vector_registers", use.vectorRegisters}, {"scalar_registers", use.scalarRegisters},
      {"spills", use.spills},      {"scratch_bytes", use.scratchBytes},       {"local_bytes", use.localBytes},
      {"occupancy", use.occupancy}};
}

}  // namespace

Exit runCost(const JobFlags& flags) {
  const Deadline deadline = flags.deadline();
  Preset preset = presetOf(flags);
  Engine engine = openEngine(flags, deadline);
  const Plan plan = preparePlan(flags, preset, engine, deadline);
  const std::vector<Footprint> footprints = generate(plan, engine, deadline).footprints;
  std::vector<Counts> counts;
  try {
    counts = countInstructions(plan, flags.frameInputs(0), engine.inputs(), engine.device(), deadline);
  } catch (const Error& error) {
    if (error.fault() == Fault::Timeout) throw;
    print({{Severity::Note, error.where(), std::string("There are no instruction counts. ") + error.what()}});
  }

  nlohmann::json passes = nlohmann::json::array();
  for (std::size_t i = 0; i < footprints.size(); ++i) {
    if (flags.json) {
      passes.push_back(footprintAsJson(footprints[i]));
      if (!counts.empty()) passes.back()["per_work_item"] = countsAsJson(counts[i]);
    } else {
      std::puts(footprints[i].pass.c_str());
      printFigures(figuresOf(footprints[i]));
      if (!counts.empty()) printFigures(figuresOf(counts[i]));
    }
  }
  if (flags.json) printJson({{"passes", passes}});
  return Exit::Done;
}

Exit runGeneratedCode(const JobFlags& flags) {
  const Deadline deadline = flags.deadline();
  Preset preset = presetOf(flags);
  Engine engine = openEngine(flags, deadline);
  const Generated generated = generate(preparePlan(flags, preset, engine, deadline), engine, deadline);
  print({{Severity::Note, {}, describe(generated.form) + "."}});
  if (flags.json) {
    printJson({{"form", generated.form == CodeForm::Ptx ? "ptx" : "llvm"}, {"code", generated.code}});
  } else {
    std::fputs(generated.code.c_str(), stdout);
  }
  return Exit::Done;
}

Exit runMachineCode(const JobFlags& flags, const std::string& target, bool printsCode) {
  const Deadline deadline = flags.deadline();
  Preset preset = presetOf(flags);
  Engine engine = openEngine(flags, deadline);
  const MachineCode code = machineCodeOf(preparePlan(flags, preset, engine, deadline), target, engine, deadline);
  const auto instructions = std::ranges::count(code.lines, true, &CodeLine::isInstruction);
  print({{Severity::Note, {}, code.origin + "."}});
  if (flags.json) {
    nlohmann::json report{{"target", target},
                          {"drivers", code.isDrivers()},
                          {"instructions", instructions},
                          {"kernels", nlohmann::json::array()}};
    for (const AmdUse& use : code.uses) report["kernels"].push_back(useAsJson(use));
    if (printsCode) report["code"] = listingOf(code);
    printJson(report);
  } else if (printsCode) {
    std::fputs(listingOf(code).c_str(), stdout);
  } else {
    for (const AmdUse& use : code.uses) {
      std::puts(use.kernel.c_str());
      printFigures(figuresOf(use, target));
    }
    fmt::print("{} instructions in all, which --code prints.\n", instructions);
  }
  return Exit::Done;
}

}  // namespace kiln::cli
