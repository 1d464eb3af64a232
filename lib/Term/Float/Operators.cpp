// IEEE 754 arithmetic as circuits. Each operator finds the exact result, or enough of its leading
// bits and a sticky bit, and rounds once.
#include "Format.h"
#include "vouch/Term/Lower.h"

using namespace llvm;

namespace vouch {
namespace {

Magnitude normalized(const Magnitude &Size) {
  return normalize(Size, Size.Significand.width() - 1);
}

Magnitude choose(Term Condition, const Magnitude &Then, const Magnitude &Else) {
  return {mkIte(Condition, Then.Exponent, Else.Exponent),
          mkIte(Condition, Then.Significand, Else.Significand)};
}

/// The float for \p Result, whose size is ready to be rounded.
Term finish(const FloatFormat &Format, const UnpackedFloat &Result) {
  Term Fields = Format.round(Result.Size);
  Fields = mkIte(Result.IsZero, mkZero(Fields.sort()), Fields);
  Fields = mkIte(Result.IsInfinite, Format.infiniteFields(), Fields);
  return Format.pack(Result.IsNaN, Result.IsNegative, Fields);
}

/// \p A + \p B, not normalised. The one of larger exponent has a leading one, if there is such.
/// Three spare bits suffice: if more than one bit cancels, the exponents were close and nothing was
/// lost.
UnpackedFloat add(const FloatFormat &Format, const UnpackedFloat &A, const UnpackedFloat &B) {
  Term Swaps = mkSlt(mkConcat(A.Size.Exponent, A.Size.Significand),
                     mkConcat(B.Size.Exponent, B.Size.Significand));
  Magnitude Large = choose(Swaps, B.Size, A.Size), Small = choose(Swaps, A.Size, B.Size);
  unsigned Width = Large.Significand.width() + 4;
  Term Aligned = mkZeroExtend(
      shiftRightSticky(appendZeros(Small.Significand, 3), mkSub(Large.Exponent, Small.Exponent)),
      Width);
  // The lowest bit brings in the carry that completes a negation.
  Term Subtracts = mkXor(A.IsNegative, B.IsNegative);
  Term Addend = mkConcat(mkIte(Subtracts, mkBitNot(Aligned), Aligned), mkBoolToBit(Subtracts));
  Term Base = mkConcat(mkZeroExtend(appendZeros(Large.Significand, 3), Width), mkBits(1, 1));
  Term Sum = mkExtract(mkAdd(Base, Addend), 1, Width);

  Term IsInfinite = mkOr(A.IsInfinite, B.IsInfinite);
  Term Sign = mkIte(hasNoBits(Sum), mkAnd(A.IsNegative, B.IsNegative),
                    mkIte(Swaps, B.IsNegative, A.IsNegative));
  return {mkOr({A.IsNaN, B.IsNaN, mkAnd({A.IsInfinite, B.IsInfinite, Subtracts})}),
          IsInfinite,
          mkFalse(),
          mkIte(IsInfinite, mkIte(A.IsInfinite, A.IsNegative, B.IsNegative), Sign),
          {mkAdd(Large.Exponent, Format.exponent(1)), Sum}};
}

/// The exact product, normalised.
UnpackedFloat multiply(const FloatFormat &Format, const UnpackedFloat &A, const UnpackedFloat &B) {
  Magnitude X = normalized(A.Size), Y = normalized(B.Size);
  unsigned Width = 2 * Format.Precision;
  Magnitude Product = {
      mkAdd(mkAdd(X.Exponent, Y.Exponent), Format.exponent(1 - Format.bias())),
      mkMul(mkZeroExtend(X.Significand, Width), mkZeroExtend(Y.Significand, Width))};
  Term IsInfinite = mkOr(A.IsInfinite, B.IsInfinite), IsZero = mkOr(A.IsZero, B.IsZero);
  return {mkOr({A.IsNaN, B.IsNaN, mkAnd(IsInfinite, IsZero)}), IsInfinite, IsZero,
          mkXor(A.IsNegative, B.IsNegative), normalize(Product, 1)};
}

/// One step of long division: takes \p Amount from \p Rest if it can, and gives the digit.
Term subtractIfPossible(Term &Rest, Term Amount) {
  unsigned Width = Rest.width();
  Term Difference = mkSub(mkZeroExtend(Rest, Width + 1), mkZeroExtend(Amount, Width + 1));
  Term Fits = mkNot(topBit(Difference));
  Rest = mkIte(Fits, mkExtract(Difference, 0, Width), Rest);
  return mkBoolToBit(Fits);
}

Term withSticky(Term Digits, Term Rest) {
  return mkConcat(Digits, mkBoolToBit(mkNot(hasNoBits(Rest))));
}

UnpackedFloat divide(const FloatFormat &Format, const UnpackedFloat &A, const UnpackedFloat &B) {
  Magnitude X = normalized(A.Size), Y = normalized(B.Size);
  Term Rest = X.Significand;
  Term Digits = subtractIfPossible(Rest, Y.Significand);
  while (Digits.width() < Format.Precision + 2) {
    Rest = appendZeros(mkExtract(Rest, 0, Format.Precision), 1);
    Digits = mkConcat(Digits, subtractIfPossible(Rest, Y.Significand));
  }
  Magnitude Quotient = {mkAdd(mkSub(X.Exponent, Y.Exponent), Format.exponent(Format.bias())),
                        withSticky(Digits, Rest)};
  return {mkOr({A.IsNaN, B.IsNaN, mkAnd(A.IsZero, B.IsZero), mkAnd(A.IsInfinite, B.IsInfinite)}),
          mkOr(A.IsInfinite, B.IsZero), mkOr(A.IsZero, B.IsInfinite),
          mkXor(A.IsNegative, B.IsNegative), normalize(Quotient, 1)};
}

UnpackedFloat squareRoot(const FloatFormat &Format, UnpackedFloat A) {
  Magnitude X = normalized(A.Size);
  // The bias is odd, so an even biased exponent is an odd one, which doubles the significand.
  unsigned Count = Format.Precision + 1;
  Term Square = keepTop(mkIte(bitOf(X.Exponent, 0), mkZeroExtend(X.Significand, Count),
                              appendZeros(X.Significand, 1)),
                        2 * Count);
  Term Rest = mkExtract(Square, 2 * Count - 2, 2);
  Term Digits = subtractIfPossible(Rest, mkBits(2, 1));
  while (Digits.width() < Count) {
    Term Pair = mkExtract(Square, 2 * (Count - Digits.width() - 1), 2);
    Rest = mkConcat(mkExtract(Rest, 0, Digits.width() + 1), Pair);
    Digits = mkConcat(Digits, subtractIfPossible(Rest, mkConcat(Digits, mkBits(2, 1))));
  }
  A.IsNaN = mkOr(A.IsNaN, mkAnd(A.IsNegative, mkNot(A.IsZero)));
  A.Size = {mkAShr(mkAdd(X.Exponent, Format.exponent(Format.bias())), Format.exponent(1)),
            withSticky(Digits, Rest)};
  return A;
}

UnpackedFloat multiplyAdd(const FloatFormat &Format, UnpackedFloat Product, UnpackedFloat Addend) {
  Addend.Size = normalized(Addend.Size);
  Addend.Size.Significand = keepTop(Addend.Size.Significand, 2 * Format.Precision);
  // Zero must be the smaller operand, so it takes an exponent below every other.
  for (UnpackedFloat *Operand : {&Product, &Addend})
    Operand->Size.Exponent =
        mkIte(Operand->IsZero, Format.exponent(-4 * Format.bias()), Operand->Size.Exponent);
  UnpackedFloat Sum = add(Format, Product, Addend);
  Sum.Size = normalized(Sum.Size);
  return Sum;
}

Term lowerArithmetic(const Application &T) {
  FloatFormat Format(T.width());
  UnpackedFloat A = Format.unpack(T[0]);
  if (T.Operator == Op::FSqrt)
    return finish(Format, squareRoot(Format, A));
  UnpackedFloat B = Format.unpack(T[1]);
  if (T.Operator == Op::FAdd) {
    UnpackedFloat Sum = add(Format, A, B);
    Sum.Size = normalize(Sum.Size, Sum.Size.Significand.width() - 1, true);
    return finish(Format, Sum);
  }
  UnpackedFloat Result = T.Operator == Op::FDiv ? divide(Format, A, B) : multiply(Format, A, B);
  if (T.Operator == Op::FFma)
    Result = multiplyAdd(Format, Result, Format.unpack(T[2]));
  Result.Size = Format.denormalize(Result.Size);
  return finish(Format, Result);
}

Term lowerComparison(const Application &T) {
  FloatFormat Format(T[0].width());
  UnpackedFloat A = Format.unpack(T[0]), B = Format.unpack(T[1]);
  auto Key = [&](Term Float, const Magnitude &Size) {
    if (!Format.storesIntegerBit())
      return Format.fields(Float);
    return mkConcat(mkExtract(Size.Exponent, 0, Format.ExponentBits), Size.Significand);
  };
  Term X = Key(T[0], A.Size), Y = Key(T[1], B.Size);
  Term AreOrdered = mkNot(mkOr(A.IsNaN, B.IsNaN));
  Term AreZeros = mkAnd(A.IsZero, B.IsZero);
  if (T.Operator == Op::FEqual)
    return mkAnd(AreOrdered,
                 mkOr(AreZeros, mkAnd(mkEqual(A.IsNegative, B.IsNegative), mkEqual(X, Y))));
  Term IsLess = mkIte(A.IsNegative, mkImplies(B.IsNegative, mkUlt(Y, X)),
                      mkAnd(mkNot(B.IsNegative), mkUlt(X, Y)));
  return mkAnd({AreOrdered, mkNot(AreZeros), IsLess});
}

/// Whether a number that is not an integer moves away from zero.
Term roundsAway(RoundingMode Mode, Term IsNegative, Term IsOdd, Term ReachesHalf, Term IsOffHalf) {
  switch (Mode) {
  case RoundingMode::TowardZero:
    return mkFalse();
  case RoundingMode::TowardPositive:
    return mkNot(IsNegative);
  case RoundingMode::TowardNegative:
    return IsNegative;
  case RoundingMode::NearestTiesToAway:
    return ReachesHalf;
  default:
    return mkAnd(ReachesHalf, mkOr(IsOffHalf, IsOdd));
  }
}

Term lowerRoundToIntegral(Term Float, RoundingMode Mode) {
  FloatFormat Format(Float.width());
  UnpackedFloat A = Format.unpack(Float);
  Term Fields = Format.fields(Float);
  unsigned Width = Fields.width();
  auto PowerOfTwo = [&](int Power) {
    return appendZeros(mkBits(Format.ExponentBits, Format.bias() + Power), Format.Precision - 1);
  };
  Term Half = PowerOfTwo(-1), One = PowerOfTwo(0), Zero = mkBits(Width, 0);
  Term RaisesSmall =
      mkAnd(mkNot(A.IsZero), roundsAway(Mode, A.IsNegative, mkFalse(), mkUle(Half, Fields),
                                        mkDistinct(Half, Fields)));

  // From one on, the mask covers the bits that are worth less than one.
  Term Power = mkZeroExtend(mkSub(A.Size.Exponent, Format.exponent(Format.bias())), Width);
  Term Mask = mkLShr(mkBits(APInt::getLowBitsSet(Width, Format.Precision - 1)), Power);
  Term Lower = mkLShr(Mask, mkBits(Width, 1));
  Term Unit = mkBitXor(Mask, mkConcat(mkExtract(Mask, 0, Width - 1), mkBits(1, 1)));
  auto HasAny = [&](Term Bits) { return mkNot(hasNoBits(mkBitAnd(Fields, Bits))); };
  Term Raises =
      roundsAway(Mode, A.IsNegative, HasAny(Unit), HasAny(mkBitXor(Mask, Lower)), HasAny(Lower));
  Term Large = mkBitAnd(mkAdd(Fields, mkIte(Raises, Mask, Zero)), mkBitNot(Mask));
  return Format.pack(A.IsNaN, A.IsNegative,
                     mkIte(mkUlt(Fields, One), mkIte(RaisesSmall, One, Zero), Large));
}

Term lowerConversion(Term Float, unsigned Width) {
  unsigned Reach = FloatFormat(std::max(Width, Float.width())).ExponentBits;
  FloatFormat From(Float.width(), Reach), To(Width, Reach);
  UnpackedFloat A = From.unpack(Float);
  // Between formats with the same exponents, a subnormal stays one.
  if (From.ExponentBits < To.ExponentBits)
    A.Size = normalized(A.Size);
  A.Size.Exponent = mkAdd(A.Size.Exponent, To.exponent(To.bias() - From.bias()));
  if (From.ExponentBits > To.ExponentBits)
    A.Size = To.denormalize(A.Size);
  return finish(To, A);
}

Term lowerFromInteger(Term Integer, bool IsSigned, unsigned Width) {
  unsigned Bits = Integer.width();
  FloatFormat Format(Width, bit_width(Bits));
  Term IsNegative = IsSigned ? topBit(Integer) : mkFalse();
  Magnitude Size = {Format.exponent(Format.bias() + static_cast<int>(Bits) - 1),
                    mkIte(IsNegative, mkNeg(Integer), Integer)};
  return finish(Format, {mkFalse(), mkFalse(), mkFalse(), IsNegative, normalized(Size)});
}

Term lowerToInteger(Term Float, bool IsSigned, unsigned Width) {
  FloatFormat Format(Float.width(), bit_width(Width));
  UnpackedFloat A = Format.unpack(Float);
  unsigned Wide = std::max({Width, Format.Precision, Format.ExponentWidth});
  // How far the leading bit lies below the top of the integer.
  Term Gap = mkSub(Format.exponent(Format.bias() + static_cast<int>(Width) - 1), A.Size.Exponent);
  Term Top = mkExtract(keepTop(A.Size.Significand, Wide), Wide - Width, Width);
  Term Size = mkExtract(mkLShr(mkZeroExtend(Top, Wide), mkZeroExtend(Gap, Wide)), 0, Width);
  Term Saturates = mkOr(A.IsInfinite, mkSlt(Gap, Format.exponent(IsSigned ? 1 : 0)));
  Term Zero = mkBits(Width, 0);
  Term Positive =
      mkIte(Saturates,
            mkBits(IsSigned ? APInt::getSignedMaxValue(Width) : APInt::getMaxValue(Width)), Size);
  Term Negative =
      IsSigned ? mkIte(Saturates, mkBits(APInt::getSignedMinValue(Width)), mkNeg(Size)) : Zero;
  return mkIte(A.IsNaN, Zero, mkIte(A.IsNegative, Negative, Positive));
}

} // namespace

Term lowerFloat(const Application &T) {
  switch (T.Operator) {
  case Op::FLess:
  case Op::FEqual:
    return lowerComparison(T);
  case Op::FRoundToIntegral:
    return lowerRoundToIntegral(T[0], static_cast<RoundingMode>(T.Parameter));
  case Op::FConvert:
    return lowerConversion(T[0], T.width());
  case Op::SignedToFloat:
  case Op::UnsignedToFloat:
    return lowerFromInteger(T[0], T.Operator == Op::SignedToFloat, T.width());
  case Op::FloatToSigned:
  case Op::FloatToUnsigned:
    return lowerToInteger(T[0], T.Operator == Op::FloatToSigned, T.width());
  default:
    return lowerArithmetic(T);
  }
}

} // namespace vouch
