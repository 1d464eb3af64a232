#pragma once
#include "vouch/Model/TransitionSystem.h"
#include "vouch/Term/Evaluate.h"

namespace vouch {

/// Runs a transition system on concrete values. Variables that are not given one are zero.
class SystemRun {
public:
  /// \p Initial is as in a `Trace`.
  SystemRun(const TransitionSystem &System, llvm::ArrayRef<Assignment> Initial);

  /// Whether the initial constraint, and the constraint of each finished step, held.
  bool isPossible() const { return IsPossible; }
  /// The value of each state variable before the current step.
  const std::vector<Term> &state() const { return State; }

  void beginStep(llvm::ArrayRef<Assignment> Inputs);
  bool holds(Term Formula) { return (*Values)(Formula).isTrue(); }
  void finishStep();

private:
  const TransitionSystem &System;
  std::vector<Term> State;
  std::optional<Evaluator> Values;
  bool IsPossible = true;
};

} // namespace vouch
