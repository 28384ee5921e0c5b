// The parts of measuring that need no device.
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "core/tools/measure/local_sizes.h"
#include "core/tools/measure/report.h"
#include "core/tools/measure/variant_search.h"
#include "core/tools/measure/wording.h"
#include "tests/support/failure.h"

namespace kiln {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Array rowOf(Scalar scalar, int lanes, const std::vector<double>& values) {
  Array array = Array::zeros({Element::tight(scalar, lanes), {values.size() / lanes, 1}});
  for (std::size_t i = 0; i < values.size(); ++i)
    writeScalar(array.bytes.writable() + i * sizeOf(scalar), scalar, values[i]);
  return array;
}

Array floatRow(const std::vector<double>& values) { return rowOf(Scalar::Float, 1, values); }

std::vector<double> countdown(int from) {
  std::vector<double> values(from);
  for (double& value : values) value = from--;
  return values;
}

// The ranks are those of the sign test's tables: 6 and 15 of 20, 40 and 61 of 100.
TEST(Statistics, BoundsAMedianByOrderStatistics) {
  const Estimate twenty = medianOf(countdown(20));
  EXPECT_THAT((std::array{twenty.low, twenty.value, twenty.high}), ElementsAre(6, 10.5, 15));
  const Estimate hundred = medianOf(countdown(100));
  EXPECT_THAT((std::array{hundred.low, hundred.high}), ElementsAre(40, 61));
  EXPECT_FALSE(medianOf(countdown(5)).confident);
  EXPECT_TRUE(medianOf(countdown(6)).confident);
}

TEST(Statistics, TellsAQuarterMoreWorkFromNoiseThatDrifts) {
  std::mt19937 random(1);
  std::lognormal_distribution<double> noise(0, 0.1);
  int same = 0;
  int slower = 0;
  for (int trial = 0; trial < 200; ++trial) {
    std::array<std::vector<double>, 3> times;
    for (int round = 0; round < 30; ++round) {
      for (int i = 0; i < 3; ++i) times.at(i).push_back((1 + round / 10.0) * (i == 2 ? 1.25 : 1) * noise(random));
    }
    same += speedupOf(times[0], times[1]).verdict == Verdict::Same ? 1 : 0;
    slower += speedupOf(times[0], times[2]).verdict == Verdict::Slower ? 1 : 0;
  }
  EXPECT_GE(same, 196);
  EXPECT_GE(slower, 196);
}

TEST(Statistics, GivesNoVerdictFromAFewRounds) {
  EXPECT_EQ(describe(speedupOf(std::vector(7, 9.0), std::vector(7, 5.0))), "too few samples to tell");
  EXPECT_EQ(describe(speedupOf(std::vector(8, 9.0), std::vector(8, 5.0))), "1.8× faster");
  EXPECT_EQ(describe(speedupOf(std::vector(8, 5.0), std::vector(8, 5.02))), "no difference");
}

TEST(Wording, ATimeAlwaysHasThreeDigits) {
  EXPECT_EQ(describeTime(6.5), "6.50 ms");
  EXPECT_EQ(describeTime(99.7), "99.7 ms");
  EXPECT_EQ(describeTime(99.96), "100 ms");
  EXPECT_EQ(describeTime(0.012), "12.0 µs");
  EXPECT_EQ(describeTime(999.6), "1.00 s");
}

TEST(Agreement, GivesTheLargestErrorTheCountAndThePsnr) {
  const Agreement found =
      compareOutputs(rowOf(Scalar::UChar, 1, {0, 10, 20, 30}), rowOf(Scalar::UChar, 1, {1, 10, 23, 30}));
  EXPECT_FALSE(found.matches);
  EXPECT_EQ(found.maxError, 3);
  EXPECT_EQ(found.differing, 1);
  EXPECT_NEAR(found.psnr, 10 * std::log10(255 * 255 / 2.5), 1e-9);
}

TEST(Agreement, ScalesTheDefaultToleranceToTheReferencesRange) {
  EXPECT_TRUE(compareOutputs(floatRow({0, 1000}), floatRow({0.09, 1000})).matches);
  EXPECT_FALSE(compareOutputs(floatRow({0, 1000}), floatRow({0.11, 1000})).matches);
  EXPECT_FALSE(compareOutputs(floatRow({1e-6, 2e-6}), floatRow({0, 0})).matches);
  EXPECT_FALSE(compareOutputs(floatRow({0, 0}), floatRow({1e-9, 0})).matches);
  EXPECT_FALSE(compareOutputs(floatRow({0, INFINITY}), floatRow({0.001, INFINITY})).matches);
}

TEST(Agreement, JudgesANearlyConstantReferenceByItsMagnitude) {
  EXPECT_TRUE(compareOutputs(floatRow({1000, 1000}), floatRow({1000.05, 1000})).matches);
  EXPECT_FALSE(compareOutputs(floatRow({1000, 1000}), floatRow({1000.2, 1000})).matches);
}

TEST(Agreement, AllowsOneLevelOnlyForNarrowIntegersAndPackedColours) {
  EXPECT_EQ(compareOutputs(rowOf(Scalar::Short, 1, {7}), rowOf(Scalar::Short, 1, {8})).verdict, Likeness::Matches);
  EXPECT_EQ(compareOutputs(rowOf(Scalar::Int, 1, {7}), rowOf(Scalar::Int, 1, {8})).verdict, Likeness::Differs);
  const auto packed = [](double colour) {
    Array array = rowOf(Scalar::UInt, 1, {colour});
    array.shape.packing = Packing::Bgra;
    return array;
  };
  EXPECT_TRUE(compareOutputs(packed(0xFF102030), packed(0xFF111F31)).matches);
  EXPECT_FALSE(compareOutputs(packed(0xFF102030), packed(0xFF102032)).matches);
}

TEST(Agreement, CallsOneValueInAThousandCloseAndAcceptsItOnlyAsAnOutlier) {
  const auto withWrong = [](int wrong, double outliers) {
    std::vector<double> values = countdown(2000);
    std::fill_n(values.begin() + 40, wrong, -1);
    Agreement agreement = compareOutputs(floatRow(countdown(2000)), floatRow(values));
    allowForOutliers(agreement, outliers);
    return agreement;
  };
  EXPECT_EQ(withWrong(2, 0).verdict, Likeness::Close);
  EXPECT_FALSE(withWrong(2, 0).matches);
  EXPECT_TRUE(withWrong(2, 0.001).matches);
  EXPECT_EQ(withWrong(3, 0).verdict, Likeness::Differs);
  EXPECT_FALSE(withWrong(3, 0.001).matches);
  EXPECT_EQ(withWrong(3, 0).firstWrong->index, 40);
  EXPECT_EQ(withWrong(3, 0).map->at(42), 255);
  EXPECT_EQ(withWrong(3, 0).map->at(43), 0);
}

TEST(Agreement, TakesNanAgainstANumberAsAMismatchAtAnyTolerance) {
  EXPECT_FALSE(compareOutputs(floatRow({1}), floatRow({NAN}), INFINITY).matches);
  EXPECT_FALSE(compareOutputs(floatRow({NAN}), floatRow({1}), 1e30).matches);
  EXPECT_TRUE(compareOutputs(floatRow({NAN, INFINITY}), floatRow({NAN, INFINITY}), 0).matches);
}

TEST(Agreement, TellsNeighbouringLongIntegersApart) {
  const Array reference = rowOf(Scalar::ULong, 1, {std::exp2(60)});
  Array output = rowOf(Scalar::ULong, 1, {std::exp2(60)});
  *output.bytes.writableAs<std::uint64_t>() += 2;
  EXPECT_EQ(compareOutputs(reference, output).maxError, 2);
}

TEST(Agreement, AcceptsWiderElementsButNotAnotherCount) {
  EXPECT_TRUE(compareOutputs(floatRow({1, 2, 3, 4}), rowOf(Scalar::Float, 4, {1, 2, 3, 4})).matches);
  EXPECT_EQ(describe(compareOutputs(floatRow({1, 2}), floatRow({1}))),
            "the output is 1×1 float, but the reference is 2×1 float");
}

TEST(Agreement, ComparesWithAPictureFileInItsLevelsAndChannels) {
  const Array output = rowOf(Scalar::Float, 4, {0.2, 0.2, 0.2, 0, 7, 1, 1, 0});
  EXPECT_TRUE(compareWithPicture(rowOf(Scalar::UChar, 1, {51, 255}), output, 0).matches);
  EXPECT_TRUE(compareWithPicture(rowOf(Scalar::UChar, 4, {51, 51, 51, 255, 255, 255, 255, 255}), output, 0).matches);
  EXPECT_EQ(compareWithPicture(rowOf(Scalar::UShort, 3, {13107, 13107, 13100, 65535, 65535, 65535}), output).maxError,
            7);
  EXPECT_TRUE(compareWithPicture(rowOf(Scalar::UChar, 1, {200}), rowOf(Scalar::Char, 1, {-56}), 0).matches);
  EXPECT_FALSE(compareWithPicture(rowOf(Scalar::UChar, 1, {0}), floatRow({NAN})).matches);
}

TEST(LocalSizes, AreThoseThatDivideTheRangeAndFitTheDevice) {
  const DeviceInfo device{.maxWorkItems = {1024, 4, 1}};
  EXPECT_THAT(localSizesFor({37, 23}, false, 256, device, 32), ElementsAre(Range{1, 1}, Range{37, 1}));
  EXPECT_THAT(localSizesFor({12}, false, 8, device, 32), ElementsAre(Range{1}, Range{2}, Range{3}, Range{4}, Range{6}));
  EXPECT_THAT(localSizesFor({5}, true, 256, device, 32), ElementsAre(Range{1}, Range{2}, Range{4}, Range{8}));
  const std::vector<Range> few = localSizesFor({1920, 1080}, false, 256, device, 10);
  EXPECT_EQ(few.size(), 10);
  for (const Range& local : few)
    EXPECT_TRUE(1920 % local[0] == 0 && 1080 % local[1] == 0 && local[0] * local[1] <= 256 && local[1] <= 4);
}

TEST(Varied, NamesWhatIsWrongWithAList) {
  EXPECT_THAT(parseVaried({"A = 1, max(2,3)"}).at(0).values, ElementsAre("1", "max(2,3)"));
  for (const char* text : {"A", "A=", "=1", "A=1,,2"})
    EXPECT_THAT(failureOf([&] { parseVaried({text}); }), HasSubstr("NAME=V1,V2"));
  EXPECT_THAT(failureOf([] { parseVaried({"A=1", "A=2"}); }), HasSubstr("varied twice"));
}

TEST(VariantSearch, FindsTheBottomOfAValleyInATenthOfTheTries) {
  std::vector<VariantSearch::Place> places;
  for (int i = 0; i < 6 * 6 * 6 * 6; ++i) {
    VariantSearch::Place& place = places.emplace_back();
    for (int rest = i; place.size() < 4; rest /= 6) place.push_back(rest % 6 / 5.0);
  }
  // It is 1 at (0.2, 0.8, 0.4, 0.6), and a third of the space fails.
  const auto timeAt = [](const VariantSearch::Place& at) -> std::optional<double> {
    if (at[0] > 0.7) return std::nullopt;
    return 1 + 9 * std::pow(at[0] + at[1] - 1, 2) + 5 * std::pow(at[1] - 0.8, 2) + std::abs(at[2] - 0.4) +
           std::abs(at[3] - 0.6);
  };
  VariantSearch search(places, places.size() / 10);
  std::set<std::size_t> tried;
  double best = INFINITY;
  while (const std::optional<std::size_t> next = search.next()) {
    EXPECT_TRUE(tried.insert(*next).second);
    search.record(*next, timeAt(places[*next]));
    best = std::min(best, timeAt(places[*next]).value_or(INFINITY));
  }
  EXPECT_EQ(tried.size(), 129);
  EXPECT_NEAR(best, 1, 1e-9);
}

TEST(Report, KeepsNamesAsTextInASpreadsheet) {
  const std::string csv =
      toCsv({{.label = "=SUM(A1)", .device = {.name = "a \"b\", c"}, .file = "007", .kernel = " @k"}});
  EXPECT_THAT(csv, HasSubstr("\r\n\"'=SUM(A1)\",\"a \"\"b\"\", c\",\"\",\"'007\",\"' @k\","));
}

}  // namespace
}  // namespace kiln
