#pragma once
#include "vouch/Engine/Bit/Team.h"

namespace vouch::bit {

/// Runs \p Plan until it decides the failures or the recurrences of \p System. \p Report is told
/// each time more steps from the start are known to be free of failures.
Verdict decide(const TransitionSystem &System, const std::vector<Role> &Plan, const Budget &Limit,
               llvm::function_ref<void(unsigned)> Report = nullptr);

} // namespace vouch::bit
