// A function's names, its head, and what stands around its statements.
#include <clang/AST/ASTContext.h>
#include <fmt/core.h>

#include "core/base/model/cuda_names.h"
#include "core/base/model/text.h"
#include "core/code/cuda/function_writer.h"
#include "core/code/cuda/words.h"

namespace kiln::cuda {
namespace {

void addLocalWords(const clang::DeclContext& function, std::set<std::string>& words) {
  for (const clang::Decl* declaration : function.decls()) {
    if (const auto* named = dyn_cast<clang::NamedDecl>(declaration)) words.insert(named->getNameAsString());
  }
}

// A variable may hide one of OpenCL's functions, as long as this function does not call that.
bool mustGiveWay(const std::string& name, const Variant& variant) {
  const bool isFunction = std::islower(static_cast<unsigned char>(name[0])) != 0 &&
                          std::isdigit(static_cast<unsigned char>(name.back())) == 0 &&
                          !listed(" uchar ushort uint ulong size_t ", name) && !name.starts_with("get_") &&
                          !name.starts_with("kiln_");
  return isKeyword(name) || (isReserved(name) && (!isFunction || variant.builtIns.contains(name) || name == "barrier"));
}

}  // namespace

FunctionWriter::FunctionWriter(Workshop& workshop, Entry entry, Item& item)
    : workshop_(workshop),
      output_(workshop.output),
      variants_(output_.variants),
      context_(output_.context),
      entry_(std::move(entry)),
      variant_(*entry_.variant),
      function_(variant_.function()),
      item_(item),
      steadiness_(function_, entry_.steady, entry_.allEnter, variants_),
      offset_(offsetOf(function_.getLocation(), context_)) {
  addLocalWords(function_, words_);
  for (const clang::ParmVarDecl* parameter : function_.parameters()) words_.insert(parameter->getNameAsString());
  if (isa<clang::CXXMethodDecl>(function_)) added_.insert("self");
  // These share one scope.
  for (const clang::ParmVarDecl* parameter : function_.parameters()) added_.insert(nameOf(*parameter));
  for (const clang::VarDecl* variable : variant_.handed) added_.insert(nameOf(*variable));
  for (const clang::ParmVarDecl* parameter : function_.parameters()) {
    if (nameOf(*parameter) == parameter->getName()) added_.erase(nameOf(*parameter));
  }
}

Site FunctionWriter::siteOf(const clang::Stmt* node) const {
  const std::size_t offset = offsetOf(node->getBeginLoc(), context_);
  return {item_, offset == kNowhere ? offset_ : offset};
}

std::string FunctionWriter::freshLocal(const std::string& wanted) {
  std::string name = wanted;
  for (int number = 2; words_.contains(name) || added_.contains(name); ++number)
    name = fmt::format("{}_{}", wanted, number);
  added_.insert(name);
  output_.reserveName(name);
  return name;
}

const std::string& FunctionWriter::nameOf(const clang::ValueDecl& variable) {
  const auto [known, isNew] =
      names_.try_emplace(&variable, variable.getIdentifier() != nullptr ? variable.getNameAsString() : "");
  std::string& name = known->second;
  if (!isNew) return name;
  if (name.empty() || variable.isImplicit()) return name = freshLocal(name.empty() ? "unnamed" : identifierOf(name));
  if (!mustGiveWay(name, variant_) && !added_.contains(name)) return name;
  const std::string substitute = freshLocal(isReserved(name + "_") ? "my_" + name : name + "_");
  workshop_.spellings[substitute] = name;
  return name = substitute;
}

std::string FunctionWriter::samplerOf(const clang::VarDecl& texture) {
  std::string& name = samplers_[&texture];
  if (name.empty()) name = freshLocal(texture.getNameAsString() + "_sampler");
  return name;
}

std::string FunctionWriter::imageDeclaration(const clang::VarDecl& texture) {
  const TextureUse& use = variant_.textures[&texture];
  if (use.isUsedInTwoWays)
    site().refuse("'" + texture.getNameAsString() +
                  "', which is both read and written, or used with two numbers of dimensions,");
  return (use.image.empty() ? "read_only image2d_t" : use.image) + " " + nameOf(texture);
}

std::string FunctionWriter::variableDeclaration(const clang::VarDecl& variable, bool mayBeAssigned) {
  clang::QualType type = isCopied(variable) ? variable.getType()->getPointeeType() : variable.getType();
  if (mayBeAssigned) type = assignable(type, context_);
  const std::size_t offset = offsetOf(variable.getLocation(), context_);
  return output_.declare(type, nameOf(variable), variant_.pointers[&variable],
                         {item_, offset == kNowhere ? offset_ : offset});
}

// As a parameter: an array is a pointer to its first element, and a single value in memory a pointer to that.
std::string FunctionWriter::handedDeclaration(const clang::VarDecl& variable) {
  const Site own{item_, offsetOf(variable.getLocation(), context_)};
  const clang::QualType type = variable.getType();
  const Home home = variants_.homeOf(variable);
  if (home == Home::Texture) return imageDeclaration(variable);
  if (home == Home::Setting && !type->isArrayType())
    return output_.declareStored(assignable(type, context_), nameOf(variable), {}, own);
  Space space = Space::Local;
  if (home == Home::Setting) space = Space::Constant;
  if (home == Home::Device) space = Space::Global;
  return output_.declare(type->isArrayType() ? context_.getArrayDecayedType(type) : context_.getPointerType(type),
                         nameOf(variable), {space}, own);
}

std::string FunctionWriter::resultDeclaration(const std::string& name) {
  clang::QualType type = function_.getReturnType();
  if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&function_))
    type = constructor->getFunctionObjectParameterType();
  if (!returnsPlace(function_)) type = assignable(type.getNonReferenceType(), context_);
  return output_.declare(type, name, variant_.result, site());
}

