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
  void finishRound(Candidate &Model);

private:
  enum class Stage : uint8_t { Open, HasFacts, Built };

  void build(Term Product, Candidate &Model);
  void addCongruences(Term Product, Candidate &Model);

  llvm::DenseMap<Term, Stage> Stages;
  size_t BuiltCount = 0;
  /// This round's relevant products without a circuit: those that need it now, and the others.
  std::vector<Term> Wrong, Spared;
  /// The products that have been relevant, in order.
  std::vector<Term> Seen;
};

} // namespace vouch
