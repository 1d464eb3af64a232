#pragma once
#include "vouch/Term/Term.h"

namespace vouch {

/// Rewrites reads so that none goes through an array operator that a solver lacks. Such operators
/// then remain only under equations between arrays.
class ReadExpansion {
public:
  explicit ReadExpansion(std::vector<Op> Lacking) : Lacking(std::move(Lacking)) {}
  Term operator()(Term T);

private:
  /// Whether \p Array is made with a lacking operator.
  bool isAffected(Term Array);

  std::vector<Op> Lacking;
  llvm::DenseMap<Term, bool> Affected;
  /// A read that has been taken one operator further, and the term that gave.
  TermMap Steps;
  TermMap Results;
};

} // namespace vouch
