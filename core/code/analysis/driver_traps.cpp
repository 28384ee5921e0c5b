#include "core/code/analysis/driver_traps.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

#include "core/code/analysis/clang_versions.h"
#include "core/code/analysis/parse.h"

namespace kiln {
namespace {

// Drivers report these when they link, with no line.
void findUndefinedFunctions(const clang::TranslationUnitDecl& unit, const Program& program, Diagnostics& found) {
  const clang::SourceManager& sources = unit.getASTContext().getSourceManager();
  for (const clang::Decl* declaration : unit.decls()) {
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
    if (function == nullptr || function->isImplicit() || !function->isFirstDecl()) continue;
    if (function->isDefined() || !function->isReferenced() || !isInProgram(function->getLocation(), sources)) continue;
    found.push_back({Severity::Error, locate(function->getLocation(), sources, program),
                     "function '" + function->getNameAsString() + "' is declared and called, but never defined"});
  }
}

bool holdsTriples(clang::QualType type) {
  const clang::Type* element = type->getBaseElementTypeUnsafe();
  if (const auto* vector = element->getAs<clang::VectorType>()) return vector->getNumElements() == 3;
  const clang::RecordDecl* record = element->getAsRecordDecl();
  if (record == nullptr) return false;
  return llvm::any_of(record->fields(), [](const clang::FieldDecl* field) { return holdsTriples(field->getType()); });
}

bool isTableOfTriples(const clang::VarDecl& variable) {
  if (variable.isInvalidDecl() || !variable.hasInit() || !variable.getType()->isArrayType()) return false;
  if (variable.getInit()->isValueDependent() || !holdsTriples(variable.getType())) return false;
  return variable.getInit()->isConstantInitializer(variable.getASTContext(), /*ForRef=*/false);
}

// NVIDIA's compiler stores a 3-vector of a table in the room of three lanes, and reads it as if it had four.
void findTablesOfTriples(const clang::DeclContext& scope, const Program& program, Diagnostics& found) {
  for (const clang::Decl* declaration : scope.decls()) {
    if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration))
      findTablesOfTriples(*function, program, found);
    const auto* table = llvm::dyn_cast<clang::VarDecl>(declaration);
    if (table == nullptr || !isTableOfTriples(*table)) continue;
    const Location where = locate(table->getLocation(), table->getASTContext().getSourceManager(), program);
    found.push_back({Severity::Warning, where,
                     "NVIDIA's driver reads wrong values from a table of 3-vectors such as '" +
                         table->getNameAsString() + "'; give its vectors four lanes",
                     DiagnosticCode::DriverTrap});
  }
}

// Mesa 22 takes the width of such an image for its size in bytes.
void findImagesOfBuffers(const clang::TranslationUnitDecl& unit, const Program& program, Diagnostics& found) {
  for (const clang::Decl* declaration : unit.decls()) {
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
    if (function == nullptr || !isOpenClKernel(*function)) continue;
    for (const clang::ParmVarDecl* image : function->parameters()) {
      if (!image->getType()->isOCLImage1dBufferROType()) continue;
      found.push_back({Severity::Warning,
                       locate(image->getLocation(), unit.getASTContext().getSourceManager(), program),
                       "Mesa 22 reads zeros from all but the start of a 1-D image in a buffer, such as '" +
                           image->getNameAsString() + "'; choose another device",
                       DiagnosticCode::DriverTrap});
    }
  }
}

}  // namespace

Diagnostics findDriverTraps(const clang::TranslationUnitDecl& unit, const Program& program, const DeviceInfo& device) {
  Diagnostics found;
  findUndefinedFunctions(unit, program, found);
  if (device.vendor.starts_with("NVIDIA")) findTablesOfTriples(unit, program, found);
  if (device.platform == "rusticl" && device.driverVersion.starts_with("22."))
    findImagesOfBuffers(unit, program, found);
  return found;
}

}  // namespace kiln
