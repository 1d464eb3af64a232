// The engines that reason about words as numbers.
#pragma once
#include "vouch/Engine/Engine.h"

namespace vouch::word {

/// PDR with frames for each location. Recursive procedures get summaries.
Verdict runPdr(Problem &Task, const Budget &Limit);

/// PDR on the CFA as it is, so that a proof has a formula for each of its locations.
Verdict runPdrForSolution(Problem &Task, const Budget &Limit);

/// Interpolation-based model checking.
Verdict runInterpolation(Problem &Task, const Budget &Limit);

} // namespace vouch::word
