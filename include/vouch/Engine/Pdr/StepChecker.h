#pragma once
#include "vouch/Engine/Pdr/Pdr.h"
#include "vouch/Model/TransitionSystem.h"
#include "vouch/Term/Walk.h"

namespace vouch::pdr {

/// Verifies a configuration of PDR with solvers of its own. This is `--check-steps`.
class StepChecker {
public:
  /// What the oracle's atoms stand for.
  struct Meanings {
    /// A formula over the state variables.
    std::function<Term(const Cube &)> States;
    /// The oracle's F(0), over the state variables and the initial inputs.
    Term Initial;
    /// A formula that fixes the inputs with which the states take their step. Without it, an
    /// obligation is only required to have some state that takes the step.
    std::function<Term(const Predecessor &)> Inputs;
  };

  StepChecker(const TransitionSystem &System, Meanings Meaning);

  /// The first rule that \p Search breaks, if any.
  std::optional<std::string> findFault(const Pdr &Search);

  /// Checks \p Search after each of its steps, and stops the process at a fault.
  void watch(Pdr &Search);

private:
  std::optional<std::string> findFaultInFrames(const Frames &Trace);
  bool reachesBad(const Obligation &Goal);
  bool isPossible(Term Formula);

  const TransitionSystem &System;
  Meanings Meaning;
  Term Initial;
  Substitution AfterStep;
  /// Most of a configuration outlasts a step, and so do the answers about it.
  llvm::DenseMap<Term, bool> Answers;
};

} // namespace vouch::pdr
