#pragma once
#include "vouch/Circuit/Aig.h"
#include "vouch/Solver/Solver.h"

namespace vouch {

struct CircuitInterpolant {
  /// Of the two formulas together.
  Satisfiability Answer = Satisfiability::Unknown;
  /// After `Unsat`: over the inputs that both read, implied by the first, and inconsistent with
  /// the second.
  Literal Separator;
};

/// McMillan's interpolant, computed from CaDiCaL's resolution proof and built in \p Graph.
CircuitInterpolant interpolate(Aig &Graph, Literal First, Literal Second, const Budget &Limit);

} // namespace vouch
