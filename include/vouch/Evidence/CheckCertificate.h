#pragma once
#include "vouch/Model/TransitionSystem.h"
#include "vouch/Solver/Solver.h"

namespace vouch {

/// Tests, with fresh solvers, everything that \p Proof claims of \p System. The error is
/// `Inconclusive` if a solver gives no answer, and otherwise names the claim that is false.
llvm::Error checkCertificate(const TransitionSystem &System, const Certificate &Proof,
                             SolverKind Kind, const Budget &Limit);

} // namespace vouch
