// Turns one declaration of a CUDA program into OpenCL C, as edits to its tokens. It knows each construct that it lets
// through, and refuses the rest.
#pragma once

#include "core/code/cuda/spaces.h"

namespace clang {
class CXXConstructExpr;
}  // namespace clang

namespace kiln::cuda {

// The functions of support.cl that a translation calls, each with the memory that it works on.
using Support = std::set<std::pair<std::string, Space>>;

class Rewriter {
public:
  // `variant` has no function for a type or a constant.
  Rewriter(Survey& survey, Spaces& spaces, Variant& variant, Support& support)
      : survey_(survey), text_(survey.text()), spaces_(spaces), variant_(variant), support_(support) {}

  Edits rewrite(const Piece& piece);

private:
  struct AddedParameter {
    Line line;
    std::string comment;  // stands after its comma
  };

  // functions.cpp
  void function(const Piece& piece);
  void parameter(const clang::ParmVarDecl& parameter);
  std::string impliedAnnotation(const clang::VarDecl& variable);
  std::string copiedAnnotation(const clang::VarDecl& variable);
  std::vector<AddedParameter> addedParametersOf(const clang::FunctionDecl& kernel);
  void addKernelParameters(std::size_t close, std::size_t brace);
  void declareSharedMemory(std::size_t brace);
  std::string handedDeclaration(const clang::VarDecl& variable);
  std::string takeAnnotations(const clang::VarDecl& variable);
  std::string takeLastAnnotations(std::size_t close, std::size_t brace);
  std::string takeSamplerKeys(const clang::VarDecl& texture);
  std::string formatOf(const clang::VarDecl& texture);

  // declarations.cpp
  void statement(const clang::Stmt* node);
  void discarded(const clang::Expr* value);
  void returned(const clang::Expr* value);
  void declarations(const std::vector<const clang::Decl*>& group, Tokens tokens);
  void variableList(const std::vector<const clang::VarDecl*>& variables, Tokens tokens, bool withType);
  std::size_t commaAfter(const clang::VarDecl& variable, Tokens list) const;
  void checkVariable(const clang::VarDecl& variable);
  void variable(const clang::VarDecl& variable, std::optional<std::size_t> typeStart, bool afresh);
  std::size_t endOfDeclarator(const clang::VarDecl& variable) const;
  void initialiser(const clang::VarDecl& variable);
  Space spaceOf(const clang::VarDecl& variable);
  void words(Tokens tokens);
  void word(std::size_t token);

  // user_types.cpp
  void type(const clang::TypeDecl& declaration, Tokens tokens);
  void addTypedef(const clang::TagDecl& tag, const std::string& name, Tokens statement);
  void enumerators(const clang::EnumDecl& choices, const std::string& name);
  void members(const clang::RecordDecl& record);
  void field(const clang::FieldDecl& field);
  void checkType(clang::QualType type, clang::SourceLocation place, const std::string& name);
  std::string spelling(clang::QualType type, const std::string& name = "");

  // expressions.cpp
  void expression(const clang::Expr* node, bool initialises = false);
  void children(const clang::Stmt* node);
  void name(const clang::DeclRefExpr& name);
  void member(const clang::MemberExpr& member);
  bool threadIndex(const clang::Expr* node, bool bare);
  void unary(const clang::UnaryOperator& unary);
  void binary(const clang::BinaryOperator& binary);
  void boolAssignment(const clang::BinaryOperator& assignment);
  void checkWritable(const clang::Expr* place);
  void addressOf(const clang::Expr* place);
  void size(const clang::UnaryExprOrTypeTraitExpr& size);

  // conversions.cpp
  void checkReinterpretation(clang::QualType from, clang::QualType to, clang::SourceLocation place);
  Tokens headOf(const clang::ExplicitCastExpr& cast) const;
  void cast(const clang::ExplicitCastExpr& cast);
  void addressCast(const clang::ExplicitCastExpr& cast);
  void construct(const clang::CXXConstructExpr& made);
  void list(const clang::InitListExpr& list, bool initialises);
  void zeroList(const clang::InitListExpr& list, Tokens braces, bool initialises);
  void bracesToLiteral(const clang::InitListExpr& list, Tokens braces);
  std::string castTo(clang::QualType type);

  // calls.cpp
  void call(const clang::CallExpr& call, bool asPointer);
  std::vector<std::string> unwrittenArguments(const clang::CallExpr& call, const clang::FunctionDecl& callee);
  void userCall(const clang::CallExpr& call, bool asPointer);
  void builtInCall(const clang::CallExpr& call, std::string pattern);
  void printfCall(const clang::CallExpr& call);
  void fillPattern(const clang::CallExpr& call, std::string pattern);
  void argument(const clang::Expr* value, bool converted);
  std::string valueOf(const clang::Expr* value);
  std::string samplerOf(const clang::VarDecl& texture);

  Survey& survey_;
  Text& text_;
  Spaces& spaces_;
  Variant& variant_;
  Support& support_;
  Edits edits_;
};

}  // namespace kiln::cuda
