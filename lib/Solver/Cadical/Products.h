#pragma once
#include "Candidate.h"

namespace vouch {

/// Leaves wide multiplications and divisions open, since many proofs never look inside them. One
/// that a model gets wrong first receives a few cheap facts, and the next time its circuit.
class ProductTheory {
public:
  static bool isWorthOpening(Term T);

  /// \p Product is relevant and was left open.
  void check(Term Product, Candidate &Model);

private:
  void addCongruences(Term Product, Candidate &Model);

  llvm::DenseMap<Term, unsigned> Mistakes;
  /// The products that have been relevant, in order.
  std::vector<Term> Seen;
};

} // namespace vouch
