// Chooses which variant to time next, where there are too many to time them all. It fits a Gaussian process to the
// times so far, and takes the variant that is expected to improve most on the best.
#pragma once

#include <cstddef>
#include <optional>
#include <random>
#include <vector>

namespace kiln {

class VariantSearch {
public:
  // A variant's settings, each from 0 to 1, such that like variants lie near each other.
  using Place = std::vector<double>;

  VariantSearch(std::vector<Place> places, std::size_t tries);

  // Nothing once the tries, or the variants, are used up. Call `record` before the next.
  std::optional<std::size_t> next();
  // With no time for a variant that failed or was wrong.
  void record(std::size_t variant, std::optional<double> time);
  // In place of `record`, for one that turned out to be no variant at all. It costs no try.
  void discard(std::size_t variant) { isTried_[variant] = true; }

private:
  double likeness(std::size_t one, std::size_t other) const;
  std::vector<double> scores() const;
  std::size_t mostPromising() const;

  std::vector<Place> places_;
  std::size_t tries_;
  std::vector<std::size_t> tried_;
  std::vector<std::optional<double>> times_;
  // Row k is row k of L⁻¹K, where K holds the likeness of each tried variant to all, and L is the Cholesky factor of
  // the tried ones' own. A new time adds one row and changes no other.
  std::vector<std::vector<double>> rows_;
  std::vector<double> pivots_;     // the diagonal of L
  std::vector<double> variances_;  // what is still unknown of each variant
  std::vector<bool> isTried_;
  std::minstd_rand random_{1};
};

}  // namespace kiln
