#include "vouch/Term/Rational.h"
#include <cassert>
#include <numeric>

namespace vouch {

static bool fits(__int128 Value) { return Value > INT64_MIN && Value <= INT64_MAX; }
static bool fits(const mpz_class &Value) { return Value.fits_slong_p() && Value != INT64_MIN; }

Rational::Rational(const mpq_class &Value) {
  if (fits(Value.get_num()) && fits(Value.get_den())) {
    Numerator = Value.get_num().get_si();
    Denominator = Value.get_den().get_si();
  } else {
    setBig(Value);
  }
}

void Rational::setBig(const mpq_class &Value) {
  Numerator = reinterpret_cast<int64_t>(new mpq_class(Value));
  Denominator = 0;
}

void Rational::release() { delete &big(); }

Rational Rational::powerOfTwo(unsigned Exponent) { return Rational(mpq_class(1) << Exponent); }

mpq_class Rational::toMpq() const { return isBig() ? big() : mpq_class(Numerator, Denominator); }

Rational Rational::floor() const {
  if (!isBig())
    return {Numerator / Denominator - (Numerator % Denominator < 0 ? 1 : 0), 1};
  mpz_class Result;
  mpz_fdiv_q(Result.get_mpz_t(), big().get_num_mpz_t(), big().get_den_mpz_t());
  return Rational(mpq_class(Result));
}

Rational Rational::gcd(const Rational &A, const Rational &B) {
  if (areWords(A, B))
    return {std::gcd(A.Numerator, B.Numerator), 1};
  mpq_class X = A.toMpq(), Y = B.toMpq();
  return Rational(mpq_class(::gcd(X.get_num(), Y.get_num()), ::lcm(X.get_den(), Y.get_den())));
}

Rational Rational::add(const Rational &A, const Rational &B) {
  if (!A.isBig() && !B.isBig()) {
    __int128 Top = __int128{A.Numerator} * B.Denominator + __int128{B.Numerator} * A.Denominator;
    __int128 Bottom = __int128{A.Denominator} * B.Denominator;
    if (fits(Top) && fits(Bottom)) {
      int64_t Common = std::gcd(static_cast<int64_t>(Top), static_cast<int64_t>(Bottom));
      return {static_cast<int64_t>(Top) / Common, static_cast<int64_t>(Bottom) / Common};
    }
  }
  return Rational(A.toMpq() + B.toMpq());
}

Rational Rational::multiply(const Rational &A, const Rational &B) {
  if (!A.isBig() && !B.isBig()) {
    int64_t First = std::gcd(A.Numerator, B.Denominator),
            Second = std::gcd(B.Numerator, A.Denominator);
    __int128 Top = __int128{A.Numerator / First} * (B.Numerator / Second);
    __int128 Bottom = __int128{A.Denominator / Second} * (B.Denominator / First);
    if (fits(Top) && fits(Bottom))
      return {static_cast<int64_t>(Top), static_cast<int64_t>(Bottom)};
  }
  return Rational(A.toMpq() * B.toMpq());
}

std::strong_ordering Rational::compare(const Rational &A, const Rational &B) {
  if (A.isBig() || B.isBig())
    return cmp(A.toMpq(), B.toMpq()) <=> 0;
  return __int128{A.Numerator} * B.Denominator <=> __int128{B.Numerator} * A.Denominator;
}

Rational Rational::inverse() const {
  assert(!isZero());
  if (isBig())
    return Rational(1 / big());
  return Numerator < 0 ? Rational(-Denominator, -Numerator) : Rational(Denominator, Numerator);
}

} // namespace vouch
