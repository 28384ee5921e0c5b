#include "core/tools/measure/tuner.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <span>

#include "core/base/model/text.h"
#include "core/tools/measure/comparison.h"
#include "core/tools/measure/local_sizes.h"
#include "core/tools/measure/variant_space.h"
#include "core/tools/measure/verdicts.h"

namespace kiln {
namespace {

// Of the progress bar. The finalists get the rest.
constexpr double kSweepShare = 0.9;

constexpr std::size_t kMostSearched = 20'000;

Constants constantsIn(const Code& code) {
  Constants constants;
  for (const Unit& unit : code.units)
    constants.insert(unit.analysis.macroValues.begin(), unit.analysis.macroValues.end());
  return constants;
}

std::string withoutBlanks(std::string text) {
  std::erase(text, ' ');
  return text;
}

// A #define in the code beats the one that is varied, so the variant would be timed under a value that it never had.
void refuseOverruled(Trial& trial, const Defines& defines) {
  for (const Unit& unit : trial.code.units) {
    for (const auto& [name, value] : defines) {
      const auto macro = unit.analysis.macros.find(name);
      if (macro == unit.analysis.macros.end()) continue;
      const bool isOverruled = withoutBlanks(macro->second) != withoutBlanks(value);
      if (!isOverruled || !trial.result.ran()) continue;
      trial.fail(Error(Fault::Build,
                       fmt::format("The code itself defines {0} as {1}. To vary it, put #ifndef {0} around that line.",
                                   name, trimmed(macro->second))));
    }
  }
}

class Tuner {
public:
  Tuner(Benchmark& benchmark, Trial untuned, const OpenTexts& open, const TuneRequest& request, Method method)
      : benchmark_(benchmark),
        untuned_(std::move(untuned)),
        open_(open),
        request_(request),
        method_(std::move(method)) {}

  TuneReport run();

private:
  bool isFixed(const std::string& pass) const;
  void choosePass();
  void warnOfUnused();
  const Launch* launchOf(const Trial& trial) const;
  Trial prepare(const Defines& defines, const Range& local);
  std::vector<Range> localSizesOf(const Trial& trial, std::size_t combinations) const;
  void runReference();
  void check(Trial& trial);
  void screen(Trial& trial);
  const Result* tryVariant(Trial trial, const Defines& defines, const Range& local);
  void tryCombination(const Defines& defines, std::size_t index, std::size_t combinations);
  void tryAll();
  void search();
  void raceFinalists(std::span<const std::size_t> finalists);
  void runFinal();

