#include "core/analysis/usage.h"

#include <clang/AST/Expr.h>
#include <clang/AST/Stmt.h>

#include <map>

#include "core/analysis/trace.h"
#include "core/analysis/types.h"
#include "core/model/text.h"

namespace kiln {
namespace {

using llvm::dyn_cast;

enum class Access { Read, Write, Both };

bool namesBlue(llvm::StringRef name) {
  const std::string word = lowered(name);
  return word == "b" || word == "z" || word == "s2" || word == "ib" || word.find("blue") != std::string::npos;
}

bool mentionsBlue(const clang::Stmt* node) {
  if (const auto* lane = dyn_cast<clang::ExtVectorElementExpr>(node)) return namesBlue(lane->getAccessor().getName());
  if (const auto* member = dyn_cast<clang::MemberExpr>(node)) return namesBlue(member->getMemberDecl()->getName());
  if (const auto* name = dyn_cast<clang::DeclRefExpr>(node)) return namesBlue(name->getDecl()->getNameAsString());
  return llvm::any_of(node->children(),
                      [](const clang::Stmt* child) { return child != nullptr && mentionsBlue(child); });
}

// Statements are visited once, in order, and both sides of a branch are taken.
class BodyWalk {
public:
  BodyWalk(const clang::FunctionDecl& function, Kernel& kernel)
      : context_(function.getASTContext()), kernel_(kernel), unpacked_(kernel.arguments.size()) {
    for (int i = 0; i < static_cast<int>(kernel.arguments.size()); ++i) {
      const bool number = kernel.arguments[i].kind == ArgumentKind::Value;
      variables_[function.getParamDecl(i)] = number ? Trace{.factor = Stride{1, {i}}} : Trace{.memory = i};
    }
    walk(function.getBody());
  }

private:
  Usage& usageOf(int argument) { return kernel_.arguments.at(argument).usage; }

  void walk(const clang::Stmt* statement) {
    if (statement == nullptr) return;
    if (const auto* expression = dyn_cast<clang::Expr>(statement)) {
      valueOf(expression);
    } else if (const auto* declarations = dyn_cast<clang::DeclStmt>(statement)) {
      for (const clang::Decl* declaration : declarations->decls()) {
        if (const auto* variable = dyn_cast<clang::VarDecl>(declaration)) declare(*variable);
      }
    } else if (const auto* exit = dyn_cast<clang::ReturnStmt>(statement);
               exit != nullptr && exit->getRetValue() != nullptr) {
      const Trace value = valueOf(exit->getRetValue());
      returned_ = returned_ ? sumOf(*returned_, value) : value;
    } else {
      const auto* forLoop = dyn_cast<clang::ForStmt>(statement);
      const auto* whileLoop = dyn_cast<clang::WhileStmt>(statement);
      const clang::Stmt* condition = forLoop != nullptr     ? forLoop->getCond()
                                     : whileLoop != nullptr ? whileLoop->getCond()
                                                            : nullptr;
      for (const clang::Stmt* child : statement->children()) {
        inLoopCondition_ = child == condition;
        walk(child);
        inLoopCondition_ = false;
      }
    }
  }

  void declare(const clang::VarDecl& variable) {
    if (variable.getType().getAddressSpace() == clang::LangAS::opencl_local && kernel_.localArray.empty()) {
      for (const auto* array = context_.getAsConstantArrayType(variable.getType()); array != nullptr;
           array = context_.getAsConstantArrayType(array->getElementType())) {
        kernel_.localArray.insert(kernel_.localArray.begin(), array->getSize().getZExtValue());
      }
    }
    declaring_ = variable.getName();
    variables_[&variable] = variable.hasInit() ? valueOf(variable.getInit()) : Trace{};
    declaring_ = {};
  }

  Trace advanced(const Trace& pointer, const Trace& index, clang::QualType pointee) {
    const bool sized = !pointee.isNull() && !pointee->isIncompleteType();
    Trace result = sumOf(pointer, productOf(index, Trace::constant(sized ? context_.getTypeSize(pointee) / 8 : 1)));
    result.moved |= index.constantValue() != 0;
    return result;
  }

