// Kernels, their arguments and their //@ comments, and what is said of faulty code.
#include "tests/code/analysis/analyzed.h"

namespace kiln::analysis_test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;

// "argument.field:text" for each comment.
std::vector<std::string> annotationsOf(const Kernel& kernel) {
  std::vector<std::string> found;
  for (const Argument& argument : kernel.arguments) {
    for (const Annotation& annotation : argument.annotations) {
      const std::string field = annotation.field.empty() ? "" : "." + annotation.field;
      found.push_back(argument.name + field + ":" + annotation.text);
    }
  }
  return found;
}

TEST(Signature, TellsEachKindOfArgumentThroughTypedefs) {
  const Kernel kernel = kernelIn(R"(typedef float3 point;
    __attribute__((reqd_work_group_size(2 * 4, 2, 1)))
    kernel void k(global const point* restrict in, constant ushort* table, local int* scratch, global void* bytes,
                  read_only image2d_t picture, write_only image1d_array_t rows, sampler_t sampler, ulong2 seed) {})");
  using enum ArgumentKind;
  std::vector<ArgumentKind> kinds;
  std::vector<bool> readOnly;
  for (const Argument& argument : kernel.arguments) {
    kinds.push_back(argument.kind);
    readOnly.push_back(argument.readOnly);
  }
  ASSERT_THAT(kinds, ElementsAre(Buffer, Buffer, Local, Buffer, Image, Image, Sampler, Value));
  EXPECT_THAT(readOnly, ElementsAre(true, true, false, false, true, false, false, false));
  EXPECT_EQ(kernel.arguments[0].type, "const global point* restrict");
  EXPECT_EQ(kernel.arguments[0].element, (Element{Scalar::Float, 3, 16}));
  EXPECT_TRUE(kernel.arguments[1].constantSpace);
  EXPECT_EQ(kernel.arguments[3].element, (Element{Scalar::UChar, 1, 1}));
  EXPECT_EQ(kernel.arguments[5].storage, Storage::Image1dArray);
  EXPECT_TRUE(kernel.arguments[5].writeOnly);
  EXPECT_EQ(kernel.arguments[7].element, (Element{Scalar::ULong, 2, 16}));
  EXPECT_THAT(kernel.requiredLocal, ElementsAre(8, 2, 1));
  EXPECT_EQ(kernel.where, (Location{"k.cl", 3, 17}));
}

TEST(Signature, LaysStructsOutAsOpenClDoes) {
  const Kernel kernel = kernelIn(R"(typedef struct { char tag; float3 at; } Point;
    typedef struct { short ids[3]; Point ends[2]; union { int whole; float real; }; } Line;
    kernel void k(Line line) {})");
  const Element& line = kernel.arguments[0].element;
  EXPECT_EQ(line.size, 96);
  EXPECT_THAT(line.fields,
              ElementsAre(FieldsAre("ids", Scalar::Short, 3, 0), FieldsAre("ends[0].tag", Scalar::Char, 1, 16),
                          FieldsAre("ends[0].at", Scalar::Float, 3, 32), FieldsAre("ends[1].tag", Scalar::Char, 1, 48),
                          FieldsAre("ends[1].at", Scalar::Float, 3, 64), FieldsAre("whole", Scalar::Int, 1, 80)));
}

TEST(Signature, ListsOnlyKernelsThatHaveABody) {
  const Analysis analysis = analyzed(
      "void helper(void) {}\nkernel void later(int a);\nkernel void first(int a) {}\nkernel void later(int a) {}");
  EXPECT_THAT(analysis.kernels,
              ElementsAre(testing::Field(&Kernel::name, "first"), testing::Field(&Kernel::name, "later")));
}

TEST(Annotations, DescribeWhatTheyFollowOrStandInFrontOf) {
  const Kernel kernel = kernelIn(R"(typedef struct {
      float gain;  //@a
      //@b
      float bias;
    } Look;
    kernel void k(int first,  //@c
                  //@d
                  int second, /*@e*/ int third /*@f*/,  // @ not one
                  Look look) {  //@g
      int inside;  //@h
    })");
  EXPECT_THAT(annotationsOf(kernel),
              ElementsAre("first:c", "second:d", "third:e", "third:f", "look.gain:a", "look.bias:b", "look:g"));
  EXPECT_EQ(kernel.arguments[0].annotations[0].where, (Location{"k.cl", 6, 31}));
}

