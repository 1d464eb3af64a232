#include "Format.h"
#include "../Fold.h"

using namespace llvm;

namespace vouch {

FloatFormat::FloatFormat(unsigned Width, unsigned Reach)
    : Width(Width), Precision(APFloat::semanticsPrecision(floatSemantics(Width))),
      ExponentBits(Width - Precision - (storesIntegerBit() ? 1 : 0)),
      ExponentWidth(std::max(ExponentBits, Reach) + 3) {}

UnpackedFloat FloatFormat::unpack(Term Float) const {
  Term Field = mkExtract(Float, Width - 1 - ExponentBits, ExponentBits);
  Term Fraction = mkExtract(Float, 0, Precision - 1);
  Term IsSubnormal = hasNoBits(Field);
  Term IsSpecial = mkEqual(Field, mkBits(APInt::getAllOnes(ExponentBits)));
  Term IntegerBit = storesIntegerBit() ? bitOf(Float, Precision - 1) : mkNot(IsSubnormal);
  // x87 takes a missing integer bit for an invalid operand.
  Term IsInvalid = mkAnd(mkNot(IsSubnormal), mkNot(IntegerBit));
  Term IsNaN = mkOr(IsInvalid, mkAnd(IsSpecial, mkNot(hasNoBits(Fraction))));
  Term Exponent = mkConcat(mkExtract(Field, 1, ExponentBits - 1),
                           mkBoolToBit(mkOr(bitOf(Field, 0), IsSubnormal)));
  return {IsNaN,
          mkAnd(IsSpecial, mkNot(IsNaN)),
          mkAnd({IsSubnormal, mkNot(IntegerBit), hasNoBits(Fraction)}),
          topBit(Float),
          {mkZeroExtend(Exponent, ExponentWidth), mkConcat(mkBoolToBit(IntegerBit), Fraction)}};
}

Term FloatFormat::fields(Term Float) const {
  Term Field = mkExtract(Float, Width - 1 - ExponentBits, ExponentBits);
  return mkConcat(Field, mkExtract(Float, 0, Precision - 1));
}

Term FloatFormat::infiniteFields() const {
  return appendZeros(mkBits(APInt::getAllOnes(ExponentBits)), Precision - 1);
}

Term FloatFormat::pack(Term IsNaN, Term IsNegative, Term Fields) const {
  if (storesIntegerBit()) {
    Term Field = mkExtract(Fields, Precision - 1, ExponentBits);
    Term Head = mkConcat(Field, mkBoolToBit(mkNot(hasNoBits(Field))));
    Fields = mkConcat(Head, mkExtract(Fields, 0, Precision - 1));
  }
  Term Number = mkConcat(mkBoolToBit(IsNegative), Fields);
  return mkIte(IsNaN, mkBits(APFloat::getQNaN(floatSemantics(Width)).bitcastToAPInt()), Number);
}

Term FloatFormat::round(Magnitude Size) const {
  // Two more bits tell whether the rest is at least a half, and whether it is more.
  Term Bits = keepTop(Size.Significand, Precision + 2);
  Term RoundsUp = mkAnd(bitOf(Bits, 1), mkOr(bitOf(Bits, 0), bitOf(Bits, 2)));
  Term IsNormal = topBit(Bits);
  Term Field = mkIte(IsNormal, mkExtract(Size.Exponent, 0, ExponentBits), mkBits(ExponentBits, 0));
  Term Fields = mkConcat(Field, mkExtract(Bits, 2, Precision - 1));
  // A carry out of the fraction raises the exponent, at the end to infinity's.
  Term Rounded = mkAdd(Fields, mkZeroExtend(mkBoolToBit(RoundsUp), Fields.width()));
  Term Overflows = mkAnd(IsNormal, mkSlt(exponent(2 * bias()), Size.Exponent));
  return mkIte(Overflows, infiniteFields(), Rounded);
}

Magnitude FloatFormat::denormalize(Magnitude Size) const {
  Term IsTiny = mkSlt(Size.Exponent, exponent(1));
  Term Amount = mkIte(IsTiny, mkSub(exponent(1), Size.Exponent), exponent(0));
  return {mkIte(IsTiny, exponent(1), Size.Exponent),
          shiftRightSticky(keepTop(Size.Significand, Precision + 2), Amount)};
}

Term keepTop(Term Word, unsigned Width) {
  if (Word.width() <= Width)
    return appendZeros(Word, Width - Word.width());
  unsigned Dropped = Word.width() - Width + 1;
  Term Sticky = mkBoolToBit(mkNot(hasNoBits(mkExtract(Word, 0, Dropped))));
  return mkConcat(mkExtract(Word, Dropped, Width - 1), Sticky);
}

Term shiftRightSticky(Term Word, Term Amount) {
  unsigned Width = Word.width();
  unsigned Stages = std::min(Log2_32_Ceil(Width), Amount.width());
  // A larger amount takes every stage, which also leaves only the sticky bit.
  Term IsHuge = Stages == Amount.width()
                    ? mkFalse()
                    : mkNot(hasNoBits(mkExtract(Amount, Stages, Amount.width() - Stages)));
  for (unsigned Stage = 0; Stage < Stages; ++Stage) {
    Term Shifted = keepTop(mkZeroExtend(Word, Width + (1U << Stage)), Width);
    Word = mkIte(mkOr(IsHuge, bitOf(Amount, Stage)), Shifted, Word);
  }
  return Word;
}

Magnitude normalize(Magnitude Size, unsigned MaximumZeros, bool StopsAtSubnormal) {
  auto [Exponent, Bits] = Size;
  unsigned Width = Bits.width();
  Term Total;
  // Whether the total shift so far is the leading bits of the greatest one allowed.
  Term IsAtLimit = mkTrue();
  Term Limit = mkSub(Exponent, mkBits(Exponent.width(), 1));
  unsigned Stages = bit_width(MaximumZeros);
  if (StopsAtSubnormal)
    IsAtLimit = hasNoBits(mkExtract(Limit, Stages, Limit.width() - Stages));
  for (unsigned Stage = Stages; Stage-- != 0;) {
    unsigned Step = 1U << Stage;
    Term Shifts = hasNoBits(mkExtract(Bits, Width - Step, Step));
    if (StopsAtSubnormal) {
      Term IsAllowed = bitOf(Limit, Stage);
      Shifts = mkAnd(Shifts, mkImplies(IsAtLimit, IsAllowed));
      IsAtLimit = mkAnd(IsAtLimit, mkImplies(IsAllowed, Shifts));
    }
    Bits = mkIte(Shifts, appendZeros(mkExtract(Bits, 0, Width - Step), Step), Bits);
    Total = Total ? mkConcat(Total, mkBoolToBit(Shifts)) : mkBoolToBit(Shifts);
  }
  return {Total ? mkSub(Exponent, mkZeroExtend(Total, Exponent.width())) : Exponent, Bits};
}

} // namespace vouch
