#include "Arithmetic.h"
#include <llvm/ADT/APSInt.h>

using namespace llvm;

namespace vouch::replay {
namespace {

constexpr RoundingMode Nearest = RoundingMode::NearestTiesToEven;

APFloat floatOf(const Datum &Value) { return {floatFormat(Value.Bits.getBitWidth()), Value.Bits}; }

Datum datumOf(const APFloat &Value) {
  return {(Value.isNaN() ? APFloat::getQNaN(Value.getSemantics()) : Value).bitcastToAPInt()};
}

APInt integerResult(unsigned Opcode, const APInt &A, const APInt &B) {
  unsigned Width = A.getBitWidth();
  switch (Opcode) {
  case Instruction::Add:
    return A + B;
  case Instruction::Sub:
    return A - B;
  case Instruction::Mul:
    return A * B;
  case Instruction::UDiv:
    return B.isZero() ? APInt::getAllOnes(Width) : A.udiv(B);
  case Instruction::SDiv:
    return !B.isZero() ? A.sdiv(B) : A.isNegative() ? APInt(Width, 1) : APInt::getAllOnes(Width);
  case Instruction::URem:
    return B.isZero() ? A : A.urem(B);
  case Instruction::SRem:
    return B.isZero() ? A : A.srem(B);
  case Instruction::Shl:
    return A.shl(B);
  case Instruction::LShr:
    return A.lshr(B);
  case Instruction::AShr:
    return A.ashr(B);
  case Instruction::And:
    return A & B;
  case Instruction::Or:
    return A | B;
  case Instruction::Xor:
    return A ^ B;
  default:
    reportFatalInternalError(Twine("replay cannot run ") + Instruction::getOpcodeName(Opcode));
  }
}

/// An integer computed from one address still belongs to that object.
Datum integerDatum(unsigned Opcode, const Datum &A, const Datum &B) {
  bool Cancels =
      B.Object && (Opcode == Instruction::Sub || (Opcode == Instruction::Xor && A.Object));
  return {integerResult(Opcode, A.Bits, B.Bits), Cancels ? 0 : A.Object ? A.Object : B.Object};
}

/// Takes the integer root to two bits more than the format has, and then a sticky bit.
APFloat squareRoot(const APFloat &Value) {
  const fltSemantics &Format = Value.getSemantics();
  if (Value.isNegative() && !Value.isZero())
    return APFloat::getQNaN(Format);
  if (!Value.isFiniteNonZero())
    return Value;
  int Precision = APFloat::semanticsPrecision(Format), Exponent = 0;
  APSInt Significand(2 * Precision + 8, true);
  bool IsExact = false;
  scalbn(frexp(Value, Exponent, Nearest), Precision, Nearest)
      .convertToInteger(Significand, Nearest, &IsExact);
  int Shift = Precision + 4 + (Exponent & 1);
  APInt Square = Significand.shl(Shift), Root = Square.sqrt();
  if ((Root * Root).ugt(Square))
    --Root;
  APFloat Result(Format);
  Result.convertFromAPInt(Root.shl(1) + (Root * Root != Square), false, Nearest);
  return scalbn(Result, (Exponent - Precision - Shift) / 2 - 1, Nearest);
}

Datum floatIntrinsic(const IntrinsicInst &Call, OperandReader Operand) {
  APFloat Value = floatOf(Operand(0));
  auto Rounded = [&](RoundingMode Mode) {
    Value.roundToIntegral(Mode);
    return datumOf(Value);
  };
  switch (Call.getIntrinsicID()) {
  case Intrinsic::fabs:
  case Intrinsic::copysign: {
    APInt Bits = Operand(0).Bits;
    Bits.setBitVal(Bits.getBitWidth() - 1, Call.arg_size() > 1 && Operand(1).Bits.isNegative());
    return {Bits};
  }
  case Intrinsic::sqrt:
    return datumOf(squareRoot(Value));
  case Intrinsic::fma:
    Value.fusedMultiplyAdd(floatOf(Operand(1)), floatOf(Operand(2)), Nearest);
    return datumOf(Value);
  case Intrinsic::floor:
    return Rounded(RoundingMode::TowardNegative);
  case Intrinsic::ceil:
    return Rounded(RoundingMode::TowardPositive);
  case Intrinsic::trunc:
    return Rounded(RoundingMode::TowardZero);
  case Intrinsic::round:
    return Rounded(RoundingMode::NearestTiesToAway);
  case Intrinsic::roundeven:
    return Rounded(Nearest);
  default:
    reportFatalInternalError("replay cannot run " + Call.getCalledFunction()->getName());
  }
}

bool compareIntegers(const ICmpInst &Test, const Datum &A, const Datum &B, Memory &Store) {
  CmpInst::Predicate Relation = Test.getPredicate();
  if (!A.IsOffset && !B.IsOffset)
    return ICmpInst::compare(A.Bits, B.Bits, Relation);
  // No object lies at an edge of the address space, so offsets just below zero are in order too.
  if (A.Object == B.Object) {
    APInt Base = APInt::getOneBitSet(A.Bits.getBitWidth(), A.Bits.getBitWidth() - 2);
    return ICmpInst::compare(A.Bits + Base, B.Bits + Base, Relation);
  }
  auto IsNull = [](const Datum &Pointer) { return !Pointer.Object && Pointer.Bits.isZero(); };
  if (Test.isEquality() && ((A.Object && B.Object) || IsNull(A) || IsNull(B)))
    return Relation == CmpInst::ICMP_NE;
  APInt Left = Store.toInteger(A).Bits;
  return ICmpInst::compare(Left, Store.toInteger(B).Bits, Relation);
}

Datum convert(const Operation &Step, const Datum &Value, Memory &Store) {
  switch (Step.Opcode) {
  case Instruction::Trunc:
  case Instruction::ZExt:
    return {Value.Bits.zextOrTrunc(Step.Width), Value.Object};
  case Instruction::SExt:
    return {Value.Bits.sext(Step.Width), Value.Object};
  case Instruction::PtrToInt:
  case Instruction::PtrToAddr:
    return {Store.toInteger(Value).Bits.zextOrTrunc(Step.Width), Value.Object};
  case Instruction::IntToPtr:
    return Store.toPointer(Value);
  case Instruction::FPToUI:
  case Instruction::FPToSI: {
    // On overflow this saturates, and NaN gives zero.
    APSInt Result(Step.Width, Step.Opcode == Instruction::FPToUI);
    bool IsExact = false;
    floatOf(Value).convertToInteger(Result, RoundingMode::TowardZero, &IsExact);
    return {Result};
  }
  case Instruction::UIToFP:
  case Instruction::SIToFP: {
    APFloat Result(floatFormat(Step.Width));
    Result.convertFromAPInt(Value.Bits, Step.Opcode == Instruction::SIToFP, Nearest);
    return datumOf(Result);
  }
  case Instruction::FPTrunc:
  case Instruction::FPExt: {
    APFloat Result = floatOf(Value);
    bool LosesBits = false;
    Result.convert(floatFormat(Step.Width), Nearest, &LosesBits);
    return datumOf(Result);
  }
  default:
    return Value;
  }
}

} // namespace

const fltSemantics &floatFormat(unsigned Width) {
  return Width == 16   ? APFloat::IEEEhalf()
         : Width == 32 ? APFloat::IEEEsingle()
         : Width == 64 ? APFloat::IEEEdouble()
         : Width == 80 ? APFloat::x87DoubleExtended()
                       : APFloat::IEEEquad();
}

Datum compute(const Operation &Step, OperandReader Operand, Memory &Store) {
  switch (Step.Opcode) {
  case Instruction::GetElementPtr: {
    Datum Address = Operand(0);
    Address.Bits += Step.Factors.back();
    for (unsigned Index = 1; Index < Step.Operands.size(); ++Index)
      Address.Bits += Operand(Index).Bits.sextOrTrunc(Step.Width) * Step.Factors[Index - 1];
    return Address;
  }
  case Instruction::ICmp:
    return {APInt(1, compareIntegers(*cast<ICmpInst>(Step.Source), Operand(0), Operand(1), Store))};
  case Instruction::FCmp:
    return {APInt(1, FCmpInst::compare(floatOf(Operand(0)), floatOf(Operand(1)),
                                       cast<FCmpInst>(Step.Source)->getPredicate()))};
  case Instruction::FNeg:
    return {Operand(0).Bits ^ APInt::getSignMask(Step.Width)};
  case Instruction::FAdd:
    return datumOf(floatOf(Operand(0)) + floatOf(Operand(1)));
  case Instruction::FSub:
    return datumOf(floatOf(Operand(0)) - floatOf(Operand(1)));
  case Instruction::FMul:
    return datumOf(floatOf(Operand(0)) * floatOf(Operand(1)));
  case Instruction::FDiv:
    return datumOf(floatOf(Operand(0)) / floatOf(Operand(1)));
  case Instruction::Call:
    return floatIntrinsic(*cast<IntrinsicInst>(Step.Source), Operand);
  default:
    return Instruction::isCast(Step.Opcode) ? convert(Step, Operand(0), Store)
                                            : integerDatum(Step.Opcode, Operand(0), Operand(1));
  }
}

std::pair<Datum, Datum> computeWithOverflow(const WithOverflowInst &Call, const Datum &Left,
                                            const Datum &Right) {
  const APInt &A = Left.Bits, &B = Right.Bits;
  bool Overflows = false;
  if (Call.getBinaryOp() == Instruction::Add)
    std::ignore = Call.isSigned() ? A.sadd_ov(B, Overflows) : A.uadd_ov(B, Overflows);
  else if (Call.getBinaryOp() == Instruction::Sub)
    std::ignore = Call.isSigned() ? A.ssub_ov(B, Overflows) : A.usub_ov(B, Overflows);
  else
    std::ignore = Call.isSigned() ? A.smul_ov(B, Overflows) : A.umul_ov(B, Overflows);
  return {integerDatum(Call.getBinaryOp(), Left, Right), {APInt(1, Overflows)}};
}

} // namespace vouch::replay
