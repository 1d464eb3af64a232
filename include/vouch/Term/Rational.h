#pragma once
#include <compare>
#include <cstdint>
#include <gmpxx.h>
#include <utility>

namespace vouch {

/// An exact fraction. Nearly all that a verifier meets fit a machine word, and cost no more.
class Rational {
public:
  Rational() = default;
  Rational(int Value) : Numerator(Value) {}
  explicit Rational(const mpq_class &Value);
  Rational(const Rational &Other) : Numerator(Other.Numerator), Denominator(Other.Denominator) {
    if (isBig())
      setBig(Other.big());
  }
  Rational(Rational &&Other) noexcept
      : Numerator(std::exchange(Other.Numerator, 0)),
        Denominator(std::exchange(Other.Denominator, 1)) {}
  Rational &operator=(Rational Other) noexcept {
    std::swap(Numerator, Other.Numerator);
    std::swap(Denominator, Other.Denominator);
    return *this;
  }
  ~Rational() {
    if (isBig())
      release();
  }

  static Rational powerOfTwo(unsigned Exponent);
  mpq_class toMpq() const;
  /// Whether this is an integer that `smallInteger` can give.
  bool isSmallInteger() const { return Denominator == 1; }
  int64_t smallInteger() const { return Numerator; }

  int sign() const { return isBig() ? sgn(big()) : (Numerator > 0) - (Numerator < 0); }
  bool isZero() const { return Numerator == 0; }
  bool isInteger() const { return Denominator == 1 || (isBig() && big().get_den() == 1); }
  Rational floor() const;
  Rational ceiling() const { return -(-*this).floor(); }
  Rational abs() const { return sign() < 0 ? -*this : *this; }
  /// The least value that is not negative and differs from this by a multiple of \p Modulus.
  Rational modulo(const Rational &Modulus) const {
    return *this - (*this / Modulus).floor() * Modulus;
  }
  /// The greatest fraction of which both are integer multiples.
  static Rational gcd(const Rational &A, const Rational &B);
  static Rational lcm(const Rational &A, const Rational &B) { return (A * B).abs() / gcd(A, B); }

  friend Rational operator+(const Rational &A, const Rational &B) {
    int64_t Sum = 0;
    if (areWords(A, B) && !__builtin_add_overflow(A.Numerator, B.Numerator, &Sum) &&
        Sum != INT64_MIN)
      return {Sum, 1};
    return add(A, B);
  }
  friend Rational operator*(const Rational &A, const Rational &B) {
    int64_t Product = 0;
    if (areWords(A, B) && !__builtin_mul_overflow(A.Numerator, B.Numerator, &Product) &&
        Product != INT64_MIN)
      return {Product, 1};
    return multiply(A, B);
  }
  Rational operator-() const {
    return isBig() ? Rational(-big()) : Rational(-Numerator, Denominator);
  }
  friend Rational operator-(const Rational &A, const Rational &B) { return A + -B; }
  friend Rational operator/(const Rational &A, const Rational &B) { return A * B.inverse(); }
  Rational &operator+=(const Rational &Other) { return *this = *this + Other; }
  Rational &operator-=(const Rational &Other) { return *this = *this - Other; }
  Rational &operator*=(const Rational &Other) { return *this = *this * Other; }

  friend bool operator==(const Rational &A, const Rational &B) {
    return A.Denominator == B.Denominator &&
           (A.isBig() ? A.big() == B.big() : A.Numerator == B.Numerator);
  }
  friend std::strong_ordering operator<=>(const Rational &A, const Rational &B) {
    return areWords(A, B) ? A.Numerator <=> B.Numerator : compare(A, B);
  }

private:
  Rational(int64_t Numerator, int64_t Denominator)
      : Numerator(Numerator), Denominator(Denominator) {}
  static bool areWords(const Rational &A, const Rational &B) {
    return A.Denominator == 1 && B.Denominator == 1;
  }
  static Rational add(const Rational &A, const Rational &B);
  static Rational multiply(const Rational &A, const Rational &B);
  static std::strong_ordering compare(const Rational &A, const Rational &B);
  Rational inverse() const;

  bool isBig() const { return Denominator == 0; }
  const mpq_class &big() const { return *reinterpret_cast<const mpq_class *>(Numerator); }
  void setBig(const mpq_class &Value);
  void release();

  /// In lowest terms, and never the least `int64_t`. A value that does not fit so has a zero
  /// denominator, and the numerator is then the address of an `mpq_class` that this owns.
  int64_t Numerator = 0, Denominator = 1;
};

} // namespace vouch
