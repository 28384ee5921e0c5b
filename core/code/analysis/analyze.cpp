#include "core/code/analysis/analyze.h"

#include <clang/AST/Attr.h>

#include "core/code/analysis/annotations.h"
#include "core/code/analysis/clang_versions.h"
#include "core/code/analysis/driver_traps.h"
#include "core/code/analysis/holes.h"
#include "core/code/analysis/index_walk.h"
#include "core/code/analysis/macros.h"
#include "core/code/analysis/parse.h"
#include "core/code/analysis/types.h"
#include "core/code/analysis/usage.h"

namespace kiln {
namespace {

std::optional<Storage> storageOfImage(llvm::StringRef type) {
  const std::pair<const char*, Storage> kinds[] = {{"image1d_t", Storage::Image1d},
                                                   {"image1d_buffer_t", Storage::Image1dBuffer},
                                                   {"image1d_array_t", Storage::Image1dArray},
                                                   {"image2d_t", Storage::Image2d},
                                                   {"image2d_array_t", Storage::Image2dArray},
                                                   {"image3d_t", Storage::Image3d}};
  for (const auto& [name, storage] : kinds) {
    if (type.ends_with(name)) return storage;
  }
  return std::nullopt;
}

void describeImage(clang::QualType type, Argument& argument) {
  const std::string name = type.getUnqualifiedType().getAsString();
  const std::optional<Storage> storage = storageOfImage(name);
  if (storage) argument.kind = ArgumentKind::Image;
  argument.storage = storage.value_or(Storage::Image2d);
  argument.readOnly = name.starts_with("__read_only");
  argument.writeOnly = name.starts_with("__write_only");
}

void describePointer(clang::QualType pointee, const clang::ASTContext& context, Argument& argument) {
  const clang::LangAS space = pointee.getAddressSpace();
  argument.constantSpace = space == clang::LangAS::opencl_constant;
  argument.readOnly = argument.constantSpace || pointee.isConstQualified();
  const auto element = pointee->isVoidType() ? Element::tight(Scalar::UChar) : elementOf(pointee, context);
  if (!element) return;
  argument.kind = space == clang::LangAS::opencl_local ? ArgumentKind::Local : ArgumentKind::Buffer;
  argument.element = *element;
}

Argument argumentOf(const clang::ParmVarDecl& parameter, const Program& program) {
  const clang::ASTContext& context = parameter.getASTContext();
  Argument argument{.name = parameter.getNameAsString(),
                    .type = spellingOf(parameter.getType(), context),
                    .kind = ArgumentKind::Unsupported,
                    .where = locate(parameter.getLocation(), context.getSourceManager(), program)};
  if (parameter.isInvalidDecl()) return argument;
  const clang::QualType type = parameter.getType().getCanonicalType();
  if (type->isSamplerT()) {
    argument.kind = ArgumentKind::Sampler;
  } else if (type->isImageType()) {
    describeImage(type, argument);
  } else if (type->isPointerType()) {
    describePointer(type->getPointeeType(), context, argument);
  } else if (const auto element = elementOf(type, context)) {
    argument.kind = ArgumentKind::Value;
    argument.element = *element;
  }
  return argument;
}

// After an error the tree has holes, and what was not seen in it may still happen.
void distrustBody(Kernel& kernel) {
  kernel.bodyKnown = false;
  kernel.serial = false;
  for (Argument& argument : kernel.arguments) {
    Usage kept;
    // Which built-in touches an image is still worth knowing: no name tells that.
    if (argument.kind == ArgumentKind::Image) kept.accessedAs = argument.usage.accessedAs;
    argument.usage = kept;
  }
}

Kernel kernelOf(const clang::FunctionDecl& function, const Program& program) {
  const clang::ASTContext& context = function.getASTContext();
  Kernel kernel{function.getNameAsString(), locate(function.getLocation(), context.getSourceManager(), program)};
  for (const clang::ParmVarDecl* parameter : function.parameters())
    kernel.arguments.push_back(argumentOf(*parameter, program));
  if (const auto* required = function.getAttr<clang::ReqdWorkGroupSizeAttr>())
    kernel.requiredLocal = sidesOf(*required, context);
  addAnnotations(function, program, kernel);
  followBody(function, kernel);
  for (const clang::ParmVarDecl* parameter : function.parameters()) {
    Argument& argument = kernel.arguments[parameter->getFunctionScopeIndex()];
    if (argument.kind == ArgumentKind::Value) argument.usage.read = parameter->isUsed();
  }
  if (mayHaveHoles(function)) {
    distrustBody(kernel);
    return kernel;
  }
  IndexWalk::Models models = IndexWalk(function, kernel).run();
  kernel.indices = std::move(models.indices);
  kernel.coordinates = std::move(models.coordinates);
  return kernel;
}

std::vector<Kernel> kernelsOf(const clang::TranslationUnitDecl& unit, const Program& program) {
  std::vector<Kernel> kernels;
  for (const clang::Decl* declaration : unit.decls()) {
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
    if (function != nullptr && isOpenClKernel(*function) && function->doesThisDeclarationHaveABody())
      kernels.push_back(kernelOf(*function, program));
  }
  return kernels;
}

bool looksLikeADefine(const Diagnostic& diagnostic) {
  if (!diagnostic.address) return false;
  const llvm::StringRef name = diagnostic.address->name;
  const bool inCapitals = name == name.upper();
  return diagnostic.code == DiagnosticCode::UnknownType ||
         (diagnostic.code == DiagnosticCode::UndeclaredName && inCapitals);
}

}  // namespace

std::vector<std::string> askForDefines(Diagnostics& diagnostics) {
  std::vector<std::string> names;
  for (Diagnostic& diagnostic : diagnostics) {
    if (!looksLikeADefine(diagnostic) || llvm::is_contained(names, diagnostic.address->name)) continue;
    const std::string& name = names.emplace_back(diagnostic.address->name);
    // Nothing can follow a question, such as Clang's guess at a misspelling.
    if (!diagnostic.message.ends_with('?'))
      diagnostic.message += "; if it is a define, set it with -D " + name + "=VALUE";
  }
  return names;
}

Analysis analyze(const Program& program, const DeviceInfo& device, const ClangSetup& setup, const TreeCheck& check) {
  Analysis analysis;
  Diagnostics traps;
  analysis.diagnostics = parse(program, setup, [&](clang::ASTContext& context, clang::Preprocessor& preprocessor) {
    const clang::TranslationUnitDecl& unit = *context.getTranslationUnitDecl();
    analysis.kernels = kernelsOf(unit, program);
    traps = findDriverTraps(unit, program, device);
    check(context);
    analysis.macros = macroTextsOf(preprocessor);
    analysis.macroValues = macroValuesOf(preprocessor);
  });
  analysis.diagnostics.insert(analysis.diagnostics.end(), traps.begin(), traps.end());
  analysis.missingDefines = askForDefines(analysis.diagnostics);
  return analysis;
}

}  // namespace kiln
