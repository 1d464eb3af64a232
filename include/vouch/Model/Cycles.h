#pragma once
#include "vouch/Model/Cfa.h"

namespace vouch {

/// The number of reachable locations that lie on a loop or on a cycle of calls.
size_t countCyclicLocations(const Cfa &Automaton);

} // namespace vouch
