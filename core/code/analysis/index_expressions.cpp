// IndexWalk: arithmetic, loads and stores.
#include <clang/AST/RecordLayout.h>

#include "core/code/analysis/index_walk.h"
#include "core/code/analysis/types.h"

namespace kiln {
namespace {

clang::QualType scalarTypeOf(clang::QualType type) {
  const auto* vector = type->getAs<clang::VectorType>();
  return vector != nullptr ? vector->getElementType() : type;
}

std::size_t laneCountOf(clang::QualType type) {
  const auto* vector = type->getAs<clang::VectorType>();
  return vector != nullptr ? vector->getNumElements() : 1;
}

// As `const size_t id[2] = {get_global_id(0), get_global_id(1)}` is. Nothing can change it, so it is as good as a
// vector.
bool isShortConstantList(clang::QualType type) {
  constexpr std::uint64_t kMostEntries = 4;
  const auto* array = llvm::dyn_cast_or_null<clang::ConstantArrayType>(type->getAsArrayTypeUnsafe());
  return array != nullptr && array->getElementType()->isIntegerType() && array->getSize().ugt(1) &&
         array->getSize().ule(kMostEntries) && (type.isConstQualified() || array->getElementType().isConstQualified());
}

}  // namespace

TermId IndexWalk::Value::lane(std::size_t index) const {
  if (lanes.size() == 1) return lanes[0];
  return index < lanes.size() ? lanes[index] : kNoTerm;
}

std::size_t IndexWalk::sizeOfType(clang::QualType type) const { return bytesOf(type, context_).value_or(1); }

// Floats stay unknown, which keeps a kernel's mathematics out of the model.
IndexWalk::Value IndexWalk::unknownOf(clang::QualType type) {
  const clang::QualType scalar = scalarTypeOf(type);
  if (!scalar->isIntegerType()) return {};
  double bound = scalar->isCharType() ? 255 : kWild;
  if (scalar->isBooleanType()) bound = 1;
  Value value;
  for (std::size_t i = 0; i < laneCountOf(type); ++i) value.lanes.push_back(terms_.newVariable(IndexOp::Data, bound));
  return value;
}

IndexWalk::Value IndexWalk::valueOf(const clang::Expr* expression) {
  if (--stepsLeft_ <= 0) return {};
  const Value value = compute(expression->IgnoreParens());
  return value.memory < 0 && value.lane() == kNoTerm ? unknownOf(expression->getType()) : value;
}

TermId IndexWalk::truthOf(const clang::Expr* condition) {
  const Value value = valueOf(condition);
  return value.memory >= 0 || value.lane() == kNoTerm ? terms_.newVariable(IndexOp::Data, 1) : value.lane();
}

IndexWalk::Value IndexWalk::compute(const clang::Expr* expression) {
  if (const auto* cast = llvm::dyn_cast<clang::CastExpr>(expression)) return valueOfCast(*cast);
  if (const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(expression)) return valueOfBinary(*binary);
  if (const auto* call = llvm::dyn_cast<clang::CallExpr>(expression)) return valueOfCall(*call);
  if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(expression)) return valueOfUnary(*unary);
  if (const auto* list = llvm::dyn_cast<clang::InitListExpr>(expression)) return valueOfList(*list);
  if (const auto* bits = llvm::dyn_cast<clang::AsTypeExpr>(expression)) return valueOfBits(*bits);
  if (const auto* literal = llvm::dyn_cast<clang::CompoundLiteralExpr>(expression))
    return valueOf(literal->getInitializer());
  if (const auto* real = llvm::dyn_cast<clang::FloatingLiteral>(expression))
    return {{terms_.constant(real->getValueAsApproximateDouble())}};
  if (const auto* choice = llvm::dyn_cast<clang::ConditionalOperator>(expression)) {
    const TermId condition = choice->getCond()->getType()->isVectorType() ? kNoTerm : truthOf(choice->getCond());
    Value yes;
    Value no;
    walkBranches(
        condition != kNoTerm ? condition : terms_.newVariable(IndexOp::Data, 1),
        [&] { yes = valueOf(choice->getTrueExpr()); }, [&] { no = valueOf(choice->getFalseExpr()); });
    if (const std::optional<double> known = terms_.constantOf(condition)) return *known != 0 ? yes : no;
    return either(condition, yes, no);
  }
  clang::Expr::EvalResult constant;
  if (expression->getType()->isIntegerType() && expression->EvaluateAsInt(constant, context_))
    return {{terms_.constant(constant.Val.getInt().roundToDouble(constant.Val.getInt().isSigned()))}};
  for (const clang::Stmt* child : expression->children()) walk(child);
  return {};
}

