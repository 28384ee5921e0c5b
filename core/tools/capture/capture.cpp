#include "core/tools/capture/capture.h"

#include <fmt/core.h>

#include <QStandardPaths>
#include <algorithm>
#include <filesystem>

#include "core/base/files/files.h"
#include "core/base/ipc/child.h"
#include "core/base/model/text.h"

namespace kiln {
namespace {

constexpr const char* kLayerName = "libkiln-layer.so";
constexpr const char* kLoaderName = "libOpenCL.so.1";

// NVIDIA's loader ignores layers, so the program gets the loader that Kiln itself uses.
void linkLibraries(const std::filesystem::path& links) {
  const std::filesystem::path own = std::filesystem::path(programFolder()).parent_path() / "lib";
  const std::filesystem::path layer = own / "kiln" / kLayerName;
  std::error_code error;
  if (!exists(layer, error)) throw Error("Kiln's installation lacks " + layer.string() + ".");
  const std::filesystem::path loader =
      exists(own / kLoaderName, error) ? own / kLoaderName : std::filesystem::path(KILN_LOADER_FOLDER) / kLoaderName;
  for (const auto& [target, name] : {std::pair(layer, kLayerName), {loader, kLoaderName}, {loader, "libOpenCL.so"}}) {
    create_symlink(target, links / name, error);
    if (error) throw Error("Cannot make a link in the temporary folder: " + error.message() + ".");
  }
}

std::shared_ptr<CaptureFolder> folderFor(const CaptureSettings& settings) {
  std::vector<std::string> files;
  for (const auto& [kernel, file] : settings.replacements) {
    checkReplacement(file);  // so that a wrong one does not cost the earlier capture
    files.push_back(file);
  }
  return std::make_shared<CaptureFolder>(settings.folder, FilesRead(files));
}

journal::Spool spoolFor(const CaptureSettings& settings, const CaptureFolder& folder) {
  const std::string known =
      QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation).toStdString() + "/kiln/binaries";
  std::error_code ignored;
  std::filesystem::create_directories(known, ignored);
  const journal::Orders orders{settings.kernels, settings.skip, settings.count, settings.refusesBinaries, known};
  const std::optional<journal::Spool> spool =
      journal::Spool::make(folder.spoolPath(), orders, static_cast<std::int64_t>(settings.mostMebibytes) << 20);
  if (!spool) throw Error("Cannot write to the folder " + folder.path() + ".");
  return *spool;
}

std::string whyNotCaptured(const journal::Remark& remark, const CaptureSettings& settings) {
  using enum journal::Happening;
  switch (remark.what) {
    case NoSource:
      return "it has no source, since the program gave the driver a binary. If that comes from a cache, refuse "
             "binaries "
             "(--refuse-binaries), and the program will build from source";
    case SharedVirtualMemory: return "it uses shared virtual memory";
    case OtherArgument: return "it uses a pipe";
    case OverTheLimit:
      return fmt::format(
          "its contents, before and after, take up to {}, which passes the limit of {} MiB in all (--max-mib)",
          formatBytes(std::stoull(remark.detail)), settings.mostMebibytes);
    default: return "its memory could not be read, or the disk is full";
  }
}

}  // namespace

Capture::Capture(const CaptureSettings& settings, const std::string& program)
    : settings_(settings),
      folder_(folderFor(settings)),
      spool_(spoolFor(settings, *folder_)),
      presets_(std::make_shared<PresetWriter>(folder_, spool_, std::filesystem::path(program).filename())),
      replacer_(spool_) {
  linkLibraries(links_.path().toStdString());
  for (const auto& [kernel, file] : settings.replacements) replacer_.follow(kernel, file);
}

Capture::~Capture() {
  std::error_code ignored;
  std::filesystem::remove_all(spool_.folder(), ignored);
}

Environment Capture::environmentFor(const Environment& own) const {
  const std::string links = links_.path().toStdString();
  const auto inFrontOf = [&](const std::string& name, const std::string& first) {
    const bool hasOthers = own.contains(name) && !own.at(name).empty();
    return std::pair(name, hasOthers ? first + ":" + own.at(name) : first);
  };
  // These libraries keep their binaries on disk, and the layer would never see the source.
  return {{journal::kSpoolVariable, spool_.folder()},
          inFrontOf("OPENCL_LAYERS", links + "/" + kLayerName),
          inFrontOf("LD_LIBRARY_PATH", links),
          {"PYOPENCL_NO_CACHE", "1"},
          {"OPENCV_OPENCL_CACHE_ENABLE", "0"}};
}

