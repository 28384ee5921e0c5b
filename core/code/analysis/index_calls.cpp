// IndexWalk: helpers and built-in functions.
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/SaveAndRestore.h>

#include "core/code/analysis/index_walk.h"

namespace kiln {

IndexWalk::Value IndexWalk::walkHelper(const clang::FunctionDecl& helper, const std::vector<Value>& arguments) {
  constexpr int kDeepestCall = 16;
  const llvm::SaveAndRestore depth(callDepth_, callDepth_ + 1);
  if (callDepth_ > kDeepestCall) stepsLeft_ = 0;
  const llvm::SaveAndRestore<std::optional<Value>> result(returned_, std::nullopt);
  const llvm::SaveAndRestore conditions(conditionsAtCall_, path_.conditions.size());
  const llvm::SaveAndRestore caller(path_, Path{.conditions = path_.conditions, .ended = path_.ended});
  for (unsigned i = 0; i < std::min<std::size_t>(helper.getNumParams(), arguments.size()); ++i)
    path_.variables[helper.getParamDecl(i)] = arguments[i];
  walk(helper.getBody());
  return returned_.value_or(Value{});
}

// The ids, the ranges and the sides of images.
std::optional<IndexWalk::Value> IndexWalk::valueOfQuery(llvm::StringRef name, const std::vector<Value>& arguments) {
  if (arguments.size() != 1) return std::nullopt;
  if (name == "get_global_offset") return Value{{terms_.constant(0)}};
  const auto side = [&](int dimension) { return terms_.leaf(IndexOp::Argument, arguments[0].memory, dimension); };
  if (name.starts_with("get_image_") && arguments[0].memory < 0) return Value{};
  if (name == "get_image_width") return Value{{side(0)}};
  if (name == "get_image_height") return Value{{side(1)}};
  if (name == "get_image_dim") return Value{{side(0), side(1), side(2), terms_.constant(0)}};
  const auto op = llvm::StringSwitch<std::optional<IndexOp>>(name)
                      .Case("get_global_id", IndexOp::GlobalId)
                      .Case("get_local_id", IndexOp::LocalId)
                      .Case("get_group_id", IndexOp::GroupId)
                      .Case("get_global_size", IndexOp::GlobalSize)
                      .Case("get_local_size", IndexOp::LocalSize)
                      .Case("get_num_groups", IndexOp::GroupCount)
                      .Default(std::nullopt);
  const double dimension = terms_.constantOf(arguments[0].lane()).value_or(-1);
  if (!op || dimension < 0 || dimension > 2) return std::nullopt;
  return Value{{terms_.leaf(*op, static_cast<int>(dimension))}};
}

TermId IndexWalk::laneOfMath(llvm::StringRef name, const std::vector<Value>& arguments, std::size_t lane) {
  const auto operand = [&](std::size_t i) { return i < arguments.size() ? arguments[i].lane(lane) : kNoTerm; };
  const auto negative = [&](TermId term) { return terms_.make(IndexOp::Subtract, terms_.constant(0), term); };
  const TermId first = operand(0);
  if (name == "min" || name == "fmin") return terms_.make(IndexOp::Min, first, operand(1));
  if (name == "max" || name == "fmax") return terms_.make(IndexOp::Max, first, operand(1));
  if (name == "clamp") return terms_.make(IndexOp::Min, terms_.make(IndexOp::Max, first, operand(1)), operand(2));
  if (name == "abs" || name == "fabs") return terms_.make(IndexOp::Max, first, negative(first));
  if (name == "mul24") return terms_.make(IndexOp::Multiply, first, operand(1));
  if (name == "mad24" || name == "mad")
    return terms_.make(IndexOp::Add, terms_.make(IndexOp::Multiply, first, operand(1)), operand(2));
  if (name == "floor") return terms_.make(IndexOp::Floor, first);
  if (name == "ceil") return negative(terms_.make(IndexOp::Floor, negative(first)));
  if (name == "round") return terms_.make(IndexOp::Floor, terms_.make(IndexOp::Add, first, terms_.constant(0.5)));
  if (name == "select") return terms_.select(operand(2), operand(1), first);
  return kNoTerm;
}

// As a loop over `count` elements would.
void IndexWalk::touchRun(const Value& start, TermId count, std::size_t elementBytes, bool writes) {
  const TermId counter = terms_.newVariable(IndexOp::Counter, kWild);
  const TermId condition = terms_.make(IndexOp::Less, counter, count);
  if (condition == kNoTerm) return lose(start);
  const llvm::SaveAndRestore conditions(path_.conditions);
  const llvm::SaveAndRestore loops(loops_);
  loops_.push_back({counter, condition});
  path_.conditions.push_back(condition);
  touch(advanced(start, counter, static_cast<double>(elementBytes)), elementBytes, !writes, writes);
}

void IndexWalk::touchImage(const Value& image, const Value& at, bool writes) {
  if (image.memory < 0 || path_.ended || kernel_.arguments.at(image.memory).storage != Storage::Image2d) return;
  for (const int dimension : {0, 1}) {
    TermId pixel = terms_.make(IndexOp::Floor, at.lane(dimension));
    if (pixel == kNoTerm) pixel = terms_.newVariable(IndexOp::Data, kWild);
    const int side = sideOfImage(image.memory, dimension);
    const IndexedAccess access{side, pixel, 1, writes, !writes, path_.conditions, loops_};
    if (!llvm::is_contained(coordinates_.accesses, access)) coordinates_.accesses.push_back(access);
  }
}

// Returns false for a function that is not known to touch memory in a way that can be written down.
bool IndexWalk::touchThroughBuiltIn(const clang::CallExpr& call, llvm::StringRef name,
                                    const std::vector<Value>& arguments) {
  const auto pointeeBytes = [&](std::size_t i) { return sizeOfType(call.getArg(i)->getType()->getPointeeType()); };
  if (name.starts_with("atomic_") || name.starts_with("atom_")) {
    if (call.getArg(0)->getType()->isPointerType()) touch(arguments[0], pointeeBytes(0), true, true);
    return true;
  }
  if (name.starts_with("read_image") || name.starts_with("write_image")) {
    const bool writes = name.starts_with("write");
    touchImage(arguments[0], writes ? arguments.at(1) : arguments.back(), writes);
    return true;
  }
  if (name == "async_work_group_copy") {
    touchRun(arguments[0], arguments[2].lane(), pointeeBytes(0), true);
    touchRun(arguments[1], arguments[2].lane(), pointeeBytes(1), false);
    return true;
  }
  const bool loads = name.starts_with("vload");
  if (!loads && !name.starts_with("vstore")) return name == "prefetch";
  std::size_t lanes = 1;
  name.drop_until(llvm::isDigit).take_while(llvm::isDigit).getAsInteger(10, lanes);
  const std::size_t pointer = arguments.size() - 1;
  const std::size_t bytes = lanes * pointeeBytes(pointer);
  touch(advanced(arguments[pointer], arguments[pointer - 1].lane(), static_cast<double>(bytes)), bytes, loads, !loads);
  return true;
}

IndexWalk::Value IndexWalk::valueOfCall(const clang::CallExpr& call) {
  std::vector<Value> arguments;
  for (const clang::Expr* argument : call.arguments()) arguments.push_back(valueOf(argument));
  const clang::FunctionDecl* callee = call.getDirectCallee();
  if (callee == nullptr || callee->getIdentifier() == nullptr) return {};
  if (const clang::FunctionDecl* helper = callee->getDefinition()) return walkHelper(*helper, arguments);

  const llvm::StringRef name = callee->getName();
  if (arguments.empty()) return {};
  if (const std::optional<Value> queried = valueOfQuery(name, arguments)) return *queried;
  if (name.starts_with("convert_")) return converted(arguments[0], call.getArg(0)->getType(), call.getType());
  if (touchThroughBuiltIn(call, name, arguments)) return {};
  for (unsigned i = 0; i < call.getNumArgs(); ++i) {
    if (call.getArg(i)->getType()->isPointerType()) lose(arguments[i]);
  }
  const auto* vector = call.getType()->getAs<clang::VectorType>();
  Value result;
  for (std::size_t lane = 0; lane < (vector != nullptr ? vector->getNumElements() : 1); ++lane)
    result.lanes.push_back(laneOfMath(name, arguments, lane));
  return result;
}

}  // namespace kiln
