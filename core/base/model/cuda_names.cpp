#include "core/base/model/cuda_names.h"

#include <algorithm>
#include <cctype>

#include "core/base/model/text.h"

namespace kiln {

std::string kernelNameIn(std::string_view wanted) {
  const std::string_view qualified = trimmed(wanted.substr(0, wanted.find('<')));
  const std::size_t colon = qualified.rfind(':');
  return std::string(colon == std::string_view::npos ? qualified : qualified.substr(colon + 1));
}

std::string identifierOf(std::string_view text) {
  std::string identifier;
  bool followsGap = false;
  for (const char letter : text) {
    const bool belongs = std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
    if (belongs && followsGap && !identifier.empty()) identifier += '_';
    if (belongs) identifier += letter;
    followsGap = !belongs;
  }
  return identifier;
}

std::string translatedNameOf(std::string_view wanted) {
  const std::string_view arguments = wanted.substr(std::min(wanted.find('<'), wanted.size()));
  return identifierOf(kernelNameIn(wanted) + std::string(arguments));
}

}  // namespace kiln
