#pragma once
#include "vouch/Solver/Solver.h"

namespace vouch {

/// Bit-blasts to incremental CaDiCaL. Int, Real and nested arrays give `Unknown`.
std::unique_ptr<Solver> makeCadicalSolver();

} // namespace vouch
