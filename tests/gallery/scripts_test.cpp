// The presets that a script drives, each against a plain calculation of the same thing.
#include <algorithm>
#include <cmath>
#include <complex>
#include <iterator>
#include <limits>
#include <numbers>
#include <numeric>

#include "tests/gallery/trial.h"

namespace kiln::gallery_test {
namespace {

TEST_P(Gallery, TheBitonicSortTakesAStepAFrameAndDealsAgainAfterAPause) {
  const auto keysAfter = [&](int steps) {
    const Grid lists = read("lists");
    return computed({16, 1, 1}, [&](int i, int, int) { return lists(i, steps); }).values;
  };
  start(shipped("scripts/bitonic-sort", kOddSize, {{"keys", "16"}, {"pace", "1"}}));
  run(3);
  const std::vector<double> dealt = keysAfter(0);
  std::vector<double> sorted = dealt;
  std::sort(sorted.begin(), sorted.end());
  EXPECT_NE(dealt, sorted);

  // Two stages leave blocks of four that rise and fall by turns.
  std::vector<double> blocks = dealt;
  for (int first = 0; first < 16; first += 4) {
    const auto block = blocks.begin() + first;
    std::sort(block, block + 4);
    if (first % 8 != 0) std::reverse(block, block + 4);
  }
  EXPECT_EQ(keysAfter(3), blocks);
  EXPECT_NE(keysAfter(10), sorted);

  run(7);
  EXPECT_EQ(keysAfter(10), sorted);
  run(6);
  EXPECT_EQ(keysAfter(0), dealt);
  run(10);
  EXPECT_NE(keysAfter(0), dealt);
  EXPECT_EQ(keysAfter(10), sorted);
}

TEST_P(Gallery, CompactionListsTheMarkedPixelsInOrderAndSpinsAThreadForEach) {
  render(shipped("scripts/compaction", kOddSize, {{"span", "1"}}));
  const std::vector<double> marks = read("marks").values;
  std::vector<double> sums(marks.size());
  std::partial_sum(marks.begin(), marks.end(), sums.begin());
  EXPECT_EQ(read("sums").values, sums);

  std::vector<double> pixels(marks.size());
  std::iota(pixels.begin(), pixels.end(), 0.0);
  std::vector<double> chosen;
  std::copy_if(pixels.begin(), pixels.end(), std::back_inserter(chosen),
               [&](double pixel) { return marks[static_cast<std::size_t>(pixel)] != 0; });
  EXPECT_GT(chosen.size(), 64U);  // more than one work-group
  std::vector<double> list = read("list").values;
  list.resize(chosen.size());
  EXPECT_EQ(list, chosen);

  // So short a thread lights only its own pixel, once for each way.
  const std::vector<double> colors = read("colors").values;
  const auto expected = [&](int i, int, int) { return 2000 * marks[i / 3] * std::pow(colors[i / 3 * 4 + i % 3], 2); };
  EXPECT_TRUE(agrees(read("light"), expected, 2.01));

  render(shipped("scripts/compaction", kOddSize, {{"density", "0"}}));
  EXPECT_EQ(read("light").sum(), 0);
}

// Lanes 0 to 3 are real parts, and 4 to 7 imaginary ones. `sign` is that of the exponent.
Grid directFourierTransform(const Grid& square, int sign) {
  return computed(square, [&](int u, int v, int lane) {
    std::complex<double> sum;
    for (int y = 0; y < square.height; ++y) {
      for (int x = 0; x < square.width; ++x) {
        const std::complex<double> value(square(x, y, lane % 4), square(x, y, lane % 4 + 4));
        sum += value * std::polar(1.0, sign * 2 * std::numbers::pi * (u * x + v * y) / square.width);
      }
    }
    return lane < 4 ? sum.real() : sum.imag();
  });
}

TEST_P(Gallery, TheLowPassKeepsTheWavesInsideTheRing) {
  render(shipped("scripts/low-pass", {67, 35}, {{"cutoff", "4.5"}, {"softness", "0"}}));
  const Grid square = read("square");
  ASSERT_EQ(square.width, 16);
  ASSERT_EQ(square.lanes, 8);
  EXPECT_GT(square.sum(), 50);
  const Grid spectrum = directFourierTransform(square, -1);
  EXPECT_TRUE(agrees(read("spectrum"), spectrum, 1e-3, 8));

  const Grid inside = computed(spectrum, [&](int u, int v, int lane) {
    return std::hypot(std::min(u, 16 - u), std::min(v, 16 - v)) < 4.5 ? spectrum(u, v, lane) / (16 * 16) : 0.0;
  });
  EXPECT_TRUE(agrees(read("waves"), directFourierTransform(inside, 1), 1e-5, 8));
}

// What Poisson's equation leaves unexplained, as a share of the charge.
double poissonResidual(const Grid& voltage, const Grid& charge) {
  const auto at = [&](int x, int y) {
    return x < 0 || y < 0 || x >= voltage.width || y >= voltage.height ? 0.0 : voltage(x, y);
  };
  const Grid misses = computed(charge, [&](int x, int y, int) {
    return std::pow(charge(x, y) - 4 * at(x, y) + at(x - 1, y) + at(x + 1, y) + at(x, y - 1) + at(x, y + 1), 2);
  });
  const Grid squares = computed(charge, [&](int x, int y, int) { return std::pow(charge(x, y), 2); });
  return std::sqrt(misses.sum() / squares.sum());
}

TEST_P(Gallery, TheSolverPlotsItsResidualAndStopsOnceThatIsSmallEnough) {
  start(shipped("scripts/solver", {121, 71}, {{"digits", "4"}, {"pace", "8"}}));
  run();
  const Grid charge = read("charge");
  const double early = poissonResidual(read("voltage"), charge);
  EXPECT_GT(early, 0.01);
  EXPECT_NEAR(read("history")(8, 0), std::log10(early), 0.01);

  run(9);
  const Grid voltage = read("voltage");
  const double late = poissonResidual(voltage, charge);
  EXPECT_LT(late, 1.05e-4);
  EXPECT_NEAR(std::ranges::min(read("history").values), std::log10(late), 0.01);
  run();
  EXPECT_EQ(read("voltage").values, voltage.values);
}

TEST_P(Gallery, EachCentreOfKMeansIsTheMeanOfTheSamplesNearestToIt) {
  constexpr int kColors = 5;
  render(shipped("scripts/k-means", {121, 71}, {{"colors", std::to_string(kColors)}}));
  const Grid samples = read("samples");
  const Grid centres = read("centres");
  const auto nearest = [&](int x, int y, int) {
    std::array<double, kColors> away{};
    for (int c = 0; c < kColors; ++c) {
      for (int lane = 0; lane < 3; ++lane) away[c] += std::pow(samples(x, y, lane) - centres(c, 0, lane), 2);
    }
    return static_cast<double>(std::ranges::min_element(away) - away.begin());
  };
  EXPECT_TRUE(agrees(read("owners"), nearest, 0));

  for (int c = 0; c < kColors; ++c) {
    const Grid own =
        computed(samples, [&](int x, int y, int lane) { return nearest(x, y, 0) == c ? samples(x, y, lane) : 0.0; });
    ASSERT_GT(own.sum(3), 0);
    EXPECT_EQ(centres(c, 0, 3), own.sum(3));
    for (int lane = 0; lane < 3; ++lane) EXPECT_NEAR(centres(c, 0, lane), own.sum(lane) / own.sum(3), 1e-3);
  }
}

constexpr double kUnlabelled = std::numeric_limits<int>::max();

// Gives each raised pixel the least index among those that it hangs together with.
Grid floodFilled(const Grid& relief) {
  Grid labels = computed(relief, [](int, int, int) { return kUnlabelled; });
  for (int seed = 0; seed < relief.width * relief.height; ++seed) {
    std::vector<std::pair<int, int>> waiting;
    waiting.emplace_back(seed % relief.width, seed / relief.width);
    while (!waiting.empty()) {
      const auto [x, y] = waiting.back();
      waiting.pop_back();
      if (x < 0 || y < 0 || x >= relief.width || y >= relief.height) continue;
      if (relief(x, y) <= 0 || labels(x, y) != kUnlabelled) continue;
      labels.values[y * relief.width + x] = seed;
      for (const int step : {-1, 1}) {
        waiting.emplace_back(x + step, y);
        waiting.emplace_back(x, y + step);
      }
    }
  }
  return labels;
}

TEST_P(Gallery, ComponentsGetTheLabelsOfAFloodFill) {
  render(shipped("scripts/components", {67, 45}, {{"tile", "9"}}));
  const Grid expected = floodFilled(read("relief"));
  EXPECT_GT(computed(expected, [&](int x, int y, int) { return expected(x, y) == y * 67 + x; }).sum(), 5);
  EXPECT_TRUE(agrees(read("labels"), expected, 0));

  render(shipped("scripts/components", {67, 45}, {{"tile", "9"}, {"rounds", "1"}}));
  EXPECT_FALSE(agrees(read("labels"), expected, 0));
}

}  // namespace
}  // namespace kiln::gallery_test
