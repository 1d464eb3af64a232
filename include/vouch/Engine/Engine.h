#pragma once
#include "vouch/Engine/Cegar/Options.h"
#include "vouch/Model/TransitionSystem.h"
#include "vouch/Solver/Solver.h"

namespace vouch {

/// How far a search has come, for the progress line and for an `unknown` verdict.
struct Progress {
  /// No check fails within this many turns of each loop, or cycles of a circuit.
  std::optional<uint64_t> BugFreeDepth;
  /// The loop or call that has taken the most work, such as "the loop at ring.c:12".
  std::string Costliest;
  /// One query is left, and either answer to it is a verdict.
  bool IsNearVerdict = false;
};

/// The parts of transition power abstraction that can be switched off.
struct TpaOptions {
  bool UsesHoudini = true;
  bool Accelerates = true;
};

/// What an engine works on, and its line to the outside. Engines never print.
class Problem {
public:
  Problem(const Cfa &Automaton, SolverKind Solver) : Automaton(Automaton), Solver(Solver) {}
  virtual ~Problem() = default;

  const Cfa &cfa() const { return Automaton; }
  SolverKind solverKind() const { return Solver; }

  /// Built on first use. Null if the CFA has no transition system.
  const SystemView *view() {
    if (!View)
      View = SystemView::create(Automaton);
    return View->get();
  }

  /// Whether PDR verifies its frames and obligations after each step.
  virtual bool checksSteps() const { return false; }
  virtual TpaOptions tpaOptions() const { return {}; }
  virtual cegar::Options cegarOptions() const { return {}; }

  /// The most context switches that a search of threads may try, if the user has limited them.
  virtual std::optional<unsigned> contextBound() const { return std::nullopt; }

  virtual void report(const Progress &Reached) {}

  /// Offers the other engines a formula over the state variables of `view()->system()` that is
  /// proved to hold in every reachable state. Together with the invariants received so far, it
  /// must be inductive, so that it can be part of their certificates.
  virtual void publish(Term Invariant) {}

  /// The invariants that other engines have published since the last call.
  virtual std::vector<Term> receive() { return {}; }

private:
  const Cfa &Automaton;
  SolverKind Solver;
  std::optional<std::unique_ptr<SystemView>> View;
};

// Each engine works until it decides or its budget is spent. A trace is one of `cfa()`, and a
// certificate is about `view()->system()`.

/// Bounded model checking of the CFA, with bounds that grow by themselves.
Verdict runBmc(Problem &Task, const Budget &Limit);

/// k-induction on the transition system, strengthened with intervals.
Verdict runKInduction(Problem &Task, const Budget &Limit);

/// Abstract interpretation, and then Houdini over guessed invariants. It finds no bugs.
Verdict runInvariants(Problem &Task, const Budget &Limit);

} // namespace vouch
