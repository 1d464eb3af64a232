// Inductive validity cores: the parts of a safe design that its safety rests on.
#pragma once
#include "vouch/Engine/Portfolio.h"
#include "vouch/Model/MarkedCfa.h"
#include <functional>

namespace vouch {

/// As the size of correction sets: there is no limit, which makes UMIVC CAMIVC.
inline constexpr unsigned AnySize = ~0U;

struct CoreOptions {
  CoreGoal Goal = CoreGoal::None;
  /// UMIVC's K: all correction sets of up to this size are found first. Zero makes it MARCO.
  unsigned CorrectionSize = 1;
};

/// How the search decides what its own solvers do not.
struct CoreEngines {
  /// Runs the user's choice of engines on a sliced automaton that has checks.
  std::function<Conclusion(const Cfa &, Referee &, const Budget &)> Portfolio;
  SolverKind Solver = SolverKind::Auto;
  /// The user has chosen no engine or solver, so the bit-level engines may go first.
  bool IsChoiceFree = true;
  bool IsCircuit = false;
};

/// Explains why \p Design, which is known to be safe, is so. It fills in the `Explanation` and the
/// internal errors of \p Found, and calls \p Report each time there is more to tell.
void findCores(MarkedCfa Design, const CoreOptions &Options, const CoreEngines &Engines,
               const Budget &Limit, Findings &Found, llvm::function_ref<void()> Report);

} // namespace vouch
