#pragma once
#include "vouch/Model/TransitionSystem.h"
#include "vouch/Term/Walk.h"
#include <deque>

namespace vouch {

/// Consecutive steps of a transition system, each with inputs of its own.
class Unrolling {
public:
  enum class From : uint8_t { Initial, Anywhere };

  /// From anywhere, the first step is over the system's own variables.
  Unrolling(const TransitionSystem &System, From Start);

  /// What the first state must satisfy.
  Term initial() const { return Initial; }
  /// \p T, a term over states and inputs, at step \p Step.
  Term at(size_t Step, Term T);

  /// The first \p Length steps, with the values of a model.
  Trace trace(size_t Length, llvm::function_ref<Term(Term)> ValueOf);

private:
  const TransitionSystem &System;
  Term Initial;
  std::deque<Substitution> Steps;
};

} // namespace vouch
