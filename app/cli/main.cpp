// kiln-cli: reads the command line, and hands over to a subcommand.
#include <CLI/CLI.hpp>
#include <QCoreApplication>
#include <algorithm>
#include <clocale>

#include "app/cli/bench.h"
#include "app/cli/capture.h"
#include "app/cli/check.h"
#include "app/cli/cost.h"
#include "app/cli/debug.h"
#include "app/cli/devices.h"
#include "app/cli/doctor.h"
#include "app/cli/drivers.h"
#include "app/cli/export.h"
#include "app/cli/json.h"
#include "app/cli/profile.h"
#include "app/cli/progress.h"
#include "app/cli/render.h"
#include "app/cli/tune.h"
#include "app/cli/verify.h"
#include "app/cli/watch.h"
#include "core/base/files/pipes.h"

namespace kiln::cli {
namespace {

// A flag that may be repeated takes one value each time, so that it never swallows FILE.
void addRepeated(CLI::App& command, const char* name, std::vector<std::string>& values, const char* form,
                 const char* help) {
  command.add_option(name, values, help)->type_name(form)->allow_extra_args(false);
}

void addJobFlags(CLI::App& command, JobFlags& flags) {
  command.add_option("-k,--kernel", flags.kernel, "The kernel to run; by default the first that can");
  addRepeated(command, "-i,--input", flags.inputs, "[NAME=]PATH",
              "An input file, or an .npz archive whose arrays go to the arguments of their names");
  addRepeated(command, "--set", flags.sets, "[PASS:]NAME[.KEY]=VALUE",
              "Set an argument's or a resource's value or key");
  addRepeated(command, "-D", flags.defines, "NAME[=VALUE]", "Define a macro");
  addRepeated(command, "-I", flags.includes, "DIR", "Look for headers in this folder too");
  command.add_option("--size", flags.size, "The picture's size")->type_name("WxH");
  addRepeated(command, "--global", flags.globals, "[PASS:]RANGE", "The global size");
  addRepeated(command, "--local", flags.locals, "[PASS:]RANGE", "The local size");
  addRepeated(command, "--offset", flags.offsets, "[PASS:]RANGE", "The first global id");
  command.add_flag("--round-up", flags.roundUp, "Pad the global size to whole work-groups");
  command.add_option("--sound", flags.sound, "A sound file, kiln:beat or kiln:microphone")->type_name("FILE");
  command.add_option("--time", flags.time, "The time of frame 0, in seconds");
  command.add_option("--frames", flags.frames, "How many frames to run")->check(CLI::Range(1, 100'000'000));
  command.add_option("--fps", flags.fps, "Frames in a second of kernel time")->check(CLI::Range(1e-6, 1e6));
  const auto setTimeout = [&flags](double seconds) {
    flags.timeout = seconds;
    setPipeTimeLimit(flags.deadline().limit);
  };
  command.add_option_function<double>("--timeout", setTimeout, "Give up after this many seconds, building included")
      ->check(CLI::Range(0.0, 1e6));
  addRepeated(command, "--device", flags.devices, "D", "An index from `devices`, or part of a name");
  command.add_flag("--strict", flags.strict, "Exit with 5 after a write past a buffer's end, or NaN in the output");
}

CLI::App& addJobCommand(CLI::App& app, const char* name, const char* help, JobFlags& flags) {
  CLI::App& command = *app.add_subcommand(name, help);
  command.add_option("FILE", flags.file, "A .cl, .cu or .kiln file")->required();
  addJobFlags(command, flags);
  return command;
}

void addJsonFlag(CLI::App& command, JobFlags& flags) { command.add_flag("--json", flags.json, "Print one JSON value"); }

void addDevices(CLI::App& app, JobFlags& flags, Exit& exit) {
  CLI::App& command = *app.add_subcommand("devices", "List the OpenCL devices");
  addJsonFlag(command, flags);
  command.callback([&] { exit = runDevices(flags.json); });
}

void addCheck(CLI::App& app, JobFlags& flags, Exit& exit) {
  CLI::App& command = addJobCommand(app, "check", "Build a file and say how each argument is bound", flags);
  addJsonFlag(command, flags);
  command.callback([&] { exit = runCheck(flags); });
}

void addRender(CLI::App& app, JobFlags& flags, Exit& exit) {
  const auto render = std::make_shared<RenderFlags>();
  CLI::App& command = addJobCommand(app, "render", "Run a file and write its output", flags);
  command
      .add_option("-o,--output", render->output,
                  "A picture, array, table, video or name with %04d; - prints the values")
      ->required();
  command.add_option("--show", render->show, "The resource to write");
  CLI::Option* watch = command.add_option("--watch", render->watch, "Write a variable's value for every work-item")
                           ->type_name("[FILE:]LINE:NAME");
  command.add_option("--pass", render->watchPass, "The pass to watch; by default the last that can be")->needs(watch);
  command.add_option("--visit", render->visit, "In a loop, which value to keep, from 1; by default the last")
      ->needs(watch);
  command.add_flag("--16-bit", render->sixteenBits, "Write floats to a PNG with 16 bits");
  CLI::Option* save = command.add_option("--save-preset", render->savePreset, "Also save everything as a .kiln file");
  command.add_flag("--embed", render->embed, "Put the code in the saved preset")->needs(save);
  command.callback([&, render] { exit = runRender(flags, *render); });
}

void addDebug(CLI::App& app, JobFlags& flags, Exit& exit) {
  const auto debug = std::make_shared<DebugFlags>();
  CLI::App& command = addJobCommand(app, "debug", "Look for memory faults, races and divergent barriers", flags);
  addJsonFlag(command, flags);
  CLI::Option* onDevice =
      command.add_flag("--on-device", debug->onDevice, "Only check accesses on the device; do not simulate");
  command.add_flag("--uninitialized", debug->uninitialized, "Also report values that are used before they are set")
      ->excludes(onDevice);
  command.add_flag("--all", debug->all, "Simulate every work-group and repetition, however long that takes")
      ->excludes(onDevice);
  command.callback([&, debug] { exit = runDebug(flags, *debug); });
}

void addCost(CLI::App& app, JobFlags& flags, Exit& exit) {
  const auto code = std::make_shared<bool>(false);
  const auto target = std::make_shared<std::string>();
  CLI::App& command = addJobCommand(app, "cost", "Show the memory, registers and instructions that it takes", flags);
  addJsonFlag(command, flags);
  command.add_flag("--code", *code, "Print the generated code instead");
  command.add_option("--target", *target, "Show real assembly: for device, or for an AMD processor such as gfx1030");
  command.callback([&, code, target] {
    if (!target->empty()) {
      exit = runMachineCode(flags, *target, *code);
    } else {
      exit = *code ? runGeneratedCode(flags) : runCost(flags);
    }
  });
}

void addProfile(CLI::App& app, JobFlags& flags, Exit& exit) {
  CLI::App& command = addJobCommand(app, "profile", "Count what each line costs, and say what holds it back", flags);
  addJsonFlag(command, flags);
  command.callback([&] { exit = runProfile(flags); });
}

void addToleranceFlags(CLI::App& command, MeasureFlags& measure) {
  command.add_option("--tolerance", measure.tolerance, "The largest difference at which outputs still match");
  command.add_option("--outliers", measure.outliers, "The share of values in which two devices may differ")
      ->type_name("FRACTION")
      ->check(CLI::Range(0.0, 1.0));
}

CLI::App& addMeasureCommand(CLI::App& app, const char* name, const char* help, JobFlags& flags, MeasureFlags& measure) {
  CLI::App& command = addJobCommand(app, name, help, flags);
  addToleranceFlags(command, measure);
  command.add_option("--budget", measure.budget, "Seconds of sampling for each row")->check(CLI::Range(0.001, 1e6));
  command.add_option("--against", measure.against, "Another version or kernel, or a file of the right values")
      ->type_name("[FILE][:KERNEL]");
  command.add_option("--flops", measure.flops, "The arithmetic of one frame, for GFLOP/s")->type_name("EXPR");
  command.add_option("--bytes", measure.bytes, "The bytes that one frame moves, for GB/s")->type_name("EXPR");
  command.add_option("--html", measure.html, "Also write a page with charts, the device and the code")
      ->type_name("FILE");
  addJsonFlag(command, flags);
  return command;
}

void addBench(CLI::App& app, JobFlags& flags, Exit& exit) {
  const auto bench = std::make_shared<BenchFlags>();
  CLI::App& command = addMeasureCommand(app, "bench", "Time a file on devices, or against another", flags, *bench);
  addRepeated(command, "--sweep", bench->sweeps, "NAME=V1,V2,...",
              "Measure at each value of an argument, NAME.count, a define or size");
  command
      .add_option("--max-ratio", bench->mostRatio,
                  "Exit with 6 if a row takes more than this many times the first's time")
      ->type_name("R")
      ->check(CLI::PositiveNumber);
  command.add_option("--csv", bench->csv, "Also write the table to this file");
  command.callback([&, bench] { exit = runBench(flags, *bench); });
}

void addTune(CLI::App& app, JobFlags& flags, Exit& exit) {
  const auto tune = std::make_shared<TuneFlags>();
  CLI::App& command = addMeasureCommand(app, "tune", "Find the fastest local size and defines", flags, *tune);
  addRepeated(command, "--vary", tune->varied, "NAME=V1,V2,...", "Try each of these values of a macro");
  addRepeated(command, "--restrict", tune->restrictions, "EXPR", "Try only the variants for which this holds");
  command.add_option("--max-variants", tune->mostVariants, "Search, and try no more than this many")
      ->type_name("N")
      ->check(CLI::Range(1, 5000));
  command.add_option("--pass", tune->pass, "The pass whose local size is swept; by default the slowest");
  command.add_option("--save-preset", tune->savePreset, "Save a .kiln file that holds the winner");
  command.add_option("--t4", tune->t4, "Also write the results in the T4 format")->type_name("FILE");
  command.callback([&, tune] { exit = runTune(flags, *tune); });
}

void addVerify(CLI::App& app, JobFlags& flags, Exit& exit) {
  const auto verify = std::make_shared<VerifyFlags>();
  CLI::App& command = *app.add_subcommand("verify", "Run files, and check their outputs against expect and reference");
  command.add_option("FILE", verify->files, ".cl, .cu or .kiln files")->required();
  addJobFlags(command, flags);
  addToleranceFlags(command, *verify);
  addJsonFlag(command, flags);
  command.add_option("--junit", verify->junit, "Also write a JUnit report")->type_name("FILE");
  command.callback([&, verify] { exit = runVerify(flags, *verify); });
}

void addDoctor(CLI::App& app, JobFlags& flags, Exit& exit) {
  CLI::App& command = *app.add_subcommand("doctor", "Say which drivers work, why a GPU is missing, and what to do");
  addJsonFlag(command, flags);
  command.callback([&] { exit = runDoctor(flags.json); });
}

void addDrivers(CLI::App& app, Exit& exit) {
  const auto drivers = std::make_shared<DriverFlags>();
  CLI::App& command = *app.add_subcommand("drivers", "List, add or remove drivers that the system does not register");
  command.add_option("--add", drivers->library, "The driver's library")->type_name("LIBRARY");
  addRepeated(command, "--env", drivers->environment, "NAME=VALUE", "A variable that the added driver needs");
  command.add_option("--remove", drivers->remove, "The number of a listed driver")->type_name("N");
  command.callback([&, drivers] { exit = runDrivers(*drivers); });
}

void addFollow(CLI::App& app, JobFlags& flags, Exit& exit) {
  const auto follow = std::make_shared<FollowFlags>();
  CLI::App& command = addJobCommand(app, "follow", "Print the values that one work-item sets, line by line", flags);
  command.add_option("--item", follow->item, "Its global id")->type_name("X[,Y[,Z]]")->required();
  command.add_option("--pass", follow->pass, "Its pass; by default the last that writes the shown resource");
  command.callback([&, follow] { exit = runFollow(flags, *follow); });
}

void addExport(CLI::App& app, JobFlags& flags, Exit& exit) {
  const auto wanted = std::make_shared<ExportFlags>();
  CLI::App& command = addJobCommand(app, "export", "Write a standalone program, or a portable preset", flags);
  command.add_option("--to", wanted->to, "The program's language, or portable for the preset with all its files")
      ->required()
      ->check(CLI::IsMember({"c", "cpp", "python", "portable"}));
  command.add_option("-o,--output", wanted->folder, "The folder to write")->required()->type_name("DIR");
  command.add_option("--show", wanted->show, "The resource that is the result");
  command.callback([&, wanted] { exit = runExport(flags, *wanted); });
}

// The exit code is the program's own, whatever that is.
void addCapture(CLI::App& app, Exit& exit) {
  const auto capture = std::make_shared<CaptureFlags>();
  CaptureSettings& settings = capture->settings;
  constexpr std::size_t kMost = 1'000'000'000;
  CLI::App& command = *app.add_subcommand("capture", "Run a program, and save its kernels' launches as presets");
  command.add_option("-o,--output", settings.folder, "The folder to write; by default capture")->type_name("DIR");
  addRepeated(command, "--kernel", settings.kernels, "NAME", "Capture only this kernel");
  command.add_option("--skip", settings.skip, "Let so many launches of each kernel pass first")
      ->type_name("N")
      ->check(CLI::Range(std::size_t{0}, kMost));
  command.add_option("--count", settings.count, "Capture so many launches of each kernel; 0 only traces")
      ->type_name("N")
      ->check(CLI::Range(std::size_t{0}, kMost));
  addRepeated(command, "--replace", capture->replacements, "NAME=FILE",
              "Give the program this kernel from FILE instead");
  command.add_option("--max-mib", settings.mostMebibytes, "The most data to capture, in MiB; by default 1024")
      ->type_name("N")
      ->check(CLI::Range(std::size_t{0}, kMost));
  command.add_flag("--refuse-binaries", settings.refusesBinaries,
                   "Make a program that caches binaries build from source");
  command.add_option("PROGRAM", capture->command, "The program and its arguments, after --")->required();
  command.positionals_at_end();
  command.callback([&, capture] { exit = static_cast<Exit>(runCapture(*capture)); });
}

Exit run(int argc, char** argv) {
  CLI::App app("Runs OpenCL kernels with no host code.", "kiln-cli");
  app.set_version_flag("--version", "kiln-cli " KILN_VERSION);
  app.require_subcommand(1);
  JobFlags flags;
  Exit exit = Exit::Done;
  setPipeTimeLimit(flags.deadline().limit);

  addDevices(app, flags, exit);
  addCheck(app, flags, exit);
  addRender(app, flags, exit);
  addDebug(app, flags, exit);
  addCost(app, flags, exit);
  addProfile(app, flags, exit);
  addBench(app, flags, exit);
  addTune(app, flags, exit);
  addVerify(app, flags, exit);
  addDoctor(app, flags, exit);
  addDrivers(app, exit);
  addFollow(app, flags, exit);
  addExport(app, flags, exit);
  addCapture(app, exit);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    rememberError({.message = error.what()});
    return app.exit(error) == 0 ? Exit::Done : Exit::Usage;
  } catch (const Reported& reported) {
    return reported.exit;
  } catch (const Error& error) {
    print({error.diagnostic()});
    return exitFor(error.fault());
  } catch (const std::bad_alloc&) {
    print({{Severity::Error, {}, "There is not enough memory. Try a smaller size."}});
    return Exit::Usage;
  }
  return exit;
}

}  // namespace
}  // namespace kiln::cli

int main(int argc, char** argv) {
  // Qt finds its image plugins through the application. It also adopts the user's locale, and warns of a plain one.
  qputenv("QT_LOGGING_RULES", "*.warning=false");
  int qtArguments = 1;
  const QCoreApplication application(qtArguments, argv);
  std::setlocale(LC_NUMERIC, "C");
  const int exitCode = static_cast<int>(kiln::cli::run(argc, argv));
  kiln::cli::eraseProgress();
  // By the words themselves, since a command line that is refused sets no flags.
  // Those after "capture" may be another program's.
  const bool isCapture = argc > 1 && argv[1] == std::string_view("capture");
  const bool wantsJson = !isCapture && std::find(argv, argv + argc, std::string_view("--json")) != argv + argc;
  if (exitCode != 0 && wantsJson) kiln::cli::printJsonError(exitCode);
  return exitCode;
}
