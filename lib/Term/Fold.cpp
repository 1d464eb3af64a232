#include "Fold.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Linear.h"
#include "vouch/Term/Lower.h"

using namespace llvm;

namespace vouch {
namespace {

APInt overflows(APInt (APInt::*Operation)(const APInt &, bool &) const, const APInt &A,
                const APInt &B) {
  bool Overflow = false;
  std::ignore = (A.*Operation)(B, Overflow);
  return APInt(1, Overflow);
}

Term foldBits(const Application &T) {
  SmallVector<APInt, 3> Operands;
  for (Term Operand : T.Operands)
    Operands.push_back(Operand.bits());
  APInt Result = evaluateBits({T.Operator, T.width(), Operands, T.Parameter});
  return T.Type.isBool() ? mkBool(Result.isOne()) : mkBits(Result);
}

/// Integer division is Euclidean: the remainder is never negative.
Rational quotient(const Rational &A, const Rational &B, Sort Type) {
  if (B == 0)
    return 0;
  if (Type == Sort::real())
    return A / B;
  return (A / B.abs()).floor() * B.sign();
}

Term foldNumbers(const Application &T) {
  Rational A = numberOf(T[0]);
  Rational B = numberOf(T.Operands.back());
  switch (T.Operator) {
  case Op::Add:
    return mkRational(T.Type, A + B);
  case Op::Mul:
    return mkRational(T.Type, A * B);
  case Op::Neg:
    return mkRational(T.Type, -A);
  case Op::LessEqual:
    return mkBool(A <= B);
  case Op::Div:
    return mkRational(T.Type, quotient(A, B, T.Type));
  case Op::Mod:
    return mkRational(T.Type, A - B * quotient(A, B, T.Type));
  case Op::ToReal:
    return mkRational(T.Type, A);
  case Op::ToInt:
    return mkRational(T.Type, A.floor());
  default:
    llvm_unreachable("not an operator on numbers");
  }
}

} // namespace

APInt evaluateBits(const BitsApplication &T) {
  if (isFloatOperator(T.Operator))
    return evaluateFloat(T);
  const APInt &A = T[0];
  const APInt &B = T.Operands.back();
  switch (T.Operator) {
  case Op::Equal:
    return APInt(1, A == B);
  case Op::Add:
    return A + B;
  case Op::Mul:
    return A * B;
  case Op::Neg:
    return -A;
  case Op::BitNot:
    return ~A;
  case Op::BitAnd:
    return A & B;
  case Op::BitOr:
    return A | B;
  case Op::BitXor:
    return A ^ B;
  case Op::UDiv:
    return B.isZero() ? ~B : A.udiv(B);
  case Op::URem:
    return B.isZero() ? A : A.urem(B);
  case Op::SDiv:
    if (B.isZero())
      return A.isNegative() ? B + 1 : ~B;
    return A.sdiv(B);
  case Op::SRem:
    return B.isZero() ? A : A.srem(B);
  case Op::Shl:
    return A.shl(B);
  case Op::LShr:
    return A.lshr(B);
  case Op::AShr:
    return A.ashr(B);
  case Op::Ult:
    return APInt(1, A.ult(B));
  case Op::Slt:
    return APInt(1, A.slt(B));
  case Op::Concat:
    return A.concat(B);
  case Op::Extract:
    return A.extractBits(T.Width, T.Parameter);
  case Op::ZeroExtend:
    return A.zext(T.Width);
  case Op::SignExtend:
    return A.sext(T.Width);
  case Op::SAddOverflows:
    return overflows(&APInt::sadd_ov, A, B);
  case Op::SSubOverflows:
    return overflows(&APInt::ssub_ov, A, B);
  case Op::SMulOverflows:
    return overflows(&APInt::smul_ov, A, B);
  case Op::UMulOverflows:
    return overflows(&APInt::umul_ov, A, B);
  default:
    llvm_unreachable("not an operator on bit-vectors");
  }
}

Term foldConstants(const Application &A) {
  switch (A.Operator) {
  case Op::Not:
    return mkBool(A[0].isFalse());
  case Op::And:
    return A[0].isTrue() ? A[1] : A[0];
  case Op::Ite:
    return A[0].isTrue() ? A[1] : A[2];
  case Op::Equal:
    return mkBool(A[0] == A[1]);
  default:
    return A[0].sort().isBits() ? foldBits(A) : foldNumbers(A);
  }
}

} // namespace vouch