  Benchmark& benchmark_;
  Trial untuned_;
  const OpenTexts& open_;
  const TuneRequest& request_;
  Method method_;
  Restrictions restrictions_{request_.restrictions, request_.varied, constantsIn(untuned_.code)};
  Result reference_;
  Seconds frameLimit_ = method_.limit;
  std::deque<Trial> trials_;  // one for each variant
  TuneReport report_;
};

// A size given as an expression follows the defines, as in TILE x TILE.
bool Tuner::isFixed(const std::string& pass) const {
  RangeText said = untuned_.preset.local;
  forEachPass(untuned_.preset.passes, [&](const Pass& other) {
    if (other.label() == pass && !other.local.empty()) said = other.local;
  });
  return request_.fixedPasses.contains("") || request_.fixedPasses.contains(pass) ||
         std::ranges::any_of(said, [](const std::string& side) { return !parseNumber(side); });
}

void Tuner::choosePass() {
  const std::vector<PassTime>& passes = untuned_.result.passes;
  std::vector<std::string> names;
  std::ranges::transform(passes, std::back_inserter(names), &PassTime::name);
  if (names.empty()) throw Error("No pass is enabled, so there is nothing to tune.");
  if (!request_.pass.empty() && std::ranges::count(names, request_.pass) == 0)
    throw Error("There is no pass '" + request_.pass + "'." + suggestion(request_.pass, names));
  const auto worth = [&](const PassTime& pass) { return std::tuple(!pass.once, !isFixed(pass.name), pass.medianMs); };
  report_.pass = request_.pass.empty() ? std::ranges::max_element(passes, {}, worth)->name : request_.pass;
}

void Tuner::warnOfUnused() {
  for (const Varied& define : request_.varied) {
    const auto mentions = [&](const Unit& unit) { return unit.program.text.find(define.name) != std::string::npos; };
    if (std::ranges::none_of(untuned_.code.units, mentions))
      untuned_.result.diagnostics.push_back(
          {Severity::Warning, {}, "The code never mentions '" + define.name + "', so its values change nothing."});
  }
}

const Launch* Tuner::launchOf(const Trial& trial) const {
  const auto launch = std::ranges::find(trial.plan.launches, report_.pass, &Launch::name);
  return launch == trial.plan.launches.end() ? nullptr : &*launch;
}

Trial Tuner::prepare(const Defines& defines, const Range& local) {
  Candidate candidate{untuned_.result.label, untuned_.result.device, untuned_.preset, open_};
  Tuning& tuning = candidate.preset.devices[candidate.device.name];
  for (const auto& [name, value] : defines) tuning.defines[name] = value;
  if (!local.empty()) {
    RangeText text;
    for (const std::size_t side : local) text.push_back(std::to_string(side));
    tuning.local[report_.pass] = text;
  }
  return benchmark_.prepare(candidate, method_);
}

// One empty range if there is nothing to choose.
std::vector<Range> Tuner::localSizesOf(const Trial& trial, std::size_t combinations) const {
  const Launch* launch = launchOf(trial);
  if (!trial.result.ran() || launch == nullptr || launch->kernel.empty() || isFixed(report_.pass)) return {{}};
  const Unit& unit = trial.code.units.at(launch->program);
  const auto kernel = std::ranges::find(unit.analysis.kernels, launch->kernel, &Kernel::name);
  if (!kernel->requiredLocal.empty() || !blockSizesOf(unit, kernel->dimensions).empty()) return {{}};
  const DeviceInfo& device = trial.result.device;
  const auto built = std::ranges::find(unit.driverKernels, launch->kernel, &DriverKernel::name);
  bool roundUp = trial.preset.roundUp;
  forEachPass(trial.preset.passes, [&](const Pass& pass) { roundUp |= pass.label() == report_.pass && pass.roundUp; });
  const bool driverHasSaid = built != unit.driverKernels.end() && built->maxWorkGroup > 0;
  const std::size_t largestGroup = driverHasSaid ? built->maxWorkGroup : device.maxWorkGroup;
  // CPU drivers compile again for each local size, which takes far longer than timing it.
  const std::size_t most = device.type == DeviceType::Gpu ? 66 : std::clamp<std::size_t>(40 / combinations, 6, 32);
  std::vector<Range> sizes = localSizesFor(launch->global, roundUp, largestGroup, device, most);
  // The size in use goes first: it may be the only one at which the kernel is right.
  if (!launch->local.empty()) {
    std::erase(sizes, launch->local);
    sizes.insert(sizes.begin(), launch->local);
  }
  return sizes;
}

void Tuner::check(Trial& trial) {
  Method method = method_;
  method.limit = frameLimit_;
  method.testsOutputs = false;  // the reference has what is expected
  if (request_.adaptLimit) trial.preparing = {};
  benchmark_.check(trial, method);
  Result& result = trial.result;
  if (result.ran()) judge(result, reference_, {method_.tolerance, {}});
  if (result.status == Status::Ok && trial.overran && !untuned_.overran) {
    result.status = Status::Wrong;
    result.reason = "it writes past the end of a buffer";
  }
  // There may be thousands of variants.
  result.outputs.clear();
  result.plan = {};
  for (Agreement& agreement : result.agreements) agreement.map.reset();
}

void Tuner::runReference() {
  reference_ = untuned_.result;
  if (request_.reference) {
    Trial other = *request_.reference;
    benchmark_.check(other, method_);
    if (!other.result.ran())
      throw Error(other.fault, {Severity::Error, {other.result.file}, "The reference failed. " + other.result.reason});
    reference_ = other.result;
  }
  if (method_.picture && !reference_.outputs.empty())
    reference_.outputs[0].expected = {*method_.picture, Expected::Source::Picture};
  // What the tuned code's own preset expects outranks what the other code gives.
  for (OutputValues& output : reference_.outputs) {
    const auto own = std::ranges::find(untuned_.result.outputs, output.name, &OutputValues::name);
    if (own != untuned_.result.outputs.end() && own->expected) output.expected = own->expected;
    report_.hasOwnReference |= output.expected.has_value() || request_.reference.has_value();
  }
  if (report_.hasOwnReference) judge(untuned_.result, reference_, {method_.tolerance, {}});
}

void Tuner::screen(Trial& trial) {
  constexpr int kSamples = 5;
  constexpr double kEnoughMs = 100;
  Result& result = trial.result;
  for (int i = 0; i < kSamples && result.status == Status::Ok && i * result.medianMs.value < kEnoughMs; ++i) {
    benchmark_.sample(trial, method_);
    trial.summarise();
  }
}

// Returns null for one that the restrictions turn down, now that its local size is known, and once the search is
// stopped.
const Result* Tuner::tryVariant(Trial trial, const Defines& defines, const Range& local) {
  const Launch* launch = launchOf(trial);
  const Range used = launch != nullptr ? launch->local : local;
  if (!restrictions_.allow(defines, used)) return nullptr;
  refuseOverruled(trial, defines);
  check(trial);
  screen(trial);
  // Ctrl-C also ends the worker, which is no fault of the variant's.
  if (request_.enough.stop_requested() && !trial.result.ran()) return nullptr;
  trial.code = {};
  report_.variants.push_back({used, defines, trial.result});
  if (request_.onVariant) request_.onVariant(report_.variants.back());
  return &trials_.emplace_back(std::move(trial)).result;
}

void Tuner::tryCombination(const Defines& defines, std::size_t index, std::size_t combinations) {
  Trial plain = prepare(defines, {});
  refuseOverruled(plain, defines);
  std::vector<Range> sizes = localSizesOf(plain, combinations);
  std::erase_if(sizes, [&](const Range& local) { return !restrictions_.allow(defines, local); });
  bool anyRan = false;
  for (std::size_t i = 0; i < sizes.size() && !request_.enough.stop_requested(); ++i) {
    const double done = static_cast<double>(index) + static_cast<double>(i) / static_cast<double>(sizes.size());
    method_.report(kSweepShare * done / static_cast<double>(combinations),
                   fmt::format("Trying variant {}", trials_.size() + 1));
    const Result* result = tryVariant(sizes[i].empty() ? plain : prepare(defines, sizes[i]), defines, sizes[i]);
    if (result == nullptr) continue;
    anyRan |= result->ran();
    // Defines that hang at once would hang at every size, each for the whole limit.
    if (!anyRan && result->status == Status::Timeout) break;
  }
}

void Tuner::tryAll() {
  const VariantSpace space = variantsOf(request_.varied, {{}}, restrictions_, kMostSearched);
  if (!space.isWhole)
    throw Error(
        fmt::format("The values make more than {} combinations. List fewer, or search them with a limit on the "
                    "variants (--max-variants).",
                    kMostSearched));
  for (std::size_t i = 0; i < space.choices.size() && !request_.enough.stop_requested(); ++i)
    tryCombination(space.choices[i].defines, i, space.choices.size());
}

void Tuner::search() {
  const VariantSpace space = variantsOf(request_.varied, localSizesOf(untuned_, 1), restrictions_, kMostSearched);
  report_.searched = space.choices.size();
  std::vector<VariantSearch::Place> places;
  std::ranges::transform(space.choices, std::back_inserter(places), &Choice::place);
  const std::size_t tries = std::min(request_.mostVariants, places.size());
  VariantSearch search(std::move(places), tries);
  while (const std::optional<std::size_t> next = search.next()) {
    if (request_.enough.stop_requested()) return;
    const std::size_t done = report_.variants.size();
    method_.report(kSweepShare * static_cast<double>(done) / static_cast<double>(tries),
                   fmt::format("Trying variant {} of {}", done + 1, tries));
    const auto& [defines, local, place] = space.choices[*next];
    Trial trial = prepare(defines, local);
    // The local sizes are those of the untuned range, which these defines may have changed.
    if (trial.result.status == Status::Launch && !local.empty()) {
      search.discard(*next);
      continue;
    }
    const Result* result = tryVariant(std::move(trial), defines, local);
    const bool isRight = result != nullptr && result->status == Status::Ok;
    search.record(*next, isRight ? std::optional(std::ranges::min(result->samplesMs)) : std::nullopt);
  }
}

// `finalists` are indices of variants. They race the untuned code and each other.
void Tuner::raceFinalists(std::span<const std::size_t> finalists) {
  Method method = method_;
  method.budget /= 2;
  method.progress = [&](double fraction, const std::string&) {
    method_.report(kSweepShare + (1 - kSweepShare) * fraction, "Timing the finalists");
  };
  std::vector<Trial*> field{&untuned_};
  for (const std::size_t index : finalists) {
    // A race in the kernel may have been lucky the first time.
    check(trials_[index]);
    if (trials_[index].result.status == Status::Ok) field.push_back(&trials_[index]);
  }
  race(benchmark_, field, method);
  const auto timeAt = [&](std::size_t index) { return report_.variants[index].result.medianMs.value; };
  for (const std::size_t index : finalists) {
    Variant& variant = report_.variants[index];
    variant.result = trials_[index].result;
    variant.finalist = true;
    const bool isFastest = !report_.best || timeAt(index) < timeAt(*report_.best);
    if (variant.result.status == Status::Ok && isFastest) report_.best = index;
  }
}

// The fastest few, and the next few only if all of those turn out wrong.
void Tuner::runFinal() {
  constexpr std::size_t kFinalists = 5;
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < trials_.size(); ++i) {
    if (trials_[i].result.status == Status::Ok) order.push_back(i);
  }
  // Noise only ever adds time, so of a few samples taken apart from their rivals' the least says most.
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::ranges::min(trials_[i].result.samplesMs); });
  for (std::size_t first = 0; first < order.size() && !report_.best; first += kFinalists)
    raceFinalists(std::span(order).subspan(first, std::min(kFinalists, order.size() - first)));
}

