// What a command says about a run without being asked: the line behind a crash or a write past the end, and remarks on
// the result.
#pragma once

#include "app/cli/job.h"
#include "core/run/instrument/copy.h"
#include "core/tools/measure/result.h"

namespace kiln::cli {

class RunReview {
public:
  RunReview(const JobFlags& flags, Engine& engine, const Planned& planned)
      : flags_(flags), engine_(engine), planned_(planned), plan_(planned.planOrThrow()) {}

  // Runs the frames that the flags ask for, and calls `ran` after each. Throws Reported after a crash. `plan` is the
  // one under review, or a copy that also records something.
  void run(const Plan& plan, const Deadline& deadline, const std::function<void(Worker&)>& ran);

  // Call last: it replaces what the engine had loaded.
  // Under --strict, a warning about the run makes it Exit::Disagree.
  Exit conclude(const Deadline& deadline);

private:
  void hear(const Diagnostic& diagnostic);
  void remarkOn(const Resource& output, const Array& values, const Deadline& deadline);

  const JobFlags& flags_;
  Engine& engine_;
  const Planned& planned_;
  const Plan& plan_;
  int framesRun_ = 0;
  std::optional<int> framesToOverrun_;
  bool warned_ = false;
};

struct ReviewedFrame {
  FrameSnapshot snapshot;
  Exit exit = Exit::Done;
};

// Runs and reviews the frames that the flags ask for, and gives what it takes to run the last of them again.
ReviewedFrame reviewUpToLastFrame(const JobFlags& flags, Engine& engine, const Planned& planned,
                                  const Deadline& deadline);

// As RunReview, for a row of bench or tune, which has been run already. Only --strict makes it other than Exit::Done.
Exit reviewMeasurement(const JobFlags& flags, const Plan& plan, const Result& result);

// Notes on the first wrong value: what it is, and which work-item stores it on which line.
Diagnostics traceFirstWrong(const JobFlags& flags, const Plan& plan, const DeviceInfo& device,
                            const Agreement& agreement);

}  // namespace kiln::cli