  void noteSteps(Usage& usage, const Trace& address) {
    const auto& [x, y, z] = address.ids;
    if (usage.pixelStride || (!x && !y)) return;
    usage.rowsFirst = x && y && isShorter(*y, *x);
    usage.pixelStride = usage.rowsFirst || !x ? y : x;
    if (x && y) usage.rowStride = usage.rowsFirst ? x : y;
  }

  void touch(const Trace& address, clang::QualType type, Access access, const Trace& stored = {}) {
    if (address.memory < 0) return;
    Usage& usage = usageOf(address.memory);
    usage.read |= access != Access::Write;
    usage.written |= access != Access::Read;
    usage.onlyFirst &= !address.moved;
    usage.indexedById |= address.varies;
    usage.packed |= stored.shifts == (Trace::kShift8 | Trace::kShift16);
    if (!usage.accessedAs && !type.isNull()) usage.accessedAs = elementOf(type, context_);
    noteSteps(usage, address);
  }

  struct Place {
    Trace address;
    clang::QualType type;  // of the whole element, where only a field or a lane of it is meant
    const clang::ValueDecl* variable = nullptr;
    std::optional<std::size_t> lane;
    bool part = false;
  };

  Place placeOf(const clang::Expr* expression) {
    expression = expression->IgnoreParens();
    if (const auto* name = dyn_cast<clang::DeclRefExpr>(expression)) return {.variable = name->getDecl()};
    if (const auto* item = dyn_cast<clang::ArraySubscriptExpr>(expression)) {
      const Trace base = valueOf(item->getBase());
      return {advanced(base, valueOf(item->getIdx()), item->getType()), item->getType()};
    }
    if (const auto* unary = dyn_cast<clang::UnaryOperator>(expression);
        unary != nullptr && unary->getOpcode() == clang::UO_Deref) {
      return {valueOf(unary->getSubExpr()), unary->getType()};
    }
    const auto* member = dyn_cast<clang::MemberExpr>(expression);
    const auto* lanes = dyn_cast<clang::ExtVectorElementExpr>(expression);
    if (member == nullptr && lanes == nullptr) return {.address = {.varies = mixOfChildren(expression).varies}};
    const clang::Expr* base = member != nullptr ? member->getBase() : lanes->getBase();
    Place place =
        base->getType()->isPointerType() ? Place{valueOf(base), base->getType()->getPointeeType()} : placeOf(base);
    place.part = true;
    if (lanes != nullptr && lanes->getNumElements() == 1) place.lane = laneOf(*lanes);
    return place;
  }

  static std::size_t laneOf(const clang::ExtVectorElementExpr& lanes) {
    llvm::SmallVector<std::uint32_t, 4> indices;
    lanes.getEncodedElementAccess(indices);
    return indices.front();
  }

  Trace load(const Place& place) {
    if (place.variable != nullptr) {
      const Trace& whole = variables_[place.variable];
      return place.lane ? whole.lane(*place.lane) : whole;
    }
    touch(place.address, place.type, Access::Read);
    const int memory = place.address.memory;
    if (memory < 0) return {.varies = place.address.varies};
    // A size may be passed by pointer.
    return {.factor = place.address.moved ? std::nullopt : std::optional(Stride{1, {memory}}), .loadedFrom = memory};
  }

  void store(const Place& place, const Trace& value) {
    if (place.variable == nullptr) return touch(place.address, place.type, Access::Write, value);
    Trace& variable = variables_[place.variable];
    if (place.lane) {
      variable.lanes.resize(std::max(variable.lanes.size(), *place.lane + 1));
      variable.lanes[*place.lane] = value.lane(0);
      variable.varies |= value.varies;
    } else {
      // The assignment may stand in a branch ("if (x < 0) x = 0;"), so what was known is not forgotten.
      variable = variable.isInformative() ? sumOf(value, variable) : value;
      if (variable.constantValue()) variable.factor.reset();
    }
  }

