// C++ types as OpenCL C writes them. A class becomes a struct whose first members are its base classes.
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <fmt/core.h>

#include "core/code/cuda/output.h"
#include "core/code/cuda/words.h"

namespace kiln::cuda {
namespace {

// Empty for one that OpenCL lacks.
std::string scalarName(const clang::BuiltinType& type, const clang::ASTContext& context) {
  if (type.isVoidType()) return "void";
  if (type.isBooleanType()) return "bool";
  if (type.isNullPtrType()) return "ulong";
  if (!type.isInteger() && !type.isFloatingPoint()) return "";
  const std::uint64_t bits = context.getTypeSize(&type);
  if (type.isFloatingPoint()) return bits == 32 ? "float" : "double";
  static const std::map<std::uint64_t, std::string> kIntegers{{8, "char"}, {16, "short"}, {32, "int"}, {64, "long"}};
  return kIntegers.contains(bits) ? (type.isUnsignedInteger() ? "u" : "") + kIntegers.at(bits) : "";
}

std::string wantedNameOf(const clang::CXXRecordDecl& record) {
  if (record.isLambda()) return "Lambda";
  if (const clang::TypedefNameDecl* alias = record.getTypedefNameForAnonDecl()) return alias->getNameAsString();
  const auto* instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(&record);
  return (record.getName().empty() ? "Part" : record.getNameAsString()) +
         (instance != nullptr ? suffixOf(instance->getTemplateArgs().asArray()) : "");
}

bool doesSomethingAtItsEnd(const clang::CXXRecordDecl& record) {
  const clang::CXXDestructorDecl* destructor = record.getDestructor();
  if (destructor == nullptr || !destructor->isUserProvided() || !destructor->hasAttr<clang::CUDADeviceAttr>())
    return false;
  const auto* body = llvm::dyn_cast_or_null<clang::CompoundStmt>(destructor->getBody());
  return body != nullptr && !body->body_empty();
}

}  // namespace

std::string Output::memberName(const clang::FieldDecl& field) {
  const std::string name = field.getNameAsString();
  if (name.empty()) return fmt::format("part{}", field.getFieldIndex() + 1);
  const bool mayBeAMacro =
      isKeyword(name) || (isReserved(name) && std::isupper(static_cast<unsigned char>(name[0])) != 0);
  return mayBeAMacro ? name + "_" : name;
}

std::string Output::baseName(const clang::CXXRecordDecl& derived, const clang::CXXRecordDecl& base) {
  int number = 0;
  for (const clang::CXXBaseSpecifier& other : derived.bases()) {
    if (isEmptyClass(other.getType())) continue;
    ++number;
    if (other.getType()->getAsCXXRecordDecl()->getCanonicalDecl() == base.getCanonicalDecl())
      return number == 1 ? "base" : fmt::format("base{}", number);
  }
  return "";
}

void Output::writeMembers(const clang::CXXRecordDecl& record, Item& item) {
  const std::size_t start = offsetOf(record.getLocation(), context);
  for (const clang::CXXBaseSpecifier& base : record.bases()) {
    if (isEmptyClass(base.getType())) continue;
    const std::string name = baseName(record, *base.getType()->getAsCXXRecordDecl());
    item.lines.push_back({text.lineAt(start), "  " + declareStored(base.getType(), name, {}, {item, start}) + ";"});
  }
  const std::vector<const clang::Decl*> fields(record.field_begin(), record.field_end());
  const std::vector<std::string> annotations =
      annotationsOf(fields, start, record.isLambda() ? kNowhere : offsetOf(record.getEndLoc(), context));
  for (const clang::FieldDecl* field : record.fields()) {
    const Site site{item, offsetOf(field->getLocation(), context)};
    if (!record.isLambda()) llvm::append_range(item.findings, blame.findingsAbout(*field));
    if (field->isBitField()) site.refuse("the bit-field '" + field->getNameAsString() + "'");
    const clang::QualType type = assignable(field->getType(), context);
    const std::string aligned = field->hasAttr<clang::AlignedAttr>()
                                    ? fmt::format(" __attribute__((aligned({})))", field->getMaxAlignment() / 8)
                                    : "";
    item.lines.push_back(
        {text.lineAt(site.offset),
         fmt::format("  {}{};{}", declareStored(type, memberName(*field), variants.ofField(*field), site), aligned,
                     annotations[field->getFieldIndex()])});
  }
}

void Output::writeRecord(const clang::CXXRecordDecl& record, Item& item) {
  const Site site{item, offsetOf(record.getLocation(), context)};
  if (record.isInvalidDecl()) item.findings = blame.findingsAbout(record);
  if (record.isInvalidDecl() || !record.hasDefinition())
    return site.refuse("the class '" + record.getNameAsString() + "', whose definition it cannot read,");
  if (record.isPolymorphic() || record.getNumVBases() > 0)
    return site.refuse("the class '" + record.getNameAsString() + "', which has virtual members,");
  if (doesSomethingAtItsEnd(record)) site.refuse("the destructor of '" + record.getNameAsString() + "'");
  const int line = text.lineAt(site.offset);
  item.lines.push_back({line, fmt::format("typedef {} {} {{", record.isUnion() ? "union" : "struct", item.name)});
  writeMembers(record, item);
  if (item.lines.size() == 1) item.lines.push_back({line, "  char unused;"});
  std::string attributes;
  if (record.hasAttr<clang::AlignedAttr>())
    attributes += fmt::format(" __attribute__((aligned({})))", record.getMaxAlignment() / 8);
  const auto* packing = record.getAttr<clang::MaxFieldAlignmentAttr>();
  const auto isMovedByPacking = [&](const clang::FieldDecl* field) {
    return context.getTypeAlign(field->getType()) > packing->getAlignment();
  };
  // OpenCL C packs to one byte, or not at all.
  if (packing != nullptr && packing->getAlignment() > 8 && std::ranges::any_of(record.fields(), isMovedByPacking))
    site.refuse(fmt::format("'{}' under #pragma pack({})", record.getNameAsString(), packing->getAlignment() / 8));
  if (record.hasAttr<clang::PackedAttr>() || (packing != nullptr && packing->getAlignment() == 8))
    attributes += " __attribute__((packed))";
  item.lines.push_back({item.lines.back().source, fmt::format("}}{} {};", attributes, item.name)});
}

std::string Output::recordName(const clang::CXXRecordDecl& record, const Site& site) {
  Item*& item = itemsByDeclaration_[record.getCanonicalDecl()];
  if (item == nullptr) {
    item = &newItem(patternOf(record) ? *patternOf(record) : freshName(wantedNameOf(record)));
    item->isOpen = true;
    writeRecord(record.hasDefinition() ? *record.getDefinition() : record, *item);
    item->isOpen = false;
  }
  site.item.needs.push_back(item);
  // It holds a pointer to its own kind.
  return (item->isOpen ? "struct " : "") + item->name;
}

std::string Output::plainTypeName(clang::QualType type, bool isStored, const Site& site) {
  if (isTexture(type)) {
    site.refuse("a texture or a surface that is no argument and no variable of the file");
    return "int";
  }
  if (const auto* choices = type->getAs<clang::EnumType>())
    return plainTypeName(choices->getDecl()->getIntegerType(), isStored, site);
  if (const int lanes = lanesOf(type); lanes > 0)
    return plainTypeName(type->getAsRecordDecl()->field_begin()->getType(), true, site) + std::to_string(lanes);
  if (const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl()) return recordName(*record, site);
  const auto* scalar = type->getAs<clang::BuiltinType>();
  const std::string name = scalar != nullptr ? scalarName(*scalar, context) : "";
  if (name.empty())
    site.refuse(type->isFunctionType() ? "a function pointer that is kept in a variable"
                                       : "the type '" + type.getAsString() + "'");
  return name == "bool" && isStored ? "uchar" : name;
}

std::string Output::declarePointer(clang::QualType type, const Declarator& declarator, const Site& site) {
  const std::string& name = declarator.text;
  if (declarator.space != Space::Private) site.refuse("a pointer that lies in global, shared or constant memory");
  const Levels& levels = declarator.levels;
  const Space target = levels.empty() ? Space::Unknown : levels[0];
  if (target == Space::Mixed)
    site.refuse(
        fmt::format("the pointer{}, which may point into more than one of global, shared, constant and private memory,",
                    name.empty() ? "" : " '" + name + "'"));
  const Levels rest(levels.begin() + (levels.empty() ? 0 : 1), levels.end());
  return declare(type->getPointeeType(),
                 {(type.isRestrictQualified() && !name.empty() ? "*restrict " : "*") + name, rest, target, true}, site);
}

std::string Output::declare(clang::QualType type, Declarator declarator, const Site& site) {
  std::string& name = declarator.text;
  if (const clang::ArrayType* array = context.getAsArrayType(type)) {
    const auto* sized = dyn_cast<clang::ConstantArrayType>(array);
    if (isa<clang::VariableArrayType>(array)) site.refuse("an array whose length is no constant");
    if (name.starts_with('*')) name = "(" + name + ")";
    name += "[" + (sized != nullptr ? std::to_string(sized->getZExtSize()) : "") + "]";
    declarator.isStored = true;
    return declare(array->getElementType(), declarator, site);
  }
  if (type->isPointerType() || type->isReferenceType()) return declarePointer(type, declarator, site);
  const bool isConst = type.isConstQualified() && declarator.space != Space::Constant;
  const std::size_t stars = std::min(name.find_first_not_of('*'), name.size());
  const std::string text =
      fmt::format("{}{}{}{}{} {}", prefixOf(declarator.space), isConst ? "const " : "",
                  type.isVolatileQualified() ? "volatile " : "", plainTypeName(type, declarator.isStored, site),
                  name.substr(0, stars), name.substr(stars));
  return llvm::StringRef(text).rtrim().str();
}

std::string Output::declare(clang::QualType type, const std::string& name, const Levels& levels, const Site& site) {
  return declare(type, Declarator{name, levels}, site);
}

std::string Output::declareStored(clang::QualType type, const std::string& name, const Levels& levels,
                                  const Site& site) {
  return declare(type, Declarator{name, levels, Space::Private, true}, site);
}

}  // namespace kiln::cuda