IndexWalk::Value IndexWalk::valueOfList(const clang::InitListExpr& list) {
  Value all;
  for (const clang::Expr* part : list.inits()) {
    const Value value = valueOf(part);
    if (part->getType()->isPointerType()) lose(value);
    for (std::size_t i = 0; i < laneCountOf(part->getType()); ++i) all.lanes.push_back(value.lane(i));
  }
  return list.getType()->isVectorType() || isShortConstantList(list.getType()) ? all : Value{};
}

// Clang gives `as_uchar4(p[i])` no node that loads its operand.
IndexWalk::Value IndexWalk::valueOfBits(const clang::AsTypeExpr& bits) {
  const clang::Expr* operand = bits.getSrcExpr();
  const Value value = operand->isLValue() ? load(placeOf(operand), operand->getType()) : valueOf(operand);
  const bool keepsItsNumber = operand->getType()->isIntegerType() && bits.getType()->isIntegerType();
  return keepsItsNumber ? value : Value{};
}

IndexWalk::Value IndexWalk::converted(const Value& value, clang::QualType from, clang::QualType to) {
  if (value.memory >= 0 && !to->isPointerType() && !to->isRecordType() && !to->isImageType()) {
    if (!to->isBooleanType()) lose(value);
    return {};
  }
  const bool becomesWhole = from->hasFloatingRepresentation() && to->hasIntegerRepresentation();
  Value result = value;
  for (TermId& lane : result.lanes) {
    if (becomesWhole) lane = terms_.make(IndexOp::Truncate, lane);
    if (scalarTypeOf(to)->isCharType() && terms_.variesSince(lane, 0)) lane = kNoTerm;
  }
  return result;
}

IndexWalk::Value IndexWalk::valueOfCast(const clang::CastExpr& cast) {
  const clang::Expr* operand = cast.getSubExpr();
  switch (cast.getCastKind()) {
    case clang::CK_LValueToRValue: return load(placeOf(operand), operand->getType());
    case clang::CK_ArrayToPointerDecay: return placeOf(operand).address;
    case clang::CK_FunctionToPointerDecay: return {};
    default: return converted(valueOf(operand), operand->getType(), cast.getType());
  }
}

IndexWalk::Value IndexWalk::valueOfUnary(const clang::UnaryOperator& operation) {
  const clang::Expr* operand = operation.getSubExpr();
  const clang::QualType type = operand->getType();
  if (operation.isIncrementDecrementOp()) {
    const Place place = placeOf(operand);
    const Value before = load(place, type);
    const Value after = combine(clang::BO_Add, before, {{terms_.constant(operation.isIncrementOp() ? 1 : -1)}}, type);
    store(place, type, after);
    return operation.isPrefix() ? after : before;
  }
  switch (operation.getOpcode()) {
    case clang::UO_AddrOf: {
      const Place place = placeOf(operand);
      if (place.variable == nullptr || !path_.variables.contains(place.variable)) return place.address;
      if (type->isRecordType()) return path_.variables[place.variable];
      // Anything may be stored through the address.
      if (type->isPointerType()) lose(path_.variables[place.variable]);
      forget(place.variable);
      return {};
    }
    case clang::UO_LNot: return {{terms_.negation(truthOf(operand))}};
    case clang::UO_Minus: return combine(clang::BO_Sub, {{terms_.constant(0)}}, valueOf(operand), type);
    case clang::UO_Not: return combine(clang::BO_Sub, {{terms_.constant(-1)}}, valueOf(operand), type);
    case clang::UO_Plus: return valueOf(operand);
    default: valueOf(operand); return {};
  }
}

