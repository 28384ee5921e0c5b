// BodyGuard: vload and vstore, atomics, results through a pointer, copies by a work-group, and images.
#include <fmt/core.h>

#include "core/code/analysis/samplers.h"
#include "core/code/guard/body_guard.h"

namespace kiln {
namespace {

Deed deedOfAtomic(llvm::StringRef name) {
  if (name.starts_with("atomic_load")) return Deed::Read;
  return name.starts_with("atomic_store") || name == "atomic_init" ? Deed::Write : Deed::Update;
}

// Without a sampler, or with CLK_ADDRESS_NONE, a read outside the image is undefined.
bool mustStayInside(const clang::CallExpr& read, const clang::ASTContext& context) {
  const clang::Expr* second = read.getArg(1);
  if (!second->getType()->isSamplerT()) return true;
  const std::optional<SamplerFlags> sampler = samplerFlagsOf(*second, context);
  return sampler && sampler->addressing == SamplerFlags::Addressing::None && !sampler->normalized;
}

// Code for each coordinate and for the number that it must stay below.
std::string coordinatesAndSides(const clang::Expr& image, const std::string& imageName, const std::string& at) {
  const std::string type = image.getType().getCanonicalType().getAsString();
  const auto is = [&](const char* kind) { return type.find(kind) != std::string::npos; };
  std::vector<const char*> queries{"width"};
  if (!is("image1d")) queries.push_back("height");
  if (is("image3d")) queries.push_back("depth");
  if (is("_array")) queries.push_back("array_size");

  std::string coordinates;
  std::string sides;
  for (std::size_t i = 0; i < 3; ++i) {
    const bool exists = i < queries.size();
    const std::string lane = queries.size() == 1 ? at : fmt::format("{}.s{}", at, i);
    coordinates += exists ? fmt::format("convert_int_rtn({}), ", lane) : "0, ";
    sides += exists ? fmt::format(", get_image_{}({})", queries[i], imageName) : ", 1";
  }
  return coordinates + sides.substr(2);
}

}  // namespace

void BodyGuard::guardBuiltIn(const clang::CallExpr& call, llvm::StringRef name) {
  if (name.starts_with("vload") || name.starts_with("vstore")) {
    guardVectorAccess(call, name);
  } else if (name.starts_with("async_work_group_")) {
    guardGroupCopy(call);
  } else if (name.starts_with("write_image")) {
    guardImageAccess(call, Deed::Write);
  } else if (name.starts_with("read_image")) {
    if (mustStayInside(call, context_)) guardImageAccess(call, Deed::Read);
  } else if (!llvm::is_contained({"printf", "prefetch", "wait_group_events"}, name) && !name.starts_with("to_")) {
    const bool givesResult = givesResultByPointer(name);
    for (const clang::Expr* argument : call.arguments()) {
      if (!argument->getType()->isPointerType()) continue;
      if (givesResult || isAtomicBuiltIn(name)) {
        guardPointee(argument, givesResult ? Deed::Write : deedOfAtomic(name));
      } else {
        tables_.noteUnchecked(call.getBeginLoc());
      }
    }
  }
}

// vload4(i, p) becomes vload4(0, the checked p + 4 * i).
void BodyGuard::guardVectorAccess(const clang::CallExpr& call, llvm::StringRef name) {
  const auto [index, pointer, lanes, strideLanes, aligned] = vectorAccessOf(call, name);
  Target target = targetOf(pointer);
  const std::size_t stride = target.bytes * strideLanes;
  target.bytes *= lanes;
  if (aligned) target.alignment = stride;
  target.offset = fmt::format("(long)(size_t)({}) * {}", text_.textOf(index), stride);
  if (const auto safe = checked(target, call.getBeginLoc(), name.starts_with("vload") ? Deed::Read : Deed::Write)) {
    text_.replace(index, "0");
    text_.replace(pointer, *safe);
  }
}

// A copy that does not fit copies nothing. Its operands are evaluated again for the test.
void BodyGuard::guardGroupCopy(const clang::CallExpr& call) {
  const bool strided = call.getNumArgs() == 5;
  const auto operands = llvm::ArrayRef(call.getArgs(), call.getNumArgs()).drop_back();
  const auto changesSomething = [&](const clang::Expr* operand) { return operand->HasSideEffects(context_, false); };
  if (operands.size() < 3 || operands.size() > 4 || llvm::any_of(operands, changesSomething)) {
    tables_.noteUnchecked(call.getBeginLoc());
    return;
  }
  const std::string count = "(" + text_.textOf(call.getArg(2)) + ")";
  std::string fits;
  for (const Deed deed : {Deed::Write, Deed::Read}) {
    const Target target = targetOf(call.getArg(deed == Deed::Write ? 0 : 1));
    const bool takesStride = strided && target.type.getAddressSpace() == clang::LangAS::opencl_global;
    const std::string stride = takesStride ? text_.textOf(call.getArg(3)) : "1";
    fits +=
        fmt::format(" && kiln_fits{}(kiln, {}, {}, {}, (((ulong){} - 1) * ({}) + 1) * {}, {}, {})",
                    spaceWordOf(target.type), tables_.checkAt(call.getBeginLoc(), deed), target.pointer, target.span,
                    count, stride, target.bytes, target.alignment, deed == Deed::Write ? "KILN_WRITE" : "KILN_READ");
  }
  text_.replace(call.getArg(2), fmt::format("({0} != 0{1} ? {0} : 0)", count, fits));
}

// The coordinates and the colour are evaluated once, whether or not the access is made.
void BodyGuard::guardImageAccess(const clang::CallExpr& call, Deed deed) {
  const clang::Expr* image = call.getArg(0);
  const unsigned coordinatesAt = call.getArg(1)->getType()->isSamplerT() ? 2 : 1;
  const std::optional<std::string> resultType = deed == Deed::Write ? "void" : valueTypeOf(call, context_);
  std::string preparation;
  std::vector<std::string> values;
  for (const clang::Expr* operand : llvm::drop_begin(call.arguments(), coordinatesAt)) {
    const std::string type = valueTypeOf(*operand, context_).value_or("int");
    values.push_back(newTemporary(type));
    preparation += fmt::format("{} = ({}), ", values.back(), text_.textOf(operand));
    text_.replace(operand, values.back());
  }
  const std::string inside =
      fmt::format("kiln_in_image(kiln, {}, {}, {})", tables_.checkAt(call.getBeginLoc(), deed), spanOfPointer(image),
                  coordinatesAndSides(*image, text_.textOf(image), values.front()));
  text_.replace(
      &call, fmt::format("({}{} ? {} : ({})0)", preparation, inside, text_.textOf(&call), resultType.value_or("int")));
}

}  // namespace kiln
