#pragma once
#include "vouch/Model/Execute.h"
#include "vouch/Term/Rational.h"
#include <llvm/ADT/DenseSet.h>

namespace vouch {

/// Follows a trace over Bool, Int and Real without making a term for each value, and so in memory
/// that does not grow with its length.
class NumberRun {
public:
  /// Nothing if \p Automaton has calls or other sorts.
  static std::optional<NumberRun> compile(const Cfa &Automaton);

  /// Whether \p Steps, which has no loop, fails its check at its last step.
  bool follow(const Trace &Steps, StepObserver Observer);

private:
  /// Applies an operator to the values in some slots. False and true are 0 and 1.
  struct Operation {
    Op Operator;
    bool IsReal;
    uint32_t Result;
    std::array<uint32_t, 3> Operands;
  };

  explicit NumberRun(const Cfa &Automaton) : Automaton(&Automaton) {}
  Rational &valueOf(Term T) { return Values[Slots.at(T)]; }
  Rational compute(const Operation &Step) const;
  void begin(LocationId At, const Trace::Step &Inputs);
  std::optional<LocationId> advance(const Location &Here);

  const Cfa *Automaton;
  llvm::DenseMap<Term, uint32_t> Slots;
  llvm::DenseSet<Term> InputVariables;
  std::vector<Rational> Values;
  /// For each location, what computes all its terms.
  std::vector<std::vector<Operation>> Code;
};

} // namespace vouch
