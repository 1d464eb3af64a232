// Houdini (Flanagan and Leino): drop the candidates that some step does not preserve, until the
// rest is stable. What is left is the greatest inductive subset, whatever the order.
#pragma once
#include "vouch/Solver/Solver.h"
#include <functional>
#include <llvm/ADT/BitVector.h>

namespace vouch {

/// A way in which some candidates must follow from others.
struct HoudiniStep {
  /// How a candidate reads at one end of the step.
  struct Reading {
    size_t Candidate;
    Term Formula;
  };

  Term Premise;
  std::vector<Reading> Before, After;
};

/// Clears the bits of \p Alive whose candidates are not shown to be preserved. A candidate that
/// takes a solver longer than \p Patience seconds is dropped, and so is every one at \p Limit.
/// Returns false if that happened, so that more patience might keep more.
bool houdini(llvm::BitVector &Alive, llvm::ArrayRef<HoudiniStep> Steps,
             const std::function<std::unique_ptr<Solver>()> &MakeSolver, double Patience,
             const Budget &Limit);

} // namespace vouch
