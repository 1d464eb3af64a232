#pragma once
#include "MoveSystem.h"
#include "vouch/Engine/Engine.h"

namespace vouch::tpa {

/// A running sum or a hash keeps a loop from having a closed form, though the failure may not
/// depend on it. This explores \p Whole briefly without such variables, and tries each trace that
/// it finds on the CFA. A check whose trace is not real is left out from then on.
std::optional<Verdict> guess(const MoveSystem &Whole, Problem &Task, const Budget &Limit);

/// Whether \p Steps, a trace of the CFA that may be wrong, is right and short enough to tell.
bool isReal(const Cfa &Automaton, const Trace &Steps);

} // namespace vouch::tpa
