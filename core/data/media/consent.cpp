#include "core/data/media/consent.h"

#include <atomic>

#include "core/base/model/error.h"
#include "core/base/model/live_sources.h"

namespace kiln {
namespace {

std::atomic<bool> mayUseMicrophone = false;
std::atomic<bool> mayUseCamera = false;

}  // namespace

bool needsConsent(std::string_view source) {
  return (source == kMicrophone && !mayUseMicrophone) || (source == kCamera && !mayUseCamera);
}

void giveConsent(std::string_view source) {
  if (source == kMicrophone) mayUseMicrophone = true;
  if (source == kCamera) mayUseCamera = true;
}

void checkConsent(std::string_view source) {
  if (!needsConsent(source)) return;
  const std::string name(source);
  throw Error("Kiln opens " + name + " only when you agree. The window asks; on the command line, give " +
              (source == kCamera ? "-i " : "--sound ") + name + " yourself.");
}

}  // namespace kiln
