// Floats taken apart into sign, exponent and significand, and put together again.
#pragma once
#include "vouch/Term/Build.h"

namespace vouch {

/// Significand * 2^(Exponent - bias - (width of Significand - 1)). The exponent is signed, and wide
/// enough that no operation wraps it.
struct Magnitude {
  Term Exponent, Significand;
};

struct UnpackedFloat {
  Term IsNaN, IsInfinite, IsZero, IsNegative;
  /// Of a finite number. A subnormal has exponent 1 and leading zeros.
  Magnitude Size;
};

class FloatFormat {
public:
  /// Exponents get room for magnitudes up to at least 2^(2^Reach).
  explicit FloatFormat(unsigned Width, unsigned Reach = 0);

  unsigned Width, Precision, ExponentBits;
  /// Of the exponent in a `Magnitude`.
  unsigned ExponentWidth;

  int bias() const { return (1 << (ExponentBits - 1)) - 1; }
  /// x87 stores the bit before the point, which the other formats imply.
  bool storesIntegerBit() const { return Width == 80; }
  Term exponent(int Value) const { return mkBits(ExponentWidth, Value); }

  UnpackedFloat unpack(Term Float) const;
  /// The exponent field followed by the bits after the point, for a float that is not an x87
  /// pseudo-denormal. These count up with the magnitude.
  Term fields(Term Float) const;
  Term infiniteFields() const;
  Term pack(Term IsNaN, Term IsNegative, Term Fields) const;

  /// The fields of the float nearest to \p Size, whose significand has a leading one unless its
  /// exponent is 1. Its lowest bit may stand for any bits that were dropped.
  Term round(Magnitude Size) const;
  /// Raises an exponent below 1 to 1, shifting the significand to match.
  Magnitude denormalize(Magnitude Size) const;
};

inline Term bitOf(Term Word, unsigned Position) {
  return mkBitToBool(mkExtract(Word, Position, 1));
}
inline Term topBit(Term Word) { return bitOf(Word, Word.width() - 1); }
inline Term hasNoBits(Term Word) { return mkEqual(Word, mkZero(Word.sort())); }
inline Term appendZeros(Term Word, unsigned Count) {
  return Count == 0 ? Word : mkConcat(Word, mkBits(Count, 0));
}

/// The top \p Width bits of \p Word, of which the lowest also tells if any below it is set. A
/// narrower word is padded.
Term keepTop(Term Word, unsigned Width);
/// Shifts right by the unsigned \p Amount. The lowest bit also tells if any set bit was lost.
Term shiftRightSticky(Term Word, Term Amount);
/// Shifts out up to \p MaximumZeros leading zeros. With \p StopsAtSubnormal, a positive exponent
/// stays so.
Magnitude normalize(Magnitude Size, unsigned MaximumZeros, bool StopsAtSubnormal = false);

} // namespace vouch
