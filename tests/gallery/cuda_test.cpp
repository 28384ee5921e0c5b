// The presets in kernels/cuda, against references that know nothing of blocks or threads.
#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>

#include "tests/gallery/trial.h"

namespace kiln::gallery_test {
namespace {

double saturated(double value) { return std::clamp(value, 0.0, 1.0); }

TEST_P(Gallery, CudaGradesThreeBytePixelsAsItsStructSays) {
  render(shipped("cuda/grade", kOddSize));
  const Grid photo = read("src");
  const auto expected = [&](int x, int y, int lane) {
    const double shade = 1 - 1.5 * std::norm(std::complex((x + 0.5) / 37 - 0.5, (y + 0.5) / 23 - 0.5));
    const double value = std::lerp(photo.luma(x, y), photo(x, y, lane), 0.4) / 255 + 0.06 * (1 - lane);
    return 255 * saturated(std::lerp(0.5, value, 1.2) * shade);
  };
  EXPECT_TRUE(agrees(read(), expected, 0.501));
}

TEST_P(Gallery, CudaConvolvesAcrossTheEdgesOfTiles) {
  render(shipped("cuda/convolve", kOddSize, {{"mask.fill", "(i + 1) / 100"}}));
  const Grid photo = read("src");
  const auto expected = [&](int x, int y, int lane) {
    double sum = 0;
    for (int i = 0; i < 25; ++i) sum += (i + 1) / 100.0 * photo(x + i % 5 - 2, y + i / 5 - 2, lane);
    return sum;
  };
  EXPECT_TRUE(agrees(read(), expected, 1e-5, 3));
}

TEST_P(Gallery, CudaBlendsTexelsAtTheSwirledPlace) {
  render(shipped("cuda/swirl", kOddSize));
  const Grid photo = read("photo");
  const auto expected = [&](int x, int y, int lane) {
    const std::complex<double> middle(18, 11);
    const std::complex<double> arm = std::complex<double>(x, y) - middle;
    const std::complex<double> at = middle + arm * std::polar(1.0, 2.5 * std::exp(-std::norm(arm / (0.3 * 23))));
    const int left = static_cast<int>(std::floor(at.real()));
    const int top = static_cast<int>(std::floor(at.imag()));
    const auto row = [&](int v) { return std::lerp(photo(left, v, lane), photo(left + 1, v, lane), at.real() - left); };
    return std::lerp(row(top), row(top + 1), at.imag() - top) / 255;
  };
  EXPECT_TRUE(agrees(read(), expected, 1.0 / 256));
}

TEST_P(Gallery, CudaOperatorsMultiplyComplexNumbers) {
  render(shipped("cuda/julia", kOddSize, {{"iterations", "12"}}));
  const auto expected = [](int x, int y, int) {
    std::complex<double> z((x - 18.5) / 11.5, (y - 11.5) / 11.5);
    for (int i = 0; i < 12; ++i) {
      z = z * z + std::complex(-0.79, 0.17);
      if (std::abs(z) > 16) return saturated(1.8 * (i + 4 - std::log2(std::log2(std::norm(z)))) / 12);
    }
    return 0.0;
  };
  EXPECT_TRUE(agrees(read(), expected, 1e-3, 1));
}

TEST_P(Gallery, CudaCountsEveryPixelOnce) {
  render(shipped("cuda/histogram", {101, 67}));
  const Grid photo = read("image");
  ASSERT_EQ(photo.values.size(), 101 * 67);
  EXPECT_TRUE(agrees(read(), [&](int bin, int, int) { return std::ranges::count(photo.values, bin); }, 0));
}

TEST_P(Gallery, CudaPaintsEachBlockInItsMeanColour) {
  render(shipped("cuda/mosaic", kOddSize));
  const Grid photo = read("src");
  const auto expected = [&](int x, int y, int lane) {
    double sum = 0;
    for (int i = 0; i < 256; ++i) sum += photo(x / 16 * 16 + i % 16, y / 16 * 16 + i / 16, lane);
    return sum / 256 * saturated(8 - std::hypot(x % 16 - 7.5, y % 16 - 7.5));
  };
  EXPECT_TRUE(agrees(read(), expected, 1e-5));
}

TEST_P(Gallery, CudaLightsTheMiddleSphereAndLeavesTheSkyClear) {
  render(shipped("cuda/spheres", {80, 40}));
  const Grid picture = read();
  const double lightLength = std::hypot(1, 1.2, 0.7);
  for (int y = 12; y <= 18; ++y) {
    for (int x = 38; x <= 44; ++x) {
      // Where the ray (u, v, 1.1) t meets the unit sphere at (0, 0, 5).
      const double u = (x - 40) / 40.0;
      const double v = (18 - y) / 40.0;
      const double squared = u * u + v * v + 1.21;
      const double t = (5.5 - std::sqrt(5.5 * 5.5 - 24 * squared)) / squared;
      const double lit = (u * t + 1.2 * v * t - 0.7 * (1.1 * t - 5)) / lightLength;
      ASSERT_NEAR(picture(x, y, 1), 0.35 * (0.2 + 0.8 * lit), 1e-4) << x << ", " << y;
    }
  }
  EXPECT_NEAR(picture(0, 0, 2), 0.3 * (1.5 - 0.9 / std::hypot(1, 0.45, 1.1)), 1e-5);
}

TEST_P(Gallery, CudaMultipliesMatricesThatAreNoWholeNumberOfTiles) {
  render(shipped("cuda/matmul", {37, 37}, {{"A.fill", "random()"}, {"B.fill", "x - y * y / 30"}}));
  const Grid a = read("A");
  const Grid b = read("B");
  const auto expected = [&](int x, int y, int) {
    double sum = 0;
    for (int k = 0; k < 37; ++k) sum += a(k, y) * b(x, k);
    return sum;
  };
  EXPECT_TRUE(agrees(read(), expected, 1e-3));
}

TEST_P(Gallery, CudaFindsTheMedianOfPitchedRows) {
  render(shipped("cuda/median", kOddSize));
  const Grid photo = read("src");
  EXPECT_TRUE(agrees(read(), [&](int x, int y, int lane) { return medianAround(photo, x, y, lane, 1); }, 0, 3));
}

TEST_P(Gallery, CudaLosesNoLightWhereRaysMeet) {
  render(shipped("cuda/caustics", kOddSize));
  std::vector<double> light(37 * 23);
  for (int i = 0; i < 37 * 23; ++i) {
    const int x = i % 37;
    const int y = i / 37;
    std::complex<double> at(x, y);
    for (const std::complex<double> wave : {std::complex(5.0, 1.0), {-3, 3}, {2, -4}}) {
      const double slope = std::cos(2 * std::numbers::pi * (wave.real() * x / 37 + wave.imag() * y / 23));
      at += 0.0125 * 23 * slope * std::complex(wave.real() * 23 / 37, wave.imag());
    }
    for (int v = y - 4; v <= y + 4; ++v) {
      for (int u = x - 4; u <= x + 4; ++u) {
        light[(v + 23) % 23 * 37 + (u + 37) % 37] +=
            saturated(1 - std::abs(u - at.real())) * saturated(1 - std::abs(v - at.imag()));
      }
    }
  }
  const auto expected = [&](int x, int y, int lane) { return light[y * 37 + x] * std::array{0.12, 0.32, 0.45}[lane]; };
  EXPECT_TRUE(agrees(read(), expected, 1e-3, 3));
}

TEST_P(Gallery, CudaMetersEachTileAndBlendsTheirCurves) {
  render(shipped("cuda/exposure", {150, 101}));
  const Grid photo = read("photo");
  const Grid tiles = computed({3, 2, 3}, [&](int column, int row, int lane) {
    std::vector<double> lumas;
    for (int y = 64 * row; y < std::min(64 * row + 64, 101); ++y) {
      for (int x = 64 * column; x < std::min(64 * column + 64, 150); ++x) lumas.push_back(photo.luma(x, y));
    }
    const double mean = std::reduce(lumas.begin(), lumas.end()) / static_cast<double>(lumas.size());
    return std::array{std::ranges::min(lumas), mean, std::ranges::max(lumas)}[lane];
  });
  EXPECT_TRUE(agrees(read("tiles"), tiles, 1e-5, 3));

  const auto expected = [&](int x, int y, int lane) {
    if (x <= 67) return x == 67 ? 1 : photo(x, y, lane);
    const double before = photo.luma(x, y);
    // The curve divides a luma's odds, between the tile's ends, by those of the tile's mean.
    const auto curve = [&](int i, int j) {
      const auto odds = [&](double luma) {
        return std::max(luma - tiles(i, j, 0) + 0.04, 0.0) / std::max(tiles(i, j, 2) + 0.04 - luma, 1e-12);
      };
      return 1 - 1 / (1 + odds(before) / odds(tiles(i, j, 1)));
    };
    const int left = (x + 32) / 64 - 1;
    const int top = (y + 32) / 64 - 1;
    const auto row = [&](int j) { return std::lerp(curve(left, j), curve(left + 1, j), (x - 31.5) / 64 - left); };
    const double after = std::lerp(row(top), row(top + 1), (y - 31.5) / 64 - top);
    return photo(x, y, lane) * (1 + 0.8 * (after - before) / (before + 0.02));
  };
  EXPECT_TRUE(agrees(read(), expected, 1e-4, 3));
}

// The red of the sky that a point on the floor sees past the marbles, by a sum over an even spiral of directions.
double redSkyAbove(double x, double z) {
  // Each one's x, z and radius.
  constexpr double kMarbles[][3] = {
      {0, 0, 1}, {-2.1, 1.2, 0.9}, {2.1, 0.9, 0.8}, {-1.3, -1.2, 0.35}, {1.35, -1.4, 0.3}};
  constexpr int kDirections = 400;
  double sum = 0;
  for (int i = 0; i < kDirections; ++i) {
    const std::complex<double> flat = std::polar(std::sqrt((i + 0.5) / kDirections), 2.399963 * i);
    const double up = std::sqrt(1 - std::norm(flat));
    const auto hides = [&](const double* marble) {
      const std::complex<double> to(marble[0] - x, marble[1] - z);
      return (to * std::conj(flat)).real() + marble[2] * up > std::abs(to);  // which is the length of a tangent
    };
    if (std::ranges::any_of(kMarbles, hides)) continue;
    sum +=
        0.8 - 0.76 * std::pow(up, 0.25) + 11 * std::max(0.64 * up - 0.6 * flat.real() - 0.48 * flat.imag() - 0.7, 0.0);
  }
  return sum / kDirections;
}

TEST_P(Gallery, CudaPathsAddUpToTheSkyThatTheFloorSees) {
  start(shipped("cuda/marbles", {32, 18}, {{"bounces", "1"}}));
  run(300);
  const Grid sum = read("sum");
  EXPECT_EQ(sum(31, 17, 3), 300);
  // Patches of 8×3 pixels, along the floor in front of the marbles.
  for (int left = 0; left < 32; left += 8) {
    double traced = 0;
    double expected = 0;
    for (int i = 0; i < 8 * 3; ++i) traced += sum(left + i % 8, 15 + i / 8, 0) / 300 / (8 * 3);
    for (int v = 0; v < 18; ++v) {
      for (int u = 0; u < 48; ++u) {
        const double reach = 1.7 / ((15 + (v + 0.5) / 6) / 18 - 0.25);
        const double x = reach * (left + (u + 0.5) / 6 - 16) / 18;
        const double z = reach * 1.9 - 7;
        expected += (std::fmod(std::floor(x) + std::floor(z), 2) == 0 ? 0.7 : 0.25) * redSkyAbove(x, z) / (18 * 48);
      }
    }
    EXPECT_NEAR(traced, expected, 0.05 * expected) << left;
  }
  EXPECT_NEAR(read()(3, 16, 0), std::sqrt(sum(3, 16, 0) / 300), 1e-5);
}

}  // namespace
}  // namespace kiln::gallery_test
