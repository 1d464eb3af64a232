// Interval arithmetic. Results are first bounded as mathematical integers, and those bounds survive
// wrapping when both ends wrap equally often.
#include "Store.h"

using namespace llvm;

namespace vouch {
namespace {

using Wide = __int128;

struct Interval {
  Wide Min, Max;
};

Interval asUnsigned(const Range &R) { return {R.UnsignedMin, R.UnsignedMax}; }
Interval asSigned(const Range &R) { return {R.SignedMin, R.SignedMax}; }
Interval operator+(Interval A, Interval B) { return {A.Min + B.Min, A.Max + B.Max}; }
Interval operator-(Interval A) { return {-A.Max, -A.Min}; }

Interval hull(std::initializer_list<Wide> Points) { return {std::min(Points), std::max(Points)}; }

/// Saturates far beyond any 64-bit value, where only the sign matters.
constexpr Wide Huge = Wide{1} << 126;
Wide multiply(Wide A, Wide B) {
  Wide Product;
  return __builtin_mul_overflow(A, B, &Product) ? Huge : std::min(Product, Huge);
}

Interval operator*(Interval A, Interval B) {
  return hull({multiply(A.Min, B.Min), multiply(A.Min, B.Max), multiply(A.Max, B.Min),
               multiply(A.Max, B.Max)});
}

/// The range of the integers in \p I, taken modulo 2^Width.
Range wrap(Interval I, unsigned Width) {
  Range Result = Range::full(Width);
  if (I.Max >= Huge)
    return Result;
  if (I.Min >> Width == I.Max >> Width) {
    uint64_t Mask = Result.UnsignedMax;
    Result.UnsignedMin = static_cast<uint64_t>(I.Min) & Mask;
    Result.UnsignedMax = static_cast<uint64_t>(I.Max) & Mask;
  }
  Wide Half = Wide{1} << (Width - 1);
  if ((I.Min + Half) >> Width == (I.Max + Half) >> Width) {
    Result.SignedMin = SignExtend64(static_cast<uint64_t>(I.Min), Width);
    Result.SignedMax = SignExtend64(static_cast<uint64_t>(I.Max), Width);
  }
  return Result;
}

Range meet(const Range &A, const Range &B) {
  return {std::max(A.UnsignedMin, B.UnsignedMin), std::min(A.UnsignedMax, B.UnsignedMax),
          std::max(A.SignedMin, B.SignedMin), std::min(A.SignedMax, B.SignedMax)};
}

Range join(const Range &A, const Range &B) {
  return {std::min(A.UnsignedMin, B.UnsignedMin), std::max(A.UnsignedMax, B.UnsignedMax),
          std::min(A.SignedMin, B.SignedMin), std::max(A.SignedMax, B.SignedMax)};
}

/// The range of a word that is congruent to a member of each interval.
Range wrapBoth(Interval A, Interval B, unsigned Width) {
  Range Both = meet(wrap(A, Width), wrap(B, Width));
  return meet(wrap(asUnsigned(Both), Width), meet(Both, wrap(asSigned(Both), Width)));
}

/// All ones up to the highest bit of \p Value.
uint64_t smear(uint64_t Value) { return maskTrailingOnes<uint64_t>(bit_width(Value)); }

Wide magnitude(Interval I) { return std::max(-I.Min, I.Max); }

Range signedQuotient(Interval A, Interval B, unsigned Width) {
  if (B.Min > 0 || B.Max < 0)
    return wrap(hull({A.Min / B.Min, A.Min / B.Max, A.Max / B.Min, A.Max / B.Max}), Width);
  Wide Bound = std::max(magnitude(A), Wide{1});
  return wrap({-Bound, Bound}, Width);
}

Range signedRemainder(Interval A, Interval B, unsigned Width) {
  Wide Bound = B.Min > 0 || B.Max < 0 ? magnitude(B) - 1 : magnitude(A);
  return wrap({std::clamp(A.Min, -Bound, Wide{0}), std::clamp(A.Max, Wide{0}, Bound)}, Width);
}

Interval shiftRight(Interval A, Interval Amount) {
  auto Least = static_cast<unsigned>(std::min(Amount.Min, Wide{64}));
  auto Most = static_cast<unsigned>(std::min(Amount.Max, Wide{64}));
  return hull({A.Min >> Least, A.Min >> Most, A.Max >> Least, A.Max >> Most});
}

Range transferBinary(const Application &T, const Range &A, const Range &B) {
  unsigned Width = T.width();
  Interval UnsignedA = asUnsigned(A), UnsignedB = asUnsigned(B);
  switch (T.Operator) {
  case Op::Add:
    return wrapBoth(UnsignedA + UnsignedB, asSigned(A) + asSigned(B), Width);
  case Op::Mul:
    return wrapBoth(UnsignedA * UnsignedB, asSigned(A) * asSigned(B), Width);
  case Op::BitAnd:
    return wrap({0, std::min(A.UnsignedMax, B.UnsignedMax)}, Width);
  case Op::BitOr:
    return wrap({std::max(A.UnsignedMin, B.UnsignedMin), smear(A.UnsignedMax | B.UnsignedMax)},
                Width);
  case Op::BitXor:
    return wrap({0, smear(A.UnsignedMax | B.UnsignedMax)}, Width);
  case Op::UDiv:
    if (B.UnsignedMin == 0)
      return Range::full(Width);
    return wrap({A.UnsignedMin / B.UnsignedMax, A.UnsignedMax / B.UnsignedMin}, Width);
  case Op::URem:
    return wrap(
        {0, B.UnsignedMin == 0 ? A.UnsignedMax : std::min(A.UnsignedMax, B.UnsignedMax - 1)},
        Width);
  case Op::SDiv:
    return signedQuotient(asSigned(A), asSigned(B), Width);
  case Op::SRem:
    return signedRemainder(asSigned(A), asSigned(B), Width);
  case Op::Shl: {
    if (B.UnsignedMax >= Width)
      return Range::full(Width);
    Interval Factor = {Wide{1} << B.UnsignedMin, Wide{1} << B.UnsignedMax};
    return wrapBoth(UnsignedA * Factor, asSigned(A) * Factor, Width);
  }
  case Op::LShr:
    return wrap(shiftRight(UnsignedA, UnsignedB), Width);
  case Op::AShr:
    return wrap(shiftRight(asSigned(A), UnsignedB), Width);
  case Op::Concat: {
    Interval Factor = hull({Wide{1} << T[1].width()});
    return wrapBoth(UnsignedA * Factor + UnsignedB, asSigned(A) * Factor + UnsignedB, Width);
  }
  default:
    return Range::full(Width);
  }
}

Range transferUnary(const Application &T, const Range &A) {
  unsigned Width = T.width();
  switch (T.Operator) {
  case Op::Neg:
    return wrapBoth(-asUnsigned(A), -asSigned(A), Width);
  case Op::BitNot:
    return wrapBoth(-asUnsigned(A) + Interval{-1, -1}, -asSigned(A) + Interval{-1, -1}, Width);
  case Op::Extract: {
    Interval Amount = {T.Parameter, T.Parameter};
    return wrapBoth(shiftRight(asUnsigned(A), Amount), shiftRight(asSigned(A), Amount), Width);
  }
  case Op::ZeroExtend:
    return wrap(asUnsigned(A), Width);
  case Op::SignExtend:
    return wrap(asSigned(A), Width);
  default:
    return Range::full(Width);
  }
}

bool operandsHaveRanges(const Application &A) {
  return !A.Operands.empty() && all_of(A.Operands, [](Term T) { return hasRange(T.sort()); });
}

template <typename Lookup> Range transfer(const Application &A, Lookup OperandRange) {
  if (A.Operator == Op::Ite)
    return join(OperandRange(A[1]), OperandRange(A[2]));
  if (!operandsHaveRanges(A) || A.Operator > Op::SignExtend)
    return Range::full(A.width());
  if (A.Operands.size() == 1)
    return transferUnary(A, OperandRange(A[0]));
  return transferBinary(A, OperandRange(A[0]), OperandRange(A[1]));
}

std::optional<bool> isLess(Interval A, Interval B) {
  if (A.Max < B.Min)
    return true;
  return A.Min >= B.Max ? std::optional(false) : std::nullopt;
}

bool areDisjoint(Interval A, Interval B) { return A.Max < B.Min || B.Max < A.Min; }

std::optional<bool> escapes(Interval Result, Interval Limits) {
  if (areDisjoint(Result, Limits))
    return true;
  bool Fits = Result.Min >= Limits.Min && Result.Max <= Limits.Max;
  return Fits ? std::optional(false) : std::nullopt;
}

template <typename Lookup>
std::optional<bool> decide(const Application &Test, Lookup OperandRange) {
  if (Test.Operands.size() != 2 || !operandsHaveRanges(Test))
    return std::nullopt;
  Range A = OperandRange(Test[0]), B = OperandRange(Test[1]);
  Range Full = Range::full(Test[0].width());
  switch (Test.Operator) {
  case Op::Equal:
    if (areDisjoint(asUnsigned(A), asUnsigned(B)) || areDisjoint(asSigned(A), asSigned(B)))
      return false;
    if (A.UnsignedMin == B.UnsignedMax && A.UnsignedMax == B.UnsignedMin)
      return true;
    return std::nullopt;
  case Op::Ult:
    return isLess(asUnsigned(A), asUnsigned(B));
  case Op::Slt:
    return isLess(asSigned(A), asSigned(B));
  case Op::SAddOverflows:
    return escapes(asSigned(A) + asSigned(B), asSigned(Full));
  case Op::SSubOverflows:
    return escapes(asSigned(A) + -asSigned(B), asSigned(Full));
  case Op::SMulOverflows:
    return escapes(asSigned(A) * asSigned(B), asSigned(Full));
  case Op::UMulOverflows:
    return escapes(asUnsigned(A) * asUnsigned(B), asUnsigned(Full));
  default:
    return std::nullopt;
  }
}

} // namespace

Range Range::full(unsigned Width) { return {0, maxUIntN(Width), minIntN(Width), maxIntN(Width)}; }

Range Range::exactly(const APInt &Value) {
  return {Value.getZExtValue(), Value.getZExtValue(), Value.getSExtValue(), Value.getSExtValue()};
}

Range transferRange(const Application &A) { return transfer(A, rangeOf); }

Range transferRange(Term T, function_ref<Range(Term)> OperandRange) {
  return T.isConstant() ? Range::exactly(T.bits()) : transfer(Application::of(T), OperandRange);
}

std::optional<bool> decideByRange(const Application &Test) { return decide(Test, rangeOf); }

std::optional<bool> decideByRange(Term Test, function_ref<Range(Term)> OperandRange) {
  return decide(Application::of(Test), OperandRange);
}

unsigned transferLowZeros(const Application &A) {
  switch (A.Operator) {
  case Op::Ite:
    return std::min(lowZeros(A[1]), lowZeros(A[2]));
  case Op::Add:
  case Op::BitOr:
  case Op::BitXor:
    return std::min(lowZeros(A[0]), lowZeros(A[1]));
  case Op::BitAnd:
    return std::max(lowZeros(A[0]), lowZeros(A[1]));
  case Op::Mul:
    return std::min(lowZeros(A[0]) + lowZeros(A[1]), A.width());
  case Op::Neg:
  case Op::Shl:
  case Op::ZeroExtend:
  case Op::SignExtend:
    return lowZeros(A[0]);
  case Op::Concat:
    return lowZeros(A[1]) + (lowZeros(A[1]) == A[1].width() ? lowZeros(A[0]) : 0);
  case Op::Extract:
    return std::min(lowZeros(A[0]) - std::min(lowZeros(A[0]), A.Parameter), A.width());
  default:
    return 0;
  }
}

} // namespace vouch
