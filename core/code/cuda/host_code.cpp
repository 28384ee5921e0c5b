#include "core/code/cuda/host_code.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <fmt/core.h>

#include "core/base/model/cuda_names.h"
#include "core/base/model/text.h"
#include "core/code/cuda/tree.h"
#include "core/code/cuda/words.h"

namespace kiln::cuda {
namespace {

constexpr llvm::StringLiteral kAnswerPrefix = "__kiln_answer_";

constexpr const char* kStandIns = R"(
constexpr double __kiln_ceil(double x) { return (long long)x + ((long long)x < x); }
constexpr double __kiln_ceilf(double x) { return __kiln_ceil(x); }
template <class A, class B> constexpr auto __kiln_min(A a, B b) { return b < a ? b : a; }
template <class A, class B> constexpr auto __kiln_max(A a, B b) { return a < b ? b : a; }
)";

bool isTypeParameter(Tokens parameter, const Text& text) { return listed(" typename class ", text[parameter.first]); }

// Empty unless all are whole and positive.
std::vector<std::size_t> asSizes(const std::vector<double>& numbers) {
  constexpr double kLargest = 1U << 31;
  if (!llvm::all_of(numbers, [](double number) { return number >= 1 && number <= kLargest; })) return {};
  return {numbers.begin(), numbers.end()};
}

}  // namespace

HostCode::HostCode(const Text& text, const std::vector<FunctionOutline>& functions,
                   const std::vector<std::string>& wanted)
    : text_(text), names_(text, functions), questions_(kStandIns) {
  for (const FunctionOutline& function : functions) {
    if (function.isKernel && !launches_.contains(function.name)) readKernel(function, wanted);
  }
  for (std::size_t i = 0; i < text.tokens.size(); ++i) {
    if (!listed(" cudaMemcpyToSymbol cudaMemcpyToSymbolAsync hipMemcpyToSymbol ", text[i]) || text[i + 1] != "(")
      continue;
    const std::vector<Tokens> arguments = text.itemsOf(text.inside(i + 1));
    const bool startsAtZero = arguments.size() == 3 || (arguments.size() > 3 && text[arguments[3].first] == "0");
    if (!startsAtZero || symbols_.contains(text[arguments[0].end - 1])) continue;
    symbols_[text[arguments[0].end - 1]] = askNumbers(names_.elementsOf(arguments[1]), i);
  }
}

HostCode::Question HostCode::ask(const std::string& declaration, const FunctionOutline* near) {
  std::string question = fmt::format(fmt::runtime(declaration), kAnswerPrefix.str() + std::to_string(answers_.size()));
  const std::vector<std::string> namespaces = near != nullptr ? near->namespaces : std::vector<std::string>();
  for (const std::string& name : llvm::reverse(namespaces))
    question = fmt::format("namespace {} {{ {} }}", name, question);
  questions_ += question + "\n";
  answers_.push_back(nullptr);
  return answers_.size() - 1;
}

HostCode::Question HostCode::askNumbers(const std::string& list, std::size_t token) {
  const bool isPlain = !list.empty() && list.find_first_of("{}\"") == std::string::npos;
  return ask(isPlain ? "constexpr double {}[] = {{" + list + "}};" : "", names_.functionAround(token));
}

// The operand of decltype is declared, but its body is not instantiated.
HostCode::Question HostCode::askInstance(const std::string& instance, const FunctionOutline& kernel) {
  return ask(instance.find_first_of("{};") == std::string::npos ? "using {} = decltype(&" + instance + ");" : "",
             &kernel);
}

void HostCode::readKernel(const FunctionOutline& kernel, const std::vector<std::string>& wanted) {
  launches_[kernel.name];
  for (std::size_t i = 0; i < text_.tokens.size(); ++i) {
    if (text_[i] != kernel.name) continue;
    const std::size_t open = text_[i + 1] == "<" ? text_.closing(i + 1) + 1 : i + 1;
    if (text_[open] == "<<<") readLaunch(kernel, i, open);
    // HIP's macro puts a template's name in brackets.
    if (text_[open] == ")" && text_[open + 1] == "<<<") readLaunch(kernel, i, open + 1);
  }
  if (!kernel.isTemplate) return;
  for (const std::string& instance : wanted) {
    if (kernelNameIn(instance) == kernel.name && instance.find('<') != std::string::npos)
      instances_[instance] = askInstance(instance, kernel);
  }
  std::vector<std::string> floats;
  for (const Tokens parameter : kernel.templateParameters) {
    if (defaultOf(parameter, text_).empty()) floats.emplace_back("float");
  }
  instances_[kernel.name] = askInstance(kernel.name + "<" + joined(floats, ", ") + ">", kernel);
}

