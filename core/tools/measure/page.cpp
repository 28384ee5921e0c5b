#include "core/tools/measure/page.h"

#include <fmt/core.h>

#include <QDateTime>
#include <algorithm>

#include "core/tools/measure/charts.h"
#include "core/tools/measure/markup.h"
#include "core/tools/measure/tables.h"
#include "core/tools/measure/wording.h"

namespace kiln {
namespace {

constexpr const char* kOpening = "<!DOCTYPE html>\n<meta name=\"generator\" content=\"Kiln\">\n";
constexpr const char* kStyle = R"(<style>
body { font: 15px/1.45 sans-serif; color: #24211d; background: #fff; max-width: 70em; margin: 2em auto; padding: 0 1em; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { text-align: left; padding: 0.25em 1em 0.25em 0; border-bottom: 1px solid #dddbd6; vertical-align: top; }
pre { background: #f5f4f1; padding: 1em; overflow-x: auto; }
svg { max-width: 100%; height: auto; }
</style>
)";

std::string element(const char* tag, const std::string& text) {
  return fmt::format("<{0}>{1}</{0}>\n", tag, asMarkup(text));
}

std::string tableHtml(const Table& table) {
  std::string html = "<table>\n";
  for (const std::vector<std::string>& row : table) {
    html += "<tr>";
    for (const std::string& cell : row) html += element(&row == &table.front() ? "th" : "td", cell);
    html += "</tr>\n";
  }
  return html + "</table>\n";
}

std::string figure(const char* heading, const std::string& svg) {
  return svg.empty() ? "" : element("h2", heading) + svg + "\n";
}

std::string devicesHtml(const std::vector<Result>& results) {
  Table table{{"device", "platform", "version", "driver", "compute units", "clock"}};
  for (const Result& result : results) {
    const DeviceInfo& device = result.device;
    const std::vector<std::string> row{device.name,
                                       device.platform,
                                       device.version,
                                       device.driverVersion,
                                       std::to_string(device.computeUnits),
                                       fmt::format("{} MHz", device.clockMhz)};
    if (std::ranges::count(table, row) == 0) table.push_back(row);
  }
  return element("h2", "Devices") + tableHtml(table);
}

// Variants that differ only in their defines are listed once.
std::string codeHtml(const std::vector<Result>& results) {
  std::string html = element("h2", "Code, as it was built");
  std::vector<std::string> listed;
  for (const Result& result : results) {
    for (const Program& program : result.plan.programs) {
      if (std::ranges::count(listed, program.text) > 0) continue;
      listed.push_back(program.text);
      html += element("h3", result.file);
      if (!program.options.empty()) html += element("p", "Options: " + program.options);
      html += element("pre", program.text);
    }
  }
  return html;
}

std::string pageOf(const std::string& title, const std::string& body, const std::vector<Result>& results) {
  const std::string date = QDateTime::currentDateTime().toString("yyyy-MM-dd HH:mm").toStdString();
  return std::string(kOpening) + "<meta charset=\"utf-8\">\n" + element("title", title) + kStyle +
         element("h1", title) +
         element("p", "Measured by Kiln on " + date + ". Times are medians of the kernels alone, without transfers.") +
         body + devicesHtml(results) + codeHtml(results);
}

}  // namespace

std::string toHtml(const std::vector<Result>& results) {
  const ChartStyle style;
  const std::string sweep = sweepSvg(results, style);
  std::string body;
  for (const std::string& remark : remarksOn(results)) body += element("p", remark);
  body += tableHtml(tableOf(results));
  body += figure("Time", sweep.empty() ? timesSvg(results, style) : sweep) +
          figure("Roofline", rooflineSvg(results, style));
  return pageOf(results.empty() ? "No results" : results[0].file, body, results);
}

std::string toHtml(const TuneReport& report) {
  std::vector<Result> compared{report.untuned};
  compared[0].label = "untuned";
  if (report.best) compared.emplace_back(report.variants[*report.best].result).label = "best";
  std::string body = element("p", conclusionOf(report));
  body += figure("The search", tuningSvg(report, {})) + figure("Roofline", rooflineSvg(compared, {}));
  body += element("h2", "Variants") + tableHtml(tableOf(report));
  return pageOf("Tuning of " + report.untuned.file, body, {report.untuned});
}

KindCheck reportPageKind() { return kindStartingWith(kOpening, "a report that Kiln wrote"); }

}  // namespace kiln
