#include "core/run/runtime/launch_bursts.h"

#include <gmock/gmock.h>

#include "tests/run/runtime/pocl_device.h"

namespace kiln {
namespace {

// Each launch changes the number in a way that no other order of them would.
cl::Kernel kernelIn(const cl::Context& context) {
  const cl::Program program(context, "kernel void k(global uint* n, uint added) { *n = *n * 31 + added; }");
  // The constructor's own build asks for OpenCL C 2.0, which PoCL 6 refuses.
  program.build("");
  return {program, "k"};
}

class Bursts : public testing::TestWithParam<bool> {
protected:
  Bursts() { kernel_.setArg(0, number_); }

  void launch(cl_uint step, std::size_t local = 1) {
    bursts_.setArgument(1, std::as_bytes(std::span(&step, 1)));
    bursts_.add({kernel_(), cl::NullRange, {1}, {local}});
  }

  cl_uint numberOnTheDevice() {
    bursts_.sendAll();
    cl_uint number = 0;
    queue_.enqueueReadBuffer(number_, CL_TRUE, 0, sizeof number, &number);
    return number;
  }

private:
  cl::Context context_{poclDevice()};
  cl::CommandQueue queue_{context_};
  cl_uint zero_ = 0;
  cl::Buffer number_{context_, CL_MEM_COPY_HOST_PTR, sizeof zero_, &zero_};
  cl::Kernel kernel_ = kernelIn(context_);
  LaunchBursts bursts_{queue_, GetParam()};
};

TEST_P(Bursts, KeepTheOrderOfLaunchesHoweverManyComeBeforeARead) {
  cl_uint expected = 0;
  for (const cl_uint count : {1, 31, 32, 33, 200, 1000, 5, 777}) {
    for (cl_uint step = 1; step <= count; ++step) {
      launch(step);
      expected = expected * 31 + step;
    }
    ASSERT_EQ(numberOnTheDevice(), expected) << count;
  }
}

TEST_P(Bursts, ReportALaunchThatTheDriverRefusesAndDropThoseAfterIt) {
  launch(7);
  launch(1, 2);
  for (int i = 0; i < 500; ++i) launch(1);
  EXPECT_THROW(numberOnTheDevice(), cl::Error);
  EXPECT_EQ(numberOnTheDevice(), 7);
}

INSTANTIATE_TEST_SUITE_P(WithAndWithoutCoresToSpare, Bursts, testing::Bool());

}  // namespace
}  // namespace kiln
