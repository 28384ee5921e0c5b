// The kernels in fixtures/, against calculations in plain C++ that know nothing of their translation.
#include <bit>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>

#include "tests/code/cuda/fixture_rows.h"
#include "tests/code/cuda/generators.h"

namespace kiln::cuda_test::features {
namespace {

INSTANTIATE_TEST_SUITE_P(Driver, CudaFeatures, testing::Values("portable", "rusticl"),
                         [](const auto& info) { return info.param; });

int sumOf(const std::vector<int>& values) { return std::reduce(values.begin(), values.end()); }

// Of the first `count` values, or of all.
template <class Combine>
int combined(const std::vector<int>& values, int start, Combine combine, int count = -1) {
  return std::accumulate(values.begin(), count < 0 ? values.end() : values.begin() + count, start, combine);
}

// A bit for each of the `size` threads around `id` whose input passes.
unsigned ballot(int id, const std::function<bool(int)>& passes, int size = 32) {
  const std::vector<int> values = inputsAround(id, size);
  unsigned bits = 0;
  for (int lane = 0; lane < size; ++lane) bits |= passes(values[lane]) ? 1U << lane : 0;
  return bits;
}

// The input of the thread `by` places on, or the thread's own if that one is in another part of `width` lanes.
int shifted(int id, int by, int width) { return input(id % width + by >= 0 && id % width + by < width ? id + by : id); }

// C++

TEST_P(CudaFeatures, EachInstanceOfAKernelTemplateHasItsOwnTypesAndValues) {
  const auto window = [](int id, int taps) {
    int sum = 0;
    for (int i = 0; i < taps; ++i) sum += input((id + i) % kThreads);
    return sum;
  };
  expectRows(withInput("cpp.cu", "window_mean<int, 3>"), [&](int id) { return window(id, 3) / 3; });
  expectRows(withInput("cpp.cu", "window_mean<float, 4>"), [&](int id) { return window(id, 4) / 4.0; });
}

TEST_P(CudaFeatures, AKernelsSpecialisationReplacesItsTemplate) {
  expectRows(withInput("cpp.cu", "window_mean<int, 1>"), [](int id) { return -input(id); });
}

TEST_P(CudaFeatures, CallsReachTheMostSpecialisedTemplate) {
  expectRows(withInput("cpp.cu", "specialisations"), [](int id) {
    const int v = input(id);
    return Results(v * v * v, 6 * v - 4, v / 2, (v + 1) / 2, 5 * v, v % 10 * 100 + 70 + v / 100);
  });
}

TEST_P(CudaFeatures, IfConstexprKeepsOnlyTheBranchForItsType) {
  expectRows(withInput("cpp.cu", "constant_branches"), [](int id) {
    const int v = input(id);
    return Results(v % 16, v / 4.0, v % 16 + 1, -2 * v);
  });
}

TEST_P(CudaFeatures, ClassesConstructConvertAndOverloadOperators) {
  expectRows(withInput("cpp.cu", "classes"), [](int id) {
    const int v = input(id);
    const int next = (v + 1) % 97;
    return Results(96 * v * 42 % 97, (v + 2) % 97, v % 97, 96 * next % 97, next / 4 % 2 + (next < 50 ? 2 : 0));
  });
}

TEST_P(CudaFeatures, AnHeirIsEachOfItsBases) {
  expectRows(withInput("cpp.cu", "inheritance"), [](int id) {
    const int v = input(id);
    const int length = v % 7;
    return Results(6 * length, length, v + 2 * length, v + 5);
  });
}

TEST_P(CudaFeatures, MemberFunctionsWorkInEachKindOfMemory) {
  expectRows(withInput("cpp.cu", "objects_in_memory"),
             [](int id) { return Results(input(id) + 1 + 2 * (input(id ^ 1) + 1), 3); });
}

TEST_P(CudaFeatures, LambdasCopyOrFollowWhatTheyCapture) {
  expectRows(withInput("cpp.cu", "lambdas"), [](int id) {
    const int v = input(id);
    const int times = 2 * v % 5;
    return Results(v + 1, 2 * v + 1, 4 * v + 1, times * v + times * (times - 1) / 2, 2 * v / 3 + 15, v - 5);
  });
}

TEST_P(CudaFeatures, IntegersHaveTheirWidthsAndLimits) {
  expectRows(withInput("standard.cu", "widths_and_limits"), [](int id) {
    const int v = input(id);
    return Results((v + 128) % 256 - 128, (v % 256) * (v % 256) + v * 1000 % 65536, std::max(4096 * v - 1, 0),
                   INT64_MAX / (v + 1) % 1000, -32768 + 255 + 32, v, 3);
  });
}

TEST_P(CudaFeatures, TheLibrarysMathematicsWorksOnFloats) {
  const auto expected = [](int id) {
    const double x = input(id) / 128.0 - 4;
    int exponent = 0;
    const double fraction = std::frexp(x, &exponent);
    return Results(std::sin(x) + std::exp(x / 4), std::pow(std::abs(x), 1.5) + std::sqrt(std::abs(x)),
                   std::atan2(x, 2) + std::hypot(x, 3), std::floor(x) + 10 * std::round(x) + std::fmod(x, 0.75),
                   fraction + exponent, std::copysign(std::log1p(x * x), x) + std::tanh(x), x < 0 ? 3 : 0);
  };
  expectRows(withInput("standard.cu", "mathematics"), expected, 2e-5);
}

std::array<int, 3> digitsOf(int value) { return {value / 100, value / 10 % 10, value % 10}; }

TEST_P(CudaFeatures, ArraysAreValuesThatAlgorithmsWorkOn) {
  expectRows(withInput("standard.cu", "arrays_and_algorithms"), [](int id) {
    const int v = input(id);
    std::array sorted = digitsOf(v);
    std::ranges::sort(sorted);
    return Results(100 * sorted[0] + 10 * sorted[1] + sorted[2], 20 + (v % 2 == 0 ? digitsOf(v) : sorted)[1],
                   std::clamp(v, 200, 700), std::min(v, 255));
  });
}

TEST_P(CudaFeatures, ArraysHaveEndsAndExtremes) {
  expectRows(withInput("standard.cu", "ends_and_extremes"), [](int id) {
    const std::array digits = digitsOf(input(id));
    return Results(10 * digits[2] + digits[0], std::ranges::max(digits),
                   std::ranges::max_element(digits) - digits.begin());
  });
}

// Warps

TEST_P(CudaFeatures, ShufflesStayWithinTheirWidth) {
  expectRows(withInput("warps.cu", "shuffles"), [](int id) {
    return Results(inputsAround(id, 32)[input(id) % 32], shifted(id, -3, 32), shifted(id, 5, 32), input(id ^ 21),
                   inputsAround(id, 8)[3], shifted(id, -3, 16), shifted(id, 1, 4), input(std::min(id, id ^ 9)));
  });
}

TEST_P(CudaFeatures, ShufflesCarryAll64Bits) {
  expectRows(withInput("warps.cu", "long_shuffles"), [](int id) {
    const int down = shifted(id, 2, 16);
    return Results(-10000 * down, -19 * down, 10000 * input(id ^ 7), 19 * input(id ^ 7));
  });
}

TEST_P(CudaFeatures, ShufflesCarryDoubles) {
  if (GetParam() == std::string("rusticl")) GTEST_SKIP() << "Mesa's software device has no doubles.";
  expectRows(withInput("warps.cu", "double_shuffles"), [](int id) {
    const int lanes = id % 32 + 1;
    return lanes + std::ldexp(combined(inputsAround(id, 32), 0, std::plus(), lanes), -40);
  });
}

TEST_P(CudaFeatures, AWarpRunsOnFromRowToRow) {
  Preset preset = withInput("warps.cu", "warps_across_rows");
  preset.global = {"48", "8"};
  preset.local = {"12", "8"};
  expectRows(preset, [](int id) { return input(id ^ 31); });
}

TEST_P(CudaFeatures, VotesCountOnlyTheLanesOfTheirMask) {
  expectRows(withInput("warps.cu", "votes"), [](int id) {
    const bool isOdd = input(id) % 2 == 1;
    const unsigned odd = ballot(id, [](int v) { return v % 2 == 1; });
    const auto [least, most] = std::ranges::minmax(inputsAround(id, 32));
    return Results(odd, least < 20, most < 980, isOdd ? odd & ballot(id, [](int v) { return v > 500; }) : 0, isOdd);
  });
}

TEST_P(CudaFeatures, MatchesFindTheLanesWithTheSameKey) {
  expectRows(withInput("warps.cu", "matches"), [](int id) {
    return Results(ballot(id, [&](int v) { return v % 5 == input(id) % 5; }),
                   ballot(id, [&](int v) { return v / 250 == input(id) / 250; }));
  });
}

TEST_P(CudaFeatures, MatchesTakeLongKeysAndTellWhetherAllAgree) {
  expectRows(withInput("warps.cu", "long_and_full_matches"), [](int id) {
    const bool same = std::ranges::max(inputsAround(id, 32)) < 980;
    return Results(ballot(id, [&](int v) { return v % 3 == input(id) % 3; }), same ? ~0U : 0, same);
  });
}

TEST_P(CudaFeatures, AWarpReducesSignedAndUnsignedValues) {
  expectRows(withInput("warps.cu", "warp_reductions"), [](int id) {
    const std::vector<int> warp = inputsAround(id, 32);
    int ofOddLanes = 0;
    for (int lane = 1; lane < 32; lane += 2) ofOddLanes ^= warp[lane];
    return Results(sumOf(warp), std::ranges::min(warp) - 500,
                   combined(warp, 0, [](unsigned most, int v) { return std::max<unsigned>(most, v - 500); }),
                   combined(warp, ~0, std::bit_and()) | 0x155,
                   combined(warp, 0, [](int bits, int v) { return bits | 1 << v % 30; }), id % 2 * ofOddLanes);
  });
}

TEST_P(CudaFeatures, SyncwarpWaitsOnlyForItsOwnWarp) {
  expectRows(withInput("warps.cu", "warp_barriers"),
             [](int id) { return id / 32 % 2 == 0 ? sumOf(inputsAround(id, 32)) : input(id); });
}

int sumAtHeadOf(int id, int size) { return id % size == 0 ? sumOf(inputsAround(id, size)) : 0; }

TEST_P(CudaFeatures, OneWarpMayShuffleWhileTheOthersDoNot) {
  expectRows(withInput("warps.cu", "first_warp_finishes"), [](int id) { return sumAtHeadOf(id, kBlockSize); });
}

TEST_P(CudaFeatures, TheHalvesOfAWarpMayShuffleInDifferentBranches) {
  expectRows(withInput("warps.cu", "divided_warps"),
             [](int id) { return input(id) + (id % 32 < 16 ? input(id ^ 1) : -inputsAround(id, 32)[20]); });
}

TEST_P(CudaFeatures, LoopsThatShuffleMayDifferInLength) {
  expectRows(withInput("warps.cu", "uneven_loops"), [](int id) {
    const std::vector<int> warp = inputsAround(id, 32);
    const int turns = id % kBlockSize / 32 + 1;
    int sum = 0;
    for (int round = 0; round < input(id) % 6; ++round)
      sum += *std::ranges::find_if(warp, [&](int v) { return round < v % 6; });
    return Results(warp[(id + turns) % 32] + turns, sum);
  });
}

TEST_P(CudaFeatures, AWarpMovesInStepThroughVolatileSharedMemory) {
  expectRows(withInput("warps.cu", "volatile_sum"), [](int id) { return sumAtHeadOf(id, kBlockSize); });
}

// Blocks

TEST_P(CudaFeatures, BarriersCountTheBlocksVotes) {
  expectRows(withInput("blocks.cu", "counting_barriers"), [](int id) {
    std::vector<int> block = inputsAround(id, kBlockSize);
    std::ranges::sort(block);
    return Results(std::ranges::count_if(block, [](int v) { return v % 3 != 0; }), block.back() < 995, block[0] < 5,
                   std::bit_width<unsigned>(block[kBlockSize * 3 / 4 - 1]));
  });
}

// What a thread's cell holds in a round. It stays as it is once the thread has returned.
int cellOf(int id, int round) {
  round = std::min(round, input(id) % 5);
  const int next = id / kBlockSize * kBlockSize + (id + 1) % kBlockSize;
  return round == 0 ? input(id) : cellOf(id, round - 1) + cellOf(next, round - 1);
}

TEST_P(CudaFeatures, ThreadsMayReturnFromALoopOfBarriers) {
  expectRows(withInput("blocks.cu", "returns_in_a_loop"),
             [](int id) { return Results(cellOf(id, 3), input(id) % 5 == 4 ? cellOf(id, 4) : 0); });
}

TEST_P(CudaFeatures, ThreadsMayReturnBeforeAndInsideFunctionsWithBarriers) {
  const auto partners = [](int id) { return id / kBlockSize == 1 ? -input(id) : input(id ^ 2); };
  expectRows(withInput("blocks.cu", "returns_around_calls"), [&](int id) {
    return id % 2 == 1 ? Results(0, 0) : Results(partners(id), id % kBlockSize < 64 ? partners(id ^ 32) : 0);
  });
}

TEST_P(CudaFeatures, TheLastBlockSeesWhatTheOthersFenced) {
  EXPECT_THAT(run(withInput("blocks.cu", "last_block_sums", {{"sums.count", "3"}}), 1),
              testing::ElementsAre(sumOf(inputsAround(0, kThreads)) - 500 * kThreads));
}

TEST_P(CudaFeatures, AThreadGroupIsABlockOrATile) {
  expectRows(withInput("blocks.cu", "thread_groups"),
             [](int id) { return Results(sumAtHeadOf(id, kBlockSize), sumAtHeadOf(id, 16)); });
}

TEST_P(CudaFeatures, TilesRankShuffleAndVoteAmongThemselves) {
  expectRows(withInput("blocks.cu", "tiles"), [](int id) {
    const std::vector<int> eight = inputsAround(id, 8);
    return Results(id % kBlockSize / 32 * 100 + id % 32 / 8 * 10 + id % 8, 44, eight[5], shifted(id, -2, 8),
                   shifted(id, 3, 8), input(id ^ 17),
                   ballot(
                       id, [](int v) { return v % 2 == 1; }, 8),
                   (std::ranges::min(eight) < 100 ? 1 : 0) + (std::ranges::max(eight) < 900 ? 2 : 0));
  });
}

TEST_P(CudaFeatures, TilesReduceAndScan) {
  expectRows(withInput("blocks.cu", "reductions_and_scans"), [](int id) {
    const std::vector<int> warp = inputsAround(id, 32);
    const std::vector<int> eight = inputsAround(id, 8);
    return Results(sumOf(warp), std::ranges::min(eight), combined(eight, 0, std::bit_xor()),
                   combined(warp, 0, std::plus(), id % 32 + 1), combined(eight, 0, std::plus(), id % 8),
                   combined(eight, 0, std::ranges::max, id % 8 + 1));
  });
}

TEST_P(CudaFeatures, HipsNamesAndLaunchMeanWhatCudasDo) {
  Preset preset = withInput("hip.cu", "hip_names");
  preset.local = {};
  expectRows(preset, [](int id) { return Results(input(id ^ (kBlockSize - 1)), shifted(id, 1, 32)); });
}

// cuRAND

// The numbers of the stream that fixtures/random.cu gives to a thread.
struct Draws {
  Draws(Generator generator, std::uint64_t id) : generator(generator) {
    const std::uint64_t far = id == 1 ? 1ULL << 40 : id * 0x9E3779B97F4A7C15 >> 24;
    stream = id % 2 == 0 ? id : far;
    offset = id % 4 == 3 ? far / 3 : id / 2;
  }

