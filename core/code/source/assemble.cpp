#include "core/code/source/assemble.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>

#include "core/base/files/files.h"
#include "core/base/model/error.h"
#include "core/base/model/limits.h"
#include "core/base/model/text.h"
#include "core/code/source/directives.h"
#include "core/code/source/partial_assembly.h"
#include "core/code/source/qualifiers.h"
#include "core/code/source/quoted_code.h"
#include "core/code/source/text_scan.h"

namespace kiln {
namespace {

using directives::Directive;

// A file's lines as they are written, and the same with their comments blank. The views point into the texts.
struct ScannedFile {
  ScannedFile(std::string_view plainLines, std::optional<QuotedCode> found)
      : quoted(std::move(found)),
        text(withPlainSpaces(quoted ? quoted->text : plainLines)),
        code(withoutComments(text)),
        lines(directives::linesOf(text)),
        codeLines(directives::linesOf(code)) {}
  ScannedFile(const ScannedFile&) = delete;

  // How many lines of the file come before lines[index].
  int linesBefore(std::size_t index) const { return quoted ? quoted->linesBefore.at(index) : static_cast<int>(index); }

  const std::optional<QuotedCode> quoted;  // if the code is kept in a string
  const std::string text;
  const std::string code;
  const std::vector<std::string_view> lines;
  const std::vector<std::string_view> codeLines;
};

class Assembler {
public:
  Assembler(const BuildSettings& settings, const OpenTexts& open)
      : settings_(settings), open_(open), macros_(settings.defines) {}

  Assembly run(const Source& source, bool keepsMissingHeaders) {
    keepsMissingHeaders_ = keepsMissingHeaders;
    result_.program.options = settings_.options;
    cuda_ = source.language == Language::Cuda;
    for (const auto& [name, value] : settings_.defines) {
      addLine(fmt::format("#define {} {}", name, withPlainSpaces(value)), source.path, 0);
    }
    addFile(source.path, source.code ? *source.code : read(source.path), source.firstLine, false);
    return std::move(result_);
  }

private:
  std::string read(const std::string& path) {
    result_.files.insert(path);
    const auto found = open_.find(absolutePath(path));
    return found != open_.end() ? found->second : readFile(path);
  }

  // A `fileLine` of 0 marks a line of Kiln's own.
  void addLine(std::string_view text, const std::string& file, int fileLine) {
    ++lines_;
    if (!continuesSpan(file, fileLine)) result_.program.spans.push_back({lines_, file, fileLine});
    result_.program.text.append(text).push_back('\n');
    checkSize(result_.program.text.size(), file);
  }

  bool continuesSpan(const std::string& file, int fileLine) const {
    if (result_.program.spans.empty()) return false;
    const LineSpan& last = result_.program.spans.back();
    return last.file == file && last.fileLine != 0 && last.fileLine + lines_ - last.firstLine == fileLine;
  }

  static void checkSize(std::size_t bytes, const std::string& file) {
    if (bytes <= limits::kSourceBytes) return;
    throw Error("With its includes, the source is larger than the limit of " + formatBytes(limits::kSourceBytes) + ".",
                {file});
  }

  // `conditional`: the file is included under an #if, which the compiler may skip.
  void addFile(const std::string& path, const std::string& bytes, int firstLine, bool conditional) {
    const std::string plain = withPlainLines(bytes);
    const bool mayBeQuoted = stack_.empty() && !cuda_;
    const ScannedFile file(plain, mayBeQuoted ? findQuotedCode(plain, path) : std::nullopt);
    if (file.text.find('\0') != std::string::npos) {
      throw Error(path +
                  " holds zero bytes, so it is either not text, or UTF-16 with no byte-order mark. Save it as UTF-8.");
    }
    // Lines that are left out count too, or reading them over and over would have no bound.
    scannedBytes_ += file.text.size();
    checkSize(scannedBytes_, path);

    const std::string identity = identityOf(path);
    const bool once = directives::hasPragmaOnce(file.codeLines);
    const bool guarded = directives::hasGuard(file.codeLines);
    // While a guarded header is open its guard is set, whichever branch it stands in.
    if (once || guarded) settled_.insert(identity);
    // Once it has stood under an #if, only the compiler knows whether it was seen, so a guard of Kiln's decides.
    const bool needsGuard = once && (conditional || onceNames_.contains(identity));
    if (needsGuard) {
      const std::size_t number = onceNames_.try_emplace(identity, onceNames_.size()).first->second;
      addLine(fmt::format("#ifndef KILN_ONCE_{}", number), path, 0);
      addLine(fmt::format("#define KILN_ONCE_{}", number), path, 0);
    }
    stack_.push_back(identity);
    addLines(file, {path, firstLine, 1}, guarded, conditional);
    stack_.pop_back();
    if (needsGuard) addLine("#endif", path, 0);
    if (conditional || !(once || guarded)) settled_.erase(identity);
  }

