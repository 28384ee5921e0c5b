// What is said about CUDA text, and on which line.
#include "core/base/files/files.h"
#include "tests/code/cuda/trial.h"

namespace kiln::cuda_test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

TEST(Cuda, ARefusalOutlivesTheDriversOpinion) {
  const Code code = engineFor().compile(presetOf("__global__ void k(int* p) {\n  *p = clock();\n}"), {}, {});
  EXPECT_FALSE(code.built);
  EXPECT_THAT(linesOf(code.diagnostics), testing::ElementsAre(StartsWith("k.cu:2:8: error: Kiln cannot translate")));
}

TEST(Cuda, HostCodeIsIgnoredWhateverItNeeds) {
  const Code code = read(presetOf(R"(
    #include <opencv2/opencv.hpp>
    #include "cuda_runtime.h"
    using namespace std;
    using namespace cv;
    #define CHECK(call) if ((call) != cudaSuccess) throw runtime_error(#call)
    vector<float> data = load("a.png");
    cv::Mat width;
    class Timer { public: Timer() : start_{now()} {} ~Timer(); private: cudaEvent_t start_; };
    template <typename T, int N = 3> T* allocate(size_t n) { T* p; CHECK(cudaMalloc(&p, n)); return p; }
    template <typename T> __device__ T unused(T x) { return __shfl_sync(1, x, 0); }
    extern "C" __global__ void k(float* data, int width);
    static std::map<int, cv::Mat> launch(const cv::Mat& image, cudaStream_t stream = 0) {
      k<<<dim3(1, 2), 32, 0, stream>>>(allocate<float>(4), image.cols);
    }
    extern "C" {
    __global__ void k(float* data, int width) { data[threadIdx.x] = width; }
    }
    int main(int argc, char** argv) { for (auto& [a, b] : launch(imread(argv[1]))) cout << a; })"));
  EXPECT_THAT(linesOf(code.diagnostics), IsEmpty());
  EXPECT_EQ(code.units[0].program.text,
            "kernel void k(global float* data, int width) {\n  data[(uint)get_local_id(0)] = width;\n}\n");
}

TEST(Cuda, TheTranslationKeepsCommentsAndNamedConstants) {
  const Code code = read(presetOf(R"(#define TILE 16
#define AT(x, y) ((y) * TILE + (x))
#ifdef __CUDA_ARCH__
#define API __device__ inline
#else
#define API
#endif

// Of two.
API float mean(const float* p) { return (p[0] + p[1]) / 2; }

// Starts the kernel.
void launch();

__global__ void k(const float* __restrict__ in,  //@ file=kiln:coffee
                  float* out) {
  __shared__ float tile[TILE];  // one row
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  out[AT(x, 1)] = TILE * sqrtf(mean(in) + mean(tile));
}
)"));
  EXPECT_EQ(code.units[0].program.text, R"(#define TILE 16

// Of two.
float mean(global const float* p) {
  return (p[0] + p[1]) / 2;
}

// Of two.
float mean_local(local const float* p) {
  return (p[0] + p[1]) / 2;
}

kernel void k(global const float* restrict in /*@ file=kiln:coffee */,
              global float* out) {
  local float tile[16];  // one row
  int x = get_global_id(0);
  out[(1 * 16 + x)] = TILE * sqrt(mean(in) + mean_local(tile));
}
)");
}

TEST(Cuda, ErrorsAndCommentsAreOnTheUsersOwnLines) {
  const std::string header = "#pragma once\r\n__constant__ float gain;  //@ value=2\r\n";
  Preset preset = presetOf(
      "\xEF\xBB\xBF#include \"gain.cuh\"\r\nint main() {\r\n}\r\n__global__ void k(float* out,\r\n"
      "  int count) {  //@ value=3\r\n  { __shared__ int inner; inner = 1; }\r\n  /* é */ *out = gain * count * "
      "SCALE;\r\n}");
  preset.source.path = "/work space/k.cu";
  const OpenTexts open{{"/work space/gain.cuh", header}};
  const Code broken = read(preset, open);
  ASSERT_EQ(broken.diagnostics.size(), 1);
  EXPECT_EQ(broken.diagnostics[0].where, (Location{"/work space/k.cu", 7, 33}));
  EXPECT_THAT(broken.units[0].analysis.missingDefines, testing::ElementsAre("SCALE"));

  preset.defines["SCALE"] = "2";
  const Kernel kernel = read(preset, open).units[0].analysis.kernels.at(0);
  EXPECT_EQ(kernel.where.line, 4);
  std::vector<std::string> comments;
  for (const Argument& argument : kernel.arguments) {
    for (const Annotation& note : argument.annotations)
      comments.push_back(argument.name + note.text + " " + note.where.file + ":" + std::to_string(note.where.line));
  }
  EXPECT_THAT(comments,
              testing::ElementsAre("count value=3  /work space/k.cu:5", "gain value=2  /work space/gain.cuh:2"));
}

TEST(Cuda, DoubtfulCodeRunsWithAWarning) {
  const Code code =
      read(presetOf("#include \"settings.h\"\n__global__ void k(float* p, int n) {\n  if (threadIdx.x < n) "
                    "__syncthreads(); else __syncthreads();\n"
                    "  if (blockIdx.x > n) return;\n  for (int i = 0; i < n; i++) __syncthreads();\n}"));
  EXPECT_THAT(linesOf(code.diagnostics), AllOf(saysOnLine(1, "settings.h"), saysOnLine(3, "undefined"),
                                               Not(Contains(HasSubstr("error"))), testing::SizeIs(2)));
}

TEST(Cuda, TheGridIsRoundedUpUnlessTheKernelChecksNoBounds) {
  const auto globalOf = [](const std::string& guard, const RangeText& local) {
    Preset preset = presetOf(
        "__global__ void k(float* out, int width, int height) {"
        "  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;" +
        guard + " out[y * width + x] = 1; }");
    preset.size = Extent{37, 23};
    preset.local = local;
    return engineFor().bind(preset, read(preset)).plan.value().launches[0].global;
  };
  EXPECT_EQ(globalOf("if (x < width && y < height)", {}), (Range{48, 32}));
  EXPECT_EQ(globalOf("if (x < width && y < height)", {"32", "4"}), (Range{64, 24}));
  EXPECT_EQ(globalOf("", {}), (Range{37, 23}));
}

TEST(Cuda, BlocksAreThoseThatTheIndicesTakeForGranted) {
  Preset preset = presetOf(R"(
    const int kRows = 4;
    __global__ void k(float* out, int width) {
      __shared__ float halo[12][40];
      int tx = threadIdx.x, top = kRows * blockIdx.y;
      out[(threadIdx.y + top) * width + (blockIdx.x * 32 + tx)] = 1;
    })");
  preset.size = Extent{64, 8};
  EXPECT_EQ(engineFor().bind(preset, read(preset)).plan.value().launches[0].local, (Range{32, 4}));
}

const std::string kThreeKernels = R"(__global__ void timed(long* out) { *out = clock(); }
__global__ void sound(int* out) { *out = 1; }
__global__ void mistaken(int* out) { *out = oops; })";

Code readFor(const std::string& text, const std::string& kernel) {
  Preset preset = presetOf(text);
  preset.kernel = kernel;
  return read(preset);
}

TEST(Cuda, OnlyTheChosenKernelsErrorsCount) {
  EXPECT_THAT(linesOf(readFor(kThreeKernels, "sound").diagnostics), IsEmpty());
  EXPECT_THAT(linesOf(readFor(kThreeKernels, "mistaken").diagnostics),
              AllOf(saysOnLine(3, "error: use of undeclared"), testing::SizeIs(1)));
}

TEST(Cuda, WithNoneChosenAKernelThatFailsIsLeftOutWithAWarning) {
  const Code code = readFor(kThreeKernels, "");
  EXPECT_FALSE(hasErrors(code.diagnostics));
  EXPECT_THAT(linesOf(code.diagnostics),
              AllOf(saysOnLine(1, "'timed' is left out"), saysOnLine(3, "'mistaken' is left out")));
}

TEST(Cuda, AMistakeInTheFirstKernelPutsNoOtherInItsPlace) {
  EXPECT_TRUE(hasErrors(
      readFor("__global__ void a(int* p) { *p = oops; }\n__global__ void b(int* p) { *p = 1; }", "").diagnostics));
}

TEST(Cuda, AnotherKernelMayNeedWhatTheDeviceLacks) {
  Preset preset = presetOf("__global__ void a(double* p) { *p = 1; }\n__global__ void b(int* out) { *out = 3; }",
                           {{"out.count", "1"}});
  preset.kernel = "b";
  EXPECT_THAT(resultsOf(preset, engineFor("rusticl")), testing::ElementsAre(3));
}

TEST(Cuda, FetchesFromAListDrawAWarningOnMesa22Alone) {
  const Preset preset =
      presetOf("__global__ void k(float* out,\n cudaTextureObject_t list) { *out = tex1Dfetch<float>(list, 9); }");
  DeviceInfo device = engineFor("rusticl").device();
  const auto saidOn = [&](const std::string& version) {
    device.driverVersion = version;
    return linesOf(readCode(preset, {}, device, engineFor().analyzer(), {}).diagnostics);
  };
  EXPECT_THAT(saidOn("22.3.6"), saysOnLine(2, "Mesa 22 reads zeros"));
  EXPECT_THAT(saidOn("24.0.1"), IsEmpty());
}

TEST(Cuda, ALoopThatStoresStructsDrawsAWarningOnMesa25Alone) {
  const Preset preset = presetOf(
      "struct Pair { int a, b; }; __global__ void k(int* out, Pair* all) { Pair own[2], unset[2] = {};\n"
      "for (int i = 0; i < 2; ++i) own[i] = Pair{i, *out};\n"
      "for (int i = 0; i < 2; ++i) { unset[i].a = i; all[i] = own[i]; } *out = unset[1].a; }");
  DeviceInfo device = engineFor("rusticl").device();
  const auto saidOn = [&](const std::string& version) {
    device.driverVersion = version;
    return linesOf(readCode(preset, {}, device, engineFor().analyzer(), {}).diagnostics);
  };
  EXPECT_THAT(saidOn("25.0.7"), saysOnLine(2, "Mesa 25 may lose the first struct"));
  EXPECT_THAT(saidOn("22.3.6"), IsEmpty());
}

TEST(Cuda, EveryUnfinishedTextGetsAnAnswer) {
  const std::string text = readFile(KILN_SOURCE_FOLDER "/tests/code/cuda/fixtures/language.cu");
  for (std::size_t cut = 0; cut < text.size(); cut += 397) {
    for (const std::string& typed : {text.substr(0, cut), text.substr(0, cut) + text.substr(cut + 1)}) {
      EXPECT_NO_THROW(engineFor().analyzer().ask(TranslateCuda{{typed, "", {{1, "k.cu", 1}}}}, {})) << cut;
    }
  }
}

}  // namespace
}  // namespace kiln::cuda_test
