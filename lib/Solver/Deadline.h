#pragma once
#include "vouch/Solver/Solver.h"

namespace CaDiCaL {
class Solver;
} // namespace CaDiCaL

namespace vouch {

/// Runs \p Core until it decides or \p Limit is spent.
Satisfiability solveWithin(CaDiCaL::Solver &Core, const Budget &Limit);

} // namespace vouch
