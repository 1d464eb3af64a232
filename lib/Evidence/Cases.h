#pragma once
#include "vouch/Solver/Solver.h"

namespace vouch {

/// A quick test of whether `casesOf` is worth calling.
bool mayHaveCases(Term States, llvm::ArrayRef<Term> Step);

/// Assignments to some variables, one of which holds in each state of \p States.
///
/// A solver is slow to see that a large step does little in each of a few hundred listed states,
/// while putting in their values shows it at once. Where that does not shrink the terms of \p Step
/// by much, there is a single empty assignment.
std::vector<TermMap> casesOf(Term States, llvm::ArrayRef<Term> Step, SolverKind Kind,
                             const Budget &Limit);

} // namespace vouch
