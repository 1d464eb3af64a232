// The rewriter's parts. Each takes an application whose operands are already rewritten and are not
// all constants. A commutative operator has a constant last, and otherwise the older operand first.
#pragma once
#include "../Store.h"
#include "vouch/Term/Build.h"

namespace vouch {

/// A rule with its result, or nothing.
struct Rewrite {
  Rule Name{};
  Term Result;
  explicit operator bool() const { return static_cast<bool>(Result); }
};

Rewrite rewriteNot(Term A);
Rewrite rewriteAnd(Term A, Term B);
Rewrite rewriteEquivalence(Term A, Term B);
Rewrite rewriteIte(Term Condition, Term Then, Term Else);
/// Moves any scalar operator into operands that are `Ite`s.
Rewrite rewriteOverCases(const Application &A);

/// Of bit-vectors.
Rewrite rewriteSum(const Application &A);
Rewrite rewriteSumEquality(Term A, Term B);
Rewrite rewriteDivision(const Application &A);
Rewrite rewriteBitwise(const Application &A);
Rewrite rewriteShift(const Application &A);
Rewrite rewriteExtract(Term A, unsigned Low, unsigned Width);
Rewrite rewriteConcat(Term High, Term Low);
Rewrite rewriteExtend(const Application &A);
Rewrite rewriteWordEquality(Term A, Term B);
Rewrite rewriteOrder(const Application &A);
Rewrite rewriteOverflowTest(const Application &A);
/// The value of \p A - \p B, if it is the same polynomial modulo 2^width as a constant.
std::optional<llvm::APInt> constantPolynomialDifference(Term A, Term B);

Rewrite rewriteFloat(const Application &A);
/// Of Int and Real.
Rewrite rewriteNumbers(const Application &A);

Rewrite rewriteArray(const Application &A);
Rewrite rewriteArrayIte(Term Condition, Term Then, Term Else);

/// The body of \p Lambda at \p Index.
Term instantiate(Term Lambda, Term Index);

/// While this lives, builders work as if they were called from outside the rewriter.
class FreshAllowance {
public:
  FreshAllowance();
  FreshAllowance(const FreshAllowance &) = delete;
  ~FreshAllowance();

private:
  unsigned Depth, Steps;
};

inline bool isZero(Term T) { return T.isConstant() && T.bits().isZero(); }
inline bool isOne(Term T) { return T.isConstant() && T.bits().isOne(); }
inline bool isAllOnes(Term T) { return T.isConstant() && T.bits().isAllOnes(); }
inline bool isTruncation(Term T) { return T.op() == Op::Extract && T.parameter() == 0; }
inline bool isExtension(Term T) { return T.op() == Op::ZeroExtend || T.op() == Op::SignExtend; }
/// Whether \p T applies \p Operator to something and a constant.
inline bool hasConstant(Term T, Op Operator) { return T.op() == Operator && T[1].isConstant(); }
inline bool isNegationOf(Term A, Term B) {
  return (A.op() == Op::Not && A[0] == B) || (B.op() == Op::Not && B[0] == A);
}

/// How many low bits hold the bit-vector \p T under every assignment; the others are zero.
inline unsigned activeBits(Term T) {
  if (T.isConstant())
    return T.bits().getActiveBits();
  if (hasRange(T.sort()))
    return llvm::bit_width(rangeOf(T).UnsignedMax);
  return T.op() == Op::ZeroExtend ? T[0].width() : T.width();
}
inline bool isNonNegative(Term T) { return activeBits(T) < T.width(); }

/// Likewise, where the others repeat the sign.
inline unsigned significantBits(Term T) {
  if (T.isConstant())
    return T.bits().getSignificantBits();
  if (hasRange(T.sort())) {
    Range Bounds = rangeOf(T);
    return llvm::bit_width(static_cast<uint64_t>(std::max(Bounds.SignedMax, ~Bounds.SignedMin))) +
           1;
  }
  return T.op() == Op::SignExtend ? T[0].width() : std::min(activeBits(T) + 1, T.width());
}

} // namespace vouch
