// Takes kernels out of programs that know nothing of Kiln, and puts others in their place.
#include <gmock/gmock.h>

#include <QJsonArray>
#include <QJsonObject>
#include <csignal>
#include <sstream>

#include "tests/support/shell.h"

namespace kiln {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Captured : public testing::Test {
protected:
  // The program is Python, after `from client import *`.
  Outcome capture(const std::string& program, const std::string& flags = "", int exit = 0) const {
    folder.write("program.py", "from client import *\n" + program);
    const Outcome outcome =
        runShell("PYTHONDONTWRITEBYTECODE=1 PYTHONPATH='" KILN_SOURCE_FOLDER "/tests/cli/fixtures' kiln-cli capture " +
                     flags + " -- /usr/bin/python3 program.py",
                 folder);
    EXPECT_EQ(outcome.exit, exit) << outcome.err;
    return outcome;
  }

  // Of a preset, which must pass too.
  std::vector<double> resultOf(const std::string& name, const std::string& flags = "") const {
    const std::string preset = "capture/" + name + ".kiln --device pocl ";
    const Outcome outcome =
        runShell("kiln-cli verify " + preset + ">&2 && kiln-cli render " + preset + flags + " -o - | tr , ' '", folder);
    EXPECT_EQ(outcome.exit, 0) << outcome.err;
    std::istringstream numbers(outcome.out);
    return {std::istream_iterator<double>(numbers), {}};
  }

  bool has(const std::string& name) const { return std::filesystem::exists(folder.path("capture/" + name)); }

  std::vector<QJsonObject> eventsNamed(const QString& name) const {
    const QJsonDocument trace =
        QJsonDocument::fromJson(QByteArray::fromStdString(readFile(folder.path("capture/trace.json"))));
    std::vector<QJsonObject> events;
    for (const auto& event : trace.object()["traceEvents"].toArray()) {
      if (event.toObject()["name"] == name) events.push_back(event.toObject());
    }
    return events;
  }

  Scratch folder;
};

constexpr const char* kThreeLaunches = R"(
data = buffer([1, 2])
scale = build(SCALE).scale
for by in 2, 3, 4:
    scale(queue, (2,), None, data, np.float32(by))
show(data)
)";

TEST_F(Captured, TheProgramKeepsItsOutputAndExitCodeAndTheTraceHasEveryCommand) {
  EXPECT_EQ(capture(std::string(kThreeLaunches) + "sys.exit(9)", "--skip 1 --count 5", 9).out, "24 48\n");
  EXPECT_THAT(resultOf("scale"), ElementsAre(6, 12));
  EXPECT_THAT(resultOf("scale-2", "--set by=10"), ElementsAre(60, 120));
  EXPECT_FALSE(has("scale-3.kiln"));
  EXPECT_EQ(eventsNamed("scale").size(), 3);
  EXPECT_EQ(eventsNamed("read buffer").at(0).value("args")["bytes"], 8);
  EXPECT_EQ(eventsNamed("build").size(), 1);
}

TEST_F(Captured, HeadersAndDefinesTravelWithThePreset) {
  folder.write("inc/outer.h", "#include \"deep/inner.h\"\n#define OUTER (INNER + 10)\n");
  folder.write("inc/deep/inner.h", "#define INNER 100\n");
  capture(R"(
data = buffer([0])
build('#include "outer.h"\nkernel void k(global float* out) { *out = OUTER + ONE; }', "-I inc -D ONE=1").k(queue, (1,), None, data)
queue.finish()
)");
  std::filesystem::remove_all(folder.path("inc"));
  EXPECT_THAT(resultOf("k"), ElementsAre(111));
}

TEST_F(Captured, ALinkedProgramBecomesOneSourceInWhichEachPartHasItsOwnDefines) {
  capture(R"(
header = cl.Program(context, "float part(float x);")
one = cl.Program(context, "float part(float x) { return x * N; }").compile("-DN=3")
two = cl.Program(context, '#include "part.h"\nkernel void k(global float* d) { *d = part(*d) + N; }').compile("-DN=5", headers=[("part.h", header)])
data = buffer([2])
cl.link_program(context, [one, two]).k(queue, (1,), None, data)
queue.finish()
)");
  EXPECT_THAT(resultOf("k"), ElementsAre(11));
}

