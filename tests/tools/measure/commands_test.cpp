// bench, tune and drivers, through kiln-cli on real drivers.
#include <gmock/gmock.h>

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>
#include <filesystem>

#include "core/base/files/files.h"
#include "core/base/ipc/child.h"
#include "core/base/model/text.h"
#include "core/run/session/device_list.h"
#include "tests/support/oclgrind.h"

namespace kiln {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// One source for every test, so that the driver's cache spares most builds.
constexpr const char* kKernels = R"(
#ifndef MODE
#define MODE 0
#endif
#define FIXED 1
kernel void ramp(global float* out, float gain /*@ value=1 */) {
  int i = get_global_id(0);
  if (MODE == 2) out[i + (1L << 40)] = 1;
  while (MODE == 3 && i == 0) ((volatile global float*)out)[i] = 1;
  out[i] = gain * i * FIXED + (MODE == 1);
}
kernel void spotted(global float* out) { int i = get_global_id(0); out[i] = i + (i == 5 ? 0.5f : 0); }
kernel void wild(global float* out) { out[get_global_id(0) + (1L << 40)] = 1; }
kernel void grouped(global float* out) { out[get_global_id(0)] = get_local_size(0) > 2; }
// Crashes if it ever finds more than `most`, as it would if samples piled up.
kernel void count(global float* sum /*@ fill=0 keep=true */, float most) {
  int i = get_global_id(0);
  sum[i + (sum[i] > most ? 1L << 40 : 0)] += 1;
}
)";

class Commands : public testing::Test {
protected:
  Commands() { writeFile(path("k.cl"), kKernels); }

  std::string path(const char* name) const { return folder_.filePath(name).toStdString(); }

  int run(const QString& arguments) {
    QProcess process;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("XDG_CONFIG_HOME", folder_.path());
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(folder_.path());
    process.start(QString::fromStdString(programFolder() + "/kiln-cli"), QProcess::splitCommand(arguments));
    process.waitForFinished(-1);
    out = process.readAllStandardOutput().toStdString();
    err = process.readAllStandardError().toStdString();
    return process.exitCode();
  }

  int measure(const QString& arguments) { return run(arguments + " --size 8x1 --budget 0.05 --json"); }
  QJsonObject json() const { return QJsonDocument::fromJson(out.c_str()).object(); }
  QJsonObject row(int index) const { return json()["results"].toArray().at(index).toObject(); }

  std::vector<std::string> column(const char* key) const {
    std::vector<std::string> cells;
    for (const auto& result : json()["results"].toArray())
      cells.push_back(result.toObject()[key].toVariant().toString().toStdString());
    return cells;
  }

  std::string out;
  std::string err;

private:
  QTemporaryDir folder_;
};

TEST_F(Commands, BenchCatchesAWrongKernelUnlessTheToleranceAllowsIt) {
  EXPECT_EQ(measure("bench k.cl -k ramp --against :spotted --set gain=1 --device portable --csv t.csv"), 5) << err;
  EXPECT_THAT(column("kernel"), ElementsAre("ramp", "spotted"));
  EXPECT_THAT(column("max_error"), ElementsAre("0", "0.5"));
  EXPECT_THAT(column("differing"), ElementsAre("0", "1"));
  EXPECT_THAT(column("clock"), ElementsAre("device", "device"));
  EXPECT_EQ(row(0)["samples_ms"].toArray().size(), row(1)["samples_ms"].toArray().size());
  EXPECT_GT(row(0)["batch"].toInt(), 1);
  EXPECT_NEAR(row(0)["bytes_per_second"].toDouble() * row(0)["median_ms"].toDouble() / 1000, 8 * 4, 1e-6);
  EXPECT_THAT(readFile(path("t.csv")), HasSubstr("\"spotted\",\"wrong\""));
  EXPECT_EQ(measure("bench k.cl -k ramp --against :spotted --device portable --tolerance 0.5"), 0) << err;
  EXPECT_EQ(measure("bench k.cl -k ramp --against :spotted --device portable --set gian=1"), 2);
  EXPECT_THAT(err, HasSubstr("gain"));
}

TEST_F(Commands, BenchRanksByTheHostsClockIfOneDeviceHasNoTimer) {
  EXPECT_EQ(measure("bench k.cl --device portable --device llvmpipe"), 0) << err;
  // Mesa 22 has none, and Mesa 25 has one.
  const bool mesaHasTimer = chooseDevice(listDevices({}).devices, "llvmpipe").timerResolutionNs > 0;
  const std::string clock = mesaHasTimer ? "device" : "host";
  EXPECT_THAT(column("clock"), ElementsAre(clock, clock));
  EXPECT_THAT(column("matches"), ElementsAre("true", "true"));
  EXPECT_GT(row(1)["copy_bytes_per_second"].toDouble(), 0);
}

