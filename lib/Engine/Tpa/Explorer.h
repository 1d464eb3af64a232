#pragma once
#include "Paths.h"

namespace vouch::tpa {

/// Finds the shortcuts that matter, by following cubes of states from the start, breadth first.
/// When a path repeats a cycle, its closed form is taken at once. A cycle may contain shortcuts, so
/// nests of loops are closed from the inside out.
///
/// The cubes are exact. One that can fail gives a counterexample, and if they run out, their union
/// is an invariant.
class Explorer {
public:
  Explorer(MoveSystem &System, SolverKind Kind, const Budget &Limit);

  bool canGoOn() const { return !Work.isStopped() && !Queue.empty(); }
  /// Finds one more cube, or finishes with one. A trace is one of the transition system.
  std::optional<Verdict> advance();
  /// Whether `advance` is holding back a long counterexample, in the hope of a shorter one.
  bool hasTrace() const { return Shortest.has_value(); }

private:
  using Cycle = std::vector<const Move *>;

  const Reached &record(const Reached *Before, const Move *Taken, Term States);
  const Reached *findNext(const Reached *From);
  bool takeShortcut(const Reached &From, const Move &Shortcut);
  bool closeCycle(const Reached &End, const Cycle &Moves);
  void closeCycles(const Reached &End);
  std::optional<Verdict> conclude();

  MoveSystem &System;
  Budget Limit;
  Session Work;
  /// Allows in copy 1 only the states that no cube has.
  Prover Unreached;
  Prover Failing;
  std::deque<Reached> Cubes;
  /// The cubes that may have new successors, by the round in which they are due. Null stands for
  /// the time before the start.
  std::multimap<unsigned, const Reached *> Queue = {{0, nullptr}};
  unsigned Round = 0;
  std::map<Cycle, std::vector<const Move *>> Closed;
  std::optional<Trace> Shortest;
  bool CanFail = false;
  unsigned CubesSinceTrace = 0;
};

} // namespace vouch::tpa