TEST(Diagnostics, AskForTypesAndNamesInCapitalsAsDefines) {
  const Analysis analysis = analyzed("kernel void k(global real* out) {\n int a = SIDE;\n a = SIDE;\n a = oops;\n}");
  EXPECT_THAT(analysis.missingDefines, ElementsAre("real", "SIDE"));
  ASSERT_EQ(analysis.diagnostics.size(), 4);
  EXPECT_EQ(analysis.diagnostics[0].code, DiagnosticCode::UnknownType);
  EXPECT_EQ(analysis.diagnostics[3].code, DiagnosticCode::UndeclaredName);
  EXPECT_EQ(analysis.diagnostics[3].address, Address{.name = "oops"});
  EXPECT_THAT(analysis.diagnostics[1].message, testing::EndsWith("-D SIDE=VALUE"));
  EXPECT_FALSE(analysis.kernels.at(0).bodyKnown);
}

TEST(Diagnostics, HideTheBodiesOnlyOfTheKernelsThatTheyMayTouch) {
  const Analysis analysis = analyzed(
      "float helper() { return oops; }\n"
      "kernel void calls(global float* out) { out[0] = helper(); }\n"
      "kernel void sound(global float* out) { out[get_global_id(0)] = 1; }\n"
      "kernel void broken(global float* out) { out[0] = 1 +; }");
  EXPECT_FALSE(analysis.kernels.at(0).bodyKnown);
  EXPECT_TRUE(analysis.kernels.at(1).bodyKnown);
  EXPECT_EQ(analysis.kernels.at(1).indices.accesses.size(), 1);
  EXPECT_FALSE(analysis.kernels.at(2).bodyKnown);
  EXPECT_FALSE(analyzed("typedef oops real;\nkernel void k(global float* out) { *out = 1; }").kernels.at(0).bodyKnown);
}

TEST(Diagnostics, LeaveOutTheOverloadsThatACallDoesNotFit) {
  for (const std::string call :
       {"dot(1.0f)", "sqrt(1)", "dot((float2)1, (int3)1)", "atomic_inc(&own)", "sin(1.f, 2.f)"})
    EXPECT_EQ(analyzed("kernel void k(int own) { " + call + "; }").diagnostics.size(), 1) << call;
}

TEST(Diagnostics, NameTheLineOfAFunctionThatIsNeverDefined) {
  const Analysis analysis =
      analyzed("int unused(void);\nint missing(void);\nkernel void k(global int* a) { *a = missing(); }");
  EXPECT_THAT(analysis.diagnostics, ElementsAre(testing::Field(&Diagnostic::where, Location{"k.cl", 2, 5})));
}

// Around an error Clang makes up nodes and types, which have no size and no value.
TEST(Diagnostics, ComeWithTheSignatureWhereverADefineIsMissing) {
  const Analysis analysis = analyzed(R"(
    typedef struct { float a[N]; } Broken;
    __attribute__((reqd_work_group_size(N, 1, 1)))
    kernel void k(global float* out, global Broken* broken) {
      int4 rows[N + 2];
      local float tile[N][N];
      rows[1] = tile[0][1] + sizeof(rows) + vload4(0, tile[1]).x + broken[1].a[2];
      *(rows + 1) = out[N] + (&rows)[0][N].x;
    })");
  EXPECT_THAT(analysis.missingDefines, ElementsAre("N"));
  EXPECT_EQ(analysis.kernels.at(0).arguments.at(0).kind, ArgumentKind::Buffer);
}

// Later versions of Clang make errors of these, or warn of them, while drivers build them.
TEST(Diagnostics, LetPassWhatDriversDo) {
  EXPECT_TRUE(kernelIn("kernel void k(global float* out) { const n = 3; out[n] = 1; }").bodyKnown);
  EXPECT_TRUE(kernelIn("kernel void k(global float* out) { global int* bits = out; *bits = 1; }").bodyKnown);
  EXPECT_THAT(analyzed("kernel void k(global float* out) { *out = INFINITY; }", "-cl-fast-relaxed-math").diagnostics,
              IsEmpty());
}

}  // namespace
}  // namespace kiln::analysis_test
