#include "Fold.h"
#include <llvm/ADT/APSInt.h>

using namespace llvm;

namespace vouch {
namespace {

constexpr RoundingMode Nearest = RoundingMode::NearestTiesToEven;

APFloat valueOf(const APInt &Bits) { return {floatSemantics(Bits.getBitWidth()), Bits}; }

/// APFloat has no square root. This takes an integer root with spare bits, and sets the lowest if
/// it is inexact, which rounds as the exact root does.
APFloat squareRoot(const APFloat &Value) {
  const fltSemantics &Format = Value.getSemantics();
  if (Value.isNaN() || (Value.isNegative() && !Value.isZero()))
    return APFloat::getQNaN(Format);
  if (!Value.isFiniteNonZero())
    return Value;
  auto Precision = static_cast<int>(APFloat::semanticsPrecision(Format));
  int Scale = 2 * Precision + 8 - (ilogb(Value) & ~1);
  APSInt Square(2 * Precision + 16);
  bool IsExact = false;
  scalbn(Value, Precision - ilogb(Value), Nearest).convertToInteger(Square, Nearest, &IsExact);
  Square <<= Scale - (Precision - ilogb(Value));
  APInt Root = Square.sqrt();
  while ((Root * Root).ugt(Square))
    --Root;
  if (Root * Root != Square)
    Root.setBit(0);
  APFloat Result(Format);
  Result.convertFromAPInt(Root, false, Nearest);
  return scalbn(Result, -Scale / 2, Nearest);
}

APFloat floatResult(const BitsApplication &T) {
  const fltSemantics &Format = floatSemantics(T.Width);
  if (T.Operator == Op::SignedToFloat || T.Operator == Op::UnsignedToFloat) {
    APFloat Result(Format);
    Result.convertFromAPInt(T[0], T.Operator == Op::SignedToFloat, Nearest);
    return Result;
  }
  if (any_of(T.Operands, [](const APInt &Operand) { return valueOf(Operand).isNaN(); }))
    return APFloat::getQNaN(Format);
  APFloat A = valueOf(T[0]);
  bool LosesInformation = false;
  switch (T.Operator) {
  case Op::FAdd:
    return A + valueOf(T[1]);
  case Op::FMul:
    return A * valueOf(T[1]);
  case Op::FDiv:
    return A / valueOf(T[1]);
  case Op::FSqrt:
    return squareRoot(A);
  case Op::FFma:
    A.fusedMultiplyAdd(valueOf(T[1]), valueOf(T[2]), Nearest);
    return A;
  case Op::FRoundToIntegral:
    A.roundToIntegral(static_cast<RoundingMode>(T.Parameter));
    return A;
  case Op::FConvert:
    A.convert(Format, Nearest, &LosesInformation);
    return A;
  default:
    llvm_unreachable("not an operator that gives a float");
  }
}

} // namespace

const fltSemantics &floatSemantics(unsigned Width) {
  switch (Width) {
  case 16:
    return APFloat::IEEEhalf();
  case 32:
    return APFloat::IEEEsingle();
  case 64:
    return APFloat::IEEEdouble();
  case 80:
    return APFloat::x87DoubleExtended();
  default:
    assert(Width == 128 && "no float format has this width");
    return APFloat::IEEEquad();
  }
}

APInt evaluateFloat(const BitsApplication &A) {
  switch (A.Operator) {
  case Op::FLess:
    return APInt(1, valueOf(A[0]) < valueOf(A[1]));
  case Op::FEqual:
    return APInt(1, valueOf(A[0]) == valueOf(A[1]));
  case Op::FloatToSigned:
  case Op::FloatToUnsigned: {
    APSInt Result(A.Width, A.Operator == Op::FloatToUnsigned);
    bool IsExact = false;
    valueOf(A[0]).convertToInteger(Result, RoundingMode::TowardZero, &IsExact);
    return Result;
  }
  default:
    APFloat Result = floatResult(A);
    return (Result.isNaN() ? APFloat::getQNaN(Result.getSemantics()) : Result).bitcastToAPInt();
  }
}

} // namespace vouch
