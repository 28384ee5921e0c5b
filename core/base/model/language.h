// The languages that a source may be in. One that drivers cannot read also has an entry in
// core/run/session/translating.cpp, since only a session can reach the analyzer that translates it.
#pragma once

#include <array>
#include <string_view>

#include "core/base/model/preset.h"

namespace kiln {

struct LanguageInfo {
  Language language;
  std::string_view name;       // in a preset
  std::string_view extension;  // in lower case
};

// In the order of the enum.
constexpr std::array kLanguages{
    LanguageInfo{Language::OpenCL, "opencl", ".cl"},
    LanguageInfo{Language::Cuda, "cuda", ".cu"},
};

constexpr const LanguageInfo& infoOf(Language language) { return kLanguages.at(static_cast<std::size_t>(language)); }

// OpenCL C for any that is not listed: kernels live in .ocl, .c and .txt files too.
constexpr Language languageOfExtension(std::string_view extension) {
  for (const LanguageInfo& info : kLanguages) {
    if (info.extension == extension) return info.language;
  }
  // CUDA's headers, and HIP, whose kernels are written as CUDA's are.
  if (extension == ".cuh" || extension == ".hip") return Language::Cuda;
  return Language::OpenCL;
}

}  // namespace kiln
