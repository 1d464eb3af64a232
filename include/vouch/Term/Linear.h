// Linear combinations over Int or Real.
#pragma once
#include "vouch/Term/Term.h"
#include <vector>

namespace vouch {

/// Constant + the sum of Coefficient * Atom. Atoms are ordered by id, and no coefficient is zero.
struct LinearSum {
  struct Summand {
    Term Atom;
    mpq_class Coefficient;
    bool operator==(const Summand &) const = default;
  };
  std::vector<Summand> Summands;
  mpq_class Constant;

  /// Reads \p T as a sum. Whatever is not a sum or a constant multiple is an atom.
  static LinearSum of(Term T);
  /// \p A - \p B.
  static LinearSum difference(Term A, Term B);

  /// Adds \p Factor times \p Other.
  void add(const LinearSum &Other, const mpq_class &Factor = 1);
  void scale(const mpq_class &Factor);
  mpq_class coefficient(Term Atom) const;
  /// The positive factor that makes the coefficients coprime integers.
  mpq_class primitiveFactor() const;
  bool isConstant() const { return Summands.empty(); }
  bool operator==(const LinearSum &) const = default;

  /// The normal form, in which equal sums are the same term.
  Term toTerm(Sort Type) const;
};

mpz_class floorOf(const mpq_class &Value);

} // namespace vouch