TEST_F(Captured, SubBuffersMappedMemoryAndClosedBuffersGiveTheirContents) {
  capture(R"(
whole = buffer(range(2048))
part = whole.get_sub_region(4096, 8)
host = np.array([10, 20], "f4")
shared = cl.Buffer(context, flags.USE_HOST_PTR, hostbuf=host)
mapped, _ = cl.enqueue_map_buffer(queue, shared, cl.map_flags.WRITE, 0, (2,), "f4")
mapped[1] = 30
mapped.base.release(queue)
closed = buffer([0.5, 0.25], more=flags.HOST_NO_ACCESS)
build("""kernel void k(global const float* a, global const float* b, global float* c) {
  int i = get_global_id(0); c[i] += a[i] + b[i]; }""").k(queue, (2,), None, part, shared, closed)
queue.finish()
)");
  EXPECT_THAT(resultOf("k"), ElementsAre(1034.5, 1055.25));
}

TEST_F(Captured, OneBufferUnderTwoArgumentsStaysOneEvenWithTwoTypes) {
  capture(R"(
data = buffer([1, 2, 3, 4])
build("""kernel void k(global float* a, global const float2* b) { a[0] = 7; a[3] = b[0].x + b[0].y; }""").k(queue, (1,), None, data, data)
queue.finish()
)");
  EXPECT_THAT(resultOf("k"), ElementsAre(7, 2, 3, 9));
}

TEST_F(Captured, StructsOffsetsOddNumbersAndNullPointersArePassedAsTheyWere) {
  capture(R"(
look = np.array([(3, (0.5, 8.0), 2**40 + 1)], np.dtype([("tag", "i1"), ("weights", "f4", 2), ("big", "i8")], align=True))[0]
data = buffer([9] * 6)
build("""typedef struct { char tag; float weights[2]; long big; } Look;
kernel void k(global float* out, Look look, float nothing, float most, global const float* mask, global void* raw) {
  int i = get_global_id(0);
  out[i] = i * look.tag + look.weights[1] + look.big % 2 + 100 * isnan(nothing) + 200 * (most == -INFINITY) + (mask ? mask[i] : 1000)
           + *(global float*)raw;
}""").k(queue, (2,), None, data, look, np.float32("nan"), np.float32("-inf"), None, buffer([0.5]), global_offset=(3,))
queue.finish()
)");
  EXPECT_THAT(resultOf("k", "--show out"), ElementsAre(9, 9, 9, 1318.5, 1321.5, 9));
  EXPECT_THAT(resultOf("k", "--show out --set mask.values=0,0,0,1,2,0"), ElementsAre(9, 9, 9, 319.5, 323.5, 9));
  const Outcome others = runShell(R"(set -e; export XDG_CONFIG_HOME=$PWD
    kiln-cli debug capture/k.kiln --on-device --device pocl
    kiln-cli export capture/k.kiln --to python -o exported && /usr/bin/python3 exported/main.py --device Portable)",
                                  folder);
  EXPECT_EQ(others.exit, 0) << others.out << others.err;
}

TEST_F(Captured, ImagesKeepTheirChannelOrderAndSamplersTheirModes) {
  capture(R"(
pixels = np.array([[[0, 0, 255, 255], [0, 0, 51, 255]]], "u1")
image = cl.Image(context, flags.COPY_HOST_PTR, cl.ImageFormat(cl.channel_order.BGRA, cl.channel_type.UNORM_INT8), (2, 1), hostbuf=pixels)
sampler = cl.Sampler(context, True, cl.addressing_mode.REPEAT, cl.filter_mode.NEAREST)
data = buffer([0, 0])
build("""kernel void k(read_only image2d_t in, sampler_t how, global float* out) {
  int i = get_global_id(0); out[i] = round(10 * read_imagef(in, how, (float2)(1.25f + 0.5f * i, 0.5f)).x); }""").k(queue, (2,), None, image, sampler, data)
queue.finish()
)");
  EXPECT_THAT(resultOf("k", "--show out"), ElementsAre(10, 2));
}

