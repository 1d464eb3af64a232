// From paths of clauses to facts about procedures, and to traces.
#pragma once
#include "vouch/Model/Clauses.h"
#include "vouch/Solver/Projection.h"
#include "vouch/Solver/Solver.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Evaluate.h"

namespace vouch::word {

/// A use of a clause.
struct Link {
  size_t Clause = 0;
  /// For a call: which of the facts about the callee it rests on.
  size_t Fact = 0;
  /// The call rests on no fact yet. The path up to here is in the callee, and is to give one.
  bool IsDetour = false;
};

struct Waypoint {
  Link Taken;
  /// Each state that the waypoint before allows has a step to one that satisfies this.
  Term Arrival;
};

class Derivations {
public:
  Derivations(const ClauseSystem &System, SolverKind Kind)
      : System(System), Kind(Kind), Facts(System.Predicates.size()),
        Proofs(System.Predicates.size()) {}

  /// Formulas, every solution of which can be derived for the predicate.
  llvm::ArrayRef<Term> about(PredicateId Id) const { return Facts[Id]; }

  // A route leads from the start. These fail only if a solver does.

  /// Adds a fact about the end of \p Route that has a state of its last arrival.
  bool prove(llvm::ArrayRef<Waypoint> Route, const Budget &Limit);
  /// The execution that \p Route, which ends in the error, stands for.
  bool trace(llvm::ArrayRef<Waypoint> Route, Trace &Result, const Budget &Limit);

private:
  /// A route over variables of its own.
  struct Unrolled {
    std::vector<Link> Links;
    /// For each link, the terms for its source's variables and its inputs.
    std::vector<TermMap> Steps;
    /// That all steps are taken, and that the last target's variables are the state after them.
    std::vector<Term> Conditions;
  };

  std::optional<Unrolled> follow(llvm::ArrayRef<Waypoint> Route, TermMap &Model,
                                 const Budget &Limit) const;
  bool record(const Unrolled &Path, Valuation ValueOf, Trace &Result, const Budget &Limit) const;

  const ClauseSystem &System;
  SolverKind Kind;
  std::vector<std::vector<Term>> Facts;
  std::vector<std::vector<Unrolled>> Proofs;
};

} // namespace vouch::word
