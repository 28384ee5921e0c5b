#include "core/code/cuda/kernels.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/Sema/Sema.h>
#include <fmt/core.h>

#include "core/base/model/cuda_names.h"
#include "core/base/model/text.h"
#include "core/code/cuda/indices.h"
#include "core/code/cuda/words.h"

namespace kiln::cuda {
namespace {

bool hasError(const std::vector<Finding>& findings) { return std::ranges::any_of(findings, &Finding::isError); }

// The function or the template of this name whose definition starts at that offset.
clang::Decl* kernelAt(const clang::DeclContext& scope, std::size_t offset, const std::string& name) {
  for (clang::Decl* declaration : scope.decls()) {
    if (isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
      if (clang::Decl* found = kernelAt(*llvm::cast<clang::DeclContext>(declaration), offset, name)) return found;
    }
    const clang::FunctionDecl* function = declaration->getAsFunction();
    if (function != nullptr && offsetOf(function->getLocation(), function->getASTContext()) == offset &&
        function->getNameAsString() == name)
      return declaration;
  }
  return nullptr;
}

clang::FunctionDecl* explicitInstanceOf(const clang::FunctionTemplateDecl& pattern) {
  for (clang::FunctionDecl* instance : pattern.specializations()) {
    if (instance->getTemplateSpecializationKind() != clang::TSK_ImplicitInstantiation &&
        instance->getTemplateSpecializationKind() != clang::TSK_Undeclared)
      return instance;
  }
  return nullptr;
}

// Functions stand apart, and macros together.
std::vector<Line> linesOf(const std::vector<const Item*>& items) {
  std::vector<const Item*> ordered = withTheirNeeds(items);
  const auto isMacro = [](const Item* item) {
    return !item->isSupport && !item->lines.empty() && item->lines[0].text.starts_with("#define");
  };
  std::ranges::stable_partition(std::ranges::find(ordered, false, &Item::isSupport), ordered.end(), isMacro);
  std::vector<Line> lines;
  for (std::size_t i = 0; i < ordered.size(); ++i) {
    if (i > 0 && !(isMacro(ordered[i]) && isMacro(ordered[i - 1]))) lines.emplace_back();
    llvm::append_range(lines, ordered[i]->lines);
  }
  return lines;
}

}  // namespace

Kernels::Kernels(const Text& text, const WantedKernels& wanted)
    : text_(text), wanted_(wanted), functions_(outlineOf(text)), host_(text, functions_, wanted.names) {}

void Kernels::chooseInstances(const FunctionOutline& outline, clang::Decl* declaration, clang::Sema& sema) {
  const std::size_t at = offsetOfName(outline);
  const auto add = [&](const std::string& name, clang::FunctionDecl* instance) -> Chosen& {
    if (instance != nullptr) sema.InstantiateFunctionDefinition(instance->getLocation(), instance, true);
    return chosen_.emplace_back(Chosen{&outline, name, instance != nullptr ? instance->getDefinition() : nullptr});
  };
  const auto& pattern = *llvm::cast<clang::FunctionTemplateDecl>(declaration);
  clang::FunctionDecl* usual =
      host_.instanceOf(outline) != nullptr ? host_.instanceOf(outline) : explicitInstanceOf(pattern);
  Chosen& first = add(outline.name, usual != nullptr ? usual : host_.plainInstanceOf(outline));
  const std::string unknown = fmt::format("No launch in this file gives the template arguments of '{}'", outline.name);
  const std::string advice = fmt::format("Set them in the Controls panel, or as in -k '{}<float, 16>'.", outline.name);
  if (first.function == nullptr)
    first.findings.push_back(
        {at, {Severity::Error, {}, refusalOf("a template without its arguments", unknown + ". " + advice)}});
  if (first.function != nullptr && usual == nullptr)
    first.findings.push_back({at, {Severity::Warning, {}, unknown + ", so each type is float. " + advice}});
  for (const std::string& name : wanted_.names) {
    if (kernelNameIn(name) != outline.name || name.find('<') == std::string::npos) continue;
    Chosen& named = add(name, host_.instanceOf(outline, name));
    if (named.function == nullptr)
      named.findings.push_back({at, {Severity::Error, {}, fmt::format("'{}' is no instance of this template.", name)}});
  }
}

void Kernels::instantiate(clang::Sema& sema) {
  host_.readAnswers(sema.getASTContext());
  for (const FunctionOutline& outline : functions_) {
    const bool isSpecialisation = outline.isTemplate && outline.templateParameters.empty();
    if (!outline.isKernel || isSpecialisation) continue;
    clang::Decl* declaration =
        kernelAt(*sema.getASTContext().getTranslationUnitDecl(), offsetOfName(outline), outline.name);
    if (llvm::isa_and_nonnull<clang::FunctionTemplateDecl>(declaration) &&
        !declaration->getAsFunction()->isInvalidDecl()) {
      chooseInstances(outline, declaration, sema);
    } else {
      chosen_.push_back({&outline, outline.name, llvm::dyn_cast_or_null<clang::FunctionDecl>(declaration)});
    }
  }
  sema.PerformPendingInstantiations();
}

void Kernels::write(Chosen& kernel, Workshop& workshop) const {
  Output& output = workshop.output;
  const Tokens whole = kernel.outline->whole;
  if (kernel.function == nullptr || !output.blame.isSound(*kernel.function)) {
    std::vector<Finding> found =
        output.blame.findingsBetween(text_.tokens[whole.first].offset, text_.tokens[whole.end - 1].offset + 1);
    if (kernel.function != nullptr) llvm::append_range(found, output.blame.findingsAbout(*kernel.function));
    // What spoilt it lies somewhere before it.
    if (!hasError(found) && !hasError(kernel.findings)) found = text_.findings;
    if (hasError(found)) kernel.findings = found;
    if (!hasError(kernel.findings))
      kernel.findings.push_back(
          {offsetOfName(*kernel.outline), {Severity::Error, {}, refusalOf("a kernel that is declared like this")}});
    return;
  }
  const std::string plain = translatedNameOf(kernel.name);
  const bool isFirstOfItsName =
      llvm::none_of(chosen_, [&](const Chosen& other) { return other.item != nullptr && other.item->name == plain; });
  Item& item = output.newItem(isFirstOfItsName && !isReserved(plain) ? plain : output.freshName(plain));
  item.findings = output.blame.findingsAbout(*kernel.function);
  kernel.item = &item;
  kernel.facts = {.assumedBlock = blockAssumedBy(*kernel.function),
                  .host = host_.launchOf(*kernel.outline, *kernel.function)};
  const Entry entry{&output.variants.ofKernel(*kernel.function), true,
                    std::vector<bool>(kernel.function->getNumParams(), true)};
  FunctionWriter(workshop, entry, item).writeKernel(kernel.facts);

  std::vector<Finding> remarks;
  for (const Item* used : withTheirNeeds({&item})) {
    llvm::append_range(kernel.findings, used->findings);
    llvm::append_range(remarks, used->remarks);
  }
  for (Finding& remark : remarks)
    remark.offset = remark.offset < text_.characters.size() ? remark.offset : offsetOfName(*kernel.outline);
  if (!hasError(kernel.findings)) llvm::append_range(kernel.findings, remarks);
}

bool Kernels::isWanted(const Chosen& kernel) const {
  return llvm::any_of(wanted_.names, [&](const std::string& name) {
    return name == kernel.name || name == kernel.name + "_" ||
           (name.find('<') == std::string::npos && kernelNameIn(name) == kernel.name);
  });
}

// With no kernel named, a mistake in the first must not quietly put another in its place. A refusal may.
void Kernels::settleWhoseErrorsCount(TranslatedText& result) {
  const auto fails = [](const Chosen& kernel) { return hasError(kernel.findings); };
  const auto isRefusal = [](const Finding& finding) { return finding.diagnostic.message.starts_with("Kiln cannot"); };
  const bool anyIsNamed = llvm::any_of(chosen_, [&](const Chosen& kernel) { return isWanted(kernel); });
  for (Chosen& kernel : chosen_) {
    const bool isDefault =
        &kernel == &chosen_[0] && (llvm::all_of(chosen_, fails) || llvm::none_of(kernel.findings, isRefusal));
    const bool counts = anyIsNamed ? isWanted(kernel) : isDefault || !fails(kernel);
    if (counts) llvm::append_range(result.findings, kernel.findings);
    if (!counts && fails(kernel) && !anyIsNamed) {
      Finding cause = *llvm::find_if(kernel.findings, std::mem_fn(&Finding::isError));
      cause.diagnostic = {
          Severity::Warning, {}, fmt::format("The kernel '{}' is left out: {}", kernel.name, cause.diagnostic.message)};
      result.findings.push_back(cause);
    }
    if (fails(kernel) || (wanted_.only && anyIsNamed && !counts)) kernel.item = nullptr;
  }
}

TranslatedText Kernels::translate(clang::Sema& sema, const std::string& library, Masking masking) {
  const clang::ASTContext& context = sema.getASTContext();
  const Blame blame(context, text_);
  Variants variants(context, blame, host_.symbols());
  Output output(context, text_, blame, variants, library);
  Workshop workshop{output, host_, masking};
  for (const Chosen& kernel : chosen_) output.reserveName(kernel.name);
  // A struct's pointers must be known before any kernel declares it.
  for (const Chosen& kernel : chosen_) {
    if (kernel.function != nullptr && blame.isSound(*kernel.function)) variants.ofKernel(*kernel.function);
  }
  for (Chosen& kernel : chosen_) write(kernel, workshop);

  TranslatedText result{.findings = blame.findingsInDirectives(), .spellings = workshop.spellings};
  // An unclosed bracket hides the kernels after it.
  if (chosen_.empty() && std::ranges::count(text_.tokens, "__global__", &Token::text) > 0)
    result.findings = text_.findings;
  settleWhoseErrorsCount(result);
  std::vector<const Item*> items;
  for (const Chosen& kernel : chosen_) {
    if (kernel.item == nullptr) continue;
    items.push_back(kernel.item);
    result.kernels[kernel.item->name] = kernel.facts;
  }
  result.lines = linesOf(items);
  return result;
}

}  // namespace kiln::cuda