  void addLines(const ScannedFile& file, Location where, bool guarded, bool conditional) {
    int depth = guarded ? -1 : 0;  // of #if, not counting the guard's
    const int firstLine = where.line;
    for (std::size_t i = 0; i < file.lines.size(); ++i) {
      where.line = firstLine + file.linesBefore(i);
      const std::string_view line = file.lines[i];
      const std::string_view code = file.codeLines[i];
      const bool continued = i > 0 && file.lines[i - 1].ends_with('\\');
      const Directive directive = continued ? Directive{} : directives::directiveOf(code);
      depth += directive.depthChange();
      if (directive.name == "define") noteMacro(directive.rest);
      const bool replaced = directive.name == "include" || directive.name == "line" || directive.isPragmaOnce();
      if (!replaced) {
        addCodeLine(line, code, where);
        continue;
      }
      // Comments that open or close on the directive's line stay, on either side of what replaces it.
      const std::string_view before = line.substr(0, code.find('#'));
      if (!trimmed(before).empty()) addLine(before, where.file, where.line);
      if (directive.name == "include") include(directive.rest, where, conditional || depth > 0);
      addLine(line.substr(code.find_last_not_of(" \t") + 1), where.file, where.line);
    }
  }

  void addCodeLine(std::string_view line, std::string_view code, const Location& where) {
    const std::optional<std::string> plain = withoutIdleQualifiers(line, code);
    addLine(plain ? *plain : line, where.file, where.line);
    // A directive cannot stand inside a macro or a comment.
    const bool endsInCode = !line.ends_with('\\') && line.find("/*") == std::string_view::npos;
    if (!plain || !endsInCode || std::exchange(warnedOfQualifiers_, true)) return;
    addLine("#warning read_only and write_only are for images. Kiln leaves them out, but most drivers refuse them here",
            where.file, where.line);
  }

  void include(std::string_view operand, const Location& where, bool conditional) {
    const auto fail = [&](const std::string& message) { addLine("#error " + message, where.file, where.line); };
    ++includes_;
    if (includes_ > limits::kIncludes) {
      throw Error(fmt::format("Headers are included more often than the limit of {}. Give them #pragma once.",
                              limits::kIncludes),
                  where);
    }
    const std::string written(operand);
    const auto macro = macros_.find(written);
    if (macro != macros_.end()) operand = macro->second;
    const std::size_t end = operand.find_first_of("\">", 1);
    if (end == std::string_view::npos) return fail("#include needs a file name in quotes");
    std::string name(operand.substr(1, end - 1));
    std::ranges::replace(name, '\\', '/');
    const std::optional<std::string> path = find(name, where.file);
    if (!path && keepsMissingHeaders_)
      return addLine(fmt::format("#include {}", operand.substr(0, end + 1)), where.file, where.line);
    if (!path) {
      return fail("The header \"" + name + "\" was not found beside this file. Add its folder to the includes (-I).");
    }
    result_.includes.push_back({where, written, *path});
    const std::string identity = identityOf(*path);
    if (settled_.contains(identity)) return;
    if (std::ranges::count(stack_, identity) > 1) {
      return fail("\"" + name + "\" includes itself. Give it #pragma once.");
    }
    if (stack_.size() > limits::kIncludeDepth) {
      return fail(fmt::format("Includes are nested deeper than the limit of {}.", limits::kIncludeDepth));
    }
    addFile(*path, read(*path), 1, conditional);
  }

  std::optional<std::string> find(const std::string& name, const std::string& includer) {
    std::vector<std::string> candidates{besideFile(includer, name)};
    for (const std::string& folder : settings_.includes) candidates.push_back(besideFile(folder + "/", name));
    for (const std::string& path : candidates) {
      std::error_code ignored;
      if (open_.contains(absolutePath(path)) || std::filesystem::is_regular_file(path, ignored)) return path;
    }
    result_.missing.insert(candidates.begin(), candidates.end());
    return std::nullopt;
  }

  // Remembers `#define NAME "file"`, for `#include NAME`.
  void noteMacro(std::string_view definition) {
    const std::size_t space = definition.find_first_of(" \t");
    if (space == std::string_view::npos || !definition.ends_with('"')) return;
    macros_.try_emplace(std::string(definition.substr(0, space)), trimmed(definition.substr(space)));
  }

  static std::string identityOf(const std::string& path) {
    std::error_code error;
    const std::string real = std::filesystem::canonical(path, error);
    return error ? path : real;
  }

  const BuildSettings& settings_;
  const OpenTexts& open_;
  Defines macros_;
  Assembly result_;
  bool cuda_ = false;
  bool keepsMissingHeaders_ = false;
  bool warnedOfQualifiers_ = false;
  int lines_ = 0;
  int includes_ = 0;
  std::size_t scannedBytes_ = 0;
  std::vector<std::string> stack_;  // the files that are open, by identity
  std::set<std::string> settled_;   // headers that would expand to nothing from here on
  std::map<std::string, std::size_t> onceNames_;
};

}  // namespace

Assembly assemble(const Source& source, const BuildSettings& settings, const OpenTexts& open) {
  // The translator has what kernels need of the toolkit's and the host's headers.
  return Assembler(settings, open).run(source, source.language == Language::Cuda);
}

Assembly assembleAsFarAsFound(const Source& source, const BuildSettings& settings, const OpenTexts& open) {
  return Assembler(settings, open).run(source, true);
}

}  // namespace kiln
