// One run of a program under the capture layer. The caller starts the program, with this environment, and polls.
#pragma once

#include <QTemporaryDir>

#include "core/tools/capture/preset_writer.h"
#include "core/tools/capture/replacing.h"
#include "core/tools/capture/trace.h"

namespace kiln {

using Environment = std::map<std::string, std::string>;

struct CaptureSettings {
  static constexpr std::size_t kUsualMebibytes = 1024;

  std::string folder = "capture";
  std::vector<std::string> kernels;  // none: all
  std::size_t skip = 0;
  std::size_t count = 1;
  std::size_t mostMebibytes = kUsualMebibytes;  // of all captured contents
  bool refusesBinaries = false;
  std::map<std::string, std::string> replacements;  // files, by kernel
};

class Capture {
public:
  // Throws if the layer is missing, the folder cannot be used, or a replacement cannot be read.
  Capture(const CaptureSettings& settings, const std::string& program);
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture();

  // What to add to `own`, the program's environment.
  Environment environmentFor(const Environment& own) const;

  // Takes in what the program has done since the last call, or a part of it if that is much. Returns what to tell.
  Diagnostics poll();
  // Once the program has ended: takes in the rest, and says what is missing and why.
  Diagnostics finish(bool hasCrashed);

  const CommandTrace& trace() const { return trace_; }
  // Each is given once: when it has ended, or else after `finish`.
  std::vector<CapturedLaunch> takeLaunches();
  const std::shared_ptr<PresetWriter>& presets() const { return presets_; }
  // Not while `presets` is writing. Returns the file's path.
  std::string writeTrace() const;

  Replacer& replacer() { return replacer_; }
  void wishForLaunch(const std::string& kernel) const { spool_.wishForLaunch(kernel); }

private:
  void noteRefusal(journal::CommandId launch);
  bool readMore(Diagnostics& said);
  Diagnostics explain(const journal::Remark& remark);
  Diagnostics whatIsMissing(bool hasCrashed) const;

  CaptureSettings settings_;
  QTemporaryDir links_;  // to the layer and the loader, under a path that is fit for a list of paths
  std::shared_ptr<CaptureFolder> folder_;
  journal::Spool spool_;
  std::shared_ptr<PresetWriter> presets_;
  Replacer replacer_;
  CommandTrace trace_;
  std::size_t bytesRead_ = 0;
  std::map<journal::CommandId, journal::Captured> underway_;
  std::vector<CapturedLaunch> ended_;
  std::set<std::tuple<journal::Happening, std::string, int>> told_;
};

}  // namespace kiln
