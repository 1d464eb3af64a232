#include "ConstantFaults.h"
#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

using namespace clang;

namespace vouch {
namespace {

/// The language requires constants here, or does not evaluate the operands.
bool isCompileTime(const Stmt &S) {
  if (const auto *Declarations = dyn_cast<DeclStmt>(&S))
    return llvm::any_of(Declarations->decls(), [](const Decl *D) {
      const auto *Variable = dyn_cast<VarDecl>(D);
      return !Variable || !Variable->hasLocalStorage() || Variable->isConstexpr();
    });
  if (const auto *Call = dyn_cast<CallExpr>(&S))
    return Call->getBuiltinCallee() != 0;
  return isa<ConstantExpr, AsmStmt, UnaryExprOrTypeTraitExpr>(S);
}

bool isFaulty(const Expr &E, const ASTContext &Tree) {
  if (!E.getType()->isIntegerType())
    return false;
  Expr::EvalResult Left, Right;
  const auto *Shift = dyn_cast<BinaryOperator>(&E);
  if (!Shift || !Shift->isShiftOp())
    return E.EvaluateAsRValue(Left, Tree) && Left.HasUndefinedBehavior;
  if (!Shift->getLHS()->EvaluateAsInt(Left, Tree) || !Shift->getRHS()->EvaluateAsInt(Right, Tree))
    return false;
  const llvm::APSInt &Value = Left.Val.getInt();
  const llvm::APSInt &Count = Right.Val.getInt();
  return Count.uge(Value.getBitWidth()) ||
         (Shift->getOpcode() == BO_Shl && Value.isSigned() && Count.uge(Value.countLeadingZeros()));
}

Expr *afterCall(Expr *E, ASTContext &Tree) {
  SourceLocation At = E->getExprLoc();
  QualType Signature = Tree.getFunctionNoProtoType(Tree.VoidTy);
  FunctionDecl *Nothing =
      FunctionDecl::Create(Tree, Tree.getTranslationUnitDecl(), At, At,
                           &Tree.Idents.get("__vouch_nothing"), Signature, nullptr, SC_Extern);
  Expr *Name = DeclRefExpr::Create(Tree, {}, {}, Nothing, false, At, Signature, VK_PRValue);
  Expr *Callee = ImplicitCastExpr::Create(Tree, Tree.getPointerType(Signature),
                                          CK_FunctionToPointerDecay, Name, nullptr, VK_PRValue, {});
  Expr *Call = CallExpr::Create(Tree, Callee, {}, Tree.VoidTy, VK_PRValue, At, {});
  return BinaryOperator::Create(Tree, Call, E, BO_Comma, E->getType(), VK_PRValue, OK_Ordinary, At,
                                {});
}

/// Returns whether \p S may be a constant.
bool expose(Stmt &S, ASTContext &Tree) {
  if (isCompileTime(S))
    return true;
  if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
    return isa<EnumConstantDecl>(Name->getDecl()) || Name->getType().isConstQualified();
  bool IsConstant = true;
  for (Stmt *&Child : S.children()) {
    if (!Child)
      continue;
    bool ChildIsConstant = expose(*Child, Tree);
    if (ChildIsConstant && isa<BinaryOperator, UnaryOperator>(Child) &&
        isFaulty(*cast<Expr>(Child), Tree)) {
      Child = afterCall(cast<Expr>(Child), Tree);
      ChildIsConstant = false;
    }
    IsConstant &= ChildIsConstant;
  }
  return IsConstant;
}

} // namespace

void exposeConstantFaults(FunctionDecl &Definition) {
  if (Stmt *Body = Definition.getBody())
    expose(*Body, Definition.getASTContext());
}

} // namespace vouch
