#include "core/code/cuda/host_code.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Decl.h>
#include <fmt/core.h>

#include <cmath>
#include <set>

#include "core/base/model/text.h"
#include "core/code/cuda/host_names.h"
#include "core/code/cuda/reader.h"

namespace kiln::cuda {
namespace {

constexpr llvm::StringLiteral kAnswerPrefix = "__kiln_answer_";

// Empty unless all are whole and positive.
std::vector<std::size_t> asSides(const std::vector<double>& numbers) {
  constexpr double kLongestSide = 1024;
  if (!llvm::all_of(numbers, [](double number) { return number >= 1 && number <= kLongestSide; })) return {};
  return {numbers.begin(), numbers.end()};
}

// Empty unless all are finite constants.
std::vector<double> numbersIn(const clang::VarDecl& array) {
  const bool isConstant = !array.isInvalidDecl() && array.hasInit() && !array.getInit()->containsErrors();
  const clang::APValue* value = isConstant ? array.evaluateValue() : nullptr;
  if (value == nullptr || !value->isArray()) return {};
  std::vector<double> numbers(value->getArrayInitializedElts());
  for (unsigned i = 0; i < numbers.size(); ++i) {
    numbers[i] = value->getArrayInitializedElt(i).getFloat().convertToDouble();
    if (!std::isfinite(numbers[i])) return {};
  }
  return numbers;
}

// "filter=linear address=repeat", for the settings that all of the file's textures agree on.
std::string samplerKeysIn(const HostText& text) {
  static const std::map<std::string, std::string> kKeys{
      {"cudaFilterModePoint", "filter=nearest"}, {"cudaFilterModeLinear", "filter=linear"},
      {"cudaAddressModeClamp", "address=edge"},  {"cudaAddressModeBorder", "address=border"},
      {"cudaAddressModeWrap", "address=repeat"}, {"cudaAddressModeMirror", "address=mirror"}};
  std::map<char, std::set<std::string>> said;  // by the key's first letter
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i - 1] == "=" && kKeys.contains(text[i])) said[kKeys.at(text[i])[0]].insert(kKeys.at(text[i]));
    if (text[i - 1] == "." && isAmong(" normalizedCoords normalized ", text[i]) && text[i + 1] == "=")
      said['n'].insert(isAmong(" 1 true ", text[i + 2]) ? "normalized=true" : "normalized=false");
  }
  // CUDA wraps and mirrors only normalised coordinates, and clamps any others.
  if (said['n'] != std::set<std::string>{"normalized=true"})
    std::erase_if(said['a'], [](const std::string& key) { return key == "address=repeat" || key == "address=mirror"; });
  std::vector<std::string> keys;
  for (const auto& [letter, values] : said) {
    if (values.size() == 1) keys.push_back(*values.begin());
  }
  return joined(keys, " ");
}

class HostReader {
public:
  explicit HostReader(const Text& program)
      : program_(program), text_(program), functions_(outlineOf(text_)), names_(text_, functions_) {}

  HostFacts run(const std::string& headerFolder) {
    for (std::size_t i = 0; i < text_.size(); ++i) {
      if (text_[i] == "<<<") askAboutLaunch(i);
      const bool copies = isAmong(" cudaMemcpyToSymbol cudaMemcpyToSymbolAsync hipMemcpyToSymbol ", text_[i]);
      if (copies && text_[i + 1] == "(") askAboutCopy(i + 1);
    }
    if (!questions_.empty()) {
      Text asked(program_.characters + "\n" + questions_);
      read(asked, headerFolder, [&](clang::ASTContext& context, const std::vector<clang::SourceLocation>&) {
        readAnswers(*context.getTranslationUnitDecl());
      });
    }
    HostFacts facts{.samplerKeys = samplerKeysIn(text_)};
    for (const auto& [symbol, question] : symbols_) facts.symbols[symbol] = answers_[question];
    for (const auto& [kernel, launch] : launches_) facts.launches[kernel] = answersAbout(launch);
    return facts;
  }

private:
  using Question = std::size_t;
  struct Launch {
    Question block = 0;
    std::map<std::string, Question> arguments;  // by the kernel's names for them
  };

