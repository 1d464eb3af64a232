#pragma once
#include "Powers.h"

namespace vouch::tpa {

/// Looks among the powers for a transition invariant that is closed in one direction: forward from
/// the initial states, or backward from the failing ones. Closure is asked only of the paths that
/// are anchored there.
class Closure {
public:
  Closure(MoveSystem &System, Session &Work, bool IsBackward, bool UsesHoudini);

  /// Tries for a relation that is closed under one step. The powers in \p Reflexive have the
  /// identity, and those in \p Exact are only a source of candidates.
  std::optional<TransitionInvariant> byInduction(llvm::ArrayRef<Power *> Reflexive,
                                                 llvm::ArrayRef<Power *> Exact);
  /// Tries for one that is closed under 2^i steps, for some i > 0. At index i, \p Fewer and \p
  /// Exact have the paths of fewer than and of exactly that many.
  std::optional<TransitionInvariant> byStrides(llvm::ArrayRef<Power *> Fewer,
                                               llvm::ArrayRef<Power *> Exact);

private:
  /// \p Relation from one copy to another that is further from the anchor.
  Term link(Term Relation, unsigned Near, unsigned Far);
  void sampleRun();
  void propose(Term Candidate);
  void proposeParts(const Power &Source);
  std::vector<Term> closedAmong(llvm::ArrayRef<Term> Relations, Term Start, Term Stride);
  bool separates(Term Relation, Term Start);
  TransitionInvariant certify(Term Relation);

  MoveSystem &System;
  Session &Work;
  bool IsBackward, UsesHoudini;
  Term Anchor, Opposite;
  /// Pairs of states of a concrete run from the anchor, as values for copies 0 and 1.
  std::vector<TermMap> Samples;
  llvm::DenseSet<Term> Proposed;
  std::vector<Term> Candidates;
  /// The candidates that Houdini has kept.
  Term Proved;
  /// The relations, or pairs of them, that have been tried as they are.
  llvm::DenseSet<std::pair<Term, Term>> Tried;
};

} // namespace vouch::tpa
