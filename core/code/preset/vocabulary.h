// The words of a .kiln file that its reader and its writer share; private to this folder.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/files/files.h"
#include "core/base/model/language.h"
#include "core/base/model/preset.h"

namespace kiln {

// Each in the order of its enum.
inline const std::vector<std::string> kLanguageNames = [] {
  std::vector<std::string> names;
  names.reserve(kLanguages.size());
  for (const LanguageInfo& info : kLanguages) names.emplace_back(info.name);
  return names;
}();
inline const std::vector<std::string> kViewModeNames{"automatic", "table", "plot", "points", "mesh", "volume"};
inline const std::vector<std::string> kChannelNames{"all", "red", "green", "blue", "alpha"};
inline const std::vector<std::string> kColorMapNames{"gray", "heat", "ocean", "diverging"};

// What a source is in when the preset does not say.
inline Language usualLanguage(const Source& source) {
  return source.code ? Language::OpenCL : languageOfExtension(extensionOf(source.path));
}

}  // namespace kiln
