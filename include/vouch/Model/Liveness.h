// Liveness as safety. A monitor is added to a system, and its failures replace the recurrences.
#pragma once
#include "vouch/Model/TransitionSystem.h"
#include "vouch/Term/Walk.h"
#include <map>

namespace vouch {

std::map<CheckId, std::vector<Term>> conditionsByCheck(const TransitionSystem &System);

/// What stabilisers say about a step of one system.
class StabiliserRules {
public:
  explicit StabiliserRules(const TransitionSystem &System);

  Term afterStep(Term Signal) { return AfterStep(Signal); }
  /// Whether the step changes the signal in the direction that \p Fact rules out.
  Term contradicts(const Stabiliser &Fact);
  /// What holds in all but finitely many steps of a violation.
  Term eventually(const Stabiliser &Fact);

private:
  Substitution AfterStep;
};

/// A monitor starts in a step of its choice, and from then on allows only steps in which the
/// stabilisers have settled.
struct MonitoredSystem {
  TransitionSystem System;
  /// The variables that the monitor added, in a fixed order.
  std::vector<Term> Variables;
};

/// k-liveness (Claessen and Sörensson). A round of a check ends when each of its conditions has
/// held since the last. The monitor fails when more than \p Rounds have ended, which an execution
/// that violates the check brings about for every number.
MonitoredSystem monitorRounds(const TransitionSystem &System, unsigned Rounds,
                              llvm::ArrayRef<Stabiliser> Stabilisers = {});

/// Liveness to safety (Biere, Artho and Schuppan). The monitor remembers its first state, and
/// fails if that recurs after each condition of a check has held. Every violation has such a lasso
/// only if there are finitely many states, so there is no monitor for other systems.
std::optional<MonitoredSystem> monitorLassos(const TransitionSystem &System,
                                             llvm::ArrayRef<Stabiliser> Stabilisers = {});

/// The first lasso within \p Run, a trace of \p System with either monitor, that violates its
/// check. A failure of the monitor of lassos always has one, and many rounds often do.
std::optional<Trace> findLasso(const TransitionSystem &System, Trace Run);

} // namespace vouch