  Trace mixOfChildren(const clang::Stmt* node) {
    Trace mix;
    for (const clang::Stmt* child : node->children()) {
      if (const auto* expression = llvm::dyn_cast_or_null<clang::Expr>(child)) {
        mix = mixOf(mix, valueOf(expression));
      } else {
        walk(child);
      }
    }
    return mix;
  }

  Trace valueOf(const clang::Expr* expression) {
    expression = expression->IgnoreParens();
    if (llvm::isa<clang::IntegerLiteral, clang::UnaryExprOrTypeTraitExpr>(expression)) {
      const auto value = expression->getIntegerConstantExpr(context_);
      return value ? Trace::constant(static_cast<std::int64_t>(value->getLimitedValue())) : Trace{};
    }
    if (const auto* cast = dyn_cast<clang::CastExpr>(expression)) {
      if (cast->getCastKind() == clang::CK_ArrayToPointerDecay) return placeOf(cast->getSubExpr()).address;
      return valueOf(cast->getSubExpr());
    }
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(expression)) return binaryValue(*binary);
    if (const auto* unary = dyn_cast<clang::UnaryOperator>(expression)) return unaryValue(*unary);
    if (const auto* call = dyn_cast<clang::CallExpr>(expression)) return callValue(*call);
    if (const auto* choice = dyn_cast<clang::ConditionalOperator>(expression)) {
      valueOf(choice->getCond());
      return sumOf(valueOf(choice->getTrueExpr()), valueOf(choice->getFalseExpr()));
    }
    if (const auto* literal = dyn_cast<clang::CompoundLiteralExpr>(expression))
      return valueOf(literal->getInitializer());
    if (const auto* list = dyn_cast<clang::InitListExpr>(expression)) {
      Trace whole;
      std::vector<Trace> lanes;
      for (const clang::Expr* item : list->inits()) whole = mixOf(whole, lanes.emplace_back(valueOf(item)));
      if (list->getType()->isVectorType()) whole.lanes = lanes;
      return whole;
    }
    if (const auto* lanes = dyn_cast<clang::ExtVectorElementExpr>(expression); lanes != nullptr && !lanes->isArrow()) {
      const Trace whole = valueOf(lanes->getBase());
      return lanes->getNumElements() == 1 ? whole.lane(laneOf(*lanes)) : whole;
    }
    if (const auto* name = dyn_cast<clang::DeclRefExpr>(expression);
        name != nullptr && !variables_.contains(name->getDecl())) {
      clang::Expr::EvalResult constant;
      const bool known = name->getType()->isIntegerType() && name->EvaluateAsInt(constant, context_);
      return known ? Trace::constant(static_cast<std::int64_t>(constant.Val.getInt().getLimitedValue())) : Trace{};
    }
    return expression->isGLValue() ? load(placeOf(expression)) : mixOfChildren(expression);
  }

  Trace unaryValue(const clang::UnaryOperator& unary) {
    if (unary.getOpcode() == clang::UO_AddrOf) return placeOf(unary.getSubExpr()).address;
    if (unary.getOpcode() == clang::UO_Deref) return load(placeOf(&unary));
    if (!unary.isIncrementDecrementOp()) return valueOf(unary.getSubExpr());
    const Place place = placeOf(unary.getSubExpr());
    Trace value = load(place);
    value.moved = true;
    value.factor.reset();
    store(place, value);
    return value;
  }

  Trace binaryValue(const clang::BinaryOperator& binary) {
    Trace right = valueOf(binary.getRHS());
    if (!binary.isAssignmentOp()) return combine(binary, binary.getOpcode(), valueOf(binary.getLHS()), right);
    const Place place = placeOf(binary.getLHS());
    if (!binary.isCompoundAssignmentOp()) {
      store(place, right);
      return right;
    }
    Trace value =
        combine(binary, clang::BinaryOperator::getOpForCompoundAssignment(binary.getOpcode()), load(place), right);
    if (place.variable != nullptr && !place.part) variables_[place.variable] = {};
    store(place, value);
    return value;
  }

