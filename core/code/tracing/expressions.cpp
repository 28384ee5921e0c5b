// BodyTracer: calls, and accesses to memory.
#include <fmt/core.h>

#include "core/code/analysis/clang_versions.h"
#include "core/code/analysis/types.h"
#include "core/code/tracing/body_tracer.h"
#include "core/code/tracing/statement_kinds.h"

namespace kiln {
namespace {

bool dependsOnGroup(llvm::StringRef builtIn) {
  return builtIn.contains("group") || builtIn.contains("_local_") || builtIn == "barrier";
}

// Where only some lanes of a vector are meant, the site gets just the bytes from the first of them to the last.
void narrowToLanes(const clang::Expr* place, const clang::Expr* part, const clang::ASTContext& context,
                   TraceSite& site) {
  const auto* lanes = llvm::dyn_cast<clang::ExtVectorElementExpr>(place->IgnoreParens());
  if (lanes == nullptr || lanes->getBase()->IgnoreParens() != part) return;
  llvm::SmallVector<std::uint32_t, 4> indices;
  lanes->getEncodedElementAccess(indices);
  const auto* vector = lanes->getType()->getAs<clang::VectorType>();
  const std::size_t laneBytes =
      bytesOf(vector != nullptr ? vector->getElementType() : lanes->getType(), context).value_or(1);
  const auto [first, last] = std::ranges::minmax(indices);
  site.offset = first * laneBytes;
  site.bytes = (last - first + 1) * laneBytes;
}

}  // namespace

AddressSpace addressSpaceOf(clang::QualType type) {
  switch (type.getAddressSpace()) {
    case clang::LangAS::opencl_global:
    case clang::LangAS::opencl_generic: return AddressSpace::Global;
    case clang::LangAS::opencl_local: return AddressSpace::Local;
    case clang::LangAS::opencl_constant: return AddressSpace::Constant;
    default: return AddressSpace::Private;
  }
}

std::string memoryNamedIn(const clang::Expr* place) {
  if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(place)) return name->getDecl()->getNameAsString();
  const auto* sum = llvm::dyn_cast<clang::BinaryOperator>(place);
  if (sum != nullptr && sum->getRHS()->getType()->isPointerType()) return memoryNamedIn(sum->getRHS());
  const auto* first = place->children().empty() ? nullptr : llvm::dyn_cast<clang::Expr>(*place->child_begin());
  return first != nullptr ? memoryNamedIn(first) : "";
}

void BodyTracer::visitExpression(const clang::Stmt* node) {
  if (node == nullptr || llvm::isa<clang::ConstantExpr, clang::UnaryExprOrTypeTraitExpr>(node)) return;
  if (!visited_.insert(node).second) return;
  if (const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(node)) {
    for (const clang::Decl* declaration : declarations->decls()) {
      // The value of a `constant` or static variable is the compiler's to work out.
      const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
      if (variable != nullptr && variable->hasLocalStorage()) visitExpression(variable->getInit());
    }
    return;
  }
  for (const clang::Stmt* child : node->children()) visitExpression(child);

  if (const auto* cast = llvm::dyn_cast<clang::ImplicitCastExpr>(node)) {
    if (cast->getCastKind() == clang::CK_LValueToRValue) visitAccess(*cast, cast->getSubExpr(), true, false);
  } else if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(node)) {
    if (unary->isIncrementDecrementOp()) visitAccess(*unary, unary->getSubExpr(), true, true);
  } else if (const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(node)) {
    if (binary->isAssignmentOp()) visitAccess(*binary, binary->getLHS(), binary->isCompoundAssignmentOp(), true);
  } else if (const auto* call = llvm::dyn_cast<clang::CallExpr>(node); call != nullptr && call->getDirectCallee()) {
    visitCall(*call, *call->getDirectCallee());
  }
}

void BodyTracer::visitAccess(const clang::Expr& whole, const clang::Expr* place, bool reads, bool writes) {
  const clang::Expr* part = addressablePart(place);
  const bool isPointer = !part->isLValue();
  if (isPointer && !part->getType()->isPointerType()) return;
  TraceSite site{.reads = reads, .writes = writes};
  narrowToLanes(place, part, context_, site);
  report(whole, {part, isPointer, isPointer ? part->getType()->getPointeeType() : part->getType()}, site);
}

