// The user's own data, in and out. NumPy writes the inputs and judges the outputs.
#include <gmock/gmock.h>

#include "tests/support/shell.h"

namespace kiln {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr const char* kDataKernels = R"(
kernel void twice(global const float* in, global float* out) { out[get_global_id(0)] = 2 * in[get_global_id(0)]; }
kernel void conjugate(global const float2* in, global float2* out) {
  out[get_global_id(0)] = in[get_global_id(0)] * (float2)(1, -1);
}
kernel void lift(global const float3* in, global float3* out) {
  out[get_global_id(0)] = in[get_global_id(0)] + (float3)(0, 0, 1);
}
typedef struct { char tag; float weights[3]; } Body;
kernel void weigh(global const Body* in, global float* out) {
  out[get_global_id(0)] = in[get_global_id(0)].tag * in[get_global_id(0)].weights[2];
}
kernel void taps(global float* out /*@ count=3 */, Body body) { out[get_global_id(0)] = body.weights[get_global_id(0)]; }
kernel void product(global const float* A, global const float* B, global float* C, int M, int N, int K, float alpha) {
  int column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < K; ++k) sum += A[row * K + k] * B[k * N + column];
  C[row * N + column] = alpha * sum;
}
kernel void blocks(global const float* A, global const float* B, global float* C, int M, int N, int K) {
  int left = 2 * get_global_id(0), top = 2 * get_global_id(1);
  if (top >= M || left >= N) return;
  for (int row = top; row < top + 2; ++row) {
    for (int column = left; column < left + 2; ++column) {
      float sum = 0;
      for (int k = 0; k < K; ++k) sum += A[row * K + k] * B[k * N + column];
      C[row * N + column] = sum;
    }
  }
}
)";

class OwnData : public testing::Test {
protected:
  OwnData() { folder.write("k.cl", kDataKernels); }

  void numpy(const std::string& code) const {
    folder.write("step.py", "import numpy as np\n" + code);
    const Outcome outcome = runShell("/usr/bin/python3 step.py", folder);
    EXPECT_EQ(outcome.exit, 0) << outcome.err;
  }

  Outcome render(const std::string& arguments, int exit = 0) const {
    Outcome outcome = runShell("kiln-cli render k.cl --device portable " + arguments, folder);
    EXPECT_EQ(outcome.exit, exit) << arguments << "\n" << outcome.err;
    return outcome;
  }

  Scratch folder;
};

TEST_F(OwnData, ATableReadsAlikeHoweverASpreadsheetSavedIt) {
  folder.write("plain.csv", "1.5,2,3\n4,5,-6e2\n");
  folder.write("excel.csv", "\xEF\xBB\xBF\"a\";\"b\";\"c\"\r\n1.5;2;3\r\n4;5;-6e2\r\n\r\n");
  folder.write("tabs.tsv", "x\ty\tz\n1.5\t2\t3\n4\t5\t-6e2");
  for (const char* file : {"plain.csv", "excel.csv", "tabs.tsv"}) {
    render(std::string("-k twice -o out.csv -i ") + file);
    numpy("assert np.loadtxt('out.csv', delimiter=',').tolist() == [[3, 4, 6], [8, 10, -1200]]");
  }
}

TEST_F(OwnData, ARaggedOrWordyTableIsRefusedWithItsRow) {
  folder.write("ragged.csv", "1,2,3\n4,5\n");
  EXPECT_THAT(render("-k twice -i ragged.csv -o -", 2).err, AllOf(HasSubstr("ragged.csv"), HasSubstr("row 2")));
  folder.write("wordy.csv", "1,2\n3,n/a\n");
  EXPECT_THAT(render("-k twice -i wordy.csv -o -", 2).err, HasSubstr("n/a"));
}

TEST_F(OwnData, AnArchiveBindsMatricesAndNumbersByName) {
  numpy(
      "r = np.random.default_rng(1)\nnp.savez_compressed('d.npz', B=r.random((5, 7), 'f'), A=900 * r.random((3, 5), "
      "'f'), alpha=0.5)");
  render("-i d.npz -o out.npz");
  numpy("d = np.load('d.npz')\nnp.testing.assert_allclose(np.load('out.npz')['C'], 0.5 * d['A'] @ d['B'], rtol=1e-5)");
  EXPECT_THAT(render("-k twice -i in=d.npz:Z -o -", 2).err, HasSubstr("alpha"));
}

