// Casts, and the values that lists and trivial constructors make.
#include <clang/AST/ASTContext.h>
#include <fmt/core.h>

#include "core/base/model/text.h"
#include "core/code/cuda/function_writer.h"
#include "core/code/cuda/indices.h"
#include "core/code/cuda/words.h"

namespace kiln::cuda {
namespace {

bool holdsTriples(clang::QualType type) {
  const clang::RecordDecl* record = type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  if (record == nullptr) return false;
  return lanesOf(clang::QualType(type->getBaseElementTypeUnsafe(), 0)) == 3 ||
         llvm::any_of(record->fields(), [](const clang::FieldDecl* field) { return holdsTriples(field->getType()); });
}

bool convertsNumbers(clang::CastKind kind) {
  return kind == clang::CK_IntegralCast || kind == clang::CK_IntegralToFloating ||
         kind == clang::CK_FloatingToIntegral || kind == clang::CK_FloatingCast;
}

bool isLiteral(const clang::Expr* value) {
  const auto* sign = dyn_cast<clang::UnaryOperator>(value);
  return sign != nullptr ? isLiteral(sign->getSubExpr())
                         : isa<clang::IntegerLiteral, clang::FloatingLiteral>(value) && value->getBeginLoc().isFileID();
}

}  // namespace

Fragment FunctionWriter::castTo(clang::QualType type, const clang::Expr* value) {
  return code(value).after(
      "(" + output_.declare(type.getUnqualifiedType(), "", variants_.ofValue(value, variant_), siteOf(value)) + ")");
}

// OpenCL's functions are overloaded, so their arguments must have just the type that C++ converted them to.
Fragment FunctionWriter::exactly(const clang::Expr* value) {
  const auto* cast = dyn_cast<clang::ImplicitCastExpr>(bare(value));
  if (cast == nullptr || !convertsNumbers(cast->getCastKind()) || done_.contains(cast)) return code(value);
  clang::Expr::EvalResult result;
  if (isLiteral(bare(cast->getSubExpr())) && cast->EvaluateAsRValue(result, context_) &&
      context_.getTypeSize(cast->getType()) >= 32)
    return Fragment::simple(output_.literal(result.Val, cast->getType(), site()));
  return castTo(cast->getType(), cast->getSubExpr());
}

Fragment FunctionWriter::pointerCast(const clang::CastExpr& cast) {
  const clang::Expr* operand = cast.getSubExpr();
  const bool isOfPlace = cast.isGLValue();
  const clang::QualType from = isOfPlace ? operand->getType() : operand->getType()->getPointeeType();
  const clang::QualType to = isOfPlace ? cast.getType() : cast.getType()->getPointeeType();
  // One vector may be read lane by lane. It is a run of them that has gaps.
  const auto* single = dyn_cast<clang::UnaryOperator>(bare(operand));
  const bool isOneVector = lanesOf(from) == 3 && to->isScalarType() &&
                           (isOfPlace || (single != nullptr && variableOf(single->getSubExpr()) != nullptr));
  if (!context_.hasSameUnqualifiedType(from, to) && (holdsTriples(from) || holdsTriples(to)) && !isOneVector)
    siteOf(&cast).refuse(kCastOfTriples);
  if (!isOfPlace) return castTo(cast.getType(), operand);
  return address(operand)
      .after("(" +
             output_.declare(context_.getPointerType(to), "", variants_.ofPlace(operand, variant_), siteOf(&cast)) +
             ")")
      .target();
}

Fragment FunctionWriter::asBase(const clang::CastExpr& cast) {
  const clang::Expr* operand = cast.getSubExpr();
  const bool isPointer = operand->getType()->isPointerType();
  Fragment object = isPointer ? code(operand).target() : code(operand);
  const clang::CXXRecordDecl* derived =
      (isPointer ? operand->getType()->getPointeeType() : operand->getType())->getAsCXXRecordDecl();
  for (const clang::CXXBaseSpecifier* step : cast.path()) {
    const clang::CXXRecordDecl* base = step->getType()->getAsCXXRecordDecl();
    object = isEmptyClass(step->getType()) ? Fragment::simple(output_.zeroOf(step->getType(), site()))
                                           : object.member(Output::baseName(*derived, *base));
    derived = base;
  }
  return isPointer ? object.address() : object;
}

Fragment FunctionWriter::conversion(const clang::CastExpr& cast) {
  const clang::Expr* operand = cast.getSubExpr();
  const auto* silent = dyn_cast<clang::ImplicitCastExpr>(&cast);
  // C++ leaves it undefined, but pixels count on what NVIDIA's GPUs do: a negative number becomes 0.
  const bool makesAPixel = cast.getCastKind() == clang::CK_FloatingToIntegral &&
                           cast.getType()->isUnsignedIntegerType() && context_.getTypeSize(cast.getType()) <= 16 &&
                           !isLiteral(bare(operand));
  if (makesAPixel) {
    return Fragment::simple("convert_uint_sat(" + code(operand).asArgument() + ")")
        .after("(" + output_.typeName(cast.getType(), site()) + ")");
  }
  // C converts numbers silently wherever C++ does.
  if (convertsNumbers(cast.getCastKind()))
    return silent != nullptr && !silent->isPartOfExplicitCast() ? code(operand) : castTo(cast.getType(), operand);
  switch (cast.getCastKind()) {
    case clang::CK_LValueToRValue:
    case clang::CK_ArrayToPointerDecay: return code(operand);
    case clang::CK_NullToPointer: return {"0"};
    case clang::CK_ToVoid:
      return operand->HasSideEffects(context_) ? code(operand).after("(void)") : Fragment{"(void)0", Level::Prefix};
    case clang::CK_IntegralToBoolean:
    case clang::CK_FloatingToBoolean:
    case clang::CK_PointerToBoolean: return {code(operand).at(Level::Shift) + " != 0", Level::Equality};
    case clang::CK_PointerToIntegral:
      return code(operand).after("(ulong)").after("(" + output_.typeName(cast.getType(), site()) + ")");
    case clang::CK_NoOp:
    case clang::CK_BitCast:
    case clang::CK_LValueBitCast: return pointerCast(cast);
    case clang::CK_DerivedToBase:
    case clang::CK_UncheckedDerivedToBase: return asBase(cast);
    case clang::CK_IntegralToPointer: return refused(&cast, "a cast from an integer to a pointer");
    case clang::CK_BaseToDerived: return refused(&cast, "a cast from a base class to a derived one");
    case clang::CK_FunctionToPointerDecay: return refused(&cast, "a function pointer that is kept in a variable");
    default: return refused(&cast, "this kind of cast");
  }
}

Fragment FunctionWriter::constructed(const clang::CXXConstructExpr& made) {
  if (made.getNumArgs() == 1) return code(made.getArg(0));
  return Fragment::simple(output_.zeroOf(context_.getBaseElementType(made.getType()), siteOf(&made)));
}

// As it stands after the "=" of a declaration, or between braces.
std::string FunctionWriter::initialValue(const clang::Expr* value, bool isLent) {
  if (isLent) return address(value).asArgument();
  const clang::Expr* plain = bare(value);
  if (done_.contains(plain)) return done_.at(plain).asArgument();
  if (isa<clang::InitListExpr>(plain)) return aggregate(plain, true).asArgument();
  if (plain->getType()->isArrayType() && !isa<clang::StringLiteral>(plain))
    return isa<clang::ImplicitValueInitExpr>(plain) ? "{}"
                                                    : refused(plain, "an array member that is made like this").text;
  // An index needs no cast on its way into an int.
  const std::string index =
      plain->getType()->isIntegerType() && !plain->getType()->isBooleanType() ? foldedIndexOf(plain) : "";
  return index.empty() ? code(value).asArgument() : index;
}

// It points to an array, which is filled on the way.
Fragment FunctionWriter::initializerList(const clang::CXXStdInitializerListExpr& list) {
  const auto* items = dyn_cast<clang::InitListExpr>(
      bare(llvm::cast<clang::MaterializeTemporaryExpr>(bare(list.getSubExpr()))->getSubExpr()));
  if (items == nullptr || depthOf(items->getType()) > 0) return refused(&list, "a list in braces like this");
  const std::string name = freshLocal("items");
  temporaries_.push_back(output_.declareStored(assignable(items->getType(), context_), name, {}, siteOf(&list)));
  std::string text;
  for (unsigned i = 0; i < items->getNumInits(); ++i)
    text += fmt::format("{}[{}] = {}, ", name, i, code(items->getInit(i)).asArgument());
  return {
      fmt::format("({}({}){{{}, {}}})", text, output_.typeName(list.getType(), site()), name, items->getNumInits())};
}

Fragment FunctionWriter::aggregate(const clang::Expr* list, bool inBraces) {
  const clang::QualType type = list->getType();
  const auto* listed = dyn_cast<clang::InitListExpr>(list);
  std::vector<const clang::Stmt*> values = partsOf(list);
  if (listed != nullptr && listed->hasArrayFiller()) values.pop_back();
  if (values.empty()) return Fragment::simple(output_.zeroOf(type, siteOf(list), inBraces));
  if (type->isScalarType()) return code(llvm::cast<clang::Expr>(values[0]));

  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  const std::size_t bases = record != nullptr ? record->getNumBases() : 0;
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto* value = llvm::cast<clang::Expr>(values[i]);
    if (i < bases && isEmptyClass(value->getType())) continue;
    const bool isMember = record != nullptr && !record->isUnion() && i >= bases;
    const bool isReference =
        isMember &&
        std::next(record->field_begin(), static_cast<std::ptrdiff_t>(i - bases))->getType()->isReferenceType();
    parts.push_back(lanesOf(type) > 0 ? code(value).asArgument() : initialValue(value, isReference));
  }
  if (listed != nullptr && listed->getInitializedFieldInUnion() != nullptr)
    parts[0].insert(0, "." + Output::memberName(*listed->getInitializedFieldInUnion()) + " = ");
  if (lanesOf(type) > 0)
    return {fmt::format("({})({})", output_.typeName(type, site()), joined(parts, ", ")), Level::Prefix};
  const std::string braces = "{" + joined(parts, ", ") + "}";
  return inBraces ? Fragment{braces}
                  : Fragment{"(" + output_.typeName(type, siteOf(list)) + ")" + braces, Level::Prefix};
}

}  // namespace kiln::cuda
