// Expressions: names, members, operators and constants. A reference is a pointer, and is followed wherever it is used.
#include <clang/AST/ASTContext.h>
#include <clang/Lex/Lexer.h>
#include <fmt/core.h>

#include "core/code/cuda/function_writer.h"
#include "core/code/cuda/indices.h"
#include "core/code/cuda/words.h"

namespace kiln::cuda {
namespace {

Level levelOf(const clang::BinaryOperator& binary) {
  if (binary.isAssignmentOp()) return Level::Assignment;
  if (binary.isMultiplicativeOp()) return Level::Product;
  if (binary.isAdditiveOp()) return Level::Sum;
  if (binary.isShiftOp()) return Level::Shift;
  if (binary.isRelationalOp()) return Level::Order;
  if (binary.isEqualityOp()) return Level::Equality;
  static const std::map<clang::BinaryOperatorKind, Level> kOthers{{clang::BO_And, Level::BitAnd},
                                                                  {clang::BO_Xor, Level::BitXor},
                                                                  {clang::BO_Or, Level::BitOr},
                                                                  {clang::BO_LAnd, Level::And},
                                                                  {clang::BO_LOr, Level::Or}};
  return kOthers.contains(binary.getOpcode()) ? kOthers.at(binary.getOpcode()) : Level::Comma;
}

// The user's macro of which `node` is one whole use; empty if there is none.
std::string macroBehind(const clang::Expr* node, const clang::ASTContext& context, const Text& text) {
  const clang::SourceManager& sources = context.getSourceManager();
  clang::SourceLocation first;
  clang::SourceLocation last;
  const bool isWholeUse =
      node->getBeginLoc().isMacroID() && node->getEndLoc().isMacroID() &&
      clang::Lexer::isAtStartOfMacroExpansion(node->getBeginLoc(), sources, context.getLangOpts(), &first) &&
      clang::Lexer::isAtEndOfMacroExpansion(node->getEndLoc(), sources, context.getLangOpts(), &last) && first == last;
  if (!isWholeUse) return "";
  const std::string name =
      clang::Lexer::getSourceText(clang::CharSourceRange::getTokenRange(first), sources, context.getLangOpts()).str();
  return text.macroValues.contains(name) && !isReserved(name) ? name : "";
}

bool isAlwaysConstant(const clang::Expr* node) {
  const auto* call = dyn_cast<clang::CallExpr>(node);
  const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
  return isa<clang::IntegerLiteral, clang::FloatingLiteral, clang::CharacterLiteral, clang::CXXBoolLiteralExpr,
             clang::UnaryExprOrTypeTraitExpr, clang::TypeTraitExpr, clang::SizeOfPackExpr, clang::CXXNoexceptExpr,
             clang::OffsetOfExpr>(node) ||
         (callee != nullptr && (callee->isConstexpr() || callee->getBuiltinID() != 0));
}

}  // namespace

Fragment FunctionWriter::refused(const clang::Expr* node, const std::string& what) {
  siteOf(node).refuse(what);
  return {"0"};
}

std::optional<Fragment> FunctionWriter::constant(const clang::Expr* node) {
  if (!node->getType()->isArithmeticType() && !node->getType()->isEnumeralType()) return std::nullopt;
  const std::string macro = isa<clang::ImplicitCastExpr>(node) ? "" : macroBehind(node, context_, output_.text);
  clang::Expr::EvalResult result;
  if ((macro.empty() && !isAlwaysConstant(node)) || !node->EvaluateAsRValue(result, context_) || result.HasSideEffects)
    return std::nullopt;
  const std::string value = output_.literal(result.Val, node->getType(), siteOf(node));
  return Fragment::simple(macro.empty() ? value : output_.define(macro, value, site()));
}

Fragment FunctionWriter::self() {
  const clang::QualType type = llvm::cast<clang::CXXMethodDecl>(function_).getFunctionObjectParameterType();
  const bool isBeingMade = isa<clang::CXXConstructorDecl>(function_);
  if (isEmptyClass(type) && !isBeingMade) return Fragment::simple(output_.zeroOf(type, site()));
  return isBeingMade || copiesItsObject(function_) ? Fragment{"self"} : Fragment{"self"}.target();
}

Fragment FunctionWriter::variable(const clang::VarDecl& variable) {
  if (const std::optional<std::string> index = patternOf(variable)) {
    const std::string lanes = fmt::format("{0}(0), {0}(1), {0}(2)", *index);
    const std::string type = output_.typeName(variable.getType(), site());
    return {"(" + type + ")" + (lanesOf(variable.getType()) > 0 ? "(" + lanes + ")" : "{" + lanes + "}"),
            Level::Prefix};
  }
  if (const clang::FieldDecl* capture = Variants::captureOf(&variable, variant_)) {
    const Fragment held = self().member(Output::memberName(*capture));
    return capture->getType()->isReferenceType() ? held.target() : held;
  }
  const Home home = variants_.homeOf(variable);
  // A lambda may read the constants of its function without capturing them.
  if (home == Home::Constant || (home == Home::Private && variable.getDeclContext() != &function_))
    return {output_.constantNamed(variable, site())};
  if (home == Home::Host) site().refuse("'" + variable.getNameAsString() + "', which is a variable of the host's,");
  const bool isInMemory =
      home == Home::Device || home == Home::DynamicShared || (home == Home::Shared && !isKernel(function_));
  const Fragment name{nameOf(variable)};
  return isLent(variable) || (isInMemory && !variable.getType()->isArrayType()) ? name.target() : name;
}

Fragment FunctionWriter::named(const clang::ValueDecl& declared, const clang::Expr& name) {
  if (const auto* choice = dyn_cast<clang::EnumConstantDecl>(&declared))
    return {output_.define(choice->getNameAsString(),
                           output_.literal(clang::APValue(choice->getInitVal()), name.getType(), site()), site())};
  const auto* binding = dyn_cast<clang::BindingDecl>(&declared);
  if (binding != nullptr && binding->getBinding() != nullptr && binding->getHoldingVar() == nullptr)
    return code(binding->getBinding());
  return refused(&name, isa<clang::FunctionDecl>(&declared) ? "a function pointer that is kept in a variable"
                                                            : "this use of '" + declared.getNameAsString() + "'");
}

Fragment FunctionWriter::member(const clang::MemberExpr& member) {
  const auto* field = dyn_cast<clang::FieldDecl>(member.getMemberDecl());
  if (field == nullptr) return named(*member.getMemberDecl(), member);
  const Fragment object = member.isArrow() ? code(member.getBase()).target() : code(member.getBase());
  const Fragment held = object.member(Output::memberName(*field));
  return field->getType()->isReferenceType() ? held.target() : held;
}

// The address of a copy. That of a compound literal would be in no address space.
Fragment FunctionWriter::temporaryWith(const clang::Expr* value) {
  const clang::QualType type = assignable(value->getType(), context_);
  if (type->isArrayType()) return refused(value, "a temporary array");
  const std::string name = freshLocal("held");
  temporaries_.push_back(output_.declareStored(type, name, variants_.ofValue(value, variant_), siteOf(value)));
  return {fmt::format("({0} = {1}, &{0})", name, code(value).asArgument())};
}

Fragment FunctionWriter::addressOfMember(const clang::MemberExpr& part) {
  const clang::Expr* base = part.getBase();
  const auto* field = llvm::cast<clang::FieldDecl>(part.getMemberDecl());
  const Fragment object = part.isArrow() ? code(base) : address(base);
  if (field->getType()->isReferenceType()) return object.target().member(Output::memberName(*field));
  if (patternOf(*field->getParent()) != "vector") return object.target().member(Output::memberName(*field)).address();
  // A vector's lane has no address in OpenCL.
  const std::string pointer =
      output_.declare(context_.getPointerType(part.getType()), "", variants_.ofPlace(&part, variant_), site());
  return {fmt::format("{} + {}", object.after("(" + pointer + ")").text, field->getFieldIndex()), Level::Sum};
}

Fragment FunctionWriter::address(const clang::Expr* place) {
  const clang::Expr* plain = bare(place);
  if (done_.contains(plain)) return done_.at(plain).address();
  if (const auto* temporary = dyn_cast<clang::MaterializeTemporaryExpr>(plain))
    return temporaryWith(temporary->getSubExpr());
  if (const auto* choice = dyn_cast<clang::ConditionalOperator>(plain); choice != nullptr && plain->isGLValue())
    return {fmt::format("{} ? {} : {}", condition(choice->getCond()).at(Level::Or),
                        address(choice->getTrueExpr()).asArgument(), address(choice->getFalseExpr()).at(Level::Choice)),
            Level::Choice};
  const auto* step = dyn_cast<clang::UnaryOperator>(plain);
  const clang::Expr* changed = step != nullptr && step->isPrefix() ? step->getSubExpr() : nullptr;
  if (const auto sides = sidesOfAssignment(plain)) changed = sides->first;
  if (changed != nullptr && changed->HasSideEffects(context_, false))
    return refused(plain, "an assignment whose result is used as a place");
  if (changed != nullptr) return {code(plain).text + ", " + address(changed).asArgument(), Level::Comma};

  const clang::VarDecl* whole = variableOf(plain);
  const std::optional<Call> made = callOf(plain);
  const bool isOnlyAValue =
      !plain->isGLValue() || (made && made->callee != nullptr && !returnsPlace(*made->callee)) ||
      !foldedIndexOf(plain).empty() ||
      (whole != nullptr &&
       (patternOf(*whole) || (variants_.homeOf(*whole) == Home::Constant && whole->getType()->isScalarType())));
  if (isOnlyAValue) return temporaryWith(plain);
  if (const auto* part = dyn_cast<clang::MemberExpr>(plain); part != nullptr && whole == nullptr)
    return addressOfMember(*part);
  const bool isOwnBool = whole != nullptr && plain->getType()->isBooleanType() &&
                         variants_.homeOf(*whole) == Home::Private && !isLent(*whole);
  return isOwnBool ? code(plain).address().after("(uchar*)") : code(plain).address();
}

Fragment FunctionWriter::writable(const clang::Expr* place) {
  const Levels levels = variants_.ofPlace(place, variant_);
  if (!levels.empty() && levels[0] == Space::Constant) siteOf(place).refuse("a write to constant memory");
  const clang::Expr* plain = bare(place);
  const auto* step = dyn_cast<clang::UnaryOperator>(plain);
  const bool isNoPlaceInC =
      isa<clang::ConditionalOperator>(plain) || sidesOfAssignment(plain) || (step != nullptr && step->isPrefix());
  return isNoPlaceInC ? address(plain).target() : code(place);
}

Fragment FunctionWriter::unary(const clang::UnaryOperator& unary) {
  const clang::Expr* operand = unary.getSubExpr();
  const std::string sign = clang::UnaryOperator::getOpcodeStr(unary.getOpcode()).str();
  if (unary.isPostfix()) return {writable(operand).at(Level::Postfix) + sign};
  if (unary.isPrefix()) return writable(operand).after(sign);
  if (unary.getOpcode() == clang::UO_LNot) return condition(operand).after(sign);
  if (unary.getOpcode() == clang::UO_Deref) return code(operand).target();
  if (unary.getOpcode() == clang::UO_Extension) return code(operand);
  if (unary.getOpcode() != clang::UO_AddrOf) return code(operand).after(sign);
  const std::optional<Call> made = callOf(bare(operand));
  if (made && made->callee != nullptr && !returnsPlace(*made->callee))
    return refused(&unary, "the address of a constant that a function returns by reference");
  return address(operand);
}

// A bool in memory is a uchar, which would keep any number.
Fragment FunctionWriter::changedBool(const clang::BinaryOperator& change) {
  if (change.getLHS()->HasSideEffects(context_, false))
    return refused(&change, "a compound assignment to a bool whose place has side effects");
  const std::string sign = change.getOpcodeStr().drop_back().str();
  return {fmt::format("{0} = ({0} {1} {2}) != 0", writable(change.getLHS()).at(Level::Prefix), sign,
                      code(change.getRHS()).at(Level::Prefix)),
          Level::Assignment};
}

Fragment FunctionWriter::binary(const clang::BinaryOperator& binary) {
  const Level level = levelOf(binary);
  const std::string sign = binary.getOpcodeStr().str();
  if (binary.isPtrMemOp() || binary.getOpcode() == clang::BO_Cmp) return refused(&binary, "the operator " + sign);
  if (binary.isCompoundAssignmentOp() && binary.getType()->isBooleanType()) return changedBool(binary);
  if (binary.isAssignmentOp())
    return {
        fmt::format("{} {} {}", writable(binary.getLHS()).at(Level::Prefix), sign, code(binary.getRHS()).asArgument()),
        level};
  const auto operand = [&](const clang::Expr* side) { return binary.isLogicalOp() ? condition(side) : code(side); };
  const std::string left = operand(binary.getLHS()).at(level);
  const std::string right = operand(binary.getRHS()).at(static_cast<Level>(static_cast<int>(level) + 1));
  return {fmt::format("{}{}{} {}", left, binary.isCommaOp() ? "" : " ", sign, right), level};
}

// A whole number or a pointer is its own test.
Fragment FunctionWriter::condition(const clang::Expr* node) {
  const auto* cast = dyn_cast<clang::ImplicitCastExpr>(bare(node));
  const bool isOwnTest = cast != nullptr && (cast->getCastKind() == clang::CK_IntegralToBoolean ||
                                             cast->getCastKind() == clang::CK_PointerToBoolean);
  return code(isOwnTest && !done_.contains(cast) ? cast->getSubExpr() : node);
}

Fragment FunctionWriter::codeOfBare(const clang::Expr* node) {
  if (const std::optional<Fragment> value = constant(node)) return *value;
  if (const auto* cast = dyn_cast<clang::CastExpr>(node)) return conversion(*cast);
  // CUDA's indices have 32 bits, and their arithmetic wraps there.
  if (const std::string index = foldedIndexOf(node); !index.empty()) return Fragment{index}.after("(uint)");
  if (const std::optional<Call> made = callOf(node)) return call(node, *made);
  if (const auto* made = dyn_cast<clang::CXXConstructExpr>(node)) return constructed(*made);
  if (const clang::VarDecl* own = variableOf(node)) return variable(*own);
  if (const auto* name = dyn_cast<clang::DeclRefExpr>(node)) return named(*name->getDecl(), *name);
  if (const auto* part = dyn_cast<clang::MemberExpr>(node)) return member(*part);
  if (const auto* one = dyn_cast<clang::UnaryOperator>(node)) return unary(*one);
  if (const auto* two = dyn_cast<clang::BinaryOperator>(node)) return binary(*two);
  if (const auto sides = sidesOfAssignment(node))
    return {writable(sides->first).at(Level::Prefix) + " = " + code(sides->second).asArgument(), Level::Assignment};
  if (const auto* item = dyn_cast<clang::ArraySubscriptExpr>(node))
    return {code(item->getBase()).at(Level::Postfix) + "[" + code(item->getIdx()).text + "]"};
  if (const auto* choice = dyn_cast<clang::ConditionalOperator>(node))
    return {fmt::format("{} ? {} : {}", condition(choice->getCond()).at(Level::Or),
                        code(choice->getTrueExpr()).asArgument(), code(choice->getFalseExpr()).at(Level::Choice)),
            Level::Choice};
  return codeOfRareNode(node);
}

Fragment FunctionWriter::codeOfRareNode(const clang::Expr* node) {
  if (const auto* temporary = dyn_cast<clang::MaterializeTemporaryExpr>(node)) return code(temporary->getSubExpr());
  if (const auto* literal = dyn_cast<clang::CompoundLiteralExpr>(node)) return code(literal->getInitializer());
  if (const auto* shared = dyn_cast<clang::OpaqueValueExpr>(node);
      shared != nullptr && shared->getSourceExpr() != nullptr)
    return code(shared->getSourceExpr());
  if (isa<clang::InitListExpr, clang::LambdaExpr, clang::CXXParenListInitExpr>(node)) return aggregate(node, false);
  if (const auto* list = dyn_cast<clang::CXXStdInitializerListExpr>(node)) return initializerList(*list);
  if (isa<clang::CXXInheritedCtorInitExpr>(node)) return refused(node, "a constructor that is inherited with 'using'");
  if (isa<clang::ArrayInitIndexExpr>(node)) return {copyIndex_};
  if (isa<clang::CXXNullPtrLiteralExpr, clang::GNUNullExpr>(node)) return {"0"};
  if (isa<clang::CXXScalarValueInitExpr, clang::ImplicitValueInitExpr>(node))
    return Fragment::simple(node->getType()->isVoidType()
                                ? "(void)0"
                                : output_.zeroOf(context_.getBaseElementType(node->getType()), site()));
  if (isa<clang::CXXThisExpr>(node)) {
    const clang::FieldDecl* capture = Variants::captureOf(nullptr, variant_);
    if (capture == nullptr) return self().address();
    const Fragment held = self().member(Output::memberName(*capture));
    return capture->getType()->isPointerType() ? held : held.address();
  }
  if (const auto* name = dyn_cast<clang::PredefinedExpr>(node)) node = name->getFunctionName();
  if (const auto* words = dyn_cast<clang::StringLiteral>(node)) {
    std::string text;
    llvm::raw_string_ostream stream(text);
    words->outputString(stream);
    return {text};
  }
  if (isa<clang::CXXNewExpr, clang::CXXDeleteExpr>(node)) return refused(node, "new and delete");
  return refused(node, std::string("this kind of expression (") + node->getStmtClassName() + ")");
}

Fragment FunctionWriter::code(const clang::Expr* node) {
  const clang::Expr* plain = bare(node);
  if (done_.contains(plain)) return done_.at(plain);
  const auto* brackets = dyn_cast<clang::ParenExpr>(node);
  if (brackets == nullptr) return codeOfBare(plain);
  if (const std::optional<Fragment> value = constant(node)) return *value;
  // The user's brackets stay, since they are there to be read.
  const Fragment inner = code(brackets->getSubExpr());
  return inner.level < Level::Prefix ? Fragment{"(" + inner.text + ")"} : inner;
}

}  // namespace kiln::cuda
