#pragma once
#include "vouch/Solver/Solver.h"

namespace vouch {

/// A solver for the many small queries over Bool and linear arithmetic that PDR and interpolation
/// make. It passes on what is beyond it to a solver of the kind `Auto`.
std::unique_ptr<Solver> makeLinearSolver();

/// That solver if \p Kind leaves the choice to us, and otherwise the one it names.
inline std::unique_ptr<Solver> makeQuerySolver(SolverKind Kind) {
  return Kind == SolverKind::Auto ? makeLinearSolver() : makeSolver(Kind);
}

} // namespace vouch
