#include "core/tools/measure/tables.h"

#include <algorithm>

#include "core/tools/measure/wording.h"

namespace kiln {
namespace {

void dropColumnIfBlank(Table& table, const std::string& heading) {
  const auto column = std::ranges::find(table[0], heading) - table[0].begin();
  if (!std::all_of(table.begin() + 1, table.end(), [&](const auto& row) { return row[column].empty(); })) return;
  for (std::vector<std::string>& row : table) row.erase(row.begin() + column);
}

}  // namespace

Table tableOf(const std::vector<Result>& results) {
  Table table{{"point", "device", "code", "median", "95% interval", "speed", "Mpixel/s", "GFLOP/s", "GB/s", "copy GB/s",
               "output"}};
  for (const Result& result : results) {
    const Rates rates = ratesOf(result);
    table.push_back({describe(result.point), labelOf(result.device), codeOf(result), timeOf(result), intervalOf(result),
                     speedOf(result), describeRate(rates.megapixels), describeRate(rates.gigaflops),
                     describeRate(rates.gigabytes), describeRate(rates.copyGigabytes), outputOf(result)});
  }
  dropColumnIfBlank(table, "point");
  dropColumnIfBlank(table, "GFLOP/s");
  return table;
}

Table tableOf(const TuneReport& report) {
  std::vector<Variant> variants = report.variants;
  std::ranges::stable_sort(variants, {}, [](const Variant& variant) {
    return std::tuple(variant.result.status, !variant.finalist, variant.result.medianMs.value);
  });
  Table table{{"variant", "median", "95% interval", "against untuned", "GFLOP/s", "output"}};
  for (const Variant& variant : variants) {
    const Result& result = variant.result;
    table.push_back({describe(variant), timeOf(result), variant.finalist ? intervalOf(result) : "", speedOf(result),
                     describeRate(ratesOf(result).gigaflops), outputOf(result)});
  }
  dropColumnIfBlank(table, "GFLOP/s");
  return table;
}

}  // namespace kiln
