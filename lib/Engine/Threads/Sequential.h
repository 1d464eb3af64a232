#pragma once
#include "vouch/Engine/Registry.h"

namespace vouch::threads {

/// Runs \p Engine on \p Sequential, which stands in for the automaton of \p Outer. The portfolio
/// cannot check a certificate about it, so that happens here, and a `Safe` has none.
Verdict runOnStandIn(EngineFunction Engine, const Cfa &Sequential, Problem &Outer,
                     const Budget &Limit);

} // namespace vouch::threads
