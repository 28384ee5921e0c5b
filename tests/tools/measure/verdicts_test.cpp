// Tested outputs, sweeps, reports and the tuner's conditions, through kiln-cli on real drivers.
#include <gmock/gmock.h>

#include <QJsonArray>
#include <QJsonObject>
#include <QXmlStreamReader>

#include "tests/support/shell.h"

namespace kiln {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kTestedKernels = R"(
#ifndef SKIP
#define SKIP 0
#endif
kernel void add(global const float* a /*@ count=64 fill=i */, global const float* b /*@ count=64 fill="i * i" */,
                global float* sum /*@ count=64 */, global int* odd /*@ count=64 */) {
  int i = get_global_id(0);
  sum[i] = a[i] + b[i];
  odd[i] = SKIP == 1 && i == 9 ? 0 : i % 2;
}
kernel void slow(global const float* a /*@ count=64 fill=i */, global const float* b /*@ count=64 fill="i * i" */,
                 global float* sum /*@ count=64 */, global int* odd /*@ count=64 */) {
  int i = get_global_id(0);
  for (volatile int idle = 0; idle < 20000; ++idle) continue;
  sum[i] = a[i] + b[i];
  odd[i] = i % 2;
}
kernel void scale(global float* out /*@ count=n */, int n /*@ value=8 */) { out[get_global_id(0)] = n; }
#ifdef block_size_x
kernel void blocks(global int* out /*@ count=64 expect=i */) {
  out[get_global_id(0)] = get_group_id(0) * block_size_x + get_local_id(0);
}
#endif
)";

class Verdicts : public testing::Test {
protected:
  Verdicts() { folder.write("k.cl", kTestedKernels); }

  Outcome kiln(const std::string& arguments) const {
    return runShell("kiln-cli " + arguments + " --device portable", folder);
  }

  static QVariantList cellsOf(const Outcome& outcome, const char* key) {
    QVariantList cells;
    for (const auto& row : outcome.json()["results"].toArray()) cells << row.toObject()[key].toVariant();
    return cells;
  }

  Scratch folder;
};

bool isWellFormed(const std::string& text) {
  QXmlStreamReader reader(QByteArray::fromStdString(text));
  while (!reader.atEnd()) reader.readNext();
  return !reader.hasError();
}

TEST_F(Verdicts, VerifyNamesTheFirstWrongValueAndTheLineThatStoresIt) {
  const std::string tests = "verify k.cl -k add --set 'sum.expect=a[i] + b[i]' --set 'odd.expect=i % 2' --json";
  EXPECT_EQ(kiln(tests).exit, 0);
  const Outcome wrong = kiln(tests + " -D SKIP=1 --junit r.xml");
  EXPECT_EQ(wrong.exit, 5);
  EXPECT_THAT(cellsOf(wrong, "verdict"), ElementsAre("identical", "differs"));
  EXPECT_EQ(cellsOf(wrong, "first_wrong").at(1), 9);
  EXPECT_THAT(wrong.err, AllOf(HasSubstr("element 9 is 0 and should be 1"), HasSubstr("k.cl:9:")));
  const std::string junit = readFile(folder.path("r.xml"));
  EXPECT_THAT(junit, AllOf(HasSubstr("tests=\"2\""), HasSubstr("failures=\"1\"")));
  EXPECT_TRUE(isWellFormed(junit));
}

TEST_F(Verdicts, AnArchiveOfEveryOutputServesAsTheReference) {
  ASSERT_EQ(kiln("render k.cl -k add -o good.npz").exit, 0);
  const std::string tests = "verify k.cl -k add --set sum.reference=good.npz --set odd.reference=good.npz:odd";
  EXPECT_EQ(kiln(tests).exit, 0);
  EXPECT_EQ(kiln(tests + " -D SKIP=1").exit, 5);
  EXPECT_EQ(kiln(tests + " -D SKIP=1 --set odd.tolerance=1").exit, 0);
}

TEST_F(Verdicts, AFailureUnderJsonIsJson) {
  for (const char* command :
       {"verify k.cl -k add", "bench absent.cl", "tune k.cl --vary X", "bench k.cl --sweep nope=1"}) {
    const Outcome outcome = kiln(std::string(command) + " --json");
    EXPECT_EQ(outcome.exit, 2) << command;
    EXPECT_EQ(outcome.json()["error"]["code"], 2) << command;
    EXPECT_FALSE(outcome.json()["error"]["message"].toString().isEmpty()) << command;
  }
}

