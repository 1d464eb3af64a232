#pragma once
#include "vouch/Term/Term.h"
#include <functional>

namespace vouch {

/// Computes the values of terms from the values of their variables. A scalar value is a constant.
/// An array value is a term without free variables, from which `mkSelect` at a constant index
/// gives a value.
class Evaluator {
public:
  /// \p ValueOf is asked once for each variable that matters. It answers null for zero.
  explicit Evaluator(std::function<Term(Term)> ValueOf) : ValueOf(std::move(ValueOf)) {}

  /// Remembers its work between calls, and skips what a condition makes irrelevant.
  Term operator()(Term T);

private:
  std::function<Term(Term)> ValueOf;
  TermMap Values;
};

} // namespace vouch
