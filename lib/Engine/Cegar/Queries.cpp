#include "Queries.h"
#include "vouch/Solver/LinearSolver.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Evaluate.h"

namespace vouch::cegar {

/// Old assumptions stay in a solver and slow it, so it is replaced after this many uses.
static constexpr unsigned MaxUses = 64;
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
  if (Limit.isSpent())
    giveUp("timeout");
  if (Failure)
    return false;
  counter("cegar.queries") = ++Queries;
  Satisfiability Answer = Asked.check(Assumptions, Limit);
  if (Answer == Satisfiability::Unknown)
    giveUp(Asked.reasonUnknown());
  return Answer == Satisfiability::Sat;
}

bool Query::allows(llvm::ArrayRef<Term> Also) {
  std::vector<Term> All = Assumed;
  llvm::append_range(All, Also);
  std::erase(All, mkTrue());
  if (Shared.isFalse() || llvm::is_contained(All, mkFalse()))
    return false;
  if (!Asked && Shared.isTrue() && All.empty())
    return true;
  if (!Asked)
    Asked = Owner.sharedFor(Shared);
  return Owner.isSatisfiable(*Asked, All);
}

Term Query::value(Term T) {
  if (T.isConstant())
    return T;
  return Asked ? Asked->value(T) : Evaluator([](Term) { return Term(); })(T);
}

} // namespace vouch::cegar
