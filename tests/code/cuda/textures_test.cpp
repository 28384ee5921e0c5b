// The kernels in fixtures/textures.cu, against calculations in plain C++.
#include <cmath>

#include "tests/code/cuda/fixture_rows.h"

namespace kiln::cuda_test::features {
namespace {

// A linear filter along one axis, on which texel i has its centre at i + 0.5.
double blended(double at, const std::function<double(int)>& texel) {
  const int before = static_cast<int>(std::floor(at - 0.5));
  return std::lerp(texel(before), texel(before + 1), at - 0.5 - before);
}

double squareWithin(int i, int size) { return std::pow(std::clamp(i, 0, size - 1), 2); }

// Only the first quarter of the list is fetched, since Mesa 22 reads no more of it.
TEST_P(CudaFeatures, TexturesOfOneDimensionAreBlendedOrFetched) {
  const Sets sets{
      {"line.size", "16,1"}, {"line.fill", "x * x"}, {"list.size", "4000,1"}, {"list.fill", "7 - 1000 * x"}};
  const auto expected = [](int id) {
    const int v = input(id);
    return Results(blended(v % 80 / 4.0 - 2, [](int x) { return squareWithin(x, 16); }), 7 - 1000 * v);
  };
  expectRows(withInput("textures.cu", "lines", sets), expected, 1e-4);
}

TEST_P(CudaFeatures, VolumesAreBlendedAlongThreeAxesAndMayHaveABorder) {
  const Sets sets{{"smooth.size", "8,4,2"},
                  {"smooth.fill", "x * x * (y * y + 1) * (z * z + 2)"},
                  {"coarse.size", "8,4,2"},
                  {"coarse.fill", "1 + x + 10 * y + 100 * z + 1000 * c"}};
  const auto expected = [](int id) {
    const int v = input(id);
    const auto along = [](int quarters, int size) {
      return blended(quarters / 4.0, [&](int i) { return squareWithin(i, size); });
    };
    const int x = v % 10 - 1;
    const int y = v % 7 - 1;
    const bool inside = x >= 0 && x < 8 && y >= 0 && y < 4 && v % 3 < 2;
    const int texel = 1 + x + 10 * y + 100 * (v % 3);
    return Results(along(v % 37, 8) * (along(v % 17, 4) + 1) * (along(v % 9, 2) + 2), inside ? texel : 0,
                   inside ? texel + 3000 : 0);
  };
  expectRows(withInput("textures.cu", "volumes", sets), expected, 1e-3);
}

TEST_P(CudaFeatures, NormalisedCoordinatesRepeatAndMirror) {
  const Sets sets{{"tiled.size", "8,4"},
                  {"tiled.fill", "x * x * (y * y + 1)"},
                  {"mirrored.size", "8,4"},
                  {"mirrored.fill", "x + 10 * y + 50 * c"}};
  const auto expected = [](int id) {
    const int v = input(id);
    const auto tiled = [](int quarters, int size) {
      return blended(quarters / 4.0, [&](int i) { return std::pow((i + size) % size, 2); });
    };
    const auto mirrored = [](int i, int size) { return std::min(i % (2 * size), 2 * size - 1 - i % (2 * size)); };
    return Results(tiled(v % 97, 8) * (tiled(v % 47, 4) + 1),
                   mirrored(v % 31 + 8, 8) + 10 * mirrored(v % 13 + 4, 4) + 50);
  };
  expectRows(withInput("textures.cu", "normalised", sets), expected, 1e-3);
}

TEST_P(CudaFeatures, SurfacesCountBytesAndGiveZerosOrTheirEdge) {
  Preset preset = kernelOf("textures.cu", "surfaces",
                           {{"source.size", "8,4"}, {"source.fill", "1 + x + 10 * y"}, {"out.size", "8,4"}});
  preset.global = {"8", "4"};
  preset.local = {"4", "2"};
  std::vector<double> expected;
  for (int i = 0; i < 8 * 4; ++i) {
    const int own = 1 + i % 8 + i / 8 * 10;
    for (const int value : {own, i % 8 == 0 ? 0 : own - 1, i / 8 == 3 ? own : own + 10, 1}) expected.push_back(value);
  }
  EXPECT_EQ(run(preset), expected);
}

TEST_P(CudaFeatures, SurfacesHaveSlices) {
  Preset preset =
      kernelOf("textures.cu", "solid_surfaces",
               {{"source.size", "8,4,2"}, {"source.fill", "x + 8 * y + 32 * z + 64 * c"}, {"out.size", "8,4,2"}});
  preset.global = {"8", "4", "2"};
  preset.local = {"4", "2", "1"};
  std::vector<double> expected;
  for (int i = 0; i < 64; ++i) {
    for (const int channel : {2, 1, 0, 3}) expected.push_back((i ^ 32) + 64 * channel);
  }
  EXPECT_EQ(run(preset), expected);
}

}  // namespace
}  // namespace kiln::cuda_test::features
