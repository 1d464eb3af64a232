#include "Queries.h"
#include "vouch/Solver/LinearSolver.h"
#include "vouch/Support/Statistics.h"

namespace vouch::cegar {

/// Old assumptions stay in a solver and slow it, so it is replaced after this many uses.
static constexpr unsigned MaxUses = 200;
static constexpr size_t MaxKept = 128;

std::unique_ptr<Solver> Solvers::make() const {
  return HasNumbers ? makeQuerySolver(Kind) : makeSolver(Kind);
}

std::shared_ptr<Solver> Solvers::sharedFor(Term Formula) {
  if (Kept.size() > MaxKept)
    Kept.clear();
  Shared &Known = Kept[Formula];
  if (Known.Uses++ % MaxUses == 0) {
    Known.Instance = make();
    Known.Instance->add(Formula);
  }
  return Known.Instance;
}

bool Solvers::isSatisfiable(Solver &Asked, llvm::ArrayRef<Term> Assumptions) {
  static uint64_t &Count = counter("cegar.queries");
  if (Limit.isSpent())
    giveUp("timeout");
  if (Failure)
    return false;
  ++Count;
  Satisfiability Answer = Asked.check(Assumptions, Limit);
  if (Answer == Satisfiability::Unknown)
    giveUp(Asked.reasonUnknown());
  return Answer == Satisfiability::Sat;
}

bool Query::allows(llvm::ArrayRef<Term> Also) {
  std::vector<Term> All = Assumed;
  llvm::append_range(All, Also);
  return Owner.isSatisfiable(Asked, All);
}

} // namespace vouch::cegar
