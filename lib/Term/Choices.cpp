#include "vouch/Term/Choices.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Walk.h"

namespace vouch {
namespace {

/// For one equation. This also bounds the depth of the recursion.
constexpr unsigned MaxExpansions = 400;

class Lifter {
public:
  /// Null if that takes too many expansions.
  Term lift(Term Equation) {
    Left = MaxExpansions;
    return equate(Equation[0], Equation[1], mkZero(Equation[0].sort()));
  }

private:
  /// That `A + Offset = B`.
  Term equate(Term A, Term B, Term Offset) {
    auto HasOffset = [](Term T) { return T.op() == Op::Add && T[1].isConstant(); };
    if (HasOffset(A))
      return equate(A[0], B, mkAdd(Offset, A[1]));
    if (HasOffset(B))
      return equate(A, B[0], mkSub(Offset, B[1]));
    if (A.op() != Op::Ite && B.op() != Op::Ite)
      return mkEqual(mkAdd(A, Offset), B);
    if (Term Result = Known.lookup({A, B, Offset}))
      return Result;
    if (Left == 0)
      return {};
    --Left;
    // The later choice goes first, so that the two sides meet where they chose together.
    Term Condition = (B.op() != Op::Ite || (A.op() == Op::Ite && A[0].id() > B[0].id()) ? A : B)[0];
    auto Branch = [&](unsigned Side) {
      auto Chosen = [&](Term T) { return T.op() == Op::Ite && T[0] == Condition ? T[Side] : T; };
      return equate(Chosen(A), Chosen(B), Offset);
    };
    Term Then = Branch(1), Else = Then ? Branch(2) : Term();
    return Else ? Known[{A, B, Offset}] = mkIte(Condition, Then, Else) : Term();
  }

  llvm::DenseMap<std::tuple<Term, Term, Term>, Term> Known;
  unsigned Left = 0;
};

} // namespace

Term liftChoices(Term Formula) {
  Lifter Equations;
  TermMap Lifted;
  for (Term T : topologicalOrder(Formula))
    if (T.op() == Op::Equal && T[0].sort().isBits() && !T[1].isConstant())
      if (Term Cases = Equations.lift(T); Cases && Cases != T)
        Lifted[T] = Cases;
  return Lifted.empty() ? Formula : Substitution(std::move(Lifted))(Formula);
}

} // namespace vouch