  std::uint32_t raw(int place) const { return generator(0x123456789ABCDEF0, stream, offset + place); }
  float uniform(int place) const { return std::ldexp(static_cast<float>(raw(place)) + 0.5F, -32); }
  std::uint32_t uniformBits(int place) const { return std::bit_cast<std::uint32_t>(uniform(place)); }
  // Box and Muller's pair. The imaginary part is given out first.
  std::complex<double> normals(int place) const {
    return std::polar(std::sqrt(-2 * std::log(double{uniform(place)})), 2 * std::numbers::pi * uniform(place + 1));
  }

  Generator generator;
  std::uint64_t stream;
  std::uint64_t offset;
};

Results bitsOf(const Draws& draws) {
  return {draws.raw(0),
          draws.raw(1),
          draws.raw(2),
          draws.raw(3),
          draws.raw(4),
          draws.raw(1006),
          draws.uniformBits(1007),
          draws.uniformBits(1008)};
}

Results normalsOf(const Draws& draws) {
  return {draws.normals(0).imag(), draws.normals(2).imag(), draws.normals(2).real(), draws.normals(0).real(),
          std::exp(0.5 + 0.25 * draws.normals(4).imag())};
}

TEST_P(CudaFeatures, XorwowGivesCurandsBitsAtAnyStreamAndOffset) {
  expectRows(kernelOf("random.cu", "random_bits<curandState>", {}), [](int id) { return bitsOf({xorwowAt, 0U + id}); });
}

TEST_P(CudaFeatures, PhiloxGivesCurandsBitsAtAnyStreamAndOffset) {
  expectRows(kernelOf("random.cu", "random_bits<curandStatePhilox4_32_10_t>", {}),
             [](int id) { return bitsOf({philoxAt, 0U + id}); });
}

TEST_P(CudaFeatures, NormalNumbersComeInPairs) {
  expectRows(
      kernelOf("random.cu", "random_normals<curandState>", {}), [](int id) { return normalsOf({xorwowAt, 0U + id}); },
      1e-4);
  expectRows(
      kernelOf("random.cu", "random_normals<curandStatePhilox4_32_10_t>", {}),
      [](int id) { return normalsOf({philoxAt, 0U + id}); }, 1e-4);
}

TEST_P(CudaFeatures, PhiloxDrawsFourAtATimeAndSkipsStreams) {
  expectRows(kernelOf("random.cu", "philox_fours", {}), [](int id) {
    const Draws draws(philoxAt, id);
    Draws later = draws;
    later.stream += 5;
    return Results(draws.raw(0), draws.raw(3), draws.uniformBits(6), later.raw(8));
  });
}

// Numbers

// To 11 significant bits, with ties to even.
double toHalf(double value) {
  int exponent = 0;
  const double fraction = std::frexp(value, &exponent);
  return std::ldexp(std::nearbyint(fraction * 2048), exponent - 11);
}

const Sets kEighths{{"in.fill", std::string(kInputFill) + " / 8"}};

TEST_P(CudaFeatures, HalvesRoundAfterEachOperation) {
  expectRows(withInput("numbers.cu", "halves", kEighths), [](int id) {
    const double v = input(id) / 8.0;
    const double other = toHalf(static_cast<float>(input(id ^ 1)) / 8 * 0.3F);
    return Results(other, toHalf(v + other), -toHalf(v * other), toHalf(3 * other + v),
                   v > other ? toHalf(v - other) : std::max(v, 100.0), -v);
  });
}

TEST_P(CudaFeatures, PairsOfHalvesWorkLaneByLane) {
  expectRows(withInput("numbers.cu", "half_pairs", kEighths), [](int id) {
    const double low = input(id & ~1) / 8.0;
    const double high = input(id | 1) / 8.0;
    return Results(toHalf(low * toHalf(0.3)), toHalf(high * toHalf(-1.7)), toHalf(high + toHalf(0.3)),
                   toHalf(3 * high + toHalf(low + toHalf(-1.7))));
  });
}

TEST_P(CudaFeatures, ComplexNumbersMultiplyAndDivide) {
  const auto expected = [](int id) {
    const std::array digits = digitsOf(input(id));
    const std::complex<double> a(digits[2] - 4.5, digits[0]);
    const std::complex<double> b(1.5, digits[1] - 3);
    const std::array z{a * std::conj(b), (a + b) / b, a * a + a - b};
    return Results(z[0].real(), z[0].imag(), z[1].real(), z[1].imag(), z[2].real(), z[2].imag(), std::abs(a),
                   b.real() * a.imag());
  };
  expectRows(withInput("numbers.cu", "complex_numbers"), expected, 1e-5, 2);
}

TEST_P(CudaFeatures, AtomicSumsOfFloatsComeOutAsFloats) {
  std::vector<double> bins(16);
  for (const int v : inputsAround(0, kThreads)) bins[v % 16] += digitsOf(v)[0] / 4.0;
  EXPECT_EQ(run(withInput("numbers.cu", "float_sums"), 16), bins);
}

}  // namespace
}  // namespace kiln::cuda_test::features
