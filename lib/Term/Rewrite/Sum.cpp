// Sums and constant multiples of bit-vectors. A constant summand moves outermost. The rest keeps
// the shape it was built in, so that adders stay shared, unless summands cancel or merge.
#include "Rewrite.h"

using namespace llvm;

namespace vouch {
namespace {

/// How many additions are looked through on each side of a sum or an equation.
constexpr unsigned MaximumAdditions = 12;

/// A linear combination modulo 2^width.
class WordSum {
public:
  struct Summand {
    Term Atom;
    APInt Coefficient;
  };

  /// \p A + \p Sign * \p B.
  WordSum(Term A, Term B, int Sign) : Constant(A.width(), 0) {
    unsigned Additions = MaximumAdditions;
    add(A, APInt(A.width(), 1), Additions);
    Additions = MaximumAdditions;
    add(B, Sign > 0 ? APInt(A.width(), 1) : APInt::getAllOnes(A.width()), Additions);
    HasCancelled = any_of(Summands, vanishes);
    erase_if(Summands, vanishes);
    sort(Summands, [](const Summand &X, const Summand &Y) { return X.Atom.id() < Y.Atom.id(); });
  }

  /// Whether building the sum anew takes fewer operations than it has now.
  bool isSimpler() const { return HasCancelled || (HasMerged && Summands.size() <= 2); }

  static Term build(ArrayRef<Summand> Parts, const APInt &Offset) {
    Term Sum = mkBits(Offset);
    for (const auto &[Atom, Coefficient] : Parts)
      Sum = mkAdd(Sum, mkMul(Atom, mkBits(Coefficient)));
    return Sum;
  }

  SmallVector<Summand, 8> Summands;
  APInt Constant;

private:
  static bool vanishes(const Summand &Part) { return Part.Coefficient.isZero(); }

  void add(Term T, const APInt &Factor, unsigned &Additions) {
    if (T.isConstant()) {
      Constant += T.bits() * Factor;
    } else if (Additions != 0 && T.op() == Op::Add) {
      --Additions;
      add(T[1], Factor, Additions);
      add(T[0], Factor, Additions);
    } else if (T.op() == Op::Neg && T[0].op() != Op::Neg) {
      add(T[0], -Factor, Additions);
    } else if (hasConstant(T, Op::Mul) && T[0].op() != Op::Neg && !hasConstant(T[0], Op::Mul)) {
      add(T[0], Factor * T[1].bits(), Additions);
    } else if (auto *Same = std::ranges::find(Summands, T, &Summand::Atom);
               Same != Summands.end()) {
      Same->Coefficient += Factor;
      HasMerged = true;
    } else {
      Summands.push_back({T, Factor});
    }
  }