// In the order of `argumentsFor`.
std::vector<std::string> FunctionWriter::parameterDeclarations() {
  std::vector<std::string> all;
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&function_);
  if (method != nullptr && method->isInstance() && !isa<clang::CXXConstructorDecl>(method) &&
      !isEmptyClass(method->getFunctionObjectParameterType()))
    all.push_back(
        output_.declare(copiesItsObject(function_) ? method->getFunctionObjectParameterType() : method->getThisType(),
                        "self", variant_.key.self, site()));
  const auto add = [&](const clang::VarDecl& variable, const auto& declare) {
    all.push_back(isTexture(variable.getType()) ? imageDeclaration(variable) : declare());
    if (isTexture(variable.getType()) && variant_.textures[&variable].hasSampler)
      all.push_back("sampler_t " + samplerOf(variable));
  };
  for (const clang::ParmVarDecl* parameter : function_.parameters()) {
    if (variant_.key.functions.at(parameter->getFunctionScopeIndex()) == nullptr)
      add(*parameter, [&] { return variableDeclaration(*parameter, false); });
  }
  for (const clang::VarDecl* variable : variant_.handed) add(*variable, [&] { return handedDeclaration(*variable); });
  if (item_.usesLanes) all.emplace_back("local uint* kiln_lanes");
  return all;
}

void FunctionWriter::writeMemberInitialisers(const clang::CXXConstructorDecl& constructor) {
  if (variant_.synchronizes) site().refuse("a constructor that synchronises threads");
  if (keepsOwnAddress(constructor)) site().refuse("a constructor that keeps a pointer into its own object");
  line(resultDeclaration("self") + ";");
  for (const clang::CXXCtorInitializer* initialiser : constructor.inits()) {
    Fragment place{"self"};
    clang::QualType type = initialiser->getInit()->getType();
    if (const clang::IndirectFieldDecl* nested = initialiser->getIndirectMember()) {
      for (const clang::NamedDecl* link : nested->chain())
        place = place.member(Output::memberName(*llvm::cast<clang::FieldDecl>(link)));
    } else if (const clang::FieldDecl* field = initialiser->getMember()) {
      place = place.member(Output::memberName(*field));
      type = field->getType();
    } else if (initialiser->isBaseInitializer()) {
      if (isEmptyClass(type) && callOf(bare(initialiser->getInit()))) statement(initialiser->getInit());
      if (isEmptyClass(type)) continue;
      place = place.member(Output::baseName(*constructor.getParent(), *type->getAsCXXRecordDecl()));
    }
    initialise(place, type, initialiser->getInit());
  }
}

void FunctionWriter::putHeadInFront(std::vector<Line> head) {
  std::vector<Line> body = std::exchange(item_.lines, {});
  const Text& text = output_.text;
  const std::size_t start = offsetOf(function_.getBeginLoc(), context_);
  // The comments right above it, up to a blank line or to other code.
  std::size_t first = start;
  for (const Comment& comment : llvm::reverse(text.comments)) {
    if (start == kNowhere || comment.begin > start || function_.isImplicit()) continue;
    if (text.lineAt(comment.end) + 1 < text.lineAt(first) || !text.startsItsLine(comment.begin)) break;
    first = comment.begin;
  }
  depth_ = 0;
  commentsEnd_ = first;
  writeCommentsBefore(start);
  llvm::append_range(item_.lines, head);
  for (const std::string& temporary : temporaries_) item_.lines.push_back({head.back().source, "  " + temporary + ";"});
  llvm::append_range(item_.lines, body);
  item_.lines.push_back({output_.lineOf(function_.getEndLoc()), "}"});
}

void FunctionWriter::writeFunction() {
  const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&function_);
  const int headLine = output_.lineOf(function_.getLocation());
  if (function_.isVariadic()) site().refuse("a function with a variable number of arguments");
  if (constructor != nullptr) writeMemberInitialisers(*constructor);
  writeBody();
  if (constructor != nullptr) line("return self;");
  std::vector<std::string> parameters = parameterDeclarations();
  if (!entry_.allEnter) parameters.push_back(maskDeclaration(activeName_));
  putHeadInFront(
      {{headLine,
        resultDeclaration(item_.name + "(" + (parameters.empty() ? "void" : joined(parameters, ", ")) + ")") + " {"}});
}

}  // namespace kiln::cuda
