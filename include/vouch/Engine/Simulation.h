#pragma once
#include "vouch/Engine/Engine.h"

namespace vouch {

/// Concrete runs of the CFA. Proves safety only by following every execution.
Verdict runSimulation(Problem &Task, const Budget &Limit);

} // namespace vouch
