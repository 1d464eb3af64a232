#pragma once
#include "vouch/Solver/Solver.h"

namespace vouch {

/// A solver for the claims of a certificate. It gives no cores.
///
/// Inequalities between sums of words are hard for a SAT solver. Under `Auto`, a query that resists
/// for a moment is therefore also put to Z3 in its integer reading, which keeps every solution.
std::unique_ptr<Solver> makeProver(SolverKind Kind);

} // namespace vouch