// `type` is that of the operands.
TermId IndexWalk::operate(clang::BinaryOperatorKind kind, TermId left, TermId right, clang::QualType type) {
  if (clang::BinaryOperator::isRelationalOp(kind) && type->hasUnsignedIntegerRepresentation()) {
    left = terms_.make(IndexOp::AsUnsigned, left);
    right = terms_.make(IndexOp::AsUnsigned, right);
  }
  if (clang::BinaryOperator::isComparisonOp(kind) && (left == kNoTerm || right == kNoTerm))
    return terms_.newVariable(IndexOp::Data, 1);
  switch (kind) {
    case clang::BO_Add: return terms_.make(IndexOp::Add, left, right);
    case clang::BO_Sub: return terms_.make(IndexOp::Subtract, left, right);
    case clang::BO_Mul: return terms_.make(IndexOp::Multiply, left, right);
    case clang::BO_Div:
      return type->hasIntegerRepresentation() ? terms_.quotient(left, right)
                                              : terms_.make(IndexOp::Divide, left, right);
    case clang::BO_Rem: return terms_.make(IndexOp::Remainder, left, right);
    case clang::BO_Shl: return terms_.make(IndexOp::ShiftLeft, left, right);
    case clang::BO_Shr: return terms_.make(IndexOp::ShiftRight, left, right);
    case clang::BO_And: return terms_.make(IndexOp::BitAnd, left, right);
    case clang::BO_Or: return terms_.make(IndexOp::BitOr, left, right);
    case clang::BO_Xor: return terms_.make(IndexOp::BitXor, left, right);
    case clang::BO_LT: return terms_.make(IndexOp::Less, left, right);
    case clang::BO_GT: return terms_.make(IndexOp::Less, right, left);
    case clang::BO_LE: return terms_.make(IndexOp::LessOrEqual, left, right);
    case clang::BO_GE: return terms_.make(IndexOp::LessOrEqual, right, left);
    case clang::BO_EQ: return terms_.make(IndexOp::Equal, left, right);
    case clang::BO_NE: return terms_.make(IndexOp::Not, terms_.make(IndexOp::Equal, left, right));
    default: return kNoTerm;
  }
}

IndexWalk::Value IndexWalk::advanced(const Value& pointer, TermId elements, double elementBytes) {
  if (pointer.memory < 0) return {};
  const TermId bytes = terms_.make(IndexOp::Multiply, elements, terms_.constant(elementBytes));
  return {{terms_.make(IndexOp::Add, pointer.lane(), bytes)}, pointer.memory};
}

// `type` is that of the left operand.
IndexWalk::Value IndexWalk::combine(clang::BinaryOperatorKind kind, const Value& left, const Value& right,
                                    clang::QualType type) {
  if (type->isPointerType() && clang::BinaryOperator::isAdditiveOp(kind)) {
    const auto bytes = static_cast<double>(sizeOfType(type->getPointeeType()));
    return right.memory >= 0 ? Value{} : advanced(left, right.lane(), kind == clang::BO_Add ? bytes : -bytes);
  }
  if (left.memory != right.memory) return {};
  Value result;
  for (std::size_t i = 0; i < laneCountOf(type); ++i)
    result.lanes.push_back(operate(kind, left.lane(i), right.lane(i), type));
  return result;
}

// The right side runs only where the left does not decide.
IndexWalk::Value IndexWalk::valueOfLogic(const clang::BinaryOperator& operation) {
  const bool isAnd = operation.getOpcode() == clang::BO_LAnd;
  const TermId left = truthOf(operation.getLHS());
  TermId right = terms_.constant(0);
  walkBranches(isAnd ? left : terms_.negation(left), [&] { right = truthOf(operation.getRHS()); }, [] {});
  return {{terms_.make(isAnd ? IndexOp::And : IndexOp::Or, left, right)}};
}