  // `list` holds expressions between commas, and stands at `token`.
  Question askNumbers(const std::string& list, std::size_t token) {
    const Question number = answers_.size();
    answers_.emplace_back();
    const bool isPlain = !list.empty() && list.find_first_of("{};\"") == std::string::npos;
    if (!isPlain) return number;
    std::string question = fmt::format("constexpr double {}{}[] = {{{}}};", kAnswerPrefix.str(), number, list);
    if (const FunctionOutline* function = names_.functionAround(token)) {
      for (const std::string& name : llvm::reverse(function->namespaces))
        question = fmt::format("namespace {} {{ {} }}", name, question);
    }
    questions_ += question + "\n";
    return number;
  }

  // Only a kernel's first launch counts.
  void askAboutLaunch(std::size_t open) {
    const std::string& name = text_[open - 1];
    const auto kernel = llvm::find_if(
        functions_, [&](const FunctionOutline& function) { return function.isKernel && function.name == name; });
    if (kernel == functions_.end() || launches_.contains(name)) return;
    std::size_t close = open;
    while (close < text_.size() && text_[close] != ">>>") ++close;
    const std::vector<TokenSpan> sizes = text_.itemsOf({open + 1, close});
    if (sizes.size() < 2 || text_[close + 1] != "(") return;
    const auto [x, y, z] = names_.sidesOf(sizes[1]);
    Launch& launch = launches_[name];
    launch.block = askNumbers(joined({x, y, z}, ", "), open);
    const std::vector<TokenSpan> arguments = text_.itemsOf(text_.inside(close + 1));
    for (std::size_t i = 0; i < std::min(arguments.size(), kernel->parameters.size()); ++i)
      launch.arguments[nameDeclaredBy(kernel->parameters[i], text_)] = askNumbers(names_.resolved(arguments[i]), open);
  }

  void askAboutCopy(std::size_t open) {
    const std::vector<TokenSpan> arguments = text_.itemsOf(text_.inside(open));
    if (arguments.size() < 3) return;
    const std::string& symbol = text_[arguments[0].end - 1];
    const bool startsAtZero = arguments.size() == 3 || text_[arguments[3].first] == "0";
    // Of several copies, there is no telling which one a kernel sees.
    const bool isKnown = startsAtZero && !symbols_.contains(symbol);
    symbols_[symbol] = askNumbers(isKnown ? names_.elementsOf(arguments[1]) : "", open);
  }

  void readAnswers(const clang::DeclContext& scope) {
    for (const clang::Decl* declaration : scope.decls()) {
      if (const auto* inner = llvm::dyn_cast<clang::NamespaceDecl>(declaration)) readAnswers(*inner);
      const auto* array = llvm::dyn_cast<clang::VarDecl>(declaration);
      if (array == nullptr || array->getIdentifier() == nullptr) continue;
      llvm::StringRef number = array->getName();
      Question question = 0;
      const bool isAnswer = number.consume_front(kAnswerPrefix) && !number.getAsInteger(10, question);
      if (isAnswer && question < answers_.size()) answers_[question] = numbersIn(*array);
    }
  }

  HostLaunch answersAbout(const Launch& launch) const {
    HostLaunch found{.block = asSides(answers_[launch.block])};
    for (const auto& [name, question] : launch.arguments) {
      if (answers_[question].size() == 1) found.values[name] = answers_[question][0];
    }
    return found;
  }

  const Text& program_;
  HostText text_;
  std::vector<FunctionOutline> functions_;
  HostNames names_;
  std::string questions_;
  std::vector<std::vector<double>> answers_;  // empty for what is no constant
  std::map<std::string, Launch> launches_;
  std::map<std::string, Question> symbols_;
};

}  // namespace

HostFacts readHostCode(const Text& program, const std::string& headerFolder) {
  return HostReader(program).run(headerFolder);
}

}  // namespace kiln::cuda
