// Craig interpolation for linear arithmetic, bit-vectors and arrays, by projection and Farkas sums.
#pragma once
#include "vouch/Solver/Solver.h"

namespace vouch {

struct Interpolation {
  /// Of the conjunction of the formulas.
  Satisfiability Answer = Satisfiability::Unknown;
  /// After `Unsat`, one for each place between two formulas. Each is over the variables that both
  /// sides have, follows from the one before it and the formula between them, and contradicts the
  /// formulas after it.
  std::vector<Term> Interpolants;
};

/// With two formulas this is binary interpolation. Interpolants come as conjunctions of clauses.
/// Some formulas over arrays have none without quantifiers, and those spend the whole budget.
Interpolation interpolateWords(llvm::ArrayRef<Term> Formulas, SolverKind Kind, const Budget &Limit);

} // namespace vouch
