// Choices, and operators over them. Merged paths make most addresses and many counters small trees
// of `Ite`s over constants, and computing on the leaves keeps them so.
#include "Rewrite.h"

using namespace llvm;

namespace vouch {
namespace {

/// Two trees are combined leaf by leaf only if that gives at most this many cases.
constexpr unsigned MaximumLeafPairs = 64;

/// The value that \p Test has when \p Condition has the value \p Holds, if that is plain to see.
std::optional<bool> impliedValue(Term Test, Term Condition, bool Holds) {
  if (Test == Condition)
    return Holds;
  if (Holds && Condition.op() == Op::And)
    for (Term Part : Condition.operands()) {
      if (Part == Test)
        return true;
      if (isNegationOf(Part, Test))
        return false;
    }
  if (Test.op() == Op::And)
    for (Term Part : Test.operands())
      if (Holds ? isNegationOf(Part, Condition) : Part == Condition)
        return false;
  return std::nullopt;
}

/// \p Branch without a choice that \p Condition has already made.
Term underCondition(Term Branch, Term Condition, bool Holds) {
  if (Branch.op() == Op::Ite)
    if (std::optional<bool> Value = impliedValue(Branch[0], Condition, Holds))
      return Branch[*Value ? 1 : 2];
  return Branch;
}

Rewrite rewriteBooleanIte(Term Condition, Term Then, Term Else) {
  if (Then.isTrue() || Then == Condition)
    return {Rule::IteAsConnective, mkOr(Condition, Else)};
  if (Then.isFalse() || isNegationOf(Then, Condition))
    return {Rule::IteAsConnective, mkAnd(mkNot(Condition), Else)};
  if (Else.isFalse() || Else == Condition)
    return {Rule::IteAsConnective, mkAnd(Condition, Then)};
  if (Else.isTrue() || isNegationOf(Else, Condition))
    return {Rule::IteAsConnective, mkImplies(Condition, Then)};
  if (isNegationOf(Then, Else))
    return {Rule::IteAsEquivalence, mkEqual(Condition, Then)};
  return {};
}

Rewrite rewriteSharedBranch(Term Condition, Term Then, Term Else) {
  if (Then.op() == Op::Ite && Then[2] == Else)
    return {Rule::IteSharedBranch, mkIte(mkAnd(Condition, Then[0]), Then[1], Else)};
  if (Then.op() == Op::Ite && Then[1] == Else)
    return {Rule::IteSharedBranch, mkIte(mkAnd(Condition, mkNot(Then[0])), Then[2], Else)};
  if (Else.op() == Op::Ite && Else[1] == Then)
    return {Rule::IteSharedBranch, mkIte(mkOr(Condition, Else[0]), Then, Else[2])};
  if (Else.op() == Op::Ite && Else[2] == Then)
    return {Rule::IteSharedBranch, mkIte(mkImplies(Else[0], Condition), Then, Else[1])};
  return {};
}

Rewrite rewriteWordIte(Term Condition, Term Then, Term Else) {
  if (Then.width() == 1 && Then.isConstant() && Else.isConstant() &&
      hasConstant(Condition, Op::Equal) && Condition[0].width() == 1 &&
      Condition[0].sort().isBits())
    return {Rule::BitRoundTrip, Then == Condition[1] ? Condition[0] : mkBitNot(Condition[0])};
  if (isExtension(Then) && Then.op() == Else.op() && Then[0].sort() == Else[0].sort())
    return {Rule::IteOfExtensions, rebuild(Then, mkIte(Condition, Then[0], Else[0]))};
  if (Then.op() == Op::Concat && Else.op() == Op::Concat && Then[0] == Else[0])
    return {Rule::IteOfSameHighPart, mkConcat(Then[0], mkIte(Condition, Then[1], Else[1]))};
  return {};
}

/// \p A with each operand that chooses on \p Condition replaced by the given branch.
Term applyToBranch(const Application &A, Term Condition, unsigned Branch) {
  SmallVector<Term, 3> Operands;
  for (Term Operand : A.Operands)
    Operands.push_back(Operand.op() == Op::Ite && Operand[0] == Condition ? Operand[Branch]
                                                                          : Operand);
  return mkApply(A.Operator, A.Type, Operands, A.Parameter);
}

Term splitOn(const Application &A, Term Condition) {
  Term Then = applyToBranch(A, Condition, 1);
  return mkIte(Condition, Then, applyToBranch(A, Condition, 2));
}

/// Whether \p Test is decided once \p Branch takes the place of the operand at \p Position.
bool isDecidedAt(const Application &Test, unsigned Position, Term Branch) {
  Term Other = Test[1 - Position];
  if ((Branch == Other && Test.Operator <= Op::Slt) || (Branch.isConstant() && Other.isConstant()))
    return true;
  Term Operands[] = {Test[0], Test[1]};
  Operands[Position] = Branch;
  return decideByRange({Test.Operator, Test.Type, Operands}).has_value();
}

} // namespace

Rewrite rewriteIte(Term Condition, Term Then, Term Else) {
  if (Condition.op() == Op::Not)
    return {Rule::IteNegatedCondition, mkIte(Condition[0], Else, Then)};
  Term NewThen = underCondition(Then, Condition, true);
  Term NewElse = underCondition(Else, Condition, false);
  if (NewThen != Then || NewElse != Else)
    return {Rule::IteRepeatedCondition, mkIte(Condition, NewThen, NewElse)};
  if (Condition.op() == Op::Equal && ((Condition[0] == Then && Condition[1] == Else) ||
                                      (Condition[1] == Then && Condition[0] == Else)))
    return {Rule::IteOfEqualBranches, Else};
  if (Rewrite Step = rewriteSharedBranch(Condition, Then, Else))
    return Step;
  switch (Then.sort().kind()) {
  case SortKind::Bool:
    return rewriteBooleanIte(Condition, Then, Else);
  case SortKind::BitVector:
    return rewriteWordIte(Condition, Then, Else);
  case SortKind::Array:
    return rewriteArrayIte(Condition, Then, Else);
  default:
    return {};
  }
}

Rewrite rewriteOverCases(const Application &A) {
  Term Newest;
  unsigned Cases = 1;
  for (Term Operand : A.Operands) {
    Cases *= leafCount(Operand);
    if (Operand.op() == Op::Ite && (!Newest || Operand[0].id() > Newest.id()))
      Newest = Operand[0];
  }
  if (!Newest)
    return {};
  if (Cases != 0 && Cases <= (A.Type.isBool() ? MaximumLeafPairs : MaximumLeaves))
    return {Rule::OverConstantCases, splitOn(A, Newest)};
  if (A.Operands.size() != 2)
    return {};

  if (A[0].op() == Op::Ite && A[1].op() == Op::Ite && A[0][0] == A[1][0]) {
    auto Simplifies = [&](unsigned Branch) {
      Term Left = A[0][Branch], Right = A[1][Branch];
      return (Left.isConstant() && Right.isConstant()) ||
             (Left == Right && A.Type.isBool() && A.Operator <= Op::Slt);
    };
    if (Cases != 0 || (A.Operator != Op::Concat && (Simplifies(1) || Simplifies(2))))
      return {Rule::OverSameCondition, splitOn(A, Newest)};
  }
  if (A.Type.isBool())
    for (unsigned Position : {0U, 1U}) {
      Term Choice = A[Position];
      if (Choice.op() == Op::Ite &&
          (A[1 - Position].isConstant() || is_contained(Choice.operands(), A[1 - Position])) &&
          (isDecidedAt(A, Position, Choice[1]) || isDecidedAt(A, Position, Choice[2])))
        return {Rule::TestDecidedInBranch, splitOn(A, Choice[0])};
    }
  return {};
}

} // namespace vouch
