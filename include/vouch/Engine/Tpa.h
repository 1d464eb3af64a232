// Transition power abstraction: engines that double their depth in each round.
#pragma once
#include "vouch/Engine/Engine.h"

namespace vouch {

/// Keeps a relation for the paths of up to 2^n steps.
Verdict runTpa(Problem &Task, const Budget &Limit);

/// Keeps one for fewer than 2^n steps and one for exactly that many, and so also finds proofs by
/// k-induction.
Verdict runSplitTpa(Problem &Task, const Budget &Limit);

} // namespace vouch