TuneReport Tuner::run() {
  if (untuned_.result.device.type == DeviceType::Simulator)
    throw Error(untuned_.result.device.name + " is a simulator, whose times mean nothing. Tune on another device.");
  method_.report(0, "Running the untuned code");
  benchmark_.check(untuned_, method_);
  screen(untuned_);
  report_.untuned = untuned_.result;
  if (!untuned_.result.ran()) return report_;
  runReference();
  choosePass();
  warnOfUnused();
  if (request_.adaptLimit) {
    const Seconds usual = untuned_.result.firstFrame + Milliseconds(untuned_.result.medianMs.value) * method_.frames;
    // Eight seconds are for a driver that compiles at the first launch.
    frameLimit_ = std::min(frameLimit_, Seconds(std::ceil(8 + 10 * usual.count())));
  }
  if (request_.mostVariants > 0) {
    search();
  } else {
    tryAll();
  }
  report_.isStopped = request_.enough.stop_requested();
  if (report_.variants.empty() && !report_.isStopped) throw Error("No variant meets the restrictions.");
  runFinal();
  report_.untuned = untuned_.result;
  if (!report_.best) return report_;
  benchmark_.addPeaks(report_.untuned, method_);
  benchmark_.addPeaks(report_.variants[*report_.best].result, method_);
  const Trial& winner = trials_[*report_.best];
  const bool losesToUntuned = untuned_.result.status == Status::Ok && winner.result.speedup &&
                              winner.result.speedup->verdict == Verdict::Slower;
  if (!losesToUntuned) {
    report_.tuning = winner.preset.devices.at(winner.result.device.name);
    report_.tuning->medianMs = winner.result.medianMs.value;
  }
  return report_;
}

}  // namespace

