#include "Cases.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Walk.h"
#include <llvm/ADT/MapVector.h>

namespace vouch {

/// In terms. A smaller step is checked quickly as it is.
static constexpr size_t LargeStep = 400;
/// The first case must divide the size of the step by this.
static constexpr size_t LeastShrinkage = 2;
static constexpr size_t MaxCases = 5000;

static bool shrinks(llvm::ArrayRef<Term> Step, const TermMap &Case) {
  std::vector<Term> Rest;
  Substitution Narrow(Case);
  for (Term Part : Step)
    Rest.push_back(Narrow(Part));
  return topologicalOrder(Rest).size() * LeastShrinkage < topologicalOrder(Step).size();
}

/// For each variable, the constants that \p States equates it with.
static llvm::MapVector<Term, llvm::DenseSet<Term>> listedValues(Term States) {
  llvm::MapVector<Term, llvm::DenseSet<Term>> Listed;
  for (Term T : topologicalOrder(States))
    if (T.op() == Op::Equal && T[0].isVariable() && T[1].isConstant())
      Listed[T[0]].insert(T[1]);
  return Listed;
}

bool mayHaveCases(Term States, llvm::ArrayRef<Term> Step) {
  return listedValues(States).size() > 1 && topologicalOrder(Step).size() >= LargeStep;
}

std::vector<TermMap> casesOf(Term States, llvm::ArrayRef<Term> Step, SolverKind Kind,
                             const Budget &Limit) {
  auto Listed = listedValues(States);
  std::vector<TermMap> Cases;
  std::unique_ptr<Solver> Uncovered = makeSolver(Kind);
  Uncovered->add(States);
  while (true) {
    Satisfiability Answer = Uncovered->check({}, Limit);
    if (Answer == Satisfiability::Unsat)
      return Cases;
    if (Answer == Satisfiability::Unknown || Cases.size() == MaxCases)
      return {TermMap()};
    TermMap &Case = Cases.emplace_back();
    Term Covered = mkTrue();
    for (const auto &[Variable, Constants] : Listed)
      if (Term Value = Uncovered->value(Variable); Constants.contains(Value)) {
        Case[Variable] = Value;
        Covered = mkAnd(Covered, mkEqual(Variable, Value));
      }
    if (Case.empty() || (Cases.size() == 1 && !shrinks(Step, Case)))
      return {TermMap()};
    Uncovered->add(mkNot(Covered));
  }
}

} // namespace vouch
