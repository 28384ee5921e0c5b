// Values that Clang has worked out, as OpenCL C writes them.
#include <clang/AST/ASTContext.h>
#include <fmt/core.h>

#include <cmath>

#include "core/base/model/text.h"
#include "core/code/cuda/output.h"

namespace kiln::cuda {
namespace {

std::string integerLiteral(const llvm::APSInt& number, clang::QualType type) {
  if (type->isBooleanType()) return number != 0 ? "true" : "false";
  const bool isLong = number.getBitWidth() > 32;
  const char* length = isLong ? "L" : "";
  // The least number has no positive to be the negative of.
  if (number.isSigned() && number.isMinSignedValue() && number.getBitWidth() >= 32)
    return isLong ? "LONG_MIN" : "INT_MIN";
  const bool isUnsigned = number.isUnsigned() && number.getBitWidth() >= 32;
  constexpr unsigned kLongestDecimal = 24;
  if (isUnsigned && number.getActiveBits() > kLongestDecimal)
    return fmt::format("0x{:X}u{}", number.getZExtValue(), length);
  return llvm::toString(number, 10) + (isUnsigned ? "u" : "") + length;
}

std::string floatLiteral(const llvm::APFloat& number) {
  const bool isSingle = &number.getSemantics() == &llvm::APFloat::IEEEsingle();
  if (!number.isFinite())
    return fmt::format("{}{}{}", number.isNegative() ? "-" : "", isSingle ? "" : "(double)",
                       number.isNaN() ? "NAN" : "INFINITY");
  std::string digits =
      isSingle ? fmt::format("{}", number.convertToFloat()) : fmt::format("{}", number.convertToDouble());
  if (digits.find_first_of(".e") == std::string::npos) digits += ".0";
  return isSingle ? digits + "f" : digits;
}

}  // namespace

std::string Output::zeroOf(clang::QualType type, const Site& site, bool inBraces) {
  if (lanesOf(type) > 0) return "(" + typeName(type, site) + ")(0)";
  if (type->isScalarType() || type->isReferenceType()) return "0";
  return inBraces ? "{}" : "(" + typeName(type, site) + "){}";
}

std::string Output::aggregateLiteral(const clang::APValue& value, clang::QualType type, const Site& site) {
  std::vector<std::string> parts;
  if (value.isArray()) {
    const clang::QualType element = context.getAsArrayType(type)->getElementType();
    for (unsigned i = 0; i < value.getArrayInitializedElts(); ++i)
      parts.push_back(literal(value.getArrayInitializedElt(i), element, site, true));
    const std::string filler = value.hasArrayFiller() ? literal(value.getArrayFiller(), element, site, true) : "";
    if (filler.find_first_of("123456789") != std::string::npos) parts.resize(value.getArraySize(), filler);
  } else if (value.isUnion() && value.getUnionField() != nullptr) {
    parts = {"." + memberName(*value.getUnionField()) + " = " +
             literal(value.getUnionValue(), value.getUnionField()->getType(), site, true)};
  } else if (value.isStruct()) {
    const clang::CXXRecordDecl& record = *type->getAsCXXRecordDecl();
    for (unsigned i = 0; i < record.getNumBases(); ++i) {
      const clang::QualType base = record.bases_begin()[i].getType();
      if (!isEmptyClass(base)) parts.push_back(literal(value.getStructBase(i), base, site, true));
    }
    for (const clang::FieldDecl* field : record.fields())
      parts.push_back(literal(value.getStructField(field->getFieldIndex()), field->getType(), site, true));
  }
  return joined(parts, ", ");
}

std::string Output::literal(const clang::APValue& value, clang::QualType type, const Site& site, bool inBraces) {
  if (value.isInt()) return integerLiteral(value.getInt(), type);
  if (value.isFloat()) return floatLiteral(value.getFloat());
  if (value.isLValue() && !value.isNullPointer()) site.refuse("a constant that holds a pointer");
  if (!value.isArray() && !value.isStruct() && !value.isUnion()) return zeroOf(type, site, inBraces);
  const std::string parts = aggregateLiteral(value, type, site);
  if (lanesOf(type) > 0) return fmt::format("({})({})", typeName(type, site), parts);
  return fmt::format("{}{{{}}}", inBraces ? "" : "(" + typeName(type, site) + ")", parts);
}

std::string Output::define(const std::string& name, const std::string& value, const Site& site) {
  Item*& item = itemsByText_[name + " " + value];
  if (item == nullptr) {
    item = &newItem(freshName(name));
    item->lines = {{0, fmt::format("#define {} {}", item->name, value.starts_with('-') ? "(" + value + ")" : value)}};
  }
  site.item.needs.push_back(item);
  return item->name;
}

std::string Output::constantNamed(const clang::VarDecl& variable, const Site& site) {
  const clang::APValue* value = constantValueOf(variable);
  std::string name = variable.getNameAsString();
  if (value == nullptr) {
    llvm::append_range(site.item.findings, blame.findingsAbout(variable));
    site.refuse("'" + name + "', whose value is not known before the program runs,");
    return name;
  }
  if (variable.getType()->isScalarType()) return define(name, literal(*value, variable.getType(), site), site);
  Item*& item = itemsByDeclaration_[&variable];
  if (item == nullptr) {
    item = &newItem(freshName(name));
    const Site own{*item, offsetOf(variable.getLocation(), context)};
    const std::string declaration = declareStored(assignable(variable.getType(), context), item->name, {}, own);
    item->lines = {{text.lineAt(own.offset),
                    fmt::format("constant {} = {};", declaration, literal(*value, variable.getType(), own, true))}};
  }
  site.item.needs.push_back(item);
  return item->name;
}

}  // namespace kiln::cuda