TEST_F(Verdicts, TheTunerRejectsAVariantThatSpoilsAnOutputWhichIsNotShown) {
  const Outcome outcome =
      kiln("tune k.cl -k add --local 8 --vary SKIP=0,1,2,3 --restrict 'SKIP != 3' --budget 0.05 --json");
  EXPECT_EQ(outcome.exit, 0) << outcome.err;
  EXPECT_THAT(cellsOf(outcome, "status"), ElementsAre("ok", "wrong", "ok"));
}

TEST_F(Verdicts, BlockSizeDefinesSetTheLocalSize) {
  const Outcome outcome =
      kiln("tune k.cl -k blocks -D block_size_x=4 --vary block_size_x=8,32 --budget 0.05 --json --t4 t4.json");
  EXPECT_THAT(cellsOf(outcome, "status"), ElementsAre("ok", "ok"));
  EXPECT_EQ(cellsOf(outcome, "local").at(1).toList(), QVariantList{32});
  const QJsonDocument t4 = QJsonDocument::fromJson(readFile(folder.path("t4.json")).c_str());
  EXPECT_EQ(t4["results"][1]["configuration"]["block_size_x"], 32);
  EXPECT_EQ(t4["results"][1]["invalidity"], "correct");
}

TEST_F(Verdicts, ALimitOnTheVariantsTriesNoMore) {
  const Outcome outcome = kiln("tune k.cl -k add --vary SKIP=0,2,3,4 --max-variants 3 --budget 0.05 --json");
  EXPECT_EQ(outcome.exit, 0) << outcome.err;
  EXPECT_EQ(cellsOf(outcome, "status").size(), 3);
}

TEST_F(Verdicts, ASweepGivesEachPointItsOwnWork) {
  const Outcome outcome =
      kiln("bench k.cl -k scale --sweep n=16,64 --flops '3 * n' --bytes '4 * n' --budget 0.05 --json");
  ASSERT_EQ(outcome.exit, 0) << outcome.err;
  const QJsonValue row = outcome.json()["results"][1];
  EXPECT_EQ(row["point"]["n"].toVariant().toInt(), 64);
  EXPECT_NEAR(row["gflops"].toDouble() * row["median_ms"].toDouble() * 1e6, 3 * 64, 1e-6);
  EXPECT_NEAR(row["gbps"].toDouble() * row["median_ms"].toDouble() * 1e6, 4 * 64, 1e-6);
}

// The slow kernel does some ten thousand times the work, so no load on the machine can change the verdict.
TEST_F(Verdicts, ARowSlowerThanTheRatioAllowsHasAnExitCodeOfItsOwn) {
  EXPECT_EQ(kiln("bench k.cl -k add --against :slow --max-ratio 2 --budget 1").exit, 6);
  EXPECT_EQ(kiln("bench k.cl -k slow --against :add --max-ratio 2 --budget 0.2").exit, 0);
}

TEST_F(Verdicts, APageHoldsItsChartsAndTheCodeAsTextAndReplacesOnlyAnotherOfItsKind) {
  folder.write("<b>.cl",
               "// </pre><script>alert(1)</script>\nkernel void k(global int* out) { out[get_global_id(0)] = 1; }");
  const std::string bench = "bench '<b>.cl' --sweep size=8x8,16x16 --budget 0.05 --html ";
  ASSERT_EQ(kiln(bench + "r.html").exit, 0);
  EXPECT_THAT(readFile(folder.path("r.html")),
              AllOf(HasSubstr("<svg"), HasSubstr("&lt;script&gt;alert(1)"), HasSubstr("Portable Computing Language"),
                    Not(HasSubstr("<script")), Not(HasSubstr("<b>")), Not(HasSubstr("src="))));
  EXPECT_EQ(kiln(bench + "r.html").exit, 0);
  folder.write("index.html", "<p>My own page</p>");
  EXPECT_EQ(kiln(bench + "index.html").exit, 2);
  EXPECT_EQ(readFile(folder.path("index.html")), "<p>My own page</p>");
}

}  // namespace
}  // namespace kiln