TEST_F(Captured, ABufferWithRowsIsAPicture) {
  capture(R"(
source, target = buffer([0] * (40 * 3 * 12), "u1"), buffer([0] * (48 * 12), "u1")
build("""kernel void k(global const uchar* src, int src_step, global uchar* dst, int dst_step, int cols) {
  int x = get_global_id(0), y = get_global_id(1);
  dst[y * dst_step + x] = src[y * src_step + 3 * x + 1] + 1; }""").k(queue, (40, 12), None, source, np.int32(120), target, np.int32(48), np.int32(40))
queue.finish()
)");
  EXPECT_THAT(readFile(folder.path("capture/k.kiln")),
              AllOf(HasSubstr("size = [40, 12]"), HasSubstr("\"rgb\""), HasSubstr("size = [48, 12]")));
  EXPECT_EQ(std::ranges::count(resultOf("k"), 1), 40 * 12);
}

TEST_F(Captured, ThreadsQueuesAndChildProcessesAreAllCounted) {
  const Outcome outcome = capture(R"(
import subprocess, threading
program = build(SCALE)
def work():
    own, data, scale = cl.CommandQueue(context), buffer([1]), cl.Kernel(program, "scale")
    for _ in range(5):
        scale(own, (1,), None, data, np.float32(2))
    own.finish()
threads = [threading.Thread(target=work) for _ in range(3)]
for thread in threads: thread.start()
for thread in threads: thread.join()
if len(sys.argv) == 1: subprocess.run([sys.executable, __file__, "child"], check=True)
)",
                                  "--skip 29 --count 5");
  EXPECT_EQ(eventsNamed("scale").size(), 30);
  EXPECT_THAT(resultOf("scale"), ElementsAre(32));
  EXPECT_FALSE(has("scale-2.kiln"));
}

TEST_F(Captured, ALaunchThatWaitsForAUserEventGetsWhatIsWrittenMeanwhile) {
  const Outcome outcome = capture(R"(
data, gate, other = buffer([1]), cl.UserEvent(context), cl.CommandQueue(context)
build(SCALE).scale(queue, (1,), None, data, np.float32(2), wait_for=[gate])
cl.enqueue_copy(other, data, np.array([21], "f4"))
gate.set_status(cl.command_execution_status.COMPLETE)
show(data)
queue.finish()
)");
  EXPECT_EQ(outcome.out, "42\n");
  EXPECT_THAT(resultOf("scale"), ElementsAre(42));
}

TEST_F(Captured, AProgramThatCrashesLeavesTheGuiltyLaunch) {
  const Outcome outcome = capture(R"(
build("kernel void wild(global int* data, long far) { data[far] = 1; }").wild(queue, (1,), None, buffer([5], "i4"), np.int64(2**45))
queue.finish()
)",
                                  "", 128 + SIGSEGV);
  EXPECT_THAT(outcome.err, HasSubstr("launch 1 of 'wild'"));
  EXPECT_THAT(runShell("kiln-cli debug capture/wild.kiln --on-device --device pocl 2>&1", folder).out,
              HasSubstr("wild.cl:1:"));
}

TEST_F(Captured, WhatCannotBeCapturedIsNamedAndStillRuns) {
  const Outcome outcome = capture(R"(
shared = cl.svm_empty(context, cl.svm_mem_flags.READ_WRITE, 2, np.float32)
build(SCALE.replace("scale", "on_shared")).on_shared(queue, (2,), None, cl.SVM(shared), np.float32(2))
big = buffer([1] * 300000)
build(SCALE.replace("scale", "big")).big(queue, (1,), None, big, np.float32(2))
data = buffer([4])
build(SCALE).scale(queue, (1,), None, data, np.float32(2))
show(data)
)",
                                  "--max-mib 1");
  EXPECT_EQ(outcome.out, "8\n");
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("'on_shared' is not captured: it uses shared virtual memory"),
                                 HasSubstr("'big' is not captured"), HasSubstr("--max-mib")));
  EXPECT_THAT(resultOf("scale"), ElementsAre(8));
}

