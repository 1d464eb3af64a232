#include "Fold.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Linear.h"
#include "vouch/Term/Lower.h"

using namespace llvm;

namespace vouch {
namespace {

Term overflows(APInt (APInt::*Operation)(const APInt &, bool &) const, const APInt &A,
               const APInt &B) {
  bool Overflow = false;
  std::ignore = (A.*Operation)(B, Overflow);
  return mkBool(Overflow);
}

Term foldBits(const Application &T) {
  const APInt &A = T[0].bits();
  const APInt &B = T.Operands.back().bits();
  switch (T.Operator) {
  case Op::Add:
    return mkBits(A + B);
  case Op::Mul:
    return mkBits(A * B);
  case Op::Neg:
    return mkBits(-A);
  case Op::BitNot:
    return mkBits(~A);
  case Op::BitAnd:
    return mkBits(A & B);
  case Op::BitOr:
    return mkBits(A | B);
  case Op::BitXor:
    return mkBits(A ^ B);
  case Op::UDiv:
    return mkBits(B.isZero() ? ~B : A.udiv(B));
  case Op::URem:
    return mkBits(B.isZero() ? A : A.urem(B));
  case Op::SDiv:
    if (B.isZero())
      return mkBits(A.isNegative() ? B + 1 : ~B);
    return mkBits(A.sdiv(B));
  case Op::SRem:
    return mkBits(B.isZero() ? A : A.srem(B));
  case Op::Shl:
    return mkBits(A.shl(B));
  case Op::LShr:
    return mkBits(A.lshr(B));
  case Op::AShr:
    return mkBits(A.ashr(B));
  case Op::Ult:
    return mkBool(A.ult(B));
  case Op::Slt:
    return mkBool(A.slt(B));
  case Op::Concat:
    return mkBits(A.concat(B));
  case Op::Extract:
    return mkBits(A.extractBits(T.width(), T.Parameter));
  case Op::ZeroExtend:
    return mkBits(A.zext(T.width()));
  case Op::SignExtend:
    return mkBits(A.sext(T.width()));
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
    if (isFloatOperator(A.Operator))
      return foldFloat(A);
    return A[0].sort().isBits() ? foldBits(A) : foldNumbers(A);
  }
}

} // namespace vouch