  Trace combine(const clang::BinaryOperator& binary, clang::BinaryOperatorKind kind, const Trace& left,
                const Trace& right) {
    const std::int64_t shift = right.constantValue().value_or(-1);
    switch (kind) {
      case clang::BO_Add:
      case clang::BO_Sub:
        if (binary.getLHS()->getType()->isPointerType())
          return advanced(left, right, binary.getLHS()->getType()->getPointeeType());
        if (binary.getType()->isPointerType()) return advanced(right, left, binary.getType()->getPointeeType());
        for (const int argument : left.varies    ? right.arguments()
                                  : right.varies ? left.arguments()
                                                 : std::vector<int>{}) {
          usageOf(argument).addedToId = true;
        }
        return sumOf(left, right);
      case clang::BO_Mul: return productOf(left, right);
      case clang::BO_Shl:
        if (shift == 16 && mentionsBlue(binary.getLHS())) kernel_.blueHigh = true;
        return shift >= 0 && shift < 32 ? productOf(left, Trace::constant(std::int64_t{1} << shift))
                                        : mixOf(left, right);
      case clang::BO_Shr:
        if (left.loadedFrom >= 0 && (shift == 8 || shift == 16)) noteUnpacking(left.loadedFrom, shift);
        return mixOf(left, right);
      case clang::BO_Div:
      case clang::BO_Rem:
        for (const int argument : right.arguments()) usageOf(argument).divisor = true;
        return kind == clang::BO_Rem ? sumOf(left, {}) : mixOf(left, right);
      case clang::BO_Comma: return right;
      default: break;
    }
    if (binary.isComparisonOp()) {
      noteComparison(left, right);
      noteComparison(right, left);
    }
    return mixOf(left, right);
  }

  void noteUnpacking(int argument, std::int64_t shift) {
    unpacked_.at(argument) |= shift == 8 ? Trace::kShift8 : Trace::kShift16;
    usageOf(argument).packed |= unpacked_[argument] == (Trace::kShift8 | Trace::kShift16);
    kernel_.blueHigh |= shift == 16 && namesBlue(declaring_);
  }

  void noteComparison(const Trace& index, const Trace& bound) {
    for (const int argument : bound.arguments()) {
      usageOf(argument).boundsLoop |= inLoopCondition_;
      for (unsigned d = 0; d < index.ids.size(); ++d) usageOf(argument).comparedWithIds |= index.ids[d] ? 1U << d : 0;
    }
  }

  Trace callValue(const clang::CallExpr& call) {
    std::vector<Trace> arguments;
    for (const clang::Expr* argument : call.arguments()) arguments.push_back(valueOf(argument));
    const clang::FunctionDecl* callee = call.getDirectCallee();
    if (callee == nullptr) return {};
    const clang::FunctionDecl* definition = callee->getDefinition();
    return definition != nullptr ? follow(*definition, arguments)
                                 : builtInValue(call, callee->getNameAsString(), arguments);
  }

  Trace follow(const clang::FunctionDecl& function, const std::vector<Trace>& arguments) {
    // A helper is followed afresh for its first calls, and after that only where it is given memory.
    constexpr int kFreeCalls = 4;
    constexpr int kMostCalls = 200;
    constexpr int kMostDepth = 24;
    const bool memory = llvm::any_of(arguments, [](const Trace& argument) { return argument.memory >= 0; });
    auto& [calls, lastResult] = followed_[&function];
    if (++calls > (memory ? kMostCalls : kFreeCalls) || depth_ >= kMostDepth) {
      Trace result = lastResult;
      for (const Trace& argument : arguments) result.varies |= argument.varies;
      return result;
    }
    for (unsigned i = 0; i < std::min<std::size_t>(function.getNumParams(), arguments.size()); ++i) {
      variables_[function.getParamDecl(i)] = arguments[i];
    }
    std::optional<Trace> outer = std::exchange(returned_, std::nullopt);
    ++depth_;
    walk(function.getBody());
    --depth_;
    return lastResult = std::exchange(returned_, std::move(outer)).value_or(Trace{});
  }

