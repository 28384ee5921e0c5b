// Runs a kernel that reports as fixtures/results.cuh says, and holds each thread's results against a formula.
#pragma once

#include <functional>

#include "tests/code/cuda/trial.h"

namespace kiln::cuda_test::features {

constexpr int kBlockSize = 128;
constexpr int kThreads = 3 * kBlockSize;

using Sets = std::map<std::string, std::string>;

// A thread's results, of whatever types. One that the thread leaves unwritten is 0.
struct Results {
  template <class... Numbers>
  Results(Numbers... numbers) : values{static_cast<double>(numbers)...} {}

  std::vector<double> values;
};

// What `in` holds, as an expression and as a function.
constexpr const char* kInputFill = "(37 * i * i + 11 * i + floor(i / 3)) % 1000";
inline int input(int id) { return (37 * id * id + 11 * id + id / 3) % 1000; }

// The inputs of the `size` threads among which `id` is: its tile, its warp or its block.
inline std::vector<int> inputsAround(int id, int size) {
  std::vector<int> values(size);
  for (int i = 0; i < size; ++i) values[i] = input(id / size * size + i);
  return values;
}

inline Preset kernelOf(const std::string& file, const std::string& kernel, const Sets& sets) {
  Preset preset{.source = {.path = KILN_SOURCE_FOLDER "/tests/code/cuda/fixtures/" + file, .language = Language::Cuda}};
  preset.kernel = kernel;
  preset.global = {std::to_string(kThreads)};
  preset.local = {std::to_string(kBlockSize)};
  for (const auto& [target, value] : sets) set(preset, target, {value});
  return preset;
}

inline Preset withInput(const std::string& file, const std::string& kernel, Sets sets = {}) {
  sets.insert({{"in.count", std::to_string(kThreads)}, {"in.fill", kInputFill}});
  return kernelOf(file, kernel, sets);
}

// The parameter names the driver.
class CudaFeatures : public testing::TestWithParam<const char*> {
protected:
  using Formula = std::function<Results(int id)>;

  static std::vector<double> run(const Preset& preset) { return resultsOf(preset, engineFor(GetParam())); }

  static std::vector<double> run(Preset preset, std::size_t count) {
    set(preset, "out.count", {std::to_string(count)});
    set(preset, "out.fill", {"0"});
    return run(preset);
  }

  // Names the first wrong thread of each row. Where `out` has vectors, the formula gives a row's lanes in turn.
  static void expectRows(const Preset& preset, const Formula& formula, double tolerance = 0, int lanes = 1) {
    std::vector<Results> expected;
    expected.reserve(kThreads);
    for (int id = 0; id < kThreads; ++id) expected.push_back(formula(id));
    const std::size_t results = expected[0].values.size();
    const std::vector<double> actual = run(preset, results / lanes * kThreads);
    ASSERT_EQ(actual.size(), results * kThreads);
    for (std::size_t i = 0; i < results; ++i) {
      for (int id = 0; id < kThreads; ++id) {
        const double got = actual[(i / lanes * kThreads + id) * lanes + i % lanes];
        if (std::abs(got - expected[id].values[i]) <= tolerance) continue;
        ADD_FAILURE() << std::setprecision(17) << preset.kernel << ": row " << i / lanes << " of thread " << id
                      << " is " << got << ", not " << expected[id].values[i];
        break;
      }
    }
  }
};

}  // namespace kiln::cuda_test::features
