#include "core/tools/measure/report.h"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/base/model/text.h"
#include "core/tools/measure/markup.h"
#include "core/tools/measure/wording.h"

namespace kiln {
namespace {

constexpr const char* kJunitOpening = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"kiln verify\"";

using Json = nlohmann::ordered_json;

Json figure(bool known, double value) { return known && std::isfinite(value) ? Json(value) : Json(); }

Json numberOrText(const std::string& text) {
  constexpr double kExactInADouble = 1e15;
  const std::optional<double> number = parseNumber(text);
  if (!number || !std::isfinite(*number)) return text;
  const bool isWhole = *number == std::floor(*number) && std::abs(*number) < kExactInADouble;
  return isWhole ? Json(static_cast<std::int64_t>(*number)) : Json(*number);
}

// The fields that fit a table's cells.
Json cellsOf(const Result& result) {
  const bool timed = !result.samplesMs.empty();
  const Estimate ratio = result.speedup ? result.speedup->ratio : Estimate{1, 1, 1};
  const bool compared = result.ranked() && (result.baseline || (result.speedup && ratio.value > 0));
  const bool checked = result.worst() != nullptr;
  const Agreement agreement = checked ? *result.worst() : Agreement{};
  const Rates rates = ratesOf(result);
  return {
      {"label", result.label},
      {"device", result.device.name},
      {"platform", result.device.platform},
      {"file", result.file},
      {"kernel", result.kernel},
      {"status", nameOf(result.status)},
      {"reason", result.reason},
      {"clock", nameOf(result.clock)},
      {"median_ms", figure(timed, result.medianMs.value)},
      {"low_ms", figure(result.medianMs.confident, result.medianMs.low)},
      {"high_ms", figure(result.medianMs.confident, result.medianMs.high)},
      {"batch", result.batch},
      {"ranked", result.ranked()},
      {"speedup", figure(compared, ratio.value)},
      {"speedup_low", figure(ratio.confident, ratio.low)},
      {"speedup_high", figure(ratio.confident, ratio.high)},
      {"verdict", checked ? Json(nameOf(agreement.verdict)) : Json()},
      {"megapixels_per_second", figure(result.ranked(), result.perSecond(static_cast<double>(result.pixels)) / 1e6)},
      {"bytes_per_second", figure(result.ranked(), result.perSecond(result.bytes))},
      {"copy_bytes_per_second", figure(result.copyBytesPerSecond > 0, result.copyBytesPerSecond)},
      {"build_ms", figure(result.ran(), result.build.count())},
      {"first_frame_ms", figure(result.ran(), result.firstFrame.count())},
      {"upload_ms", figure(result.ran(), result.upload.count())},
      {"download_ms", figure(result.ran(), result.download.count())},
      {"reference", result.reference},
      {"matches", result.status == Status::Ok},
      {"max_error", figure(checked, agreement.maxError)},
      {"tolerance", figure(checked, agreement.tolerance)},
      {"differing", checked ? Json(agreement.differing) : Json()},
      {"psnr_db", figure(checked && agreement.problem.empty(), agreement.psnr)},
      {"speed", speedOf(result)},
      {"output", checked ? Json(agreement.output) : Json()},
      {"wrong", checked ? Json(agreement.wrong) : Json()},
      {"first_wrong", agreement.firstWrong ? Json(agreement.firstWrong->index) : Json()},
      {"point", describe(result.point)},
      {"gflops", figure(rates.gigaflops > 0, rates.gigaflops)},
      {"gbps", figure(result.work.bytes && rates.gigabytes > 0, rates.gigabytes)},
      {"peak_gflops", figure(result.peakFlops > 0, result.peakFlops / 1e9)}};
}

Json variantJson(const Variant& variant) {
  const Json cells = cellsOf(variant.result);
  Json row{{"local", variant.local}, {"defines", variant.defines}, {"finalist", variant.finalist}};
  for (const char* key : {"status", "reason", "clock", "median_ms", "low_ms", "high_ms", "speedup", "speed", "verdict",
                          "max_error", "gflops", "gbps"})
    row[key] = cells[key];
  return row;
}

Json agreementJson(const Agreement& agreement) {
  return {{"output", agreement.output},
          {"verdict", nameOf(agreement.verdict)},
          {"max_error", figure(true, agreement.maxError)},
          {"wrong", agreement.wrong},
          {"first_wrong", agreement.firstWrong ? Json(agreement.firstWrong->index) : Json()}};
}

Json t4Json(const Variant& variant) {
  // In the order of Status.
  constexpr std::array kInvalidities{"correct", "correctness", "compile", "runtime", "runtime", "timeout"};
  const Result& result = variant.result;
  Json configuration = Json::object();
  for (const auto& [name, value] : variant.defines) configuration[name] = numberOrText(value);
  for (std::size_t axis = 0; axis < variant.local.size(); ++axis) {
    const std::string name = std::string("block_size_") + "xyz"[axis];
    if (!configuration.contains(name)) configuration[name] = variant.local[axis];
  }
  Json measurements = Json::array();
  if (!result.samplesMs.empty())
    measurements.push_back({{"name", "time"}, {"value", result.medianMs.value}, {"unit", "ms"}});
  return {{"configuration", configuration},
          {"times", {{"compilation_time", result.build.count()}, {"runtimes", result.samplesMs}}},
          {"invalidity", kInvalidities.at(static_cast<std::size_t>(result.status))},
          {"correctness", result.status == Status::Ok ? 1 : 0},
          {"measurements", measurements},
          {"objectives", Json::array({"time"})}};
}

std::string dumped(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

std::string csvText(std::string_view text) {
  const bool looksLikeFormula = trimmed(text).find_first_of("=+-@") == 0;
  std::string cell = "\"";
  if (looksLikeFormula || parseNumber(text)) cell += '\'';
  for (const char c : text) {
    cell += c;
    if (c == '"') cell += c;
  }
  return cell + '"';
}

std::string csvCell(const Json& cell) {
  if (cell.is_string()) return csvText(cell.get<std::string>());
  return cell.is_null() ? "" : cell.dump();
}

}  // namespace

std::string toJson(const std::vector<Result>& results) {
  Json rows = Json::array();
  for (const Result& result : results) {
    Json row = cellsOf(result);
    row["point"] = Json::object();
    for (const auto& [name, value] : result.point) row["point"][name] = numberOrText(value);
    row["outputs"] = Json::array();
    for (const Agreement& agreement : result.agreements) row["outputs"].push_back(agreementJson(agreement));
    row["passes"] = Json::array();
    for (const PassTime& pass : result.passes)
      row["passes"].push_back(
          {{"name", pass.name}, {"median_ms", figure(result.ranked(), pass.medianMs)}, {"once", pass.once}});
    row["samples_ms"] = result.samplesMs;
    rows.push_back(row);
  }
  return dumped({{"confidence", kMedianConfidence}, {"results", rows}});
}

std::string toJson(const TuneReport& report) {
  Json rows = Json::array();
  for (const Variant& variant : report.variants) rows.push_back(variantJson(variant));
  return dumped({{"device", report.untuned.device.name},
                 {"pass", report.pass},
                 {"untuned", cellsOf(report.untuned)},
                 {"stopped", report.isStopped},
                 {"best", report.best ? rows[*report.best] : Json()},
                 {"results", rows}});
}

std::string toT4(const TuneReport& report) {
  Json rows = Json::array();
  for (const Variant& variant : report.variants) rows.push_back(t4Json(variant));
  return dumped({{"schema_version", "1.0.0"}, {"metadata", {{"timeunit", "milliseconds"}}}, {"results", rows}});
}

std::string toJson(const std::vector<Verification>& verifications) {
  Json rows = Json::array();
  for (const auto& [file, agreement, message, seconds] : verifications) {
    Json row{{"file", file}};
    row.update(agreement ? agreementJson(*agreement)
                         : Json{{"output", nullptr},
                                {"verdict", "error"},
                                {"max_error", nullptr},
                                {"wrong", nullptr},
                                {"first_wrong", nullptr}});
    row["matches"] = agreement && agreement->matches;
    row["message"] = message;
    rows.push_back(row);
  }
  return dumped({{"results", rows}});
}

std::string toJunit(const std::vector<Verification>& verifications) {
  std::string cases;
  std::size_t failures = 0;
  std::size_t errors = 0;
  for (const auto& [file, agreement, message, seconds] : verifications) {
    cases += fmt::format(R"(  <testcase classname="{}" name="{}" time="{:.3f}">)", asMarkup(file),
                         asMarkup(agreement ? agreement->output : "run"), seconds.count());
    if (!agreement || !agreement->matches) {
      ++(agreement ? failures : errors);
      cases += fmt::format(R"(<{} message="{}"/>)", agreement ? "failure" : "error", asMarkup(message));
    }
    cases += "</testcase>\n";
  }
  return fmt::format("{} tests=\"{}\" failures=\"{}\" errors=\"{}\">\n{}</testsuite>\n", kJunitOpening,
                     verifications.size(), failures, errors, cases);
}

KindCheck t4Kind() { return kindStartingWith("{\n  \"schema_version\"", "a file of T4 results"); }

KindCheck junitKind() { return kindStartingWith(kJunitOpening, "a JUnit report that Kiln wrote"); }

std::string toCsv(const std::vector<Result>& results) {
  std::vector<std::string> cells;
  const Json columns = cellsOf({});
  for (const auto& column : columns.items()) cells.push_back(column.key());
  std::string text = joined(cells, ",") + "\r\n";
  for (const Result& result : results) {
    cells.clear();
    for (const Json& cell : cellsOf(result)) cells.push_back(csvCell(cell));
    text += joined(cells, ",") + "\r\n";
  }
  return text;
}

}  // namespace kiln
