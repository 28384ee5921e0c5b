// An exported program at another size than it was exported at.
#include "core/data/media/media.h"
#include "tests/tools/export/project.h"

namespace kiln {
namespace {

using testing::HasSubstr;
using Edits = std::vector<std::pair<std::string, std::string>>;

// Edits the program as its user would, and runs it.
Array resultAfter(const Desk& desk, const Words& job, const std::string& language, const Edits& edits) {
  const Words command = exported(desk, job, language);
  const std::string project = "é's " + language;
  const std::string main = project + "/main." + (language == "python" ? "py" : language);
  std::string text = readFile(desk / main);
  for (const auto& [old, replacement] : edits) {
    EXPECT_THAT(text, HasSubstr(old));
    text.replace(text.find(old), old.size(), replacement);
  }
  desk.write(main, text);
  if (language != "python") desk.run("cmake", {"--build", desk / (project + "/build")});
  run(desk, command);
  return readArray(desk / "out.npy");
}

TEST(ExportedSizes, SaidExpressionsFillsAndOffsetsFollowACountInEveryLanguage) {
  const Desk desk;
  desk.write("k.cl", R"(
kernel void pairs(global const int* in /*@ count="2 * n + 1" fill="i * n" */, global int* out /*@ count=n */,
                  int n /*@ value=10 */) {
  int i = get_global_id(0);
  out[i] = in[2 * i] + in[2 * n];
})");
  for (const std::string language : {"c", "cpp", "python"}) {
    SCOPED_TRACE(language);
    const Words job{"k.cl", "--global", "n - n / 5", "--offset", "n / 5"};
    const Array out = resultAfter(desk, job, language, {{"sizes.n = 10", "sizes.n = 35"}});
    ASSERT_EQ(out.shape.extent.count(), 35);
    for (int i = 0; i < 35; ++i) EXPECT_EQ(out.at(i), i < 7 ? 0 : 2 * i * 35 + 70 * 35) << i;
  }
}

TEST(ExportedSizes, DerivedArgumentsAndRoundedRangesFollowThePicture) {
  const Desk desk;
  desk.write("k.cl", R"(
kernel void k(global float3* out, int width, int height, float middle /*@ value="width / 2" */) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x < width && y < height) out[y * width + x] = (float3)(x - middle, y, height);
})");
  for (const std::string language : {"c", "cpp", "python"}) {
    SCOPED_TRACE(language);
    const Words job{"k.cl", "--size", "16x16", "--local", "8x4", "--round-up"};
    const Array out = resultAfter(desk, job, language, {{"width = 16", "width = 37"}, {"height = 16", "height = 5"}});
    ASSERT_EQ(out.shape.extent, (Extent{37, 5}));
    const std::size_t last = 37 * 5 - 1;
    EXPECT_THAT((std::array{out.at(last, 0), out.at(last, 1), out.at(last, 2)}), testing::ElementsAre(17.5, 4, 5));
  }
}

TEST(ExportedSizes, AMatrixProductTakesOtherMatrices) {
  const Desk desk;
  const auto writeOnes = [&](const std::string& name, Extent extent) {
    Array ones = Array::zeros({Element::tight(Scalar::Float), extent});
    std::fill_n(ones.bytes.writableAs<float>(), extent.count(), 1.0F);
    writeArray(desk / name, ones);
  };
  desk.write("k.cl", R"(
kernel void k(global const float* A, global const float* B, global float* C, int M, int N, int K) {
  int column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < K; ++k) sum += A[row * K + k] * B[k * N + column];
  if (row < M) C[row * N + column] = sum;
})");
  writeOnes("a.npy", {8, 12});
  writeOnes("b.npy", {20, 8});
  const Words command = exported(desk, {"k.cl", "-i", "A=a.npy", "-i", "B=b.npy"}, "python");
  const QString text = QString::fromStdString(readFile(desk / "é's python/main.py"));
  desk.write("é's python/main.py", QString(text).replace("m = 12", "m = 7").replace("k = 8", "k = 9").toStdString());
  EXPECT_THAT(run(desk, command, 1), HasSubstr("data/A.npy must hold 252 bytes"));
  writeOnes("é's python/data/A.npy", {9, 7});
  writeOnes("é's python/data/B.npy", {20, 9});
  run(desk, command);
  const Array product = readArray(desk / "out.npy");
  EXPECT_EQ(product.shape.extent, (Extent{20, 7}));
  EXPECT_EQ(product.at(139), 9);
}

TEST(ExportedSizes, BuffersHaveNoSpareBytes) {
  const Desk desk;
  desk.write("k.cl", "#define N 10\nkernel void k(global int* out /*@ count=N */) { out[get_global_id(0)] = 1; }");
  desk.kiln({"export", "k.cl", "--to", "c", "-o", "p"});
  EXPECT_THAT(readFile(desk / "p/main.c"), HasSubstr("create_buffer(context, 40);"));
}

}  // namespace
}  // namespace kiln