TEST_F(Captured, ABinaryWithNoSourceRunsAndIsNamedAndACacheCanBeRefused) {
  folder.write("make.py",
               "from client import *\nopen('k.bin', 'wb').write(build(SCALE + '// ' + os.getcwd()).binaries[0])\n");
  ASSERT_EQ(runShell("PYTHONPATH='" KILN_SOURCE_FOLDER "/tests/cli/fixtures' /usr/bin/python3 -B make.py", folder).exit,
            0);
  const std::string program = R"(
try:
    program = cl.Program(context, context.devices, [open("k.bin", "rb").read()]).build()
except cl.Error:
    program = build(SCALE)
data = buffer([4])
program.scale(queue, (1,), None, data, np.float32(2))
show(data)
)";
  const Outcome plain = capture(program);
  EXPECT_EQ(plain.out, "8\n");
  EXPECT_THAT(plain.err, HasSubstr("'scale' is not captured: it has no source"));
  capture(program, "--refuse-binaries");
  EXPECT_THAT(resultOf("scale"), ElementsAre(8));
}

TEST_F(Captured, AReplacementFollowsItsFileAndTheLastGoodOneStays) {
  folder.write("mine.cl", "kernel void scale(global float* data, float by) { *data = 100 + by; }");
  const Outcome outcome = capture(R"(
data, scale = buffer([1]), build(SCALE).scale
for text in None, "float by) { *data = 200; }", "float by) {\n nope; }", "int by) { *data = 300; }":
    if text:
        open("next.cl", "w").write("kernel void scale(global float* data, " + text)
        os.replace("next.cl", "mine.cl")
    scale(queue, (1,), None, data, np.float32(2))
    show(data)
)",
                                  "--replace scale=mine.cl");
  EXPECT_EQ(outcome.out, "102\n200\n200\n200\n");
  EXPECT_THAT(outcome.err,
              AllOf(HasSubstr("mine.cl:2:"), HasSubstr("its argument 2 is int, and the program's is float")));
}

TEST_F(Captured, AReplacementForKernelsOfOneNameFromSeveralTextsIsWarnedOf) {
  folder.write("mine.cl", "kernel void scale(global float* data, float by) { *data = 5; }");
  const std::string both =
      "for text in SCALE, SCALE.replace('*=', '+='):\n    build(text).scale(queue, (1,), None, buffer([1]), "
      "np.float32(2)).wait()\n";
  EXPECT_THAT(capture(both, "--replace scale=mine.cl").err, HasSubstr("several different texts"));
  EXPECT_THAT(capture(kThreeLaunches, "--replace scale=mine.cl").err, Not(HasSubstr("several")));
}

TEST_F(Captured, AnEmptyReplacementIsRefusedAndTheEarlierCaptureStays) {
  capture(kThreeLaunches);
  folder.write("mine.cl", "");
  const Outcome outcome = capture(kThreeLaunches, "--replace scale=mine.cl", 2);
  EXPECT_THAT(outcome.err, HasSubstr("no code to send"));
  EXPECT_TRUE(has("scale.kiln"));
  EXPECT_EQ(outcome.out, "");
}

TEST_F(Captured, ANewCaptureTakesThePlaceOfTheLastButNeverOfAnEditedOne) {
  capture(kThreeLaunches, "--count 3");
  capture(kThreeLaunches);
  EXPECT_FALSE(has("scale-2.kiln"));
  folder.write("capture/scale.cl", "// my work");
  const Outcome outcome = capture(kThreeLaunches, "", 2);
  EXPECT_THAT(outcome.err, HasSubstr("scale.cl has been changed"));
  EXPECT_EQ(outcome.out, "");
  EXPECT_EQ(readFile(folder.path("capture/scale.cl")), "// my work");
}

TEST_F(Captured, FfmpegGivesTheSameFramesAndEachOfItsKernelsPasses) {
  const Outcome outcome = runShell(R"(set -e
    set -- ffmpeg -v error -init_hw_device opencl=cl:,platform_vendor=pocl -filter_hw_device cl -f lavfi -i testsrc2=s=64x48 -frames:v 2 \
      -vf format=yuv420p,hwupload,unsharp_opencl,avgblur_opencl=2,hwdownload,format=yuv420p -f framemd5 -
    "$@" >plain.txt
    kiln-cli capture -- "$@" | diff - plain.txt
    kiln-cli verify capture/{unsharp_local,avgblur_horiz,avgblur_vert}.kiln --device pocl)",
                                   folder);
  EXPECT_EQ(outcome.exit, 0) << outcome.out << outcome.err;
}

}  // namespace
}  // namespace kiln
