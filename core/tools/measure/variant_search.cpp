#include "core/tools/measure/variant_search.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace kiln {
namespace {

constexpr double kNoise = 0.02;  // the variance of a score between two timings of one variant

// The mean of max(0, gain + spread * z) over a standard normal z.
double expectedImprovement(double gain, double spread) {
  const double z = gain / spread;
  const double density = std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
  return gain * std::erfc(-z / std::numbers::sqrt2) / 2 + spread * density;
}

}  // namespace

VariantSearch::VariantSearch(std::vector<Place> places, std::size_t tries)
    : places_(std::move(places)),
      tries_(std::min(tries, places_.size())),
      variances_(places_.size(), 1),
      isTried_(places_.size()) {}

// Times jump from one setting to the next, so likeness falls off at once and not smoothly.
double VariantSearch::likeness(std::size_t one, std::size_t other) const {
  constexpr double kFallOff = 0.7;
  double distance = 0;
  for (std::size_t i = 0; i < places_[one].size(); ++i) distance += std::abs(places_[one][i] - places_[other][i]);
  return std::exp(-kFallOff * distance);
}

// Speeds, scaled to a mean of 0 and a deviation of 1. Unlike times, they differ most among the variants that matter.
std::vector<double> VariantSearch::scores() const {
  std::vector<double> speeds;
  speeds.reserve(times_.size());
  for (const std::optional<double>& time : times_) speeds.push_back(time ? 1 / std::max(*time, 1e-9) : 0);
  const auto count = static_cast<double>(speeds.size());
  double mean = 0;
  double variance = 0;
  for (const double speed : speeds) mean += speed / count;
  for (const double speed : speeds) variance += (speed - mean) * (speed - mean) / count;
  for (double& speed : speeds) speed = variance > 0 ? (speed - mean) / std::sqrt(variance) : 0;
  return speeds;
}

std::size_t VariantSearch::mostPromising() const {
  const std::vector<double> seen = scores();
  // Solves L w = scores by substitution, while adding up each variant's predicted score.
  std::vector<double> means(places_.size());
  for (std::size_t k = 0; k < tried_.size(); ++k) {
    const double weight = (seen[k] - means[tried_[k]]) / pivots_[k];
    for (std::size_t i = 0; i < means.size(); ++i) means[i] += weight * rows_[k][i];
  }
  const double best = std::ranges::max(seen);
  std::vector<double> promise(places_.size(), -1);
  for (std::size_t i = 0; i < places_.size(); ++i) {
    if (!isTried_[i]) promise[i] = expectedImprovement(means[i] - best, std::sqrt(std::max(variances_[i], 1e-9)));
  }
  return std::ranges::max_element(promise) - promise.begin();
}

std::optional<std::size_t> VariantSearch::next() {
  constexpr std::size_t kFewestAtRandom = 3;
  if (tried_.size() == tries_ || std::ranges::count(isTried_, false) == 0) return std::nullopt;
  const bool anyIsRight =
      std::ranges::any_of(times_, [](const std::optional<double>& time) { return time.has_value(); });
  if (anyIsRight && tried_.size() >= std::max(tries_ / 8, kFewestAtRandom)) return mostPromising();
  std::size_t variant = random_() % places_.size();
  while (isTried_[variant]) variant = (variant + 1) % places_.size();
  return variant;
}

void VariantSearch::record(std::size_t variant, std::optional<double> time) {
  std::vector<double> row(places_.size());
  for (std::size_t i = 0; i < row.size(); ++i) row[i] = likeness(variant, i);
  for (const std::vector<double>& earlier : rows_) {
    for (std::size_t i = 0; i < row.size(); ++i) row[i] -= earlier[variant] * earlier[i];
  }
  const double pivot = std::sqrt(std::max(variances_[variant], 0.0) + kNoise);
  for (std::size_t i = 0; i < row.size(); ++i) {
    row[i] /= pivot;
    variances_[i] -= row[i] * row[i];
  }
  rows_.push_back(std::move(row));
  pivots_.push_back(pivot);
  tried_.push_back(variant);
  times_.push_back(time);
  isTried_[variant] = true;
}

}  // namespace kiln
