#include "core/code/guard/rewriting.h"

#include <clang/AST/Attr.h>
#include <clang/AST/TypeLoc.h>
#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include "core/code/analysis/parse.h"
#include "core/code/analysis/types.h"

namespace kiln {
namespace {

std::string parametersWith(const ExpandedText& text, const clang::FunctionDecl& function, const std::string& more) {
  if (function.param_empty()) return more;
  const clang::FunctionTypeLoc brackets = function.getFunctionTypeLoc();
  return text.textBetween(brackets.getLParenLoc(), brackets.getRParenLoc()) + ", " + more;
}

// `begun` also holds those whose bodies are being searched, so that recursion ends.
void collectNewCallees(const clang::Stmt* node, std::vector<const clang::FunctionDecl*>& called,
                       llvm::DenseSet<const clang::FunctionDecl*>& begun) {
  if (node == nullptr) return;
  const auto* call = llvm::dyn_cast<clang::CallExpr>(node);
  const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
  if (callee != nullptr && callee->hasBody() && begun.insert(callee->getDefinition()).second) {
    collectNewCallees(callee->getBody(), called, begun);
    called.push_back(callee->getDefinition());
  }
  for (const clang::Stmt* child : node->children()) collectNewCallees(child, called, begun);
}

}  // namespace

std::optional<Diagnostic> rewriteProgram(const Program& program, const ClangSetup& setup,
                                         const std::function<void(const clang::ASTContext&, ExpandedText&)>& rewrite) {
  ExpandedText text;
  std::optional<Diagnostic> failure;
  const auto visit = [&](clang::ASTContext& context, clang::Preprocessor&) {
    if (context.getDiagnostics().hasErrorOccurred()) return;
    // No exception may pass through Clang, which is built without them.
    try {
      rewrite(context, text);
    } catch (const std::out_of_range& error) {
      failure = Diagnostic{Severity::Error, {}, error.what()};
    }
  };
  const auto listen = [&](clang::Preprocessor& preprocessor) { text.listenTo(preprocessor); };
  const Diagnostics found = parse(program, setup, visit, listen);
  const Diagnostic* error = firstError(found);
  return error != nullptr ? *error : failure;
}

std::vector<const clang::FunctionDecl*> functionsOfProgram(const clang::ASTContext& context) {
  std::vector<const clang::FunctionDecl*> functions;
  for (const clang::Decl* declaration : context.getTranslationUnitDecl()->decls()) {
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
    if (function == nullptr || function->isImplicit() || !function->hasBody()) continue;
    if (isInProgram(function->getLocation(), context.getSourceManager())) functions.push_back(function);
  }
  return functions;
}

void collectCallees(const clang::Stmt* node, std::vector<const clang::FunctionDecl*>& called) {
  llvm::DenseSet<const clang::FunctionDecl*> begun(called.begin(), called.end());
  collectNewCallees(node, called, begun);
}

void extendFunction(ExpandedText& text, const clang::FunctionDecl& function, const std::string& moreParameters,
                    const std::string& prologue) {
  const clang::FunctionTypeLoc brackets = function.getFunctionTypeLoc();
  text.replaceBetween(brackets.getLParenLoc(), brackets.getRParenLoc(), parametersWith(text, function, moreParameters));
  if (function.doesThisDeclarationHaveABody()) text.insertAfter(function.getBody()->getBeginLoc(), prologue);
}

std::string calledCopyText(const ExpandedText& text, const clang::FunctionDecl& kernel,
                           const std::string& moreParameters, const std::string& prologue) {
  const std::string head =
      fmt::format("void {}({})", calledCopyOf(kernel), parametersWith(text, kernel, moreParameters));
  if (!kernel.doesThisDeclarationHaveABody()) return "; " + head;
  const clang::Stmt& body = *kernel.getBody();
  return fmt::format("{} {{\n{}{}}}\n", head, prologue, text.textBetween(body.getBeginLoc(), body.getEndLoc()));
}

std::string spaceWordOf(clang::QualType type) {
  switch (type.getAddressSpace()) {
    case clang::LangAS::opencl_global: return "__global";
    case clang::LangAS::opencl_local: return "__local";
    case clang::LangAS::opencl_constant: return "__constant";
    case clang::LangAS::opencl_generic: return "__generic";
    default: return "__private";
  }
}

std::optional<std::string> valueTypeOf(const clang::Expr& expression, const clang::ASTContext& context) {
  if (expression.getType()->isBooleanType()) return "int";
  const std::optional<Element> element = elementOf(expression.getType(), context);
  if (!element || !element->fields.empty()) return std::nullopt;
  return nameOf(*element);
}

std::optional<std::string> pointerTypeTo(clang::QualType type, const clang::ASTContext& context) {
  // A typedef's name may be hidden by a variable where the cast stands.
  const clang::QualType pointer = context.getPointerType(type->isBuiltinType() ? type.getCanonicalType() : type);
  std::string spelling = pointer.getAsString(context.getPrintingPolicy());
  const llvm::StringRef words = spelling;
  if (words.contains("(unnamed") || words.contains("(anonymous")) return std::nullopt;
  return spelling;
}

bool isPackedMember(const clang::Expr* place) {
  const auto* member = llvm::dyn_cast<clang::MemberExpr>(place);
  const auto* field = member != nullptr ? llvm::dyn_cast<clang::FieldDecl>(member->getMemberDecl()) : nullptr;
  if (field == nullptr) return false;
  const clang::RecordDecl& record = *field->getParent();
  return field->hasAttr<clang::PackedAttr>() || record.hasAttr<clang::PackedAttr>() ||
         record.hasAttr<clang::MaxFieldAlignmentAttr>();
}

const clang::Expr* addressablePart(const clang::Expr* place) {
  place = place->IgnoreParens();
  if (const auto* lanes = llvm::dyn_cast<clang::ExtVectorElementExpr>(place)) return addressablePart(lanes->getBase());
  const auto* element = llvm::dyn_cast<clang::ArraySubscriptExpr>(place);
  if (element != nullptr && element->getBase()->getType()->isVectorType()) return addressablePart(element->getBase());
  return isPackedMember(place) ? addressablePart(llvm::cast<clang::MemberExpr>(place)->getBase()) : place;
}

const clang::Expr* pointerAsWritten(const clang::Expr* pointer) {
  while (const auto* cast = llvm::dyn_cast<clang::ImplicitCastExpr>(pointer)) {
    if (cast->getCastKind() != clang::CK_AddressSpaceConversion) break;
    pointer = cast->getSubExpr();
  }
  return pointer;
}

bool isAtomicBuiltIn(llvm::StringRef name) { return name.starts_with("atomic_") || name.starts_with("atom_"); }

bool givesResultByPointer(llvm::StringRef name) {
  return llvm::is_contained({"fract", "frexp", "lgamma_r", "modf", "remquo", "sincos"}, name);
}

VectorAccess vectorAccessOf(const clang::CallExpr& call, llvm::StringRef name) {
  std::size_t lanes = 1;  // as for vload_half
  name.drop_until(llvm::isDigit).take_while(llvm::isDigit).getAsInteger(10, lanes);
  const bool isAligned = name.starts_with("vloada") || name.starts_with("vstorea");
  return {.index = call.getArg(call.getNumArgs() - 2),
          .pointer = call.getArg(call.getNumArgs() - 1),
          .lanes = lanes,
          .stride = isAligned && lanes == 3 ? 4 : lanes,
          .isAligned = isAligned};
}

}  // namespace kiln
