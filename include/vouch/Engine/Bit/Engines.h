// The engines that work on the transition system as a circuit. Each decides liveness too.
#pragma once
#include "vouch/Engine/Engine.h"

namespace vouch::bit {

/// All the searches in turn, with the shares that suit one core.
Verdict runTeam(Problem &Task, const Budget &Limit);

Verdict runPdr(Problem &Task, const Budget &Limit);
Verdict runBmc(Problem &Task, const Budget &Limit);
Verdict runKInduction(Problem &Task, const Budget &Limit);
Verdict runInterpolation(Problem &Task, const Budget &Limit);
Verdict runSimulation(Problem &Task, const Budget &Limit);

} // namespace vouch::bit
