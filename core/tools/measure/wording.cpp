#include "core/tools/measure/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/model/text.h"

namespace kiln {
namespace {

// Follows the fastest right row from point to point.
std::string overtakingIn(const std::vector<Result>& results) {
  std::vector<const Result*> leaders;
  bool hasRivals = false;
  for (const Result& result : results) {
    if (!result.ranked() || result.isWrong()) continue;
    const bool isRival = !leaders.empty() && leaders.back()->point == result.point;
    hasRivals |= isRival;
    if (!isRival) leaders.push_back(&result);
    if (speedupOf(leaders.back()->samplesMs, result.samplesMs).verdict == Verdict::Faster) leaders.back() = &result;
  }
  if (leaders.empty()) return "";
  if (!hasRivals) {
    return fmt::format("It takes {} at {}, and {} at {}.", timeOf(*leaders.front()), describe(leaders.front()->point),
                       timeOf(*leaders.back()), describe(leaders.back()->point));
  }
  std::vector<std::string> changes;
  for (std::size_t i = 1; i < leaders.size(); ++i) {
    const std::string ahead = subjectOf(*leaders[i], results);
    const std::string behind = subjectOf(*leaders[i - 1], results);
    if (ahead == behind) continue;
    changes.push_back(fmt::format("{} overtakes {} between {} and {}.", ahead, behind, describe(leaders[i - 1]->point),
                                  describe(leaders[i]->point)));
  }
  return changes.empty() ? "Nothing beats " + subjectOf(*leaders[0], results) + " at any point." : joined(changes, " ");
}

std::string placeUnderRoof(const Result& result, const std::vector<Result>& all) {
  const std::optional<double> roof = result.roof();
  if (!roof) return "";
  const double share = result.perSecond(*result.work.flops) / *roof;
  const char* limit = *roof < result.peakFlops ? "memory" : "arithmetic";
  return fmt::format("{}{} reaches {} GFLOP/s, {}% of the {} that the device's {} allows{}.", subjectOf(result, all),
                     result.point.empty() ? "" : " at " + describe(result.point),
                     threeDigits(ratesOf(result).gigaflops), threeDigits(100 * share), threeDigits(*roof / 1e9), limit,
                     share > 1.05 ? ": its data fits a cache, or the work is overstated" : "");
}

}  // namespace

std::string nameOf(Status status) {
  return std::array{"ok", "wrong", "build", "launch", "crash", "timeout"}.at(static_cast<std::size_t>(status));
}

std::string nameOf(Clock clock) { return clock == Clock::Host ? "host" : "device"; }

std::string nameOf(Likeness verdict) {
  return std::array{"identical", "matches", "close", "differs"}.at(static_cast<std::size_t>(verdict));
}

std::string labelOf(const DeviceInfo& device) {
  return device.driver.library.empty() ? device.name : device.name + " (" + device.platform + ")";
}

std::string threeDigits(double value) {
  return value >= 99.5 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
}

std::string describeTime(double milliseconds) {
  // Zeros at the end stay, so that a running time keeps its width. Each threshold is where rounding gains a digit.
  const auto withUnit = [](double value, const char* unit) {
    int decimals = 0;
    if (value < 99.95) decimals = 1;
    if (value < 9.995) decimals = 2;
    return fmt::format("{:.{}f} {}", value, decimals, unit);
  };
  if (milliseconds < 0.9995) return withUnit(milliseconds * 1000, "µs");
  if (milliseconds < 999.5) return withUnit(milliseconds, "ms");
  return withUnit(milliseconds / 1000, "s");
}

std::string describe(const Speedup& speedup) {
  switch (speedup.verdict) {
    case Verdict::Faster: return threeDigits(speedup.ratio.value) + "× faster";
    case Verdict::Slower: return threeDigits(1 / speedup.ratio.value) + "× slower";
    case Verdict::Same: return "no difference";
    case Verdict::Unknown: break;
  }
  return "too few samples to tell";
}

std::string describe(const Agreement& agreement) {
  if (!agreement.problem.empty()) return agreement.problem;
  if (agreement.maxError == 0) return "same output";
  std::string errors = "NaN or infinity against another value";
  if (!std::isinf(agreement.maxError))
    errors = fmt::format("largest error {:.3g}, PSNR {:.1f} dB", agreement.maxError, agreement.psnr);
  if (agreement.verdict == Likeness::Close)
    return fmt::format("close: {} of {} values differ between the devices ({})", agreement.wrong, agreement.numbers,
                       errors);
  if (agreement.matches) return fmt::format("same output within {:.3g} ({})", agreement.tolerance, errors);
  return fmt::format("different output at {} of {} ({})", agreement.differing, agreement.count, errors);
}

std::string describe(const Defines& defines) {
  std::vector<std::string> items;
  for (const auto& [name, value] : defines) items.push_back(fmt::format("{}={}", name, value));
  return joined(items, " ");
}

std::string describe(const Point& point) {
  std::vector<std::string> items;
  for (const auto& [name, value] : point) items.push_back(fmt::format("{}={}", name, value));
  return joined(items, " ");
}

std::string describe(const WrongValue& wrong, const ArrayShape& shape) {
  const Extent& extent = shape.extent;
  std::string place = fmt::format("element {}", wrong.element);
  if (shape.picture && extent.height > 1 && extent.depth == 1)
    place += fmt::format(" at ({}, {})", wrong.element % extent.width, wrong.element / extent.width);
  if (shape.element.isStruct()) {
    place += ", field " + componentsOf(shape.element).at(wrong.component).name + ",";
  } else if (shape.element.lanes > 1 || shape.packing != Packing::None) {
    place += fmt::format(", lane {},", wrong.component);
  }
  const int digits = shape.element.scalar == Scalar::Float ? 7 : 16;
  return fmt::format("{} is {:.{}g} and should be {:.{}g}", place, wrong.found, digits, wrong.expected, digits);
}

std::string describeWorst(const Result& result) {
  const Agreement& worst = *result.worst();
  const bool needsName = result.agreements.size() > 1 && worst.verdict != Likeness::Identical;
  return (needsName ? "'" + worst.output + "': " : "") + describe(worst);
}

std::string describeProgress(double fraction, const std::string& doing, Seconds elapsed) {
  // Before this, an estimate is mostly the first build's.
  if (fraction < 0.02 || elapsed < Seconds(3)) return doing;
  const double left = elapsed.count() * (1 - fraction) / fraction;
  return left < 90 ? fmt::format("{}, about {:.0f} s left", doing, std::ceil(left))
                   : fmt::format("{}, about {:.0f} min left", doing, left / 60);
}

Rates ratesOf(const Result& result) {
  if (!result.ranked()) return {};
  return {result.perSecond(static_cast<double>(result.pixels)) / 1e6,
          result.perSecond(result.work.flops.value_or(0)) / 1e9, result.perSecond(result.bytesMoved()) / 1e9,
          result.copyBytesPerSecond / 1e9};
}

std::string describeRate(double rate) { return rate > 0 ? threeDigits(rate) : ""; }

std::string subjectOf(const Result& result, const std::vector<Result>& all) {
  const auto isOtherDevice = [&](const Result& other) { return other.device != result.device; };
  const auto isOtherCode = [&](const Result& other) {
    return other.device == result.device && other.label != result.label;
  };
  if (std::ranges::none_of(all, isOtherDevice)) return result.label;
  return labelOf(result.device) + (std::ranges::any_of(all, isOtherCode) ? ", " + result.label : "");
}

std::string codeOf(const Result& result) { return result.file + (result.kernel.empty() ? "" : ":") + result.kernel; }

std::string describe(const Variant& variant) {
  if (variant.local.empty()) return variant.defines.empty() ? "as it is" : describe(variant.defines);
  return "local " + describe(variant.local) + (variant.defines.empty() ? "" : ", ") + describe(variant.defines);
}

std::string timeOf(const Result& result) {
  if (result.samplesMs.empty()) return "";
  return describeTime(result.medianMs.value) + (result.clock == Clock::Host ? " (host)" : "");
}

std::string intervalOf(const Result& result) {
  const Estimate& median = result.medianMs;
  if (!median.confident) return result.samplesMs.empty() ? "" : "too few samples";
  const std::string low = describeTime(median.low);
  const std::string high = describeTime(median.high);
  const std::size_t space = low.find(' ');
  const bool sameUnit = high.ends_with(low.substr(space));
  return sameUnit ? low.substr(0, space) + "–" + high : low + " – " + high;
}

std::string speedOf(const Result& result) {
  if (!result.ranked()) return result.ran() ? "simulator, not ranked" : "";
  if (result.baseline) return "baseline";
  return result.speedup ? describe(*result.speedup) : "";
}

std::string outputOf(const Result& result) {
  if (!result.ran()) return nameOf(result.status) + ": " + result.reason;
  const std::string unchecked = result.unchecked.empty() ? "" : "; only one side has " + joined(result.unchecked, ", ");
  if (result.status == Status::Wrong) return result.reason;
  if (result.agreements.empty()) return "no output to check";
  return result.reference ? "reference" : describeWorst(result) + unchecked;
}

std::string stagesOf(const Result& result) {
  std::string text = fmt::format("build {}, first frame {}, upload {}", describeTime(result.build.count()),
                                 describeTime(result.firstFrame.count()), describeTime(result.upload.count()));
  if (result.ranked()) {
    for (const PassTime& pass : result.passes)
      text += fmt::format(", '{}' {}{}", pass.name, describeTime(pass.medianMs), pass.once ? " (once)" : "");
  }
  text += fmt::format(", download {}; {} samples", describeTime(result.download.count()), result.samplesMs.size());
  return result.batch > 1 ? fmt::format("{} of {} launches each", text, result.batch) : text;
}

std::string clockNote(const std::vector<Result>& results) {
  if (std::ranges::none_of(results, [](const Result& row) { return row.ranked() && row.clock == Clock::Host; }))
    return "";
  const auto timerless = std::ranges::find_if(results, [](const Result& row) {
    return row.device.timerResolutionNs == 0 && row.device.type != DeviceType::Simulator;
  });
  const std::string device = timerless == results.end() ? "A device" : timerless->device.name;
  return device + " has no usable timer, so every time is by the host's clock and includes the cost of launching.";
}

std::vector<std::string> remarksOn(const std::vector<Result>& results) {
  std::vector<std::string> remarks{clockNote(results)};
  if (!results.empty() && !results[0].point.empty()) remarks.push_back(overtakingIn(results));
  for (const Result& result : results) {
    if (result.point == results.back().point) remarks.push_back(placeUnderRoof(result, results));
  }
  std::erase(remarks, "");
  return remarks;
}

std::string rankingOf(const std::vector<Result>& results) {
  std::vector<const Result*> right;
  for (const Result& result : results) {
    if (result.ranked() && !result.isWrong()) right.push_back(&result);
  }
  std::ranges::sort(right, {}, [](const Result* result) { return result->medianMs.value; });
  const auto faulty =
      std::ranges::count_if(results, [](const Result& result) { return !result.ran() || result.isWrong(); });
  const std::string faults =
      faulty > 0 ? fmt::format("{} of {} failed or gave another output. ", faulty, results.size()) : "";
  if (right.empty()) return faults + "There is nothing to rank.";
  // Times at different points were not taken side by side.
  if (!results[0].point.empty()) return faults + overtakingIn(results);
  if (right.size() == 1) return fmt::format("{}{} takes {}.", faults, right[0]->label, timeOf(*right[0]));
  const Speedup lead = speedupOf(right[1]->samplesMs, right[0]->samplesMs);
  const bool differs = lead.verdict == Verdict::Faster || lead.verdict == Verdict::Slower;
  const char* preposition = differs ? "than" : "from";
  return fmt::format("{}{}: {} {} {}.", faults, right[0]->label, describe(lead), preposition, right[1]->label);
}

std::string verdictOf(const std::vector<Result>& results) {
  const Result& present = results.back();
  if (!present.ran()) return "The present code failed. " + present.reason;
  if (!results[0].ran()) return "The baseline failed. " + results[0].reason;
  return results.size() == 1 ? outputOf(present) : speedOf(present) + ", " + outputOf(present);
}

std::string conclusionOf(const TuneReport& report) {
  if (!report.untuned.ran()) return "The untuned code is the reference, and it failed. " + report.untuned.reason;
  std::string opening;
  if (report.isStopped) {
    opening = fmt::format("Stopped after {} variants. ", report.variants.size());
  } else if (report.searched > report.variants.size()) {
    opening = fmt::format("Tried {} of {} variants. ", report.variants.size(), report.searched);
  }
  if (!report.best)
    return opening + (report.hasOwnReference ? "No variant gave the right output."
                                             : "No variant gave the untuned code's output.");
  const Variant& best = report.variants[*report.best];
  return fmt::format("{}{}Best for '{}' is {}: {}, {} (untuned: {}{}).", opening,
                     report.tuning ? "" : "The present settings win. ", report.pass, describe(best),
                     timeOf(best.result), speedOf(best.result), timeOf(report.untuned),
                     report.untuned.status == Status::Wrong ? ", and wrong" : "");
}

}  // namespace kiln
