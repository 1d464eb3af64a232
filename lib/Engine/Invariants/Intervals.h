#pragma once
#include "vouch/Model/TransitionSystem.h"
#include "vouch/Support/Budget.h"

namespace vouch {

struct AbstractInvariant {
  /// For each location of the flat CFA, formulas over its variables. Together they are inductive.
  std::vector<std::vector<Term>> Holds;
  /// For each location, the conditions of the failures that those do not plainly rule out.
  std::vector<std::vector<Term>> Undischarged;

  /// All of them, as an invariant of \p System.
  Term formula(const TransitionSystem &System) const;
};

/// Abstract interpretation of \p Flat with intervals, congruences and the order of the variables
/// that it compares. It calls no solver, and finds nothing if it runs out of time.
AbstractInvariant interpretAbstractly(const Cfa &Flat, const Budget &Limit);

} // namespace vouch
