// The searches at word level, which see a CFA as clauses.
#pragma once
#include "vouch/Engine/Engine.h"
#include "vouch/Model/Clauses.h"

namespace vouch::word {

struct Goal {
  ClauseSystem System;
  /// For each predicate, a formula that is known to hold of it.
  std::vector<Term> Known;
};

/// A formula for each predicate such that the clauses hold, or else a trace or no answer.
using Solution = std::vector<Term>;
using Result = std::variant<Solution, Trace, Unknown>;

Result searchWithPdr(const Goal &Given, Problem &Task, const Budget &Limit);
/// For clauses without calls.
Result searchWithInterpolants(const Goal &Given, Problem &Task, const Budget &Limit);

/// Clauses without calls as one loop. Its `Counter` is an Int, and numbers the predicates.
TransitionSystem systemOf(const Goal &Given);
Term isAt(const TransitionSystem &Loop, PredicateId Id);

} // namespace vouch::word
