#include "core/tools/capture/captured_code.h"

#include <fmt/core.h>

#include <QProcess>
#include <filesystem>

#include "core/base/model/text.h"
#include "core/code/source/options.h"

namespace kiln {
namespace {

struct UnitOptions {
  std::vector<std::string> defines;  // "NAME" or "NAME=VALUE"
  std::vector<std::string> others;
  bool operator==(const UnitOptions&) const = default;
};

bool isPassedOn(const std::string& option) {
  try {
    buildSettingsOf({.options = option});
    return true;
  } catch (const Error&) {
    return false;
  }
}

UnitOptions optionsOf(const journal::SourceUnit& unit, Diagnostics& notes) {
  UnitOptions options;
  const QStringList words = QProcess::splitCommand(QString::fromStdString(unit.options));
  for (qsizetype i = 0; i < words.size(); ++i) {
    std::string word = words[i].toStdString();
    if ((word == "-D" || word == "-I") && i + 1 < words.size()) word += words[++i].toStdString();
    if (word.starts_with("-D")) {
      options.defines.push_back(word.substr(2));
    } else if (!word.starts_with("-I") && isPassedOn(word)) {
      options.others.push_back(word);
    } else if (!word.starts_with("-I")) {
      notes.push_back(
          {Severity::Note, {}, "The build option '" + word + "' is left out, since Kiln does not pass it on."});
    }
  }
  return options;
}

// As QProcess::splitCommand reads it back.
std::string asOneWord(const std::string& text) {
  if (text.find_first_of("\" \t") == std::string::npos) return text;
  return '"' + QString::fromStdString(text).replace("\"", R"(""")").toStdString() + '"';
}

// Kiln builds one text, so the parts of a linked program follow each other. Each has its own defines around it.
std::string textOfParts(const journal::ProgramSource& source, const std::vector<UnitOptions>& options,
                        bool shareDefines) {
  std::string text;
  for (std::size_t i = 0; i < source.size(); ++i) {
    Defines defines;
    for (const std::string& define : options[i].defines) {
      if (!shareDefines) addDefine(defines, define);
    }
    text += fmt::format("// Part {} of the {} that the program linked.\n", i + 1, source.size());
    for (const auto& [name, value] : defines) text += fmt::format("#define {} {}\n", name, value);
    text += source[i].text + "\n";
    for (const auto& [name, value] : defines) text += fmt::format("#undef {}\n", name.substr(0, name.find('(')));
    text += "\n";
  }
  return text;
}

bool liesIn(const std::filesystem::path& path, const std::filesystem::path& folder) {
  const std::filesystem::path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

// The headers keep their places among each other, below the deepest folder that holds them all, so that each #include
// finds what it found.
class HeaderTree {
public:
  explicit HeaderTree(const journal::ProgramSource& source) {
    for (const journal::SourceUnit& unit : source) {
      headers_.insert(unit.headers.begin(), unit.headers.end());
      for (const std::string& folder : unit.includeFolders) {
        const auto isUsed = [&](const auto& header) {
          return liesIn(header.first, folder) || unit.text.find("../") != std::string::npos;
        };
        if (std::ranges::any_of(unit.headers, isUsed) && std::ranges::count(folders_, folder) == 0)
          folders_.push_back(folder);
      }
    }
    if (!folders_.empty()) root_ = folders_[0];
    const auto holdsAll = [&] {
      return std::ranges::all_of(folders_, [&](const std::string& folder) { return liesIn(folder, root_); }) &&
             std::ranges::all_of(headers_, [&](const auto& header) { return liesIn(header.first, root_); });
    };
    while (root_.has_relative_path() && !holdsAll()) root_ = root_.parent_path();
  }

  // Returns the include folders.
  std::vector<std::string> write(const std::string& stem, CaptureFolder& folder) const {
    if (headers_.empty()) return {};
    const std::filesystem::path top = folder.reserve(stem + "_headers");
    for (const auto& [path, text] : headers_)
      folder.write(top / std::filesystem::path(path).lexically_relative(root_), text);
    std::vector<std::string> includes;
    for (const std::filesystem::path original : folders_) {
      includes.push_back((folder.path() / top / original.lexically_relative(root_)).lexically_normal());
      std::error_code ignored;
      std::filesystem::create_directories(includes.back(), ignored);
    }
    return includes;
  }

private:
  std::map<std::string, std::string> headers_;
  std::vector<std::string> folders_;
  std::filesystem::path root_ = "/";
};

// A name that would lead out of the folder is left out, and is then reported as a missing header.
std::optional<std::string> writeGivenHeaders(const journal::ProgramSource& source, const std::string& stem,
                                             CaptureFolder& folder) {
  std::map<std::filesystem::path, std::string> given;
  for (const journal::SourceUnit& unit : source) {
    for (const auto& [name, text] : unit.givenHeaders) {
      if (liesIn((std::filesystem::path("/top") / name).lexically_normal(), "/top"))
        given.emplace(std::filesystem::path(name).lexically_normal(), text);
    }
  }
  if (given.empty()) return std::nullopt;
  const std::filesystem::path top = folder.reserve(stem + "_given_headers");
  for (const auto& [name, text] : given) folder.write(top / name, text);
  return folder.path() / top;
}

}  // namespace

Preset writeCapturedCode(const journal::ProgramSource& source, const std::string& stem, CaptureFolder& folder,
                         Diagnostics& notes) {
  std::vector<UnitOptions> options;
  for (const journal::SourceUnit& unit : source) options.push_back(optionsOf(unit, notes));
  const bool shareDefines =
      std::ranges::count(options, options[0].defines, &UnitOptions::defines) == std::ssize(options);
  std::vector<std::string> words = options[0].others;
  for (const std::string& define : options[0].defines) {
    if (shareDefines) words.push_back(asOneWord("-D" + define));
  }

  Preset preset{.options = joined(words, " ")};
  preset.source.path = folder.write(folder.reserve(stem + ".cl"),
                                    source.size() == 1 ? source[0].text : textOfParts(source, options, shareDefines));
  preset.includes = HeaderTree(source).write(stem, folder);
  if (const std::optional<std::string> given = writeGivenHeaders(source, stem, folder))
    preset.includes.insert(preset.includes.begin(), *given);
  // A header that a macro names was not followed, so it is read where the program has it.
  for (const journal::SourceUnit& unit : source) {
    if (unit.includesByMacro)
      preset.includes.insert(preset.includes.end(), unit.includeFolders.begin(), unit.includeFolders.end());
  }
  return preset;
}

}  // namespace kiln
