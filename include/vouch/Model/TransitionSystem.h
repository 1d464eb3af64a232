#pragma once
#include "vouch/Model/Verdict.h"
#include <memory>

namespace vouch {

/// One loop without calls: the form in which proof engines see every input.
struct TransitionSystem {
  struct State {
    Term Variable;
    /// Over `InitialInputs`. Null if the variable starts with an arbitrary value.
    Term Initial;
    /// Over the state variables and `Inputs`.
    Term Next;
  };

  std::vector<State> States;
  std::vector<Term> InitialInputs;
  /// Over `InitialInputs` and the state variables that start with arbitrary values.
  Term InitialConstraint;
  std::vector<Term> Inputs;
  /// A step has a successor only if this holds.
  Term Constraint;
  /// As in a `Location`: complete in themselves, whether or not `Constraint` holds.
  std::vector<CheckCondition> Failures;
  std::vector<CheckCondition> Recurrences;
  /// The state variable that numbers the locations of the flat CFA. Null if there is one loop.
  Term Counter;
  /// The locations of the flat CFA at which a state can be.
  std::vector<LocationId> Locations;

  /// Whether a step fails any check.
  Term fails() const;
  /// Whether the state is at a location of the flat CFA.
  Term isAt(LocationId At) const;
};

/// A CFA as a transition system, with the way back.
class SystemView {
public:
  /// Null if \p Original is recursive or too large to inline. \p Original must outlive the view.
  static std::unique_ptr<SystemView> create(const Cfa &Original);
  virtual ~SystemView() = default;

  /// One procedure without calls, with a location for each loop head. The entry is location
  /// zero, and all variables are locals.
  virtual const Cfa &flat() const = 0;
  virtual const TransitionSystem &system() const = 0;

  /// Carries a trace of the system back to the original CFA. Its `Initial` gives the initial
  /// inputs and the states that start with arbitrary values.
  virtual Trace lift(const Trace &OfSystem) const = 0;
  /// Likewise for a trace of `flat()`.
  virtual Trace liftFlat(const Trace &OfFlat) const = 0;
};

} // namespace vouch
