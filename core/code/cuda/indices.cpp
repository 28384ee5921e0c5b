#include "core/code/cuda/indices.h"

#include <clang/AST/ASTContext.h>
#include <fmt/core.h>

#include <set>

namespace kiln::cuda {
namespace {

constexpr int kAxes = 3;

std::string indexCall(const char* function, int axis) { return fmt::format("get_{}({})", function, axis); }

// "get_local_id(1)" for threadIdx.y, and nothing for what is no index.
std::string indexCallOf(const clang::Expr* node) {
  const auto* member = dyn_cast<clang::MemberExpr>(node->IgnoreParenImpCasts());
  if (member == nullptr) return "";
  const clang::VarDecl* base = variableOf(member->getBase());
  const auto* axis = dyn_cast<clang::FieldDecl>(member->getMemberDecl());
  if (base == nullptr || axis == nullptr) return "";
  const std::string pattern = patternOf(*base).value_or("");
  return pattern.starts_with("get_") ? fmt::format("{}({})", pattern, axis->getFieldIndex()) : "";
}

// Whether `node` is the size of a block along `axis` times the index that `function` gives, in either order.
bool isBlockSizeTimes(const clang::Expr* node, const char* function, int axis) {
  const auto* product = dyn_cast<clang::BinaryOperator>(node->IgnoreParenImpCasts());
  if (product == nullptr || product->getOpcode() != clang::BO_Mul) return false;
  const std::set factors{indexCallOf(product->getLHS()), indexCallOf(product->getRHS())};
  return factors == std::set{indexCall(function, axis), indexCall("local_size", axis)};
}

bool addUpToGlobalId(const clang::Expr* thread, const clang::Expr* start, int axis) {
  return indexCallOf(thread) == indexCall("local_id", axis) && isBlockSizeTimes(start, "group_id", axis);
}

// Looks through "int tx = threadIdx.x".
const clang::Expr* originOf(const clang::Expr* node) {
  const clang::VarDecl* variable = variableOf(node->IgnoreParenCasts());
  if (variable != nullptr && variable->isLocalVarDecl() && variable->hasInit()) node = variable->getInit();
  return node->IgnoreParenCasts();
}

void noteSideFrom(const clang::Expr* thread, const clang::Expr* start, const clang::ASTContext& context,
                  std::array<std::size_t, 3>& block) {
  constexpr std::size_t kLongestSide = 1024;
  const auto* product = dyn_cast<clang::BinaryOperator>(originOf(start));
  if (product == nullptr || product->getOpcode() != clang::BO_Mul) return;
  for (int axis = 0; axis < kAxes; ++axis) {
    if (indexCallOf(originOf(thread)) != indexCall("local_id", axis)) continue;
    const bool blockIsLeft = indexCallOf(originOf(product->getLHS())) == indexCall("group_id", axis);
    const bool blockIsRight = indexCallOf(originOf(product->getRHS())) == indexCall("group_id", axis);
    if (blockIsLeft == blockIsRight || block.at(axis) != 0) continue;
    const clang::Expr* factor = blockIsLeft ? product->getRHS() : product->getLHS();
    if (const auto side = factor->getIntegerConstantExpr(context)) block.at(axis) = side->getLimitedValue(kLongestSide);
  }
}

void noteSidesIn(const clang::Stmt* node, const clang::ASTContext& context, std::array<std::size_t, 3>& block) {
  if (const auto* sum = dyn_cast<clang::BinaryOperator>(node); sum != nullptr && sum->getOpcode() == clang::BO_Add) {
    noteSideFrom(sum->getLHS(), sum->getRHS(), context, block);
    noteSideFrom(sum->getRHS(), sum->getLHS(), context, block);
  }
  for (const clang::Stmt* part : partsOf(node)) noteSidesIn(part, context, block);
}

}  // namespace

std::string foldedIndexOf(const clang::Expr* node) {
  const auto* binary = dyn_cast<clang::BinaryOperator>(node->IgnoreParenImpCasts());
  if (binary == nullptr) return indexCallOf(node);
  const clang::Expr* left = binary->getLHS();
  const clang::Expr* right = binary->getRHS();
  for (int axis = 0; axis < kAxes; ++axis) {
    if (isBlockSizeTimes(binary, "num_groups", axis)) return indexCall("global_size", axis);
    if (binary->getOpcode() != clang::BO_Add) continue;
    if (addUpToGlobalId(left, right, axis) || addUpToGlobalId(right, left, axis)) return indexCall("global_id", axis);
  }
  return "";
}

std::array<std::size_t, 3> blockAssumedBy(const clang::FunctionDecl& kernel) {
  std::array<std::size_t, 3> block{};
  noteSidesIn(kernel.getBody(), kernel.getASTContext(), block);
  return block;
}

}  // namespace kiln::cuda