Diagnostics Capture::explain(const journal::Remark& remark) {
  if (!told_.emplace(remark.what, remark.kernel, remark.version).second) return {};
  if (remark.version > 0) return replacer_.explain(remark);
  if (remark.what == journal::Happening::UnseenLaunches)
    return {{Severity::Note,
             {},
             "The program has asked for " + remark.detail +
                 ". Launches in command buffers are neither traced nor captured."}};
  return {{Severity::Warning,
           {},
           fmt::format("'{}' is not captured: {}.", remark.kernel, whyNotCaptured(remark, settings_))}};
}

// Such a launch is worth having: the preset shows why the driver refuses it.
void Capture::noteRefusal(journal::CommandId launch) {
  if (auto node = underway_.extract(launch)) ended_.push_back({.before = std::move(node.mapped()), .wasRefused = true});
}

bool Capture::readMore(Diagnostics& said) {
  std::vector<journal::Record> records = spool_.read(bytesRead_);
  for (journal::Record& record : records) {
    if (const auto* queued = std::get_if<journal::Queued>(&record)) {
      trace_.add(*queued);
    } else if (const auto* finished = std::get_if<journal::Finished>(&record)) {
      trace_.add(*finished);
      if (finished->wasRefused) noteRefusal(finished->id);
    } else if (auto* captured = std::get_if<journal::Captured>(&record)) {
      underway_[captured->id] = std::move(*captured);
    } else if (const auto* completed = std::get_if<journal::Completed>(&record)) {
      if (auto node = underway_.extract(completed->id)) ended_.push_back({std::move(node.mapped()), *completed});
    } else {
      std::ranges::move(explain(std::get<journal::Remark>(record)), std::back_inserter(said));
    }
  }
  return !records.empty();
}

Diagnostics Capture::poll() {
  Diagnostics said = replacer_.sendChanges();
  readMore(said);
  return said;
}

Diagnostics Capture::whatIsMissing(bool hasCrashed) const {
  std::map<std::string, std::size_t> launches;
  std::vector<std::string> names;
  for (const KernelTotal& kernel : trace_.kernels()) launches[names.emplace_back(kernel.name)] = kernel.launches;
  if (launches.empty())
    return {{Severity::Warning, {}, "The program launched no OpenCL kernel, so there is nothing to capture."}};

  Diagnostics said;
  std::vector<std::string> named = replacer_.followedKernels();
  named.insert(named.end(), settings_.kernels.begin(), settings_.kernels.end());
  for (const std::string& kernel : named) {
    if (!launches.contains(kernel))
      said.push_back({Severity::Warning,
                      {},
                      fmt::format("The program launched no kernel '{}'.{}", kernel, suggestion(kernel, names))});
  }
  for (const auto& [kernel, count] : launches) {
    const bool isWanted =
        settings_.count > 0 && (settings_.kernels.empty() || std::ranges::count(settings_.kernels, kernel) > 0);
    if (isWanted && count <= settings_.skip)
      said.push_back(
          {Severity::Warning,
           {},
           fmt::format("'{}' is not captured: it was launched {} times, and all were skipped.", kernel, count)});
  }
  if (const std::vector<TracedCommand> open = trace_.unfinishedLaunches(); hasCrashed && !open.empty()) {
    const TracedCommand& first = open.front();
    const std::string advice =
        underway_.contains(first.queued.id)
            ? "Its preset has what it was given."
            : fmt::format("To capture it, use --kernel {} --skip {}.", first.queued.name, first.launch - 1);
    said.push_back(
        {Severity::Warning,
         {},
         fmt::format("The program crashed, and launch {} of '{}' was the first that had not been seen to end. {}",
                     first.launch, first.queued.name, advice)});
  }
  if (trace_.commandsLeftOut() > 0)
    said.push_back({Severity::Note,
                    {},
                    fmt::format("The trace holds the first {} commands. The other {} count only in the totals.",
                                CommandTrace::kMostCommands, trace_.commandsLeftOut())});
  return said;
}

Diagnostics Capture::finish(bool hasCrashed) {
  Diagnostics said;
  while (readMore(said)) {
  }
  std::ranges::move(whatIsMissing(hasCrashed), std::back_inserter(said));
  for (auto& [id, launch] : std::exchange(underway_, {})) ended_.push_back({std::move(launch)});
  return said;
}

std::vector<CapturedLaunch> Capture::takeLaunches() {
  // Several queues may have ended them out of turn.
  std::ranges::stable_sort(ended_, {}, [](const CapturedLaunch& launch) { return launch.before.launch; });
  return std::exchange(ended_, {});
}

std::string Capture::writeTrace() const { return folder_->write("trace.json", trace_.json()); }

}  // namespace kiln