IndexWalk::Value IndexWalk::valueOfBinary(const clang::BinaryOperator& operation) {
  if (operation.isLogicalOp()) return valueOfLogic(operation);
  const clang::QualType type = operation.getLHS()->getType();
  if (operation.isAssignmentOp()) {
    Value value = valueOf(operation.getRHS());
    const Place place = placeOf(operation.getLHS());
    if (const auto* compound = llvm::dyn_cast<clang::CompoundAssignOperator>(&operation)) {
      const clang::BinaryOperatorKind kind = clang::BinaryOperator::getOpForCompoundAssignment(operation.getOpcode());
      const clang::QualType computed = compound->getComputationResultType();
      value = converted(combine(kind, load(place, type), value, computed), computed, type);
    }
    store(place, type, value);
    return value;
  }
  const Value left = valueOf(operation.getLHS());
  Value right = valueOf(operation.getRHS());
  if (operation.isCommaOp()) return right;
  const clang::QualType rightType = operation.getRHS()->getType();
  if (rightType->isPointerType() && !type->isPointerType())
    return combine(operation.getOpcode(), right, left, rightType);
  return combine(operation.getOpcode(), left, right, type);
}

IndexWalk::Place IndexWalk::placeOfMember(const clang::MemberExpr& member) {
  Value whole;
  if (member.isArrow()) {
    whole = valueOf(member.getBase());
  } else {
    const Place base = placeOf(member.getBase());
    whole = base.variable != nullptr ? load(base, member.getBase()->getType()) : base.address;
  }
  const auto* field = llvm::dyn_cast<clang::FieldDecl>(member.getMemberDecl());
  if (field == nullptr) return {};
  const auto bytes = static_cast<double>(context_.getFieldOffset(field)) / 8;
  return {.address = advanced(whole, terms_.constant(1), bytes)};
}

std::optional<IndexWalk::Place> IndexWalk::placeInConstantList(const clang::ArraySubscriptExpr& element) const {
  const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(element.getBase()->IgnoreParenImpCasts());
  if (name == nullptr || !isShortConstantList(name->getType())) return std::nullopt;
  const auto list = path_.variables.find(name->getDecl());
  const auto index = element.getIdx()->getIntegerConstantExpr(context_);
  if (list == path_.variables.end() || !index || index->uge(list->second.lanes.size())) return std::nullopt;
  return Place{.variable = name->getDecl(), .lanes = {static_cast<std::uint32_t>(index->getZExtValue())}};
}

IndexWalk::Place IndexWalk::placeOf(const clang::Expr* expression) {
  expression = expression->IgnoreParens();
  if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(expression)) {
    const auto array = localArrays_.find(name->getDecl());
    if (array != localArrays_.end()) return {.address = {{terms_.constant(0)}, array->second}};
    return {.variable = name->getDecl()};
  }
  if (const auto* element = llvm::dyn_cast<clang::ArraySubscriptExpr>(expression)) {
    if (const std::optional<Place> entry = placeInConstantList(*element)) return *entry;
    const clang::Expr* whole = element->getBase();
    const Value base = whole->isLValue() ? placeOf(whole).address : valueOf(whole);
    const auto bytes = static_cast<double>(sizeOfType(element->getType()));
    return {.address = advanced(base, valueOf(element->getIdx()).lane(), bytes)};
  }
  if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(expression)) return placeOfMember(*member);
  if (const auto* part = llvm::dyn_cast<clang::ExtVectorElementExpr>(expression)) {
    Place place = part->isArrow() ? Place{.address = valueOf(part->getBase())} : placeOf(part->getBase());
    if (!place.lanes.empty()) return {.address = place.address};
    part->getEncodedElementAccess(place.lanes);
    const auto laneBytes = static_cast<double>(sizeOfType(scalarTypeOf(part->getType())));
    place.address = advanced(place.address, terms_.constant(*llvm::min_element(place.lanes)), laneBytes);
    return place;
  }
  const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(expression);
  if (unary != nullptr && unary->getOpcode() == clang::UO_Deref) return {.address = valueOf(unary->getSubExpr())};
  // A vector literal is an lvalue too. It gets a variable with no name.
  const Value value = valueOf(expression);
  path_.variables[&function_] = value;
  return {.variable = &function_};
}

