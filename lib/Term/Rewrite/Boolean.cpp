// Connectives. The rules for `And` are the two-level ones of Brummayer and Biere, which never make
// a graph larger.
#include "Rewrite.h"

namespace vouch {
namespace {

bool isNand(Term T) { return T.op() == Op::Not && T[0].op() == Op::And; }

/// Whether \p A and \p B equate one term with different constants.
bool pinDifferently(Term A, Term B) {
  return hasConstant(A, Op::Equal) && hasConstant(B, Op::Equal) && A[0] == B[0] && A[1] != B[1];
}

bool excludes(Term A, Term B) { return isNegationOf(A, B) || pinDifferently(A, B); }

/// The rules that look into \p A, for either order of the operands.
Rewrite rewriteAndInto(Term A, Term B) {
  if (A.op() == Op::And) {
    if (A[0] == B || A[1] == B)
      return {Rule::AndRepeatsConjunct, A};
    for (Term Part : A.operands())
      if (excludes(Part, B) ||
          (B.op() == Op::And && (excludes(Part, B[0]) || excludes(Part, B[1]))))
        return {Rule::AndContradictsConjunct, mkFalse()};
    return {};
  }
  if (A.op() == Op::Not && pinDifferently(A[0], B))
    return {Rule::AndImpliedDisequality, B};
  if (!isNand(A))
    return {};
  auto Holds = [&](Term T) { return T == B || (B.op() == Op::And && (T == B[0] || T == B[1])); };
  for (unsigned Side : {0U, 1U}) {
    Term Part = A[0][Side], Other = A[0][1 - Side];
    if (excludes(Part, B) || (B.op() == Op::And && (excludes(Part, B[0]) || excludes(Part, B[1]))))
      return {Rule::AndSubsumesClause, B};
    if (Holds(Part))
      return {Rule::AndShortensClause, mkAnd(mkNot(Other), B)};
    if (isNand(B))
      for (unsigned Match : {0U, 1U})
        if (B[0][Match] == Part && isNegationOf(B[0][1 - Match], Other))
          return {Rule::AndResolvesClauses, mkNot(Part)};
  }
  return {};
}

} // namespace

Rewrite rewriteNot(Term A) { return {Rule::NotNot, A.op() == Op::Not ? A[0] : Term()}; }

Rewrite rewriteAnd(Term A, Term B) {
  if (A == B)
    return {Rule::AndItself, A};
  if (excludes(A, B))
    return {Rule::AndContradiction, mkFalse()};
  if (Rewrite Step = rewriteAndInto(A, B))
    return Step;
  return rewriteAndInto(B, A);
}

Rewrite rewriteEquivalence(Term A, Term B) {
  if (B.isConstant())
    return {Rule::EquivalentToConstant, B.isTrue() ? A : mkNot(A)};
  if (A.op() == Op::Not)
    return {Rule::EquivalenceOfNegation, mkNot(mkEqual(A[0], B))};
  if (B.op() == Op::Not)
    return {Rule::EquivalenceOfNegation, mkNot(mkEqual(A, B[0]))};
  return {};
}

} // namespace vouch