// Those that are written, and then those that the arguments' declarations give.
std::string HostCode::templateArgumentsOf(const FunctionOutline& kernel, std::size_t name,
                                          const std::vector<Tokens>& arguments) const {
  std::vector<std::string> all;
  for (const Tokens written : text_[name + 1] == "<" ? text_.itemsOf(text_.inside(name + 1)) : std::vector<Tokens>())
    all.push_back(names_.resolved(written));
  for (std::size_t i = all.size();
       i < kernel.templateParameters.size() && isTypeParameter(kernel.templateParameters[i], text_); ++i) {
    const std::string type = nameDeclaredBy(kernel.templateParameters[i], text_);
    const auto use = llvm::find_if(kernel.parameters, [&](Tokens parameter) {
      return text_[parameter.first] == type || text_[parameter.first + 1] == type;
    });
    const auto place = static_cast<std::size_t>(use - kernel.parameters.begin());
    if (use == kernel.parameters.end() || place >= arguments.size()) break;
    all.push_back(names_.baseTypeOf(arguments[place]));
  }
  return joined(all, ", ");
}

void HostCode::readLaunch(const FunctionOutline& kernel, std::size_t name, std::size_t open) {
  constexpr std::size_t kMostLaunches = 8;
  std::size_t close = open;
  while (close < text_.tokens.size() && text_[close] != ">>>") ++close;
  const std::vector<Tokens> sizes = text_.itemsOf({open + 1, close});
  if (sizes.size() < 2 || text_[close + 1] != "(" || launches_[kernel.name].size() == kMostLaunches) return;
  const std::vector<Tokens> arguments = text_.itemsOf(text_.inside(close + 1));
  Launch& launch = launches_[kernel.name].emplace_back();
  if (kernel.isTemplate)
    launch.instance = askInstance(kernel.name + "<" + templateArgumentsOf(kernel, name, arguments) + " >", kernel);
  for (const Tokens size : {sizes[0], sizes[1]}) {
    const auto [x, y, z] = names_.sidesOf(size);
    launch.sizes.push_back(askNumbers(joined({x, y, z}, ", "), name));
  }
  launch.sizes.push_back(askNumbers(sizes.size() > 2 ? names_.resolved(sizes[2]) : "", name));
  for (const Tokens argument : arguments) {
    launch.arguments.push_back(askNumbers(names_.resolved(argument), name));
    launch.bytes.push_back(askNumbers(names_.bytesAllocatedFor(argument), name));
  }
}

void HostCode::readAnswers(const clang::ASTContext& context) { readAnswersIn(*context.getTranslationUnitDecl()); }

void HostCode::readAnswersIn(const clang::DeclContext& scope) {
  for (const clang::Decl* declaration : scope.decls()) {
    if (const auto* inner = llvm::dyn_cast<clang::NamespaceDecl>(declaration)) readAnswersIn(*inner);
    const auto* named = llvm::dyn_cast<clang::NamedDecl>(declaration);
    if (named == nullptr || named->getIdentifier() == nullptr || named->isInvalidDecl()) continue;
    llvm::StringRef number = named->getName();
    std::size_t question = 0;
    if (number.consume_front(kAnswerPrefix) && !number.getAsInteger(10, question) && question < answers_.size())
      answers_[question] = named;
  }
}

std::vector<double> HostCode::numbersOf(Question question) const {
  const auto* array = llvm::dyn_cast_or_null<clang::VarDecl>(answers_[question]);
  const clang::APValue* value = array != nullptr ? constantValueOf(*array) : nullptr;
  std::vector<double> numbers;
  for (unsigned i = 0; value != nullptr && value->isArray() && i < value->getArrayInitializedElts(); ++i)
    numbers.push_back(value->getArrayInitializedElt(i).getFloat().convertToDouble());
  return numbers;
}

