#pragma once
#include "vouch/Model/Clauses.h"
#include "vouch/Solver/Solver.h"

namespace vouch {

/// Tests, with fresh solvers, that \p Solution satisfies each clause of \p System and refutes its
/// error. Errors are as those of `checkCertificate`.
llvm::Error checkSolution(const ClauseSystem &System, llvm::ArrayRef<Definition> Solution,
                          SolverKind Kind, const Budget &Limit);

} // namespace vouch