bool testsAnOutput(const Preset& preset) {
  const auto isTest = [](const auto& entry) {
    return entry.first.ends_with(".expect") || entry.first.ends_with(".reference");
  };
  return std::ranges::any_of(preset.args, isTest) || std::ranges::any_of(preset.resources, isTest);
}

void completeDefines(Preset& preset, const TuneRequest& request) {
  Constants given;
  for (const auto& [name, value] : preset.defines) {
    if (const std::optional<double> number = parseNumber(value)) given[name] = *number;
  }
  std::vector<Varied> varied = request.varied;
  for (Varied& define : varied) {
    if (preset.defines.contains(define.name)) define.values = {preset.defines.at(define.name)};
  }
  Restrictions restrictions(request.restrictions, varied, given);
  const VariantSpace space = variantsOf(varied, {{}}, restrictions, kMostSearched);
  if (space.choices.empty()) throw Error("No variant meets the restrictions.");
  preset.defines.insert(space.choices[0].defines.begin(), space.choices[0].defines.end());
}

TuneReport tune(Benchmark& benchmark, Trial untuned, const OpenTexts& open, const TuneRequest& request,
                const Method& method) {
  // Throws for a name that is no macro's.
  for (const Varied& define : request.varied) buildSettingsOf({.defines = {{define.name, "1"}}});
  return Tuner(benchmark, std::move(untuned), open, request, method).run();
}

}  // namespace kiln