clang::FunctionDecl* HostCode::instanceAt(Question question) const {
  const auto* alias = llvm::dyn_cast_or_null<clang::TypedefNameDecl>(answers_[question]);
  const auto* type = alias != nullptr ? alias->getUnderlyingType()->getAs<clang::DecltypeType>() : nullptr;
  auto* address = type != nullptr ? llvm::dyn_cast<clang::UnaryOperator>(type->getUnderlyingExpr()) : nullptr;
  auto* name = address != nullptr ? llvm::dyn_cast<clang::DeclRefExpr>(address->getSubExpr()) : nullptr;
  return name != nullptr ? llvm::dyn_cast<clang::FunctionDecl>(name->getDecl()) : nullptr;
}

clang::FunctionDecl* HostCode::instanceOf(const FunctionOutline& kernel, const std::string& wanted) const {
  if (!wanted.empty()) return instances_.contains(wanted) ? instanceAt(instances_.at(wanted)) : nullptr;
  for (const Launch& launch : launches_.at(kernel.name)) {
    if (launch.instance && instanceAt(*launch.instance) != nullptr) return instanceAt(*launch.instance);
  }
  return nullptr;
}

clang::FunctionDecl* HostCode::plainInstanceOf(const FunctionOutline& kernel) const {
  return instanceOf(kernel, kernel.name);
}

HostLaunch HostCode::launchOf(const FunctionOutline& outline, const clang::FunctionDecl& kernel) const {
  HostLaunch found;
  for (const Launch& launch : launches_.at(outline.name)) {
    const clang::FunctionDecl* instance = launch.instance ? instanceAt(*launch.instance) : nullptr;
    // Another instance may well need another block.
    if (instance != nullptr && instance->getCanonicalDecl() != kernel.getCanonicalDecl()) continue;
    found = {.grid = asSizes(numbersOf(launch.sizes[0])), .block = asSizes(numbersOf(launch.sizes[1]))};
    for (const std::size_t bytes : asSizes(numbersOf(launch.sizes[2]))) found.sharedBytes = bytes;
    for (unsigned i = 0; i < std::min<std::size_t>(kernel.getNumParams(), launch.arguments.size()); ++i) {
      const clang::ParmVarDecl& parameter = *kernel.getParamDecl(i);
      const std::vector<double> value = numbersOf(launch.arguments[i]);
      if (value.size() == 1 && !parameter.getType()->isPointerType())
        found.values[parameter.getNameAsString()] = value[0];
      for (const std::size_t bytes : asSizes(numbersOf(launch.bytes[i])))
        found.bytes[parameter.getNameAsString()] = bytes;
    }
    if (!found.block.empty()) break;
  }
  return found;
}

std::set<std::string> HostCode::symbols() const {
  const auto names = llvm::make_first_range(symbols_);
  return {names.begin(), names.end()};
}

std::vector<double> HostCode::contentsOf(const std::string& symbol) const {
  return symbols_.contains(symbol) ? numbersOf(symbols_.at(symbol)) : std::vector<double>();
}

std::string HostCode::samplerKeys() const {
  static const std::map<std::string, std::string> kKeys{
      {"cudaFilterModePoint", "filter=nearest"}, {"cudaFilterModeLinear", "filter=linear"},
      {"cudaAddressModeClamp", "address=edge"},  {"cudaAddressModeBorder", "address=border"},
      {"cudaAddressModeWrap", "address=repeat"}, {"cudaAddressModeMirror", "address=mirror"}};
  std::map<char, std::set<std::string>> said;  // by the key's first letter
  for (std::size_t i = 0; i < text_.tokens.size(); ++i) {
    if (text_[i - 1] == "=" && kKeys.contains(text_[i])) said[kKeys.at(text_[i])[0]].insert(kKeys.at(text_[i]));
    if (text_[i - 1] == "." && listed(" normalizedCoords normalized ", text_[i]) && text_[i + 1] == "=")
      said['n'].insert(listed(" 1 true ", text_[i + 2]) ? "normalized=true" : "normalized=false");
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

}  // namespace kiln::cuda
