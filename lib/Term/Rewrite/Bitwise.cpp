// Bitwise operators and shifts. Masks and constant right shifts become slices. A constant left
// shift becomes a multiple, so that sums see through it.
#include "Rewrite.h"

using namespace llvm;

namespace vouch {
namespace {

bool areComplements(Term A, Term B) {
  return (A.op() == Op::BitNot && A[0] == B) || (B.op() == Op::BitNot && B[0] == A);
}

Rewrite rewriteWithConstant(Op Operator, Term A, Term Mask) {
  const APInt &Value = Mask.bits();
  unsigned Width = A.width();
  if (Value.isZero())
    return {Rule::BitwiseWithZero, Operator == Op::BitAnd ? Mask : A};
  if (Value.isAllOnes())
    return {Rule::BitwiseWithOnes, Operator == Op::BitAnd  ? A
                                   : Operator == Op::BitOr ? Mask
                                                           : mkBitNot(A)};
  if (hasConstant(A, Operator))
    return {Rule::BitwiseConstants,
            mkApply(Operator, A.sort(), {A[0], mkApply(Operator, A.sort(), {A[1], Mask})})};
  if (Operator != Op::BitAnd)
    return {};
  unsigned High = activeBits(A);
  APInt Possible = APInt::getBitsSet(Width, std::min(lowZeros(A), High), High);
  if (Possible.isSubsetOf(Value))
    return {Rule::MaskKeepsAll, A};
  if (!Possible.intersects(Value))
    return {Rule::MaskKeepsNothing, mkZero(A.sort())};
  if (unsigned Low = 0, Length = 0; Value.isShiftedMask(Low, Length)) {
    Term Field = mkExtract(A, Low, Length);
    return {Rule::MaskAsSlice,
            mkZeroExtend(Low == 0 ? Field : mkConcat(Field, mkBits(Low, 0)), Width)};
  }
  return {};
}

Term connective(Op Operator, Term A, Term B) {
  if (Operator == Op::BitXor)
    return mkXor(A, B);
  return Operator == Op::BitAnd ? mkAnd(A, B) : mkOr(A, B);
}

/// The rules that treat \p A and \p B differently, for either order of the operands.
Rewrite rewriteBitwiseInto(Op Operator, Term A, Term B) {
  unsigned Width = A.width();
  if (A.op() == Operator && (A[0] == B || A[1] == B))
    return {Rule::BitwiseRepeatsOperand, Operator != Op::BitXor ? A : A[A[0] == B ? 1 : 0]};
  if (unsigned Split = lowZeros(A); Split != 0 && Split < Width && activeBits(B) <= Split)
    return {Rule::BitwiseOfDisjointParts,
            Operator == Op::BitAnd
                ? mkZero(A.sort())
                : mkConcat(mkExtract(A, Split, Width - Split), mkExtract(B, 0, Split))};
  if (leafCount(A) == 2 && activeBits(A) == 1 && activeBits(B) == 1) {
    Term Holds =
        connective(Operator, mkBitToBool(mkExtract(A, 0, 1)), mkBitToBool(mkExtract(B, 0, 1)));
    return {Rule::BitwiseOfFlags, mkZeroExtend(mkBoolToBit(Holds), Width)};
  }
  if (A.op() == Op::ZeroExtend &&
      (B.isConstant() ? Operator == Op::BitAnd || activeBits(B) <= A[0].width()
                      : B.op() == Op::ZeroExtend && B[0].width() <= A[0].width())) {
    Term Narrow = mkApply(Operator, A[0].sort(), {A[0], mkExtract(B, 0, A[0].width())});
    return {Rule::BitwiseOfExtensions, mkZeroExtend(Narrow, Width)};
  }
  return {};
}

} // namespace

Rewrite rewriteBitwise(const Application &T) {
  Term A = T[0];
  if (T.Operator == Op::BitNot)
    return {Rule::BitNotNot, A.op() == Op::BitNot ? A[0] : Term()};
  Term B = T[1];
  if (A == B)
    return {Rule::BitwiseWithItself, T.Operator == Op::BitXor ? mkZero(T.Type) : A};
  if (areComplements(A, B))
    return {Rule::BitwiseWithComplement,
            T.Operator == Op::BitAnd ? mkZero(T.Type) : mkBitNot(mkZero(T.Type))};
  if (B.isConstant())
    if (Rewrite Step = rewriteWithConstant(T.Operator, A, B))
      return Step;
  if (Rewrite Step = rewriteBitwiseInto(T.Operator, A, B))
    return Step;
  return rewriteBitwiseInto(T.Operator, B, A);
}

Rewrite rewriteShift(const Application &T) {
  Term A = T[0], Amount = T[1];
  unsigned Width = T.width();
  if (isZero(A))
    return {Rule::ShiftZero, A};
  if (T.Operator == Op::AShr && isNonNegative(A))
    return {Rule::ShiftNonNegative, mkLShr(A, Amount)};
  if (!Amount.isConstant())
    return {};
  auto Count = static_cast<unsigned>(Amount.bits().getLimitedValue(Width));
  if (T.Operator == Op::AShr) {
    Count = std::min(Count, Width - 1);
    return {Rule::ShiftSignedAsSlice, mkSignExtend(mkExtract(A, Count, Width - Count), Width)};
  }
  if (Count == Width)
    return {Rule::ShiftEverythingOut, mkZero(T.Type)};
  if (T.Operator == Op::Shl)
    return {Rule::ShiftAsMultiple, mkMul(A, mkBits(APInt::getOneBitSet(Width, Count)))};
  return {Rule::ShiftAsSlice, mkZeroExtend(mkExtract(A, Count, Width - Count), Width)};
}

} // namespace vouch
