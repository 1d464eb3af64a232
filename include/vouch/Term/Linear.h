// Linear combinations over Int or Real.
#pragma once
#include "vouch/Term/Rational.h"
#include "vouch/Term/Term.h"
#include <vector>

namespace vouch {

/// Constant + the sum of Coefficient * Atom. Atoms are ordered by id, and no coefficient is zero.
struct LinearSum {
  struct Summand {
    Term Atom;
    Rational Coefficient;
    bool operator==(const Summand &) const = default;
  };
  std::vector<Summand> Summands;
  Rational Constant;

  /// Reads \p T as a sum. Whatever is not a sum or a constant multiple is an atom.
  static LinearSum of(Term T);
  /// \p A - \p B.
  static LinearSum difference(Term A, Term B);

  /// Adds \p Factor times \p Other.
  void add(const LinearSum &Other, const Rational &Factor = 1);
  void scale(const Rational &Factor);
  Rational coefficient(Term Atom) const;
  /// The positive factor that makes the coefficients coprime integers.
  Rational primitiveFactor() const;
  bool isConstant() const { return Summands.empty(); }
  bool operator==(const LinearSum &) const = default;

  /// The normal form, in which equal sums are the same term.
  Term toTerm(Sort Type) const;
};

/// Of an Int or Real constant.
inline Rational numberOf(Term Constant) { return Rational(Constant.rational()); }
Term mkRational(Sort Type, const Rational &Value);

} // namespace vouch
