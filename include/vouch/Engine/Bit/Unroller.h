#pragma once
#include "vouch/Engine/Bit/Machine.h"
#include "vouch/Solver/CircuitSolver.h"

namespace vouch::bit {

/// Copies of a machine's logic, one for each step, in one graph.
class Unroller {
public:
  enum class Start : uint8_t { Initial, Anywhere };

  struct Step {
    /// The images of the machine's latches and inputs, in order.
    std::vector<Literal> Leaves;
    Word Constraints;
    Literal Bad;
  };

  Unroller(const Machine &Circuit, Start From);

  /// The step after the last.
  const Step &addStep();

  /// The execution in the solver's model, up to its first bad step.
  Execution execution(CircuitSolver &Model) const;

  Aig Graph;
  /// True when starting anywhere.
  Literal InitialConstraint = Literal::constant(true);
  std::vector<Step> Steps;
  /// The latches after the last step. They may be replaced before the next is added.
  std::vector<Literal> State;

private:
  const Machine &Circuit;
  Start From;
};

} // namespace vouch::bit
