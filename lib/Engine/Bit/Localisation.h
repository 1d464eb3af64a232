#pragma once
#include "vouch/Engine/Bit/Unroller.h"

namespace vouch::bit {

/// An abstraction in which only the *tracked* latches follow their next-state functions, and only
/// the tracked constraints apply. It starts with none and grows from unsatisfiable cores.
class Localisation {
public:
  explicit Localisation(const Machine &Circuit);

  bool tracksLatch(uint32_t Node) const { return IsTracked[Node - 1]; }
  bool tracksConstraint(size_t Index) const { return IsTracked[Circuit.Latches.size() + Index]; }

  /// Whether the machine has an execution of \p Length steps. If not, the abstraction then has
  /// none either.
  Satisfiability refine(size_t Length, const Budget &Limit);
  /// After `Sat`.
  Execution execution() { return Frames.execution(Sat); }

private:
  void addStep();

  const Machine &Circuit;
  Unroller Frames;
  CircuitSolver Sat;
  /// For each latch, then each constraint.
  std::vector<bool> IsTracked;
  Word Selectors;
  /// For each step, whether the selected constraints hold up to there.
  Word IsAlive;
};

} // namespace vouch::bit