TEST_F(OwnData, AProductInBlocksIsAMatrixUnderARangeThatUsesGuessedNumbers) {
  numpy("r = np.random.default_rng(1)\nnp.savez('d.npz', A=r.random((6, 5), 'f'), B=r.random((5, 8), 'f'))");
  for (const char* range : {"", " --global 'N / 2, M / 2'"}) {
    EXPECT_THAT(render(std::string("-k blocks -i d.npz -o out.npy") + range).err, testing::Not(HasSubstr("warning")));
    numpy("d = np.load('d.npz')\nnp.testing.assert_allclose(np.load('out.npy'), d['A'] @ d['B'], rtol=1e-5)");
  }
}

TEST_F(OwnData, AProductWithNoInputsHasRoomForItsResultAlthoughASampleIsResized) {
  folder.write("k.cl", R"(
kernel void k(global const float* A, global const float* B, global float* C, int M, int N, int K) {
  int column = get_global_id(0), row = get_global_id(1);
  if (row >= M || column >= N) return;
  float sum = 0;
  for (int k = 0; k < K; ++k) sum += A[row * K + k] * B[k * N + column];
  C[row * N + column] = sum;
})");
  render("-o out.npy --strict --timeout 120");
  numpy("assert np.load('out.npy').shape == (400, 600)");
}

TEST_F(OwnData, RawBytesTakeTheArgumentsTypeWithItsPadding) {
  numpy(
      "body = np.dtype([('tag', 'i1'), ('weights', 'f4', 3)], align=True)\nnp.array([(2, [0, 0, 1.5]), (-1, [0, 0, "
      "4])], body).tofile('b.bin')");
  render("-k weigh -i b.bin -o out.raw");
  numpy("assert np.fromfile('out.raw', 'f4').tolist() == [3, -4]");
  folder.write("short.bin", std::string(21, 'x'));
  EXPECT_THAT(render("-k weigh -i short.bin -o -", 2).err, AllOf(HasSubstr("21"), HasSubstr("16")));
}

TEST_F(OwnData, ComplexNumbersAndPointsAreVectors) {
  numpy("np.save('z.npy', np.array([1 + 2j, 3 - 4j], 'c8'))\nnp.save('p.npy', np.arange(15, dtype='f').reshape(5, 3))");
  render("-k conjugate -i z.npy -o out.npy");
  numpy("assert np.load('out.npy').ravel().tolist() == [1, -2, 3, 4]");
  render("-k lift -i p.npy -o out.npy");
  numpy("assert (np.load('out.npy').reshape(5, 3) == np.load('p.npy') + [0, 0, 1]).all()");
}

TEST_F(OwnData, VerticesGoFromOneMeshFormatToTheOther) {
  folder.write("m.obj", "# A triangle\r\nv 0 0 0\r\nvn 0 0 1\r\nv 1 0 0.5\r\nv 0 2 0\r\nf 1 2 3\r\n");
  render("-k lift -i m.obj -o m.ply");
  render("-k lift -i m.ply -o out.npy");
  numpy("assert np.load('out.npy').reshape(3, 3).tolist() == [[0, 0, 2], [1, 0, 2.5], [0, 2, 2]]");
}

TEST_F(OwnData, AFloatMapKeepsItsValuesAndItsRowsRunUpwards) {
  numpy("open('m.pfm', 'wb').write(b'Pf\\n2 2\\n1.0\\n' + np.array([300, -4, 1, 2], '>f4').tobytes())");
  render("-k twice -i m.pfm -o out.npy");
  numpy("assert np.load('out.npy').tolist() == [[2, 4], [600, -8]]");
}

TEST_F(OwnData, ARadiancePictureComesBackWithinItsEightBits) {
  numpy("np.save('p.npy', np.linspace(50, 90, 9 * 2 * 3, dtype='f').reshape(2, 9, 3))");
  render("-k lift -i p.npy -o p.hdr");
  render("-k lift -i p.hdr -o out.npy");
  numpy("np.testing.assert_allclose(np.load('out.npy'), np.load('p.npy') + [0, 0, 2], rtol=0.01)");
}

TEST_F(OwnData, AMatrixIsNeverRescaledAndAnUnknownFormatIsCalledUnknown) {
  numpy("np.save('m.npy', np.ones((6, 10), 'f'))");
  EXPECT_THAT(render("-k twice -i m.npy --set in.size=20x12 -o -", 2).err,
              AllOf(HasSubstr("10×6"), HasSubstr("20×12")));
  folder.write("m.mat", "MATLAB 5.0 MAT-file");
  EXPECT_THAT(render("-k twice -i m.mat -o -", 2).err, AllOf(HasSubstr("unknown"), testing::Not(HasSubstr("damaged"))));
}

TEST_F(OwnData, AStructsArrayMemberIsSetLikeAnyValue) {
  render("-k taps --set body.weights=0.5,2,7 -o out.npy");
  numpy("assert np.load('out.npy').tolist() == [0.5, 2, 7]");
}

}  // namespace
}  // namespace kiln
