// Equality, order and overflow tests on bit-vectors.
#include "Rewrite.h"

using namespace llvm;

namespace vouch {
namespace {

/// Whether an equation with a `Concat` that splits at \p Split is simpler in two halves.
bool splitsAt(Term T, unsigned Split) {
  return leafCount(T) != 0 || (T.op() == Op::Concat && T[1].width() == Split) ||
         (T.op() == Op::ZeroExtend && (T[0].width() <= Split || splitsAt(T[0], Split)));
}

Term equalInHalves(Term A, Term B, unsigned Split) {
  unsigned Rest = A.width() - Split;
  Term High = mkEqual(mkExtract(A, Split, Rest), mkExtract(B, Split, Rest));
  if (High.isFalse())
    return High;
  return mkAnd(High, mkEqual(mkExtract(A, 0, Split), mkExtract(B, 0, Split)));
}

/// The least width to which the extension \p A and \p B can be cut, such that the same extension
/// gives both back; or their own width.
unsigned commonWidth(Term A, Term B) {
  if (!isExtension(A) || (!isExtension(B) && leafCount(B) == 0))
    return A.width();
  unsigned Needed = A.op() == Op::ZeroExtend ? activeBits(B) : significantBits(B);
  if (B.op() == A.op())
    Needed = B[0].width();
  return std::max(A[0].width(), Needed);
}

Rewrite rewriteEqualityWithConstant(Term A, Term Value) {
  const APInt &Bits = Value.bits();
  if (A.width() == 1 && Bits.isZero())
    return {Rule::BitIsZero, mkNot(mkBitToBool(A))};
  if (Bits.countr_zero() < lowZeros(A))
    return {Rule::EqualLowBitsDiffer, mkFalse()};
  if (A.op() == Op::BitNot)
    return {Rule::EqualComplement, mkEqual(A[0], mkBitNot(Value))};
  if (A.op() == Op::BitXor && (A[1].isConstant() || Bits.isZero()))
    return {Rule::EqualXor, mkEqual(A[0], mkBitXor(A[1], Value))};
  if ((hasConstant(A, Op::BitAnd) && !Bits.isSubsetOf(A[1].bits())) ||
      (hasConstant(A, Op::BitOr) && !A[1].bits().isSubsetOf(Bits)))
    return {Rule::EqualOutsideMask, mkFalse()};
  if (isExtension(A) && commonWidth(A, Value) > A[0].width())
    return {Rule::EqualOutsideExtension, mkFalse()};
  return {};
}

/// `A < Limit` for a limit next to an end of the order is an equation.
Rewrite rewriteBelowConstant(Term A, const APInt &Limit, bool IsSigned) {
  unsigned Width = A.width();
  APInt Least = IsSigned ? APInt::getSignedMinValue(Width) : APInt::getZero(Width);
  if (Limit == Least)
    return {Rule::BelowLeast, mkFalse()};
  if (Limit == Least + 1)
    return {Rule::BelowSecondLeast, mkEqual(A, mkBits(Least))};
  if (Limit == Least - 1)
    return {Rule::BelowGreatest, mkDistinct(A, mkBits(Limit))};
  return {};
}

} // namespace

Rewrite rewriteWordEquality(Term A, Term B) {
  if (B.isConstant())
    if (Rewrite Step = rewriteEqualityWithConstant(A, B))
      return Step;
  if (A.op() == Op::BitNot && B.op() == Op::BitNot)
    return {Rule::EqualComplements, mkEqual(A[0], B[0])};
  for (auto [X, Y] : {std::pair(A, B), std::pair(B, A)}) {
    if (X.op() == Op::Concat && splitsAt(Y, X[1].width()))
      return {Rule::EqualInHalves, equalInHalves(X, Y, X[1].width())};
    if (unsigned Width = commonWidth(X, Y); Width < X.width())
      return {Rule::EqualExtensions, mkEqual(mkExtract(X, 0, Width), mkExtract(Y, 0, Width))};
  }
  return rewriteSumEquality(A, B);
}

Rewrite rewriteOrder(const Application &T) {
  Term A = T[0], B = T[1];
  bool IsSigned = T.Operator == Op::Slt;
  auto Less = [&](Term X, Term Y) { return mkApply(T.Operator, T.Type, {X, Y}); };
  if (A == B)
    return {Rule::LessThanItself, mkFalse()};
  if (A.isConstant()) {
    bool IsGreatest = IsSigned ? A.bits().isMaxSignedValue() : A.bits().isMaxValue();
    return {Rule::AboveConstant, IsGreatest ? mkFalse() : mkNot(Less(B, mkBits(A.bits() + 1)))};
  }
  if (B.isConstant())
    if (Rewrite Step = rewriteBelowConstant(A, B.bits(), IsSigned))
      return Step;
  // Either extension keeps the unsigned order. Zero extension makes the signed order that one.
  for (auto [X, Y] : {std::pair(A, B), std::pair(B, A)})
    if (unsigned Width = commonWidth(X, Y); Width < X.width()) {
      Term NarrowA = mkExtract(A, 0, Width), NarrowB = mkExtract(B, 0, Width);
      return {Rule::LessOfExtensions,
              X.op() == Op::ZeroExtend ? mkUlt(NarrowA, NarrowB) : Less(NarrowA, NarrowB)};
    }
  if (A.op() == Op::Concat && splitsAt(B, A[1].width())) {
    Term High = mkExtract(B, A[1].width(), A[0].width());
    Term Same = mkEqual(A[0], High);
    if (Same.isConstant())
      return {Rule::LessByOneHalf,
              Same.isTrue() ? mkUlt(A[1], mkExtract(B, 0, A[1].width())) : Less(A[0], High)};
  }
  return {};
}

Rewrite rewriteOverflowTest(const Application &T) {
  Term A = T[0], B = T[1];
  unsigned Width = A.width();
  if (T.Operator == Op::SSubOverflows && A == B)
    return {Rule::SubtractItselfFits, mkFalse()};
  if (T.Operator == Op::UMulOverflows   ? activeBits(A) + activeBits(B) <= Width
      : T.Operator == Op::SMulOverflows ? significantBits(A) + significantBits(B) <= Width
                                        : std::max(significantBits(A), significantBits(B)) < Width)
    return {Rule::NarrowOperandsFit, mkFalse()};
  if (!B.isConstant())
    return {};

  // With one operand fixed, the other must lie between two bounds.
  const APInt &Value = B.bits();
  APInt Min = APInt::getSignedMinValue(Width), Max = APInt::getSignedMaxValue(Width);
  auto Outside = [&](const APInt &Least, const APInt &Greatest) {
    return mkOr(mkSlt(A, mkBits(Least)), mkSlt(mkBits(Greatest), A));
  };
  if (Value.isZero())
    return {Rule::OverflowWithZero, mkFalse()};
  switch (T.Operator) {
  case Op::SAddOverflows:
    return {Rule::AddOverflowAsBound,
            Value.isNegative() ? Outside(Min - Value, Max) : Outside(Min, Max - Value)};
  case Op::SSubOverflows:
    return {Rule::SubOverflowAsBound,
            Value.isNegative() ? Outside(Min, Max + Value) : Outside(Min + Value, Max)};
  case Op::SMulOverflows:
    return {Rule::MulOverflowAsBounds, Value.isAllOnes() ? mkEqual(A, mkBits(Min))
                                       : Value.isNegative()
                                           ? Outside(Max.sdiv(Value), Min.sdiv(Value))
                                           : Outside(Min.sdiv(Value), Max.sdiv(Value))};
  default:
    return {Rule::UnsignedMulOverflowAsBound,
            mkUlt(mkBits(APInt::getMaxValue(Width).udiv(Value)), A)};
  }
}

} // namespace vouch
