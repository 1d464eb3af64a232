#include "Backends.h"
#include "Cadical/CadicalSolver.h"

namespace vouch {
namespace {

/// Starts on CaDiCaL, and moves to Z3 for good at the first query that is beyond it.
class AutoSolver final : public Solver {
public:
  void add(Term Formula) override {
    if (!HasMoved)
      Assertions.push_back(Formula);
    Backend->add(Formula);
  }

  Satisfiability check(llvm::ArrayRef<Term> Assumptions, const Budget &Limit) override {
    Satisfiability Answer = Backend->check(Assumptions, Limit);
    if (Answer != Satisfiability::Unknown || HasMoved || Limit.isSpent())
      return Answer;
    HasMoved = true;
    Backend = makeZ3Solver();
    for (Term Formula : std::exchange(Assertions, {}))
      Backend->add(Formula);
    return Backend->check(Assumptions, Limit);
  }

  Term value(Term T) override { return Backend->value(T); }
  std::vector<Term> unsatCore() override { return Backend->unsatCore(); }
  std::string reasonUnknown() const override { return Backend->reasonUnknown(); }

private:
  std::unique_ptr<Solver> Backend = makeCadicalSolver();
  std::vector<Term> Assertions;
  bool HasMoved = false;
};

} // namespace

std::unique_ptr<Solver> makeSolver(SolverKind Kind) {
  switch (Kind) {
  case SolverKind::Auto:
    return std::make_unique<AutoSolver>();
  case SolverKind::Cadical:
    return makeCadicalSolver();
  case SolverKind::Z3:
    return makeZ3Solver();
  case SolverKind::Boolector:
    return makeProcessSolver();
  }
  llvm_unreachable("every kind of solver is covered");
}

} // namespace vouch
