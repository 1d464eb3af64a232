#pragma once
#include "vouch/Solver/Solver.h"

namespace vouch {

/// A solver for formulas with polynomial equalities, which defeat bit-blasting.
///
/// It solves the equalities among its assertions and assumptions for their variables, and so
/// proves others by rewriting. What it hands to \p Inner has a variable for each product. `Unsat`
/// is therefore exact, while `Sat` and its values may hold only of that abstraction.
std::unique_ptr<Solver> makeAlgebraicSolver(std::unique_ptr<Solver> Inner);

/// Whether \p Formula has an equality of sums that `makeAlgebraicSolver` could help with.
bool hasAlgebra(Term Formula);

} // namespace vouch