  bool HasMerged = false, HasCancelled = false;
};

bool isSumOrProduct(Term T) { return T.op() >= Op::Add && T.op() <= Op::Neg; }

bool isPolynomial(Term T) { return isSumOrProduct(isTruncation(T) ? T[0] : T); }

Rewrite rewriteAdd(Term A, Term B) {
  if (isZero(B))
    return {Rule::AddZero, A};
  if (B.isConstant()) {
    if (hasConstant(A, Op::Add))
      return {Rule::AddConstants, mkAdd(A[0], mkAdd(A[1], B))};
    if (A.op() == Op::BitNot)
      return {Rule::AddToComplement, mkAdd(mkNeg(A[0]), mkBits(B.bits() - 1))};
    return {};
  }
  if (A.width() == 1)
    return {Rule::AddBits, mkBitXor(A, B)};
  if (A == B || isSumOrProduct(A) || isSumOrProduct(B))
    if (WordSum Sum(A, B, 1); Sum.isSimpler())
      return {Rule::AddLikeTerms, WordSum::build(Sum.Summands, Sum.Constant)};
  if (hasConstant(A, Op::Add))
    return {Rule::AddConstantLast, mkAdd(mkAdd(A[0], B), A[1])};
  if (hasConstant(B, Op::Add))
    return {Rule::AddConstantLast, mkAdd(mkAdd(A, B[0]), B[1])};
  return {};
}

Rewrite rewriteNeg(Term A) {
  if (A.op() == Op::Neg)
    return {Rule::NegNeg, A[0]};
  if (hasConstant(A, Op::Add))
    return {Rule::NegOfOffset, mkAdd(mkNeg(A[0]), mkNeg(A[1]))};
  return {};
}

Rewrite rewriteMultiple(Term A, Term Factor) {
  const APInt &Value = Factor.bits();
  if (lowZeros(A) + Value.countr_zero() >= A.width())
    return {Rule::MulToZero, mkZero(A.sort())};
  if (Value.isOne())
    return {Rule::MulOne, A};
  if (hasConstant(A, Op::Mul))
    return {Rule::MulConstants, mkMul(A[0], mkMul(A[1], Factor))};
  if (hasConstant(A, Op::Add))
    return {Rule::MulOfOffset, mkAdd(mkMul(A[0], Factor), mkMul(A[1], Factor))};
  if (A.op() == Op::Neg)
    return {Rule::MulOfNeg, mkMul(A[0], mkNeg(Factor))};
  // A small negative factor is nearly all ones, each of which would cost an adder.
  if (Value.isNegative() && !Value.isMinSignedValue())
    return {Rule::MulNegativeFactor, mkNeg(mkMul(A, mkNeg(Factor)))};
  return {};
}

Rewrite rewriteMul(Term A, Term B) {
  if (B.isConstant())
    return rewriteMultiple(A, B);
  if (A.width() == 1)
    return {Rule::MulBits, mkBitAnd(A, B)};
  for (auto [X, Y] : {std::pair(A, B), std::pair(B, A)}) {
    if (hasConstant(X, Op::Mul))
      return {Rule::MulConstantLast, mkMul(mkMul(X[0], Y), X[1])};
    if (X.op() == Op::Neg)
      return {Rule::MulNegLast, mkNeg(mkMul(X[0], Y))};
    if (leafCount(X) == 2 && (isZero(X[1]) || isZero(X[2])))
      return {Rule::MulByFlag, mkIte(X[0], mkMul(X[1], Y), mkMul(X[2], Y))};
  }
  return {};
}

/// Solves Factor * A = Value. With Factor = Odd * 2^k, only the low width - k bits of A matter.
Term solveMultiple(Term A, const APInt &Factor, const APInt &Value) {
  unsigned Zeros = Factor.countr_zero();
  if (Value.countr_zero() < Zeros)
    return mkFalse();
  unsigned Width = A.width() - Zeros;
  APInt Inverse = Factor.extractBits(Width, Zeros).multiplicativeInverse();
  return mkEqual(mkExtract(A, 0, Width), mkBits(Value.extractBits(Width, Zeros) * Inverse));
}

} // namespace

Rewrite rewriteSum(const Application &A) {
  if (A.Operator == Op::Neg)
    return rewriteNeg(A[0]);
  return A.Operator == Op::Add ? rewriteAdd(A[0], A[1]) : rewriteMul(A[0], A[1]);
}

Rewrite rewriteSumEquality(Term A, Term B) {
  if (!isPolynomial(A) && !isPolynomial(B))
    return {};
  WordSum Sum(A, B, -1);
  auto &Parts = Sum.Summands;
  if (Parts.empty())
    return {Rule::EqualSums, mkBool(Sum.Constant.isZero())};
  unsigned Zeros = A.width();
  for (const auto &[Atom, Coefficient] : Parts)
    Zeros = std::min(Zeros, Coefficient.countr_zero() + lowZeros(Atom));
  if (Sum.Constant.countr_zero() < Zeros)
    return {Rule::EqualMisaligned, mkFalse()};
  if (any_of(Parts, [](const WordSum::Summand &Part) { return isPolynomial(Part.Atom); }))
    if (std::optional<APInt> Difference = constantPolynomialDifference(A, B))
      return {Rule::EqualPolynomials, mkBool(Difference->isZero())};
  if (Parts.size() == 1 && !(B.isConstant() && Parts[0].Atom == A))
    return {Rule::EqualSolved, solveMultiple(Parts[0].Atom, Parts[0].Coefficient, -Sum.Constant)};

  if (Parts.size() == 2 && Parts[0].Coefficient == -Parts[1].Coefficient) {
    // Factor * (X - Y) + Constant = 0 is X = Y + Offset on the bits that matter.
    const APInt &Factor = Parts[0].Coefficient;
    unsigned Shift = Factor.countr_zero(), Width = A.width() - Shift;
    if (Sum.Constant.countr_zero() >= Shift) {
      APInt Offset = (-Sum.Constant).extractBits(Width, Shift) *
                     Factor.extractBits(Width, Shift).multiplicativeInverse();
      Term X = mkExtract(Parts[0].Atom, 0, Width);
      Term Y = mkAdd(mkExtract(Parts[1].Atom, 0, Width), mkBits(Offset));
      bool IsSame = (X == A && Y == B) || (X == B && Y == A);
      return {Rule::EqualUpToOffset, IsSame ? Term() : mkEqual(X, Y)};
    }
  }
  if (Sum.isSimpler()) {
    SmallVector<WordSum::Summand, 8> Left, Right;
    for (const auto &[Atom, Coefficient] : Parts)
      if (Coefficient.isNegative())
        Right.push_back({Atom, -Coefficient});
      else
        Left.push_back({Atom, Coefficient});
    Term Positive = WordSum::build(Left, APInt::getZero(A.width()));
    return {Rule::EqualLikeTerms, mkEqual(Positive, WordSum::build(Right, -Sum.Constant))};
  }
  if (hasConstant(A, Op::Add) && (B.isConstant() || hasConstant(B, Op::Add)))
    return {Rule::EqualMovesConstant, mkEqual(A[0], mkSub(B, A[1]))};
  return {};
}

} // namespace vouch
