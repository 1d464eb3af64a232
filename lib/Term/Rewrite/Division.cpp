// Quotients and remainders of bit-vectors. A divider is the largest circuit there is, so these
// rules remove it or make it narrower.
#include "Rewrite.h"

using namespace llvm;

namespace vouch {
namespace {

bool isPowerOfTwo(Term T) { return T.isConstant() && T.bits().isPowerOf2(); }

bool isNeverZero(Term T) {
  if (!hasRange(T.sort()))
    return T.isConstant() && !isZero(T);
  return rangeOf(T).UnsignedMin != 0;
}

Rewrite rewriteUnsigned(Op Operator, Term A, Term B) {
  bool IsQuotient = Operator == Op::UDiv;
  unsigned Width = A.width();
  if (isZero(B))
    return {Rule::DivideByZero, IsQuotient ? mkBitNot(B) : A};
  if (isPowerOfTwo(B))
    return {Rule::DivideByPowerOfTwo, IsQuotient ? mkLShr(A, mkBits(Width, B.bits().logBase2()))
                                                 : mkBitAnd(A, mkBits(B.bits() - 1))};
  if (!IsQuotient && (A == B || isZero(A)))
    return {Rule::RemainderIsZero, mkZero(A.sort())};
  if (decideByRange({Op::Ult, Sort::boolean(), {A, B}}) == true)
    return {Rule::DivideSmaller, IsQuotient ? mkZero(A.sort()) : A};
  unsigned Needed = std::max({activeBits(A), activeBits(B), 1U});
  if (Needed + 1 < Width && (!IsQuotient || isNeverZero(B))) {
    Term Narrow =
        mkApply(Operator, Sort::bits(Needed), {mkExtract(A, 0, Needed), mkExtract(B, 0, Needed)});
    return {Rule::DivideNarrowly, mkZeroExtend(Narrow, Width)};
  }
  return {};
}

Rewrite rewriteSigned(Op Operator, Term A, Term B) {
  bool IsQuotient = Operator == Op::SDiv;
  unsigned Width = A.width();
  if (isNonNegative(A) && isNonNegative(B))
    return {Rule::DivideNonNegatives, IsQuotient ? mkUDiv(A, B) : mkURem(A, B)};
  if (isAllOnes(B) || isOne(B))
    return {Rule::DivideByUnit, IsQuotient ? mkMul(A, B) : mkZero(A.sort())};
  // A quotient rounds toward zero, so a negative dividend is first raised by 2^k - 1.
  if (IsQuotient && isPowerOfTwo(B) && isNonNegative(B)) {
    Term Zero = mkZero(A.sort());
    Term Bias = mkIte(mkSlt(A, Zero), mkBits(B.bits() - 1), Zero);
    return {Rule::SignedDivideByPowerOfTwo,
            mkAShr(mkAdd(A, Bias), mkBits(Width, B.bits().logBase2()))};
  }
  // The remainder is the low bits under the dividend's sign, unless they are all zero.
  if (isPowerOfTwo(B) && isNonNegative(B)) {
    Term Low = mkExtract(A, 0, B.bits().logBase2());
    Term IsNegative = mkAnd(mkSlt(A, mkZero(A.sort())), mkDistinct(Low, mkZero(Low.sort())));
    return {Rule::SignedRemainderByPowerOfTwo,
            mkSignExtend(mkConcat(mkBoolToBit(IsNegative), Low), Width)};
  }
  // One bit more holds the quotient of the least value by -1.
  unsigned Needed = std::max(significantBits(A), significantBits(B)) + 1;
  if (Needed < Width) {
    Term Narrow =
        mkApply(Operator, Sort::bits(Needed), {mkExtract(A, 0, Needed), mkExtract(B, 0, Needed)});
    return {Rule::SignedDivideNarrowly, mkSignExtend(Narrow, Width)};
  }
  return {};
}

} // namespace

Rewrite rewriteDivision(const Application &A) {
  if (A.Operator == Op::UDiv || A.Operator == Op::URem)
    return rewriteUnsigned(A.Operator, A[0], A[1]);
  return rewriteSigned(A.Operator, A[0], A[1]);
}

} // namespace vouch
