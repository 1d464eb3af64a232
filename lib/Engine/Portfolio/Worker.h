// The forked side of the portfolio, and what it shares with the scheduler.
#pragma once
#include "vouch/Engine/Portfolio.h"
#include <csignal>

namespace vouch {

enum WorkerMessage : uint8_t {
  /// A serialised formula.
  InvariantMessage,
  /// `NAME=VALUE`.
  CounterMessage,
  /// The number of the check that the worker's trace leads to.
  TracedMessage,
  /// Encoded findings: the worker's last word.
  FindingsMessage,
};

/// In shared memory, because engines report progress far more often than anyone looks at it.
struct WorkerStatus {
  std::atomic<RunningClock::rep> PausedTicks;
  /// One more than the bug-free depth, or zero if there is none.
  std::atomic<uint64_t> DepthsCleared;
  /// The engine is at its last query, or its evidence is being checked.
  std::atomic<bool> IsNearVerdict;
  /// Guards `Costliest`, which ends at its first zero. Nobody waits for it.
  std::atomic_flag IsLocked;
  char Costliest[512];
};

struct WorkerSetup {
  const Cfa &Automaton;
  const Strategy &Chosen;
  const PortfolioOptions &Options;
  Referee &Judge;
  WorkerStatus &Status;
  /// The worker's number, which tags its own messages in `InvariantLog`.
  uint8_t Number;
  /// A file to which the scheduler appends every published invariant.
  int InvariantLog;
};

/// On this signal, a worker sends its counters and exits.
inline constexpr int SurrenderSignal = SIGTERM;

void runWorker(const WorkerSetup &Setup, int Descriptor, const Budget &Limit);

} // namespace vouch
