// A kernel's head: its own arguments, and those that stand for CUDA's textures and outer variables.
#include <clang/AST/ASTContext.h>
#include <fmt/core.h>
#include <llvm/Support/Regex.h>

#include "core/base/model/text.h"
#include "core/code/cuda/function_writer.h"

namespace kiln::cuda {
namespace {

std::size_t elementsOf(clang::QualType type, const clang::ASTContext& context) {
  const auto* array = context.getAsConstantArrayType(type);
  return array != nullptr ? context.getConstantArrayElementCount(array) : 1;
}

// A state that is all zeros sets itself up. See curand_kernel.h.
bool holdsRandomStates(clang::QualType pointer) {
  const clang::CXXRecordDecl* record = pointer->getPointeeCXXRecordDecl();
  return record != nullptr && patternOf(*record).value_or("").starts_with("curandState");
}

// A CUDA texture is an image and a sampler in one, so one comment holds the keys of both.
std::string takeSamplerKeys(std::string& annotation) {
  static const llvm::Regex kKey(" (filter|address|normalized) *= *[a-z]+");
  std::string keys;
  for (llvm::SmallVector<llvm::StringRef> found; kKey.match(annotation, &found);) {
    keys += found[0];
    annotation = kKey.sub("", annotation);
  }
  return keys;
}

void addNumbers(const clang::APValue& value, std::vector<std::string>& numbers) {
  if (value.isInt()) numbers.push_back(llvm::toString(value.getInt(), 10));
  if (value.isFloat()) numbers.push_back(formatNumber(value.getFloat().convertToDouble()));
  for (unsigned i = 0; value.isStruct() && i < value.getStructNumFields(); ++i)
    addNumbers(value.getStructField(i), numbers);
  for (unsigned i = 0; value.isArray() && i < value.getArraySize(); ++i)
    addNumbers(i < value.getArrayInitializedElts() ? value.getArrayInitializedElt(i) : value.getArrayFiller(), numbers);
}

}  // namespace

void FunctionWriter::checkForTheHost(const clang::VarDecl& variable) {
  const clang::QualType type = variable.getType();
  const Site own{item_, offsetOf(variable.getLocation(), context_)};
  if (type->isReferenceType())
    return own.refuse("the reference '" + variable.getNameAsString() + "' among a kernel's arguments");
  if (holdsPointer(isa<clang::ParmVarDecl>(variable) && type->isPointerType() ? type->getPointeeType() : type))
    own.refuse("'" + variable.getNameAsString() + "', which holds a pointer that only the host could set,",
               "Pass each pointer as an argument of its own.");
}

// What the declaration of an outer variable, and the host code, say of it.
std::string FunctionWriter::impliedAnnotation(const clang::VarDecl& variable, TranslatedKernel& kernel) {
  const Home home = variants_.homeOf(variable);
  const clang::QualType type = variable.getType();
  const std::string name = variable.getNameAsString();
  if (home == Home::DynamicShared) return "";
  std::vector<std::string> numbers;
  std::ranges::transform(workshop_.host.contentsOf(name), std::back_inserter(numbers),
                         [](double number) { return formatNumber(number); });
  const clang::APValue* initial =
      numbers.empty() && initialiserOf(variable) != nullptr ? constantValueOf(variable) : nullptr;
  if (initial != nullptr) addNumbers(*initial, numbers);
  if (initial != nullptr && workshop_.host.symbols().contains(name)) {
    const std::string doubt = fmt::format(
        "The host code replaces '{}' with something that is no constant. It has its initial value unless you set it.",
        name);
    item_.remarks.push_back({offsetOf(variable.getLocation(), context_), {Severity::Warning, {}, doubt}});
  }
  if (home == Home::Setting && !type->isArrayType()) {
    const std::string toggle = type->isBooleanType() ? " /*@ control=toggle */" : "";
    return numbers.empty() || (type->isRecordType() && lanesOf(type) == 0)
               ? toggle
               : toggle + " /*@ value=" + joined(numbers, ",") + " */";
  }
  std::string values = numbers.empty() ? "" : " /*@ values=" + joined(numbers, ",") + " */";
  if (home == Home::Device) return fmt::format(" /*@ count={} */{}", elementsOf(type, context_), values);
  // The host may fill only the start of it.
  kernel.host.capacities[name] = elementsOf(type, context_);
  return values;
}

void FunctionWriter::addTexture(const clang::VarDecl& texture, const std::string& annotation,
                                std::vector<KernelParameter>& parameters, std::vector<KernelParameter>& samplers) {
  const int source = output_.lineOf(texture.getLocation());
  const TextureUse& use = variant_.textures[&texture];
  // One channel is asked for by name, so that a colour file gives its luma, and so are integers wider than a byte.
  const std::string texel = use.texel.isNull() ? "float4" : output_.typeName(use.texel, site());
  const std::string format = texel == "float4" || texel == "uchar4" ? "" : " /*@ format=" + texel + " */";
  std::string rest = annotation;
  const std::string said = takeSamplerKeys(rest);
  parameters.push_back({source, imageDeclaration(texture) + format + rest});
  if (!use.hasSampler) return;
  std::string keys = workshop_.host.samplerKeys();
  if ((keys + said).find("normalized") == std::string::npos && use.seemsNormalised) {
    keys += " normalized=true";
    const std::string note = fmt::format(
        "'{0}' is read at fractions of its size, since the coordinates are divided by the picture's sides. "
        "If they are meant as texels, set {0}_sampler.normalized=false.",
        texture.getNameAsString());
    item_.remarks.push_back({offsetOf(texture.getLocation(), context_), {Severity::Note, {}, note}});
  }
  const auto asComment = [](const std::string& words) {
    return words.empty() ? "" : " /*@ " + std::string(trimmed(words)) + " */";
  };
  samplers.push_back({source, "sampler_t " + samplerOf(texture) + asComment(keys) + asComment(said)});
}

void FunctionWriter::addOwnParameters(std::vector<KernelParameter>& parameters,
                                      std::vector<KernelParameter>& samplers) {
  const std::vector<const clang::Decl*> own(function_.param_begin(), function_.param_end());
  const std::vector<std::string> annotations =
      output_.annotationsOf(own, offset_, offsetOf(function_.getBody()->getBeginLoc(), context_));
  for (const clang::ParmVarDecl* parameter : function_.parameters()) {
    const std::string& annotation = annotations.at(parameter->getFunctionScopeIndex());
    const int source = output_.lineOf(parameter->getLocation());
    checkForTheHost(*parameter);
    if (isTexture(parameter->getType())) {
      addTexture(*parameter, annotation, parameters, samplers);
    } else if (isEmptyClass(parameter->getType())) {
      line(variableDeclaration(*parameter, true) + " = {};");
    } else if (parameter->getType()->isBooleanType()) {
      parameters.push_back({source, "uchar " + nameOf(*parameter) + " /*@ control=toggle */" + annotation});
    } else {
      const std::string implied = holdsRandomStates(parameter->getType()) ? " /*@ fill=0 */" : "";
      parameters.push_back({source, variableDeclaration(*parameter, false).append(implied).append(annotation)});
    }
  }
}

void FunctionWriter::addOuterVariables(TranslatedKernel& kernel, std::vector<KernelParameter>& parameters,
                                       std::vector<KernelParameter>& samplers) {
  bool hasDynamic = false;  // all extern __shared__ arrays are one argument
  for (const clang::VarDecl* variable : variant_.handed) {
    const Home home = variants_.homeOf(*variable);
    llvm::append_range(item_.findings, output_.blame.findingsAbout(*variable));
    if (home == Home::Shared || (home == Home::DynamicShared && std::exchange(hasDynamic, true))) continue;
    const std::size_t at = offsetOf(variable->getLocation(), context_);
    const std::string annotation = output_.annotationsOf({variable}, at, at)[0];
    if (home == Home::Texture) {
      addTexture(*variable, annotation, parameters, samplers);
      continue;
    }
    checkForTheHost(*variable);
    parameters.push_back(
        {output_.text.lineAt(at), handedDeclaration(*variable) + impliedAnnotation(*variable, kernel) + annotation});
  }
}

void FunctionWriter::declareSharedMemory() {
  const clang::VarDecl* dynamic = nullptr;
  for (const clang::VarDecl* variable : variant_.handed) {
    const Home home = variants_.homeOf(*variable);
    if (home < Home::Shared) continue;
    offset_ = offsetOf(variable->getLocation(), context_);
    const clang::QualType type = variable->getType();
    if (home == Home::Shared) {
      if (depthOf(type) > 0)
        site().refuse("the pointer '" + variable->getNameAsString() + "', which lies in shared memory,");
      line("local " + output_.declareStored(assignable(type, context_), nameOf(*variable), {}, site()) + ";");
    } else if (dynamic == nullptr) {
      dynamic = variable;
    } else {
      // Every extern __shared__ array starts at the same address.
      line(fmt::format("{} = (local void*){};", handedDeclaration(*variable), nameOf(*dynamic)));
    }
  }
}

void FunctionWriter::writeKernel(TranslatedKernel& kernel) {
  const int headLine = output_.lineOf(function_.getLocation());
  std::vector<KernelParameter> parameters;
  std::vector<KernelParameter> samplers;
  addOwnParameters(parameters, samplers);
  addOuterVariables(kernel, parameters, samplers);
  llvm::append_range(parameters, samplers);
  declareSharedMemory();
  const auto afterShared = static_cast<std::ptrdiff_t>(item_.lines.size());
  writeBody();
  if (item_.usesLanes)
    item_.lines.insert(
        item_.lines.begin() + afterShared,
        {headLine, fmt::format("  local uint kiln_lanes[{}];  // through which threads exchange values", kLaneSlots)});
  kernel.dimensions = variant_.axes;
  kernel.usesWarps = variant_.usesWarps;
  kernel.hasLanes = item_.usesLanes;

  std::vector<Line> head{{headLine, "kernel void " + item_.name + "("}};
  const std::string indent(head[0].text.size(), ' ');
  for (const auto& [source, text] : parameters) {
    const bool isFirst = &text == &parameters[0].text;
    if (!isFirst) head.back().text += ",";
    if (source != head.back().source) head.push_back({source, indent});
    head.back().text += (isFirst || head.back().text == indent ? "" : " ") + text;
  }
  head.back().text += ") {";
  putHeadInFront(head);
}

}  // namespace kiln::cuda
