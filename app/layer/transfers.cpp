#include "app/layer/transfers.h"

#include <tuple>
#include <utility>

#include "app/layer/commands.h"

namespace kiln::layer {
namespace {

// Where a function's parameters tell how much it moves, counted from 0.
struct Amount {
  int size = -1;    // in bytes
  int region = -1;  // three sides, in bytes or in the pixels of `image`
  int image = -1;
};

template <Amount kAmount, class Arguments>
std::size_t bytesMovedBy(const Arguments& arguments) {
  std::size_t bytes = 0;
  if constexpr (kAmount.size >= 0) bytes = std::get<kAmount.size>(arguments);
  if constexpr (kAmount.region >= 0) {
    const std::size_t* sides = std::get<kAmount.region>(arguments);
    bytes = sides[0] * sides[1] * sides[2];
  }
  if constexpr (kAmount.image >= 0)
    bytes *= infoOf<std::size_t>(driver().clGetImageInfo, std::get<kAmount.image>(arguments), CL_IMAGE_ELEMENT_SIZE);
  return bytes;
}

// Each of these functions takes its queue first, and has one parameter for its event.
template <auto kFunction, Amount kAmount>
void traceAs(const char* name, cl_icd_dispatch& own) {
  static const char* const kName = name;
  own.*kFunction = [](auto... given) {
    std::tuple arguments(given...);
    journal::Queued command = newCommand(journal::CommandKind::Transfer, kName, std::get<0>(arguments));
    cl_event event = nullptr;
    cl_event* wanted = std::exchange(std::get<cl_event*>(arguments), &event);
    const auto result = std::apply(driver().*kFunction, arguments);
    if (event == nullptr) return result;
    command.bytes = bytesMovedBy<kAmount>(arguments);
    spool().append(command);
    follow(command, event, wanted);
    collectFinished();
    return result;
  };
}

}  // namespace

void hookTransfers(cl_icd_dispatch& own) {
  using Table = cl_icd_dispatch;
  traceAs<&Table::clEnqueueReadBuffer, Amount{.size = 4}>("read buffer", own);
  traceAs<&Table::clEnqueueWriteBuffer, Amount{.size = 4}>("write buffer", own);
  traceAs<&Table::clEnqueueCopyBuffer, Amount{.size = 5}>("copy buffer", own);
  traceAs<&Table::clEnqueueFillBuffer, Amount{.size = 5}>("fill buffer", own);
  traceAs<&Table::clEnqueueMapBuffer, Amount{.size = 5}>("map buffer", own);
  traceAs<&Table::clEnqueueReadBufferRect, Amount{.region = 5}>("read buffer", own);
  traceAs<&Table::clEnqueueWriteBufferRect, Amount{.region = 5}>("write buffer", own);
  traceAs<&Table::clEnqueueCopyBufferRect, Amount{.region = 5}>("copy buffer", own);
  traceAs<&Table::clEnqueueReadImage, Amount{.region = 4, .image = 1}>("read image", own);
  traceAs<&Table::clEnqueueWriteImage, Amount{.region = 4, .image = 1}>("write image", own);
  traceAs<&Table::clEnqueueCopyImage, Amount{.region = 5, .image = 1}>("copy image", own);
  traceAs<&Table::clEnqueueFillImage, Amount{.region = 4, .image = 1}>("fill image", own);
  traceAs<&Table::clEnqueueMapImage, Amount{.region = 5, .image = 1}>("map image", own);
  traceAs<&Table::clEnqueueCopyImageToBuffer, Amount{.region = 4, .image = 1}>("copy image to buffer", own);
  traceAs<&Table::clEnqueueCopyBufferToImage, Amount{.region = 5, .image = 2}>("copy buffer to image", own);
  traceAs<&Table::clEnqueueUnmapMemObject, Amount{}>("unmap memory", own);
  traceAs<&Table::clEnqueueMigrateMemObjects, Amount{}>("migrate memory", own);
  traceAs<&Table::clEnqueueSVMMemcpy, Amount{.size = 4}>("copy shared memory", own);
  traceAs<&Table::clEnqueueSVMMemFill, Amount{.size = 4}>("fill shared memory", own);
  traceAs<&Table::clEnqueueSVMMap, Amount{.size = 4}>("map shared memory", own);
}

}  // namespace kiln::layer
