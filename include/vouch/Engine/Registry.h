// The engines by name, and which of them `auto` runs. Both are tables in Registry.cpp.
#pragma once
#include "vouch/Engine/Engine.h"

namespace vouch {

/// The structure of a CFA, from which its schedule is chosen.
struct Shape {
  /// An invariant could decide it: it has failures and cycles, and need not be exhausted.
  bool IsProvable = false;
  bool HasRecurrences = false;
  bool IsThreaded = false;
  bool HasArrays = false;
  /// Some variable is an Int or a Real.
  bool HasNumbers = false;
  /// Every variable is a Bool or a single bit.
  bool IsBitLevel = false;
  /// There are several variables, and most of them only ever hold one of a few constants.
  bool IsStateMachine = false;

  // The driver knows these.
  bool IsCircuit = false;
  /// The user has not asked for a solver other than CaDiCaL.
  bool MayBitBlast = true;
  unsigned Cores = 1;
};

Shape shapeOf(const Cfa &Automaton);

using EngineFunction = Verdict (*)(Problem &, const Budget &);

/// One worker of the portfolio.
struct Strategy {
  /// For reports, and for `--engine`. Several strategies may share a name.
  llvm::StringLiteral Name;
  EngineFunction Run;
  /// The worker's share of the time under `auto`, relative to the others'. With a weight of zero
  /// it runs only when `--engine` names it.
  unsigned (*Weight)(const Shape &);
  /// Whether it may run when it is named and has no weight. Null if it always may.
  bool (*Suits)(const Shape &) = nullptr;
  /// It takes a threaded CFA as it is. Other engines get the interleaving of its threads.
  bool KnowsThreads = false;
};

struct ScheduledStrategy {
  const Strategy *Chosen;
  unsigned Weight;
};

/// The names that `--engine` takes, beginning with `auto`.
std::vector<std::string> engineNames();

/// The workers for \p Engine, in the order in which they start. The first gets a head start.
std::vector<ScheduledStrategy> scheduleFor(llvm::StringRef Engine, const Shape &Structure);

} // namespace vouch
