// BodyTracer: what stepping needs. Each variable reports its address once, and each store its address and its bytes, so
// a store through a pointer finds its variable by itself.
#include <fmt/core.h>

#include "core/code/analysis/clang_versions.h"
#include "core/code/analysis/types.h"
#include "core/code/tracing/body_tracer.h"
#include "core/code/tracing/statement_kinds.h"

namespace kiln {
namespace {

bool hasBytesToShow(const clang::VarDecl& variable) {
  const clang::QualType type = variable.getASTContext().getBaseElementType(variable.getType());
  const bool isKilns = isMask(&variable) || variable.getName().starts_with("kiln_");
  const bool isFixed = addressSpaceOf(type) == AddressSpace::Constant || addressSpaceOf(type) == AddressSpace::Global;
  return !isKilns && !isFixed && !variable.getName().empty() && !type->isOpenCLSpecificType();
}

}  // namespace

// OpenCL C has no recursion, so the temporaries of the whole function can be declared once, at its top.
std::string BodyTracer::newTemporary(const std::string& type) {
  std::string name = fmt::format("kiln_{}", ++temporaryCount_);
  temporaries_ += fmt::format("{} {};\n", type, name);
  return name;
}

std::string BodyTracer::reportOfBytes(TraceSite site, clang::SourceLocation place, const std::string& space,
                                      const std::string& pointer, const std::string& bytes) {
  return fmt::format("kiln_put{0}(kiln, {1}, ({0} uchar*){2}, {3})", space, addSite(std::move(site), place), pointer,
                     bytes);
}

int BodyTracer::addVariable(const clang::VarDecl& variable) {
  clang::QualType type = variable.getType();
  TracedVariable traced{.name = variable.getNameAsString(),
                        .type = spellingOf(type, context_),
                        .space = addressSpaceOf(context_.getBaseElementType(type))};
  while (const auto* array = context_.getAsConstantArrayType(type)) {
    traced.sides.push_back(array->getSize().getZExtValue());
    type = array->getElementType();
  }
  if (type->isPointerType() && traced.sides.empty()) {
    type = context_.getBaseElementType(type->getPointeeType());
    traced.pointee = addressSpaceOf(type);
  }
  traced.element = elementOf(type, context_);
  traced.elementBytes = std::max<std::size_t>(bytesOf(type, context_).value_or(1), 1);
  tables_.made.variables.push_back(std::move(traced));
  return variablesInScope_.emplace_back(static_cast<int>(tables_.made.variables.size() - 1));
}

// So that a barrier in any function can report what the region holds.
std::string BodyTracer::keepLocalRegion(int variable, const std::string& pointer, const std::string& bytes) {
  const std::uint32_t site = addSite(
      {.kind = SiteKind::LocalContents, .subject = variable, .space = AddressSpace::Local}, function_.getLocation());
  tables_.localRegions = std::max(tables_.localRegions, localRegions_ + 1);
  return fmt::format("kiln_keep(kiln, {}, {}, (__local uchar*){}, {});\n", localRegions_++, site, pointer, bytes);
}

// One that has no value yet reports only its address.
std::string BodyTracer::reportOfVariable(const clang::VarDecl& variable) {
  const int index = addVariable(variable);
  const AddressSpace space = tables_.made.variables[index].space;
  const std::string name = variable.getNameAsString();
  const std::string size = "sizeof(" + name + ")";
  const bool hasValue = variable.hasInit() || llvm::isa<clang::ParmVarDecl>(variable);
  const std::string report =
      reportOfBytes({.kind = SiteKind::Declaration, .subject = index, .space = space}, variable.getLocation(),
                    space == AddressSpace::Local ? "__local" : "__private", "&" + name, hasValue ? size : "0");
  return report + ";\n" + (space == AddressSpace::Local ? keepLocalRegion(index, "&" + name, size) : "");
}

// The statements that are to follow `node`, if it declares variables.
std::string BodyTracer::reportsOfVariables(const clang::Stmt* node) {
  const auto* declarations = llvm::dyn_cast_or_null<clang::DeclStmt>(node);
  if (declarations == nullptr || aim_ != TraceAim::Values || index_ < 0) return "";
  std::string reports;
  for (const clang::Decl* declaration : declarations->decls()) {
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
    if (variable != nullptr && hasBytesToShow(*variable)) reports += reportOfVariable(*variable);
  }
  return reports;
}

void BodyTracer::reportParameters() {
  if (aim_ != TraceAim::Values || index_ < 0) return;
  for (const clang::ParmVarDecl* parameter : function_.parameters()) {
    if (!hasBytesToShow(*parameter)) continue;
    parameterReports_ += reportOfVariable(*parameter);
    if (!isOpenClKernel(function_) || !parameter->getType()->isPointerType()) continue;
    const int variable = variablesInScope_.back();
    const clang::QualType pointee = parameter->getType()->getPointeeType();
    const TraceSite site{.kind = SiteKind::Buffer, .subject = variable, .space = addressSpaceOf(pointee)};
    const std::string name = parameter->getNameAsString();
    kernelPrologue_ += reportOfBytes(site, parameter->getLocation(), spaceWordOf(pointee), name, "0") + ";\n";
    if (site.space == AddressSpace::Local)
      kernelPrologue_ +=
          keepLocalRegion(variable, name, fmt::format("kiln_bytes_{}", parameter->getFunctionScopeIndex()));
  }
}

void BodyTracer::closeScope(std::size_t firstVariable) {
  for (const int variable : llvm::drop_begin(variablesInScope_, firstVariable))
    tables_.made.variables[variable].lastSite = static_cast<std::uint32_t>(tables_.made.sites.size() - 1);
  variablesInScope_.resize(firstVariable);
}

// Has `report` run after `whole`, which keeps its value. That of a struct is read again, through `storedPointer`.
void BodyTracer::follow(const clang::Expr& whole, const std::string& report, const std::string& storedPointer) {
  const clang::QualType type = whole.getType();
  if (type->isVoidType()) return text_.wrap(&whole, "(", ", " + report + ")");
  if (type->isPointerType()) {
    const std::string bytes = spaceWordOf(type->getPointeeType()) + " uchar*";
    const std::string value = newTemporary(bytes);
    return text_.wrap(
        &whole, fmt::format("({} = ({})(", value, bytes),
        fmt::format("), {}, ({}){})", report, pointerTypeTo(type->getPointeeType(), context_).value_or(bytes), value));
  }
  const std::optional<std::string> valueType = valueTypeOf(whole, context_);
  if (!valueType) return text_.wrap(&whole, "(", fmt::format(", {}, *{})", report, storedPointer));
  const std::string value = newTemporary(*valueType);
  text_.wrap(&whole, "(" + value + " = (", fmt::format("), {}, {})", report, value));
}

void BodyTracer::reportStore(const clang::Expr& whole, const Target& target, TraceSite site) {
  if (target.type->isOpenCLSpecificType()) return;
  const std::string space = spaceWordOf(target.type);
  const std::string pointer = newTemporary(space + " uchar*");
  if (!route(target, "(" + pointer + " = ", ")")) return;

  site.kind = SiteKind::Store;
  site.element = elementOf(target.type, context_);
  if (site.element && target.lanes > 1) site.element = Element::tight(site.element->scalar, target.lanes);
  const std::string typed = fmt::format("({}){}", *pointerTypeTo(target.type, context_), pointer);
  // The size of a pointer is the device's to say.
  const std::string bytes = target.type->isPointerType()
                                ? "sizeof(*" + typed + ")"
                                : std::to_string(target.lanes * bytesOf(target.type, context_).value_or(0));
  follow(whole, reportOfBytes(site, whole.getBeginLoc(), space, pointer, bytes), typed);
}

void BodyTracer::reportImageStore(const clang::CallExpr& call) {
  std::string reports;
  for (const SiteKind kind : {SiteKind::ImagePlace, SiteKind::ImageStore}) {
    const clang::Expr* operand = call.getArg(kind == SiteKind::ImagePlace ? 1 : call.getNumArgs() - 1);
    const std::string value = newTemporary(valueTypeOf(*operand, context_).value_or("int"));
    text_.wrap(operand, "(" + value + " = (", "))");
    const TraceSite site{
        .kind = kind, .memory = memoryNamedIn(call.getArg(0)), .element = elementOf(operand->getType(), context_)};
    reports += reports.empty() ? "" : ", ";
    reports += reportOfBytes(site, call.getBeginLoc(), "__private", "&" + value, "sizeof(" + value + ")");
  }
  follow(call, reports);
}

// The second barrier keeps the other work-items from writing while this one reads.
void BodyTracer::reportLocalContents(const clang::CallExpr& barrier) {
  follow(barrier, "kiln_put_regions(kiln), barrier(CLK_LOCAL_MEM_FENCE)");
}

}  // namespace kiln
