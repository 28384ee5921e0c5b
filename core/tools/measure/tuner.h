// Finds the fastest local size and defines that still give the right output.
#pragma once

#include "core/tools/measure/sweep.h"

namespace kiln {

struct Variant {
  Range local;  // empty where it is left to the driver, or the variant failed before it had one
  Defines defines;
  Result result;
  bool finalist = false;  // measured again, in rounds with the other finalists and the untuned code
};

struct TuneRequest {
  std::vector<Varied> varied;  // defines
  std::vector<std::string> restrictions;
  std::size_t mostVariants = 0;       // 0: all are tried
  std::optional<Trial> reference;     // other code that gives the right outputs
  std::stop_token enough;             // ends the search early, and keeps what it has found
  std::string pass;                   // whose local size is swept; empty: the slowest
  std::set<std::string> fixedPasses;  // whose local size stays as it is; "" stands for all
  bool adaptLimit = true;             // stop a variant that takes far longer than the untuned code
  std::function<void(const Variant&)> onVariant;
};

struct TuneReport {
  Result untuned;  // if this did not run, nothing else was tried
  std::string pass;
  std::vector<Variant> variants;
  std::size_t searched = 0;  // of how many variants these were picked, if they were
  bool isStopped = false;
  bool hasOwnReference = false;  // else that is the untuned code
  std::optional<std::size_t> best;
  // The device's entry for the preset. Missing if no variant is right, or the best is slower than the untuned code.
  std::optional<Tuning> tuning;
};

// Whether it gives some output an `expect` or a `reference`, other than in a comment of the code.
bool testsAnOutput(const Preset& preset);

// Gives each varied define that `preset` lacks its first allowed value, so that code which needs them all can be built.
void completeDefines(Preset& preset, const TuneRequest& request);

// `untuned` is the candidate as prepared. Its outputs are the reference, unless the request has one or they are tested.
// Throws for a pass that does not exist, and for a reference that does not run.
TuneReport tune(Benchmark& benchmark, Trial untuned, const OpenTexts& open, const TuneRequest& request,
                const Method& method);

}  // namespace kiln
