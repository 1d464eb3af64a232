#pragma once
#include "vouch/Solver/Solver.h"

namespace vouch::cegar {

/// The solvers of one run. Once one of them gives up, all answers are worthless.
class Solvers {
public:
  Solvers(SolverKind Kind, bool HasNumbers, const Budget &Limit)
      : Kind(Kind), Limit(Limit), HasNumbers(HasNumbers) {}

  std::unique_ptr<Solver> make() const;
  /// A solver that knows \p Formula, and is kept for the next caller with the same one.
  std::shared_ptr<Solver> sharedFor(Term Formula);

  /// False also if the solver gives up.
  bool isSatisfiable(Solver &Asked, llvm::ArrayRef<Term> Assumptions);
  void giveUp(std::string Reason) { Failure = Failure.value_or(std::move(Reason)); }
  const std::optional<std::string> &failure() const { return Failure; }
  uint64_t queries() const { return Queries; }

  const SolverKind Kind;
  const Budget &Limit;

private:
  struct Shared {
    std::shared_ptr<Solver> Instance;
    unsigned Uses = 0;
  };

  bool HasNumbers;
  uint64_t Queries = 0;
  llvm::DenseMap<Term, Shared> Kept;
  std::optional<std::string> Failure;
};

/// A formula that many queries share, and assumptions. Constants are decided without a solver.
class Query {
public:
  Query(Solvers &Owner, Term Shared, std::vector<Term> Assumed)
      : Assumed(std::move(Assumed)), Owner(Owner), Shared(Shared) {}

  bool allows(llvm::ArrayRef<Term> Also = {});
  /// After `allows` was true.
  Term value(Term T);

  std::vector<Term> Assumed;

private:
  Solvers &Owner;
  Term Shared;
  std::shared_ptr<Solver> Asked;
};

} // namespace vouch::cegar
