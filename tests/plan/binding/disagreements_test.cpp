// Where the kernel, the device, the driver and the inputs do not fit together, the result is right or the user is told.
#include "core/plan/binding/contents.h"
#include "tests/plan/binding/bound.h"
#include "tests/support/failure.h"

namespace kiln {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

auto is(Severity severity, DiagnosticCode code) {
  return AllOf(testing::Field(&Diagnostic::severity, severity), testing::Field(&Diagnostic::code, code));
}

TEST(Addresses, AreSplitOnceAndJoinedAgain) {
  const std::pair<const char*, Address> rows[] = {{"gain", {{}, "gain", ""}},
                                                  {"blur:look.tint.max", {"blur", "look", "tint.max"}},
                                                  {"v1.2:src.file", {"v1.2", "src", "file"}},
                                                  {":gain", {"", "gain", ""}},
                                                  {"gain.", {{}, "gain.", ""}}};
  for (const auto& [text, address] : rows) {
    EXPECT_EQ(Address::parse(text), address) << text;
    EXPECT_EQ(address.text(), text);
  }
}

TEST(Diagnostics, SayWhatTheyAreAboutWithoutWords) {
  const Bound b = bound("global float* in, global float* out, local float* tile, int n", "out[X] = tile[(int)in[X]];",
                        {"in.file=gone.png", "n=0.5", "gian.max=2"});
  std::vector<std::pair<DiagnosticCode, std::string>> found;
  for (const Diagnostic& diagnostic : b.diagnostics) found.emplace_back(diagnostic.code, diagnostic.address->text());
  EXPECT_THAT(found, ElementsAre(std::pair(DiagnosticCode::NeedsFile, "in.file"),
                                 std::pair(DiagnosticCode::NeedsSetting, "tile.count"),
                                 std::pair(DiagnosticCode::BadSetting, "n")));
  EXPECT_EQ(b.strays.at(0).diagnostic.code, DiagnosticCode::UnusedSetting);
  EXPECT_EQ(b.strays.at(0).target.text(), "gian.max");
}

TEST(Roles, APointerThatIsSaidToBeAnInputIsMemoryInAnySpelling) {
  const Bound b = bound("global float* out, global int* width", "out[X] = *width;", {"width.role=INPUT"});
  EXPECT_EQ(b["width"].kind, ArgumentKind::Buffer);
  EXPECT_EQ(b["width"].role, Role::Input);
}

TEST(Tiles, OneThatTheDeviceCannotHoldIsReportedWithTheLimit) {
  const auto withTile = [](const std::string& sides) {
    return bound("global float* out", "local float t" + sides + "; out[Y * 32 + X] = t[0][0];", {}, Extent{32, 32});
  };
  const Bound large = withTile("[32][32]");
  EXPECT_THAT(large.diagnostics, ElementsAre(is(Severity::Warning, DiagnosticCode::TileTooLarge)));
  EXPECT_THAT(large.messages(), AllOf(HasSubstr("32×32"), HasSubstr("256"), HasSubstr("16×16 is used")));
  EXPECT_THAT(withTile("[18][18]").diagnostics, IsEmpty());
}

// rgb.png is 12×8.
Bound withPhotoAt(Extent size, const std::string& body, Sets sets = {}) {
  sets.emplace_back("in.file=rgb.png");
  return bound("global const uchar* in, global uchar* out, int width, int height, int other", body, sets, size);
}

TEST(Photographs, AreScaledWhereTheKernelIndexesThemLikeItsResult) {
  for (const char* body :
       {"out[Y * width + X] = in[Y * width + X];", "out[X] = in[X];",
        "out[Y * width + X] = in[(Y * width + X) * 3 + 1];", "int i = Y * get_global_size(0) + X; out[i] = in[i];",
        "out[Y * width + X] = in[max((int)Y - 1, 0) * width + min((int)X + 1, width - 1)];"}) {
    for (const Extent size : {Extent{4, 4}, Extent{24, 16}}) {
      const Bound b = withPhotoAt(size, body);
      EXPECT_EQ(b.resource("in").shape.extent, size) << body;
      EXPECT_THAT(b.diagnostics, ElementsAre(is(Severity::Note, DiagnosticCode::SizesDisagree))) << body;
    }
  }
}

TEST(Photographs, KeepTheirSizeWhereTheKernelMayKnowIt) {
  const std::tuple<Extent, const char*, Sets> rows[] = {
      {{6, 4}, "out[Y * width + X] = in[2 * Y * 2 * width + 2 * X];", {}},
      {{24, 16}, "out[Y * width + X] = in[Y / 2 * (width / 2) + X / 2];", {}},
      {{4, 4}, "out[Y * width + X] = in[Y * other + X];", {"other=12"}},
      {{4, 4}, "out[Y * width + X] = in[Y * 12 + X];", {}},
      {{12, 4}, "out[Y * width + X] = in[(Y + height) * width + X];", {}}};
  for (const auto& [size, body, sets] : rows) {
    const Bound b = withPhotoAt(size, body, sets);
    EXPECT_EQ(b.resource("in").shape.extent, (Extent{12, 8})) << body;
    EXPECT_THAT(b.diagnostics, ElementsAre(is(Severity::Warning, DiagnosticCode::SizesDisagree))) << body;
  }
}

TEST(Photographs, ASecondOneTakesTheSizeOfTheFirst) {
  const Bound b = bound("global uchar* a, global uchar* b, global uchar* out", "out[X] = a[X] + b[X];",
                        {"a.file=rgb.png", "b.file=gray.png"}, {});
  EXPECT_EQ(b.resource("b").shape.extent, (Extent{12, 8}));
}

TEST(Photographs, AreRefusedWhereTheyWouldSurelyBeReadAskew) {
  const Bound b = withPhotoAt({12, 8}, "out[Y * width + X] = in[Y * width + X];", {"out.size=4,4"});
  EXPECT_THAT(b.diagnostics, ElementsAre(is(Severity::Error, DiagnosticCode::SizesDisagree)));
}

TEST(Defines, HaveTheValueThatTheKernelSees) {
  const std::pair<const char*, double> rows[] = {
      {"((10 + 3) / 4 * 4)", 12}, {"010", 8}, {"(6 ^ 3)", 5}, {"(-7 % 4)", -3}, {"((int)4.5f)", 4}};
  for (const auto& [text, value] : rows) {
    const Preset preset = kernelOf("global int* out, int n", "out[X] = n;", std::string("#define P ") + text + "\n");
    EXPECT_EQ(boundPreset(preset, {"n=P"}).value("n"), value) << text;
  }
}

TEST(Defines, ThatNameArgumentsWarnWhereCWouldComputeOtherwise) {
  const Preset preset =
      kernelOf("global int* out, int n, int m", "out[X] = n;", "#define A (m + 1)\n#define B (m / 2)\n");
  EXPECT_THAT(boundPreset(preset, {"m=3", "n=A"}).diagnostics, IsEmpty());
  EXPECT_THAT(boundPreset(preset, {"m=3", "n=B"}).messages(), HasSubstr("warning: The define B is no constant"));
}

TEST(Signatures, AreTheDriversWhereClangReadsAnother) {
  const Argument read{.name = "v", .type = "int", .element = Element::tight(Scalar::Int)};
  std::vector<Kernel> kernels{{.name = "k", .arguments = {read, read}}};
  reconcile(kernels, {{.name = "k", .arguments = {{.name = "v", .type = "float"}, {.name = "v", .type = "my_t"}}}});
  EXPECT_EQ(kernels[0].arguments[0].element.scalar, Scalar::Float);
  EXPECT_EQ(kernels[0].arguments[1].element.scalar, Scalar::Int);
}

TEST(LongWork, AFillEndsSoonAfterItIsToldTo) {
  const Resource large = bound("global float* a", "a[X] += 1;", {"a.fill=sin(i)"}, Extent{8000, 8000}).resource("a");
  int checks = 0;
  const auto stopAtTheThird = [&] {
    ++checks;
    if (checks == 3) throw Error(Fault::Cancelled, "Stopped.");
  };
  EXPECT_THAT(failureOf([&] { computeContents(large, stopAtTheThird); }), HasSubstr("Stopped."));
}

// A struct whose fields f1, f2… are each `formula` of the one before, which stands for the #.
Bound chainOf(int length, const std::string& first, const std::string& formula) {
  std::string fields;
  Sets sets{"s.f0=" + first};
  for (int i = length; i > 0; --i) {
    std::string value;
    for (const char c : formula) value += c == '#' ? "s.f" + std::to_string(i - 1) : std::string(1, c);
    fields += "float f" + std::to_string(i) + ";";
    sets.push_back("s.f" + std::to_string(i) + "=" + value);
  }
  const std::string type = "typedef struct {" + fields + "float f0; } S;\n";
  return boundPreset(kernelOf("global float* out, S s", "out[X] = 1;", type), sets);
}

TEST(LongWork, ChainsOfValuesAreFollowedOrRefusedAtALimit) {
  EXPECT_EQ(chainOf(300, "0", "# + 1").value("s.f300"), 300);
  EXPECT_THAT(chainOf(1002, "0", "# + 1").messages(), HasSubstr("more than 1000 deep"));
  EXPECT_THAT(chainOf(40, "time", "# + #").messages(), HasSubstr("past the limit"));
}

}  // namespace
}  // namespace kiln