void BodyTracer::visitCall(const clang::CallExpr& call, const clang::FunctionDecl& callee) {
  const llvm::StringRef name = callee.getName();
  const bool usesGroup = callee.hasBody() ? tables_.groupUsers.contains(callee.getDefinition()) : dependsOnGroup(name);
  if (usesGroup) tables_.groupUsers.insert(&function_);
  if (isConditionCall(&call)) {
    const std::uint32_t site = addSite({SiteKind::ConditionMet}, call.getBeginLoc());
    return text_.insertBefore(call.getRParenLoc(), fmt::format(", kiln, {}", site));
  }
  if (!callee.hasBody()) return visitBuiltIn(call, name);

  // As the last argument, the report comes after the others have been worked out.
  std::string run = "kiln";
  if (const auto known = tables_.functions.find(callee.getDefinition()); known != tables_.functions.end())
    run = reportOf(addSite({.kind = SiteKind::Call, .subject = known->second}, call.getBeginLoc()));
  text_.insertBefore(call.getRParenLoc(), (call.getNumArgs() > 0 ? ", " : "") + run);
  if (isOpenClKernel(callee)) text_.replace(call.getCallee(), calledCopyOf(callee));
  // What the translation of CUDA makes of atomicAdd and its kin counts as one access, on the user's line.
  if (aim_ == TraceAim::Costs && name.starts_with("kiln_atomic_")) visitBuiltIn(call, "atomic_add");
}

void BodyTracer::visitBuiltIn(const clang::CallExpr& call, llvm::StringRef name) {
  const auto targetOf = [](const clang::Expr* argument) {
    const clang::Expr* pointer = pointerAsWritten(argument);
    return Target{pointer, true, pointer->getType()->getPointeeType()};
  };
  const auto isPointer = [](const clang::Expr* argument) { return argument->getType()->isPointerType(); };
  if (name.starts_with("vload") || name.starts_with("vstore")) {
    const VectorAccess access = vectorAccessOf(call, name);
    Target target = targetOf(access.pointer);
    target.lanes = access.lanes;
    target.index = access.index;
    target.stride = access.stride;
    report(call, target, {.reads = name.starts_with("vload"), .writes = name.starts_with("vstore")});
  } else if (isAtomicBuiltIn(name) && call.getNumArgs() > 0 && isPointer(call.getArg(0))) {
    const bool writes = !name.starts_with("atomic_load");
    report(call, targetOf(call.getArg(0)), {.reads = true, .writes = writes, .isAtomic = writes});
  } else if (givesResultByPointer(name)) {
    report(call, targetOf(call.getArg(call.getNumArgs() - 1)), {.writes = true});
  } else if (name.starts_with("async_work_group_")) {
    tables_.made.untraced.push_back(placeOf(call.getBeginLoc()));
  } else if (aim_ == TraceAim::Values && index_ >= 0 && name.ends_with("barrier") && !name.starts_with("sub_")) {
    reportLocalContents(call);
  } else if (aim_ == TraceAim::Values && name.starts_with("write_image")) {
    reportImageStore(call);
  }
}

// `whole` is the expression that makes the access.
void BodyTracer::report(const clang::Expr& whole, const Target& target, TraceSite site) {
  site.space = addressSpaceOf(target.type);
  site.memory = memoryNamedIn(target.node);
  if (site.bytes == 0) site.bytes = target.lanes * bytesOf(target.type, context_).value_or(1);
  const bool isShared = site.space == AddressSpace::Global || site.space == AddressSpace::Local;
  if (aim_ == TraceAim::Costs && isShared && index_ >= 0) reportAddress(target, site);
  // The local memory that Kiln's own functions write is their own.
  const bool isOwn = index_ < 0 && site.space == AddressSpace::Local;
  if (aim_ == TraceAim::Values && site.writes && !isOwn) reportStore(whole, target, site);
}

// Passes the target's address, as a pointer to bytes, through the code around it, which must give it back.
bool BodyTracer::route(const Target& target, const std::string& before, const std::string& after) {
  const std::optional<std::string> type = pointerTypeTo(target.type, context_);
  if (!type) {
    tables_.made.untraced.push_back(placeOf(target.node->getBeginLoc()));
    return false;
  }
  std::string offset;
  if (target.index != nullptr) {
    const std::size_t strideBytes = target.stride * bytesOf(target.type, context_).value_or(1);
    offset = fmt::format("(long)(size_t)({}) * {} + ", text_.textOf(target.index), strideBytes);
    text_.replace(target.index, "0");
  }
  const std::string address =
      fmt::format("{}({} uchar*){}", offset, spaceWordOf(target.type), target.isPointer ? "" : "&");
  text_.wrap(target.node, fmt::format("({}({}){}{}(", target.isPointer ? "" : "*", *type, before, address),
             ")" + after + ")");
  return true;
}

void BodyTracer::reportAddress(const Target& target, TraceSite site) {
  site.kind = SiteKind::Access;
  const std::uint32_t first = addSite(site, target.node->getBeginLoc());
  // Where the space is only known as it runs, local memory takes the next site.
  if (target.type.getAddressSpace() == clang::LangAS::opencl_generic) {
    site.space = AddressSpace::Local;
    addSite(site, target.node->getBeginLoc());
  }
  route(target, fmt::format("kiln_touch{}(kiln, {}, ", spaceWordOf(target.type), first), ")");
}

}  // namespace kiln
