// A CFA as Horn clauses. Unlike a transition system, this keeps procedures, and so allows
// recursion.
#pragma once
#include "vouch/Model/Verdict.h"
#include "vouch/Term/Walk.h"

namespace vouch {

using PredicateId = uint32_t;

/// There is a predicate for each location, with its number, and after those one for each procedure,
/// which holds of the values on entry from which it can fail. Within a procedure that is called, a
/// predicate also has those values, so that the predicate of its exit is its summary.
struct ClauseSystem {
  struct Predicate {
    std::string Name;
    /// Only those that can still matter. Predicates share variables as locations do.
    std::vector<Term> Variables;
  };

  struct Premise {
    PredicateId Of = 0;
    std::vector<Term> Arguments;
  };

  /// Source & Guard & Call => Target after Updates. Its terms are over the source's variables and
  /// the inputs.
  struct Clause {
    PredicateId Source = 0, Target = 0;
    std::vector<Term> Inputs;
    Term Guard;
    /// Simultaneous. Other variables keep their values.
    std::vector<Assignment> Updates;
    std::optional<Premise> Call;
    /// Whether this is a step of the CFA from its source. The others enter a procedure.
    bool IsStep = true;
    /// Of a step that fails: the guard is their disjunction.
    std::vector<CheckCondition> Failures;

    /// From terms over the target's variables to terms of this clause.
    Substitution after() const;
  };

  std::vector<Predicate> Predicates;
  std::vector<Clause> Clauses;
  /// Holds for all values. No clause leads to it.
  PredicateId Start = 0;
  /// Has no variables. The CFA is safe if this cannot be derived.
  PredicateId Error = 0;
};

ClauseSystem clausesOf(const Cfa &Automaton);

/// Prints \p System in the format of CHC-COMP, in which `sat` means safe.
void printClauses(llvm::raw_ostream &Out, const ClauseSystem &System);

} // namespace vouch