  Trace idValue(const std::string& name, const Trace& dimension) {
    const auto index = static_cast<int>(std::clamp<std::int64_t>(dimension.constantValue().value_or(0), 0, 2));
    if (!name.ends_with("_id")) return {.factor = Stride{.unknownFactor = true}};
    kernel_.dimensions = std::max(kernel_.dimensions, index + 1);
    return Trace::id(index);
  }

  Trace imageValue(const clang::CallExpr& call, const std::string& name, const std::vector<Trace>& arguments) {
    if (arguments.size() < 2 || arguments[0].memory < 0) return {};
    const bool writes = name.starts_with("write");
    const Trace& at = writes ? arguments[1] : arguments.back();
    touch({.varies = at.varies, .memory = arguments[0].memory, .moved = true},
          writes ? call.getArg(call.getNumArgs() - 1)->getType() : call.getType(),
          writes ? Access::Write : Access::Read);
    const auto follows = [&](int lane, int id) { return at.lane(lane).ids[id] && !at.lane(lane).ids[1 - id]; };
    usageOf(arguments[0].memory).rowsFirst |= follows(0, 1) && follows(1, 0);
    return {};
  }

  // vloadN(offset, p) and vstoreN(value, offset, p), with their _half forms.
  Trace vectorValue(const clang::CallExpr& call, bool writes, const std::vector<Trace>& arguments) {
    const auto* vector = (writes ? call.getArg(0)->getType() : call.getType())->getAs<clang::VectorType>();
    const Trace lanes = Trace::constant(vector != nullptr ? vector->getNumElements() : 1);
    const clang::QualType pointee = call.getArg(call.getNumArgs() - 1)->getType()->getPointeeType();
    Trace address = advanced(arguments.back(), productOf(arguments[arguments.size() - 2], lanes), pointee);
    address.moved = true;
    touch(address, pointee, writes ? Access::Write : Access::Read);
    return {};
  }

  Trace builtInValue(const clang::CallExpr& call, const std::string& name, const std::vector<Trace>& arguments) {
    if (name == "get_global_linear_id") return Trace::id(0);
    if (arguments.empty() || name.starts_with("get_image_")) return {};
    if (name.starts_with("get_")) return idValue(name, arguments[0]);
    if (name.starts_with("read_image") || name.starts_with("write_image")) return imageValue(call, name, arguments);
    if (arguments.size() >= 2 && (name.starts_with("vload") || name.starts_with("vstore"))) {
      return vectorValue(call, name.starts_with("vstore"), arguments);
    }
    if (name.starts_with("convert_") || name == "abs" || name == "floor" || name == "round") return arguments[0];
    if (name == "clamp") return sumOf(arguments[0], {});
    if (arguments.size() == 2 && (name == "min" || name == "max")) return sumOf(arguments[0], arguments[1]);
    if (arguments.size() == 2 && name == "mul24") return productOf(arguments[0], arguments[1]);
    if (arguments.size() == 3 && name == "mad24") return sumOf(productOf(arguments[0], arguments[1]), arguments[2]);
    Trace mix;
    for (unsigned i = 0; i < arguments.size(); ++i) {
      mix = mixOf(mix, arguments[i]);
      const clang::QualType pointee = call.getArg(i)->getType()->getPointeeType();
      if (pointee.isNull()) continue;
      Trace address = arguments[i];
      address.moved |= name.starts_with("async");
      touch(address, pointee,
            pointee.isConstQualified() ? Access::Read
            : name.starts_with("atom") ? Access::Both
                                       : Access::Write);
    }
    return mix;
  }

  const clang::ASTContext& context_;
  Kernel& kernel_;
  std::map<const clang::ValueDecl*, Trace> variables_;
  std::map<const clang::FunctionDecl*, std::pair<int, Trace>> followed_;
  std::vector<unsigned> unpacked_;
  std::optional<Trace> returned_;
  llvm::StringRef declaring_;
  bool inLoopCondition_ = false;
  int depth_ = 0;
};

}  // namespace

void followBody(const clang::FunctionDecl& function, Kernel& kernel) { const BodyWalk walk(function, kernel); }

}  // namespace kiln
