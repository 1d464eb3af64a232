#include "Prover.h"
#include "vouch/Solver/LinearSolver.h"
#include "vouch/Support/Statistics.h"

namespace vouch::tpa {

static constexpr unsigned QueriesPerSolver = 100;

std::unique_ptr<Solver> Session::makeSolver() const { return makeQuerySolver(Kind); }

bool Prover::allows(llvm::ArrayRef<Term> Assumptions) {
  if (Owner.isStopped())
    return false;
  static uint64_t &Total = counter("tpa.queries");
  ++Total;
  if (Queries++ % QueriesPerSolver == 0) {
    Instance = Owner.makeSolver();
    Asserted = 0;
  }
  while (Asserted < Assertions.size())
    Instance->add(Assertions[Asserted++]);
  Satisfiability Answer = Instance->check(Assumptions, Owner.limit());
  if (Answer == Satisfiability::Unknown)
    Owner.stop(Instance->reasonUnknown());
  return Answer == Satisfiability::Sat;
}

} // namespace vouch::tpa
