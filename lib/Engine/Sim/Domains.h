#pragma once
#include "Generator.h"
#include "vouch/Solver/Solver.h"
#include <llvm/ADT/SetVector.h>

namespace vouch::sim {

/// Finds, for a scalar input, a few values that do all that any value can do.
///
/// A step sees an input only through its *views*: the largest terms that depend on nothing else.
/// Values with equal views are interchangeable. A value with which the step neither fails nor goes
/// on, in any state, is of no interest. A solver lists one value for each remaining tuple of views.
class Domains {
public:
  Domains(const Program &Code, const Budget &Limit);

  /// Empty if there are too many.
  llvm::ArrayRef<Term> of(uint32_t Input);

private:
  struct Analysis {
    llvm::DenseMap<Term, llvm::SmallSetVector<Term, 4>> Views;
    /// Holds that the step fails or goes on, with the atoms that are not views left open.
    std::unique_ptr<Solver> Prover;
  };

  static Analysis analyse(const Location &L);
  std::vector<Term> enumerate(Term Input);

  const Program &Code;
  const Budget &Limit;
  /// Null for an input of several locations.
  llvm::DenseMap<Term, const Location *> Readers;
  llvm::DenseMap<const Location *, Analysis> Analyses;
  std::vector<std::optional<std::vector<Term>>> Known;
};

} // namespace vouch::sim
