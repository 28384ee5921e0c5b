#include "core/code/analysis/driver_traps.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

#include "core/code/analysis/clang_versions.h"
#include "core/code/analysis/nodes.h"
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

// `structs[i] = value`, where both lie in private memory.
bool storesAPrivateStruct(const clang::Stmt& node) {
  const auto* store = llvm::dyn_cast<clang::BinaryOperator>(&node);
  if (store == nullptr || store->getOpcode() != clang::BO_Assign || !store->getType()->isRecordType()) return false;
  const auto* element = llvm::dyn_cast<clang::ArraySubscriptExpr>(store->getLHS()->IgnoreParens());
  const clang::ValueDecl* array = element != nullptr ? variableNamedBy(element->getBase()) : nullptr;
  const auto isPrivate = [](const clang::Expr* place) {
    const clang::LangAS space = place->IgnoreParenImpCasts()->getType().getAddressSpace();
    return space == clang::LangAS::opencl_private || space == clang::LangAS::Default;
  };
  return array != nullptr && array->getType()->isArrayType() && isPrivate(element) && isPrivate(store->getRHS()) &&
         variableNamedBy(element->getIdx()) != nullptr;
}

// Mesa 25 unrolls such a loop, takes its stores for a copy of the whole array, and loses the first.
void findLoopsOfStructs(const clang::Stmt* node, bool isInLoop, const clang::SourceManager& sources,
                        const Program& program, Diagnostics& found) {
  if (node == nullptr) return;
  if (isInLoop && storesAPrivateStruct(*node)) {
    found.push_back({Severity::Warning, locate(node->getBeginLoc(), sources, program),
                     "Mesa 25 may lose the first struct that a short loop stores in a private array; set its fields "
                     "one by one, or choose another device",
                     DiagnosticCode::DriverTrap});
  }
  for (const clang::Stmt* child : node->children())
    findLoopsOfStructs(child, isInLoop || conditionOfLoop(node) != nullptr, sources, program, found);
}

}  // namespace

Diagnostics findDriverTraps(const clang::TranslationUnitDecl& unit, const Program& program, const DeviceInfo& device) {
  Diagnostics found;
  findUndefinedFunctions(unit, program, found);
  if (device.vendor.starts_with("NVIDIA")) findTablesOfTriples(unit, program, found);
  if (device.platform == "rusticl" && device.driverVersion.starts_with("22."))
    findImagesOfBuffers(unit, program, found);
  if (device.platform == "rusticl" && device.driverVersion.starts_with("25.")) {
    for (const clang::Decl* declaration : unit.decls())
      findLoopsOfStructs(declaration->getBody(), false, unit.getASTContext().getSourceManager(), program, found);
  }
  return found;
}

}  // namespace kiln
