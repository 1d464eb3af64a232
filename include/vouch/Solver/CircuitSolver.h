#pragma once
#include "vouch/Circuit/Cnf.h"
#include "vouch/Solver/Solver.h"

namespace CaDiCaL {
class Solver;
} // namespace CaDiCaL

namespace vouch {

/// Incremental CaDiCaL over the literals of a graph, which may grow between calls.
class CircuitSolver : public CnfEncoder {
public:
  explicit CircuitSolver(const Aig &Graph);
  ~CircuitSolver() override;

  /// Suits a few long queries on a deep unrolling, which are paused often.
  void tuneForUnrolling();

  /// A negative \p Conflicts sets no limit on them.
  [[nodiscard]] Satisfiability solve(WordRef Assumptions, const Budget &Limit, int Conflicts = -1);

  /// After `Sat` and until the next clause, the value of any literal. An input that no clause
  /// mentions is false.
  bool value(Literal Signal);
  /// After `Unsat`, whether the refutation used \p Assumption.
  bool failed(Literal Assumption);
  /// Over all queries so far.
  uint64_t conflicts() const;

private:
  enum class Truth : uint8_t { Open, False, True };
  void emit(llvm::ArrayRef<int> Clause) override;

  const Aig &Graph;
  std::unique_ptr<CaDiCaL::Solver> Core;
  std::vector<Truth> Values;
};

} // namespace vouch
