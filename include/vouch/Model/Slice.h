#pragma once
#include "vouch/Model/Cfa.h"

namespace vouch {

/// Keeps the checks that \p Wanted accepts, and only the edges and variables that they depend on.
/// Events are dropped. A trace of the result is a trace of \p Original.
Cfa slice(const Cfa &Original, llvm::function_ref<bool(CheckId)> Wanted);

/// Whether any location has a failure or a recurrence.
bool hasChecks(const Cfa &Automaton);

} // namespace vouch
