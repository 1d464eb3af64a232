#include "vouch/Evidence/CheckSolution.h"
#include "Prover.h"
#include "vouch/Support/Inconclusive.h"
#include "vouch/Support/Statistics.h"
#include "vouch/Term/Build.h"

using namespace llvm;

namespace vouch {

static bool fits(const Definition &Meaning, const ClauseSystem::Predicate &Of) {
  DenseSet<Term> Parameters(from_range, Meaning.Parameters);
  return Parameters.size() == Meaning.Parameters.size() &&
         std::ranges::equal(
             Meaning.Parameters, Of.Variables,
             [](Term A, Term B) { return A.isVariable() && A.sort() == B.sort(); }) &&
         all_of(freeVariables(Meaning.Body), [&](Term T) { return Parameters.contains(T); });
}

Error checkSolution(const ClauseSystem &System, ArrayRef<Definition> Solution, SolverKind Kind,
                    const Budget &Limit) {
  PhaseTimer Timer("certificate");
  if (!std::ranges::equal(Solution, System.Predicates, fits))
    return createStringError("the solution does not define the predicates");
  if (!Solution[System.Start].Body.isTrue() || !Solution[System.Error].Body.isFalse())
    return createStringError("the solution excludes the start or allows a failure");
  auto Holds = [&](PredicateId Id, ArrayRef<Term> Arguments) {
    return substitutionOf(Solution[Id].Parameters, Arguments)(Solution[Id].Body);
  };
  for (const ClauseSystem::Clause &Each : System.Clauses) {
    std::unique_ptr<Solver> Prover = makeProver(Kind);
    Prover->add(mkAnd(Holds(Each.Source, System.Predicates[Each.Source].Variables), Each.Guard));
    if (Each.Call)
      Prover->add(Holds(Each.Call->Of, Each.Call->Arguments));
    Substitution After = Each.after();
    for (Term Claim : conjuncts(Holds(Each.Target, System.Predicates[Each.Target].Variables))) {
      Satisfiability Answer = Prover->check(mkNot(After(Claim)), Limit);
      if (Answer == Satisfiability::Unknown)
        return inconclusive(Prover->reasonUnknown());
      if (Answer == Satisfiability::Sat)
        return createStringError("a step from " + System.Predicates[Each.Source].Name +
                                 " breaks the solution");
    }
  }
  return Error::success();
}

} // namespace vouch
