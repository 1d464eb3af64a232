#pragma once
#include "vouch/Model/TransitionSystem.h"
#include "vouch/Support/Budget.h"

namespace vouch::bit {

/// Stabilising constraints (Claessen and Sörensson) for the recurrences of \p System, among its
/// state bits and the formulas over states that it contains. Stops early if \p Limit is spent.
std::vector<Stabiliser> findStabilisers(const TransitionSystem &System, const Budget &Limit);

} // namespace vouch::bit
