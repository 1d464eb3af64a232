#pragma once
#include "vouch/Solver/Solver.h"
#include <optional>

namespace vouch::tpa {

/// What the provers of one search share. Once it has stopped, no query is satisfiable, so every
/// loop over models ends. Whoever draws a conclusion from a query must test `isStopped` first.
class Session {
public:
  Session(SolverKind Kind, const Budget &Limit) : Kind(Kind), Limit(Limit) {}

  std::unique_ptr<Solver> makeSolver() const;
  const Budget &limit() const { return Limit; }
  void setLimit(const Budget &New) { Limit = New; }

  void stop(std::string Why) { Reason = Reason.value_or(std::move(Why)); }
  bool isStopped() const { return Reason.has_value(); }
  std::string reason() const { return Reason.value_or(""); }

private:
  SolverKind Kind;
  Budget Limit;
  std::optional<std::string> Reason;
};

/// A solver that stops its session when it has no answer, and starts afresh now and then to be rid
/// of what old queries have left in it.
class Prover {
public:
  explicit Prover(Session &Owner, llvm::ArrayRef<Term> Assertions = {})
      : Owner(Owner), Assertions(Assertions) {}

  void add(Term Formula) { Assertions.push_back(Formula); }
  llvm::ArrayRef<Term> assertions() const { return Assertions; }

  /// Whether the assertions and \p Assumptions can hold together.
  bool allows(llvm::ArrayRef<Term> Assumptions = {});
  /// After a yes, the value of \p T in the model.
  Term operator()(Term T) { return Instance->value(T); }
  /// After a no, assumptions that suffice for it.
  std::vector<Term> core() {
    return Owner.isStopped() ? std::vector<Term>() : Instance->unsatCore();
  }

private:
  Session &Owner;
  std::vector<Term> Assertions;
  std::unique_ptr<Solver> Instance;
  size_t Asserted = 0;
  unsigned Queries = 0;
};

} // namespace vouch::tpa
