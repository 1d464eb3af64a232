// Liveness as safety. A monitor is added to a system, and its failures replace the recurrences.
#pragma once
#include "vouch/Model/TransitionSystem.h"

namespace vouch {

struct MonitoredSystem {
  TransitionSystem System;
  /// The variables that the monitor added, in a fixed order.
  std::vector<Term> Variables;
};

/// k-liveness (Claessen and Sörensson). A round of a check ends when each of its conditions has
/// held since the last. The monitor fails when more than \p Rounds have ended, which an execution
/// that violates the check brings about for every number.
MonitoredSystem monitorRounds(const TransitionSystem &System, unsigned Rounds);

/// Liveness to safety (Biere, Artho and Schuppan). The monitor remembers a state of its choice, and
/// fails if that recurs after each condition of a check has held. Every violation has such a lasso
/// only if there are finitely many states, so there is no monitor for other systems.
std::optional<MonitoredSystem> monitorLassos(const TransitionSystem &System);

/// The first lasso within \p Run, a trace of \p System with either monitor, that violates its
/// check. A failure of the monitor of lassos always has one, and many rounds often do.
std::optional<Trace> findLasso(const TransitionSystem &System, Trace Run);

} // namespace vouch