TEST_F(Commands, BenchGoesOnAfterACrash) {
  EXPECT_EQ(measure("bench k.cl -k wild --against :ramp --device portable"), 3);
  EXPECT_THAT(column("status"), ElementsAre("crash", "ok"));
  EXPECT_THAT(column("reason").at(0), HasSubstr("invalid memory access"));
  EXPECT_GT(row(1)["median_ms"].toDouble(), 0);
}

TEST_F(Commands, BenchStartsEverySampleFromTheSameStateAndChecksAgainstAFile) {
  ASSERT_EQ(run("render k.cl --set gain=0 -D MODE=1 --size 8x1 --device portable -o ones.npy"), 0) << err;
  EXPECT_EQ(measure("bench k.cl -k count --set most=2 --frames 3 --against ones.npy --device portable"), 5) << err;
  EXPECT_EQ(row(0)["max_error"].toDouble(), 3 - 1);
  EXPECT_EQ(row(0)["batch"].toInt(), 1);
  EXPECT_GE(row(0)["samples_ms"].toArray().size(), 1);
}

TEST_F(Commands, TuneSurvivesVariantsThatAreWrongOrCrashOrHang) {
  EXPECT_EQ(measure("tune k.cl --device portable --local 4 --vary MODE=1,2,3,oops,0"), 0) << err;
  EXPECT_THAT(column("status"), ElementsAre("wrong", "crash", "timeout", "build", "ok"));
  EXPECT_EQ(json()["best"].toObject()["defines"].toObject()["MODE"], "0");
  EXPECT_EQ(json()["best"].toObject()["local"].toArray(), QJsonArray{4});
}

TEST_F(Commands, TuneSweepsLocalSizesAndSavesOneThatIsRight) {
  writeFile(path("p.kiln"), "kiln = 1\n# Mine\nsource = 'k.cl'\n[[passes]]\nkernel = 'grouped'\nlocal = [8]\n");
  EXPECT_EQ(measure("tune p.kiln --device portable --save-preset p.kiln"), 0) << err;
  EXPECT_THAT(column("status"), ElementsAre("ok", "wrong", "wrong", "ok"));  // 8, 1, 2 and 4
  EXPECT_THAT(readFile(path("p.kiln")), HasSubstr("# Mine"));
  EXPECT_THAT(readFile(path("p.kiln")), HasSubstr(json()["device"].toString().toStdString()));
  EXPECT_EQ(run("render p.kiln --device portable -o -"), 0) << err;
  EXPECT_EQ(trimmed(out), "1\t1\t1\t1\t1\t1\t1\t1");
}

TEST_F(Commands, TuneSaysWhenADefineCannotHaveAnEffect) {
  EXPECT_EQ(measure("tune k.cl --device portable --local 4 --vary FIXED=2 --vary NOWHERE=1"), 1);
  EXPECT_THAT(err, HasSubstr("#ifndef FIXED"));
  EXPECT_THAT(err, HasSubstr("never mentions 'NOWHERE'"));
}

TEST_F(Commands, AnAddedDriverGivesADeviceUntilItIsRemoved) {
  KILN_NEEDS_OCLGRIND();
  ASSERT_EQ(run("drivers --env POCL_DEVICES=basic"), 0) << err;
  ASSERT_EQ(run("drivers --add /usr/lib/oclgrind/liboclgrind-rt-icd.so"), 0) << err;
  EXPECT_EQ(measure("bench k.cl --device basic --device oclgrind"), 0) << err;
  EXPECT_THAT(column("matches"), ElementsAre("true", "true"));
  EXPECT_THAT(column("speed"), ElementsAre("baseline", "simulator, not ranked"));
  EXPECT_THAT(column("clock"), ElementsAre("device", "host"));
  EXPECT_EQ(run("drivers --remove 1"), 0);
  EXPECT_THAT(out, Not(HasSubstr("basic")));
  EXPECT_EQ(run("render k.cl --device basic -o -"), 4);
}

TEST_F(Commands, ADriverThatGivesNoDeviceIsRefusedOrLeftOut) {
  EXPECT_EQ(run("drivers --add k.cl"), 4);
  EXPECT_THAT(err, HasSubstr("gives no device"));
  EXPECT_EQ(run("drivers --env LD_LIBRARY_PATH"), 2);
  std::filesystem::create_directory(path("kiln"));
  writeFile(path("kiln/kiln.conf"), "[drivers]\n1\\library=/gone/libcl.so\n");
  EXPECT_EQ(run("devices"), 0);
  EXPECT_THAT(err, HasSubstr("/gone/libcl.so is left out. The file does not exist."));
  EXPECT_THAT(out, HasSubstr("Portable Computing Language"));
}

}  // namespace
}  // namespace kiln
