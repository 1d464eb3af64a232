#pragma once
#include "vouch/Support/Budget.h"
#include "vouch/Term/Term.h"
#include <memory>
#include <vector>

namespace vouch {

enum class SolverKind : uint8_t {
  /// CaDiCaL, or Z3 for formulas with Int or Real.
  Auto,
  Cadical,
  Z3,
  /// A process that speaks SMT-LIB: Boolector or Bitwuzla.
  Boolector,
};

enum class Satisfiability : uint8_t { Sat, Unsat, Unknown };

/// An incremental decision procedure. Assertions are never retracted: use assumptions for that.
class Solver {
public:
  virtual ~Solver() = default;

  virtual void add(Term Formula) = 0;

  /// Decides the assertions together with \p Assumptions, which may be any formulas.
  [[nodiscard]] virtual Satisfiability check(llvm::ArrayRef<Term> Assumptions,
                                             const Budget &Limit) = 0;

  /// After `Sat`, the value (as in Evaluate.h) of any term, also one the solver has not seen.
  /// All values up to the next `add` or `check` come from one model.
  virtual Term value(Term T) = 0;

  /// After `Unsat`, assumptions that suffice for it.
  virtual std::vector<Term> unsatCore() = 0;

  /// After `Unknown`, why.
  virtual std::string reasonUnknown() const = 0;
};

std::unique_ptr<Solver> makeSolver(SolverKind Kind);

} // namespace vouch
