// The body walk's calls, of the user's helpers and of built-ins.
#include <algorithm>

#include "core/code/analysis/body_walk.h"

namespace kiln {
namespace {

// Of the built-ins that an index passes through and stays one.
std::optional<Trace> arithmeticValue(const std::string& name, const std::vector<Trace>& arguments) {
  if (name == "abs" || name == "floor" || name == "round") return arguments[0];
  if (name == "clamp") return sumOf(arguments[0], {});
  if (arguments.size() == 2 && (name == "min" || name == "max")) return sumOf(arguments[0], arguments[1]);
  if (arguments.size() == 2 && name == "mul24") return productOf(arguments[0], arguments[1]);
  if (arguments.size() == 3 && name == "mad24") return sumOf(productOf(arguments[0], arguments[1]), arguments[2]);
  return std::nullopt;
}

Trace convertedValue(const clang::CallExpr& call, const Trace& value) {
  const bool fromReal = call.getArg(0)->getType()->hasFloatingRepresentation();
  const bool toReal = call.getType()->hasFloatingRepresentation();
  return fromReal && !toReal ? coordinateOf(value) : value;
}

Access accessThrough(clang::QualType pointee, const std::string& builtIn) {
  if (pointee.isConstQualified()) return Access::Read;
  return builtIn.starts_with("atom") ? Access::Both : Access::Write;
}

clang::QualType typeOfLastArgument(const clang::CallExpr& call) {
  return call.getArg(call.getNumArgs() - 1)->getType();
}

}  // namespace

Trace BodyWalk::callValue(const clang::CallExpr& call) {
  Traces arguments;
  for (const clang::Expr* argument : call.arguments()) arguments.push_back(valueOf(argument));
  const clang::FunctionDecl* callee = call.getDirectCallee();
  if (callee == nullptr) return {};
  if (const clang::FunctionDecl* definition = callee->getDefinition()) return follow(*definition, arguments);
  return builtInValue(call, callee->getNameAsString(), arguments);
}

Trace BodyWalk::follow(const clang::FunctionDecl& function, const Traces& arguments) {
  // A helper is followed afresh for its first calls, and after that only where it is given memory.
  constexpr int kFreeCalls = 4;
  constexpr int kMostCalls = 200;
  constexpr int kMostDepth = 24;
  const bool givenMemory = llvm::any_of(arguments, [](const Trace& argument) { return argument.memory >= 0; });
  Followed& followed = followed_[&function];
  ++followed.calls;
  if (followed.calls > (givenMemory ? kMostCalls : kFreeCalls) || callDepth_ >= kMostDepth) {
    Trace result = followed.lastResult;
    for (const Trace& argument : arguments) result.varies |= argument.varies;
    return result;
  }
  const std::size_t passed = std::min<std::size_t>(function.getNumParams(), arguments.size());
  for (unsigned i = 0; i < passed; ++i) variables_[function.getParamDecl(i)] = arguments[i];
  std::optional<Trace> callersResult = std::exchange(returned_, std::nullopt);
  ++callDepth_;
  walk(function.getBody());
  --callDepth_;
  followed.lastResult = returned_.value_or(Trace{});
  returned_ = std::move(callersResult);
  return followed.lastResult;
}

Trace BodyWalk::builtInValue(const clang::CallExpr& call, const std::string& name, const Traces& arguments) {
  // Outside a loop, an exchange only stores.
  const bool counts = name.starts_with("atom") && (loopDepth_ > 0 || !name.ends_with("_xchg"));
  itemsDiffer_ |= name == "printf" || counts || name.ends_with("_id");
  kernel_.hasBarrier |= name == "barrier" || name == "work_group_barrier";
  kernel_.asksForItsId |= name.ends_with("_id");
  if (name == "get_global_linear_id") return Trace::id(0);
  if (arguments.empty() || name.starts_with("get_image_")) return {};
  if (name.starts_with("get_")) return idValue(name, arguments[0]);
  if (name.starts_with("read_image") || name.starts_with("write_image")) {
    noteImageAccess(call, name.starts_with("write"), arguments);
    return {};
  }
  if (arguments.size() >= 2 && (name.starts_with("vload") || name.starts_with("vstore"))) {
    noteVectorAccess(call, name.starts_with("vstore"), arguments);
    return {};
  }
  if (name.starts_with("convert_")) return convertedValue(call, arguments[0]);
  if (const auto value = arithmeticValue(name, arguments)) return *value;
  notePointerArguments(call, name, arguments);
  Trace mix;
  for (const Trace& argument : arguments) mix = mixOf(mix, argument);
  return mix;
}

// get_global_id, get_local_size and the like.
Trace BodyWalk::idValue(const std::string& name, const Trace& dimension) {
  if (!name.ends_with("_id")) return {.factor = Stride{.unknownFactor = true}};
  const auto index = static_cast<int>(std::clamp<std::int64_t>(dimension.constantValue().value_or(0), 0, 2));
  kernel_.dimensions = std::max(kernel_.dimensions, index + 1);
  return Trace::id(index);
}

// read_image(image, [sampler,] at) and write_image(image, at, colour).
void BodyWalk::noteImageAccess(const clang::CallExpr& call, bool writes, const Traces& arguments) {
  const int image = arguments[0].memory;
  if (arguments.size() < 2 || image < 0) return;
  const Trace& at = writes ? arguments[1] : arguments.back();
  const clang::QualType colour = writes ? typeOfLastArgument(call) : call.getType();
  touch({.varies = at.varies, .memory = image, .moved = true}, colour, writes ? Access::Write : Access::Read);
  const auto followsOnly = [&](int lane, int id) { return at.lane(lane).ids[id] && !at.lane(lane).ids[1 - id]; };
  evidence_.usageOf(image).rowsFirst |= followsOnly(0, 1) && followsOnly(1, 0);
}

// vloadN(offset, p) and vstoreN(value, offset, p), with their _half forms.
void BodyWalk::noteVectorAccess(const clang::CallExpr& call, bool writes, const Traces& arguments) {
  const clang::QualType value = writes ? call.getArg(0)->getType() : call.getType();
  const auto* vector = value->getAs<clang::VectorType>();
  const Trace lanes = Trace::constant(vector != nullptr ? vector->getNumElements() : 1);
  const Trace& offset = arguments[arguments.size() - 2];
  const clang::QualType pointee = typeOfLastArgument(call)->getPointeeType();
  Trace address = advanced(arguments.back(), productOf(offset, lanes), pointee);
  address.moved = true;
  touch(address, pointee, writes ? Access::Write : Access::Read);
}

// Atomics, asynchronous copies, and mathematics with a second result.
void BodyWalk::notePointerArguments(const clang::CallExpr& call, const std::string& name, const Traces& arguments) {
  for (unsigned i = 0; i < arguments.size(); ++i) {
    const clang::QualType pointee = call.getArg(i)->getType()->getPointeeType();
    if (pointee.isNull()) continue;
    Trace address = arguments[i];
    address.moved |= name.starts_with("async");
    touch(address, pointee, accessThrough(pointee, name));
  }
}

}  // namespace kiln