void IndexWalk::lose(const Value& address) {
  if (address.memory >= 0 && !llvm::is_contained(model_.lost, address.memory)) model_.lost.push_back(address.memory);
}

void IndexWalk::touch(const Value& address, std::size_t bytes, bool reads, bool writes) {
  if (address.memory < 0 || path_.ended) return;
  const TermId offset = address.lane() != kNoTerm ? address.lane() : terms_.newVariable(IndexOp::Data, kWild);
  const IndexedAccess access{address.memory, offset, bytes, writes, reads, path_.conditions, loops_};
  if (!llvm::is_contained(model_.accesses, access)) model_.accesses.push_back(access);
}

IndexWalk::Value IndexWalk::load(const Place& place, clang::QualType type) {
  if (place.variable != nullptr) {
    const auto known = path_.variables.find(place.variable);
    const auto* outer = llvm::dyn_cast<clang::VarDecl>(place.variable);
    const bool isConstant = outer != nullptr && outer->hasGlobalStorage() && outer->hasInit() && type->isScalarType();
    if (known == path_.variables.end()) return isConstant ? valueOf(outer->getInit()) : Value{};
    if (place.lanes.empty()) return known->second;
    Value picked;
    for (const std::uint32_t lane : place.lanes) picked.lanes.push_back(known->second.lane(lane));
    return picked;
  }
  const int memory = place.address.memory;
  if (memory < 0) return {};
  const Argument* argument = memory < std::ssize(kernel_.arguments) ? &kernel_.arguments[memory] : nullptr;
  const bool isByValue = argument != nullptr && argument->kind == ArgumentKind::Value;
  if (!isByValue) touch(place.address, sizeOfType(type), true, false);

  // A size may be passed by pointer, or as one of a few numbers in a buffer.
  const std::optional<double> offset = terms_.constantOf(place.address.lane());
  const bool holdsSettings = argument != nullptr && argument->kind == ArgumentKind::Buffer &&
                             !argument->usage.written && !argument->usage.indexedById;
  if (offset && (isByValue || holdsSettings)) {
    if (type->isRecordType()) return place.address;
    Value numbers;
    for (std::size_t i = 0; i < laneCountOf(type); ++i) {
      const auto laneOffset = static_cast<double>(i * sizeOfType(scalarTypeOf(type)));
      numbers.lanes.push_back(terms_.leaf(IndexOp::Argument, memory, *offset + laneOffset));
    }
    return numbers;
  }
  const auto [entry, isNew] = loaded_.try_emplace({memory, place.address.lane(), type.getTypePtr()});
  if (isNew || place.address.lane() == kNoTerm) entry->second = unknownOf(type);
  return entry->second;
}

void IndexWalk::store(const Place& place, clang::QualType type, const Value& value) {
  const auto known = path_.variables.find(place.variable);
  if (known == path_.variables.end()) {
    const bool isByValue = place.address.memory >= 0 && place.address.memory < std::ssize(kernel_.arguments) &&
                           kernel_.arguments[place.address.memory].kind == ArgumentKind::Value;
    if (!isByValue) touch(place.address, sizeOfType(type), false, true);
    if (type->isPointerType()) lose(value);
    return;
  }
  Value& variable = known->second;
  if (place.lanes.empty()) {
    variable = value;
    return;
  }
  variable.lanes.resize(laneCountOf(place.variable->getType()), variable.lane());
  for (std::size_t i = 0; i < place.lanes.size(); ++i) {
    if (place.lanes[i] < variable.lanes.size()) variable.lanes[place.lanes[i]] = value.lane(i);
  }
}

}  // namespace kiln
