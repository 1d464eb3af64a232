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

bool isIntegerOperation(const Stmt *S) {
  return isa_and_nonnull<BinaryOperator, UnaryOperator>(S) &&
         cast<Expr>(S)->getType()->isIntegerType() && cast<Expr>(S)->isPRValue();
}

bool overflows(const Expr &E, const ASTContext &Tree) {
  Expr::EvalResult Result;
  return E.EvaluateAsRValue(Result, Tree) && Result.HasUndefinedBehavior;
}

/// Clang's evaluator lets a shift reach the sign bit, which C does not.
bool isBadShift(const Expr &E, const ASTContext &Tree) {
  Expr::EvalResult Left, Right;
  const auto *Shift = dyn_cast<BinaryOperator>(&E);
  if (!Shift || !Shift->isShiftOp() || !Shift->getLHS()->EvaluateAsInt(Left, Tree) ||
      !Shift->getRHS()->EvaluateAsInt(Right, Tree))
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
  llvm::SmallVector<Stmt **, 2> Operations;
  for (Stmt *&Child : S.children()) {
    if (Child && !expose(*Child, Tree))
      IsConstant = false;
    else if (isIntegerOperation(Child))
      Operations.push_back(&Child);
  }
  // An overflow shows in the operation around it too, so a long sum is evaluated once.
  bool IsEvaluatedLater = IsConstant && isIntegerOperation(&S);
  for (Stmt **Child : Operations)
    if (auto *E = cast<Expr>(*Child);
        isBadShift(*E, Tree) || (!IsEvaluatedLater && overflows(*E, Tree))) {
      *Child = afterCall(E, Tree);
      IsConstant = false;
    }
  return IsConstant;
}

} // namespace

void exposeConstantFaults(FunctionDecl &Definition) {
  if (Stmt *Body = Definition.getBody())
    expose(*Body, Definition.getASTContext());
}

} // namespace vouch
