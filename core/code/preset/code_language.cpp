#include "core/code/preset/code_language.h"

#include <QRegularExpression>

#include "core/code/source/text_scan.h"

namespace kiln {

std::optional<Language> languageOfCode(std::string_view text) {
  static const QRegularExpression kCuda(R"(\b__global__\b)");
  static const QRegularExpression kOpenCl(R"(\b(__kernel|kernel\s+void|define\s+__global__)\b)");
  const QString code = QString::fromStdString(withoutComments(text, true));
  const bool looksLikeCuda = code.contains(kCuda);
  if (looksLikeCuda == code.contains(kOpenCl)) return std::nullopt;
  return looksLikeCuda ? Language::Cuda : Language::OpenCL;
}

}  // namespace kiln
