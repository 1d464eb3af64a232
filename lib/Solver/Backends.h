// The solvers that are other people's programs.
#pragma once
#include "vouch/Solver/Solver.h"

namespace vouch {

/// Z3, which starts at the first `check`.
std::unique_ptr<Solver> makeZ3Solver();

/// Runs \p Program once for each query, on an SMT-LIB file. By default it is the first of
/// `boolector` and `bitwuzla` on PATH. If it is missing or misbehaves, the answer is `Unknown`.
std::unique_ptr<Solver> makeProcessSolver(std::string Program = "");

} // namespace vouch
