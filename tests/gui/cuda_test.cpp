// CUDA in the window.
#include <QClipboard>
#include <QGuiApplication>

#include "core/base/files/files.h"
#include "tests/gui/window_test.h"

namespace kiln::gui {
namespace {

using testing::HasSubstr;

constexpr const char* kPastedCuda = R"(#include <cuda_runtime.h>
__constant__ float gain;  //@ value=0.2 min=0 max=1
__global__ void flat(float4* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = make_float4(gain, sqrtf(0.36f), 0, 1);
}
)";

TEST_F(Window, PastedCudaRunsAndItsTranslationIsSavedAsAKernelThatRunsToo) {
  launchOn(kFlat);
  EXPECT_FALSE(window().findChild<QAction*>("Show as OpenCL")->isEnabled());
  command("New");
  QGuiApplication::clipboard()->setText(kPastedCuda);
  editor().setFocus();
  press(QKeySequence("Ctrl+A"));
  press(QKeySequence("Ctrl+V"));
  waitForPixel({3, 3}, qRgb(51, 153, 0));
  enter("gain", "1");
  waitForPixel({3, 3}, qRgb(255, 153, 0));

  retype("sqrtf(0.36f)", "clock()");
  waitUntil("the refusal", [&] {
    return !editor().diagnostics().empty() &&
           editor().diagnostics()[0].message.find("the device's clock") != std::string::npos;
  });
  EXPECT_EQ(editor().diagnostics()[0].where.line, 5);
  retype("clock()", "sqrtf(0.64f)");
  waitForPixel({3, 3}, qRgb(255, 204, 0));

  command("Show as OpenCL");
  EXPECT_THAT(find<CodeEditor>("Translation").bytes(), HasSubstr("(float4)(gain, sqrt(0.64f), 0.0f, 1.0f)"));
  answerFileDialog(path("flat.cl"));
  click("Save the translation");
  launchOn(readFile(path("flat.cl")), "again.cl");
  waitForPixel({3, 3}, qRgb(51, 204, 0));
}

constexpr const char* kTemplateAndARefusal = R"(template <class T, int N>
__global__ void __launch_bounds__(256) shade(T* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = N / 5.0f;
}
__global__ void timed(long* out) { *out = clock(); }
void launch(float* out) { shade<float, 1><<<grid, block>>>(out, w, h); }
)";

TEST_F(Window, AnotherInstanceOfATemplateIsChosenAndThePresetKeepsIt) {
  write("k.cu", kTemplateAndARefusal);
  launch(write("p.kiln", "kiln = 1\nsource = 'k.cu'\nsize = [8, 4]\n"));
  waitForPixel({3, 3}, qRgb(51, 51, 51));
  enter("Template arguments", "float, 4");
  waitForPixel({3, 3}, qRgb(204, 204, 204));
  command("Save");
  waitUntil("the preset", [&] { return readFile(path("p.kiln")).find("shade<float, 4>") != std::string::npos; });
  launch(path("p.kiln"));
  waitForPixel({3, 3}, qRgb(204, 204, 204));
  EXPECT_EQ(find<QLineEdit>("Template arguments").text(), "float, 4");
  enter("Template arguments", "float, 2");
  waitForPixel({3, 3}, qRgb(102, 102, 102));
}

TEST_F(Window, AKernelThatWasLeftOutIsChosenToSeeWhy) {
  write("k.cu", kTemplateAndARefusal);
  launch(write("p.kiln", "kiln = 1\nsource = 'k.cu'\nsize = [8, 4]\n"));
  waitForPixel({3, 3}, qRgb(51, 51, 51));
  choose("Kernel", "timed");
  waitUntil("the refusal", [&] { return hasErrors(editor().diagnostics()); });
  EXPECT_EQ(firstError(editor().diagnostics())->where.line, 6);
  command("Save");
  waitUntil("the preset", [&] { return readFile(path("p.kiln")).find("timed") != std::string::npos; });
  launch(path("p.kiln"));
  waitUntil("the refusal again", [&] { return hasErrors(editor().diagnostics()); });
  choose("Kernel", "shade");
  waitForPixel({3, 3}, qRgb(51, 51, 51));
}

}  // namespace
}  // namespace kiln::gui
