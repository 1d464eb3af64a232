// The engines for threaded automata. Their `Safe` covers every schedule, and has no certificate.
#pragma once
#include "vouch/Engine/Registry.h"

namespace vouch::threads {

/// Bounded model checking with context-switch blocks (Rabinovitz and Grumberg).
Verdict runBlocks(Problem &Task, const Budget &Limit);

/// Bounded model checking that orders the same events with no bound on switches.
Verdict runOrdering(Problem &Task, const Budget &Limit);

/// Proves each thread safe under a summary of what any number of others may write. Finds no bugs.
Verdict runModular(Problem &Task, const Budget &Limit);

/// Runs a sequential engine on the interleaving of the threads, with room for more and more of
/// them.
Verdict runInterleaved(EngineFunction Engine, Problem &Task, const Budget &Limit);

} // namespace vouch::threads
