#include "Localisation.h"
#include "vouch/Support/Statistics.h"

namespace vouch::bit {

Localisation::Localisation(const Machine &Circuit)
    : Circuit(Circuit), Frames(Circuit, Unroller::Start::Initial), Sat(Frames.Graph),
      IsTracked(Circuit.Latches.size() + Circuit.Constraints.size()),
      Selectors(Frames.Graph.addInputs(IsTracked.size())) {
  addStep();
  Sat.require(Frames.InitialConstraint);
}

void Localisation::addStep() {
  Aig &Graph = Frames.Graph;
  Word Conjuncts = {IsAlive.empty() ? Literal::constant(true) : IsAlive.back()};
  for (auto [Index, Constraint] : llvm::enumerate(Frames.addStep().Constraints))
    Conjuncts.push_back(Graph.makeOr(~Selectors[Circuit.Latches.size() + Index], Constraint));
  IsAlive.push_back(Graph.makeAnd(Conjuncts));
  for (auto [Index, Value] : llvm::enumerate(Frames.State))
    if (!IsTracked[Index])
      Value = Graph.makeIte(Selectors[Index], Value, Graph.addInput());
}

Satisfiability Localisation::refine(size_t Length, const Budget &Limit) {
  PhaseTimer Timer("pdr.refinement");
  while (Frames.Steps.size() < Length)
    addStep();
  Word Assumptions = {IsAlive[Length - 1], Frames.Steps[Length - 1].Bad};
  for (auto [Index, Selector] : llvm::enumerate(Selectors))
    if (!IsTracked[Index])
      Assumptions.push_back(Selector);
  Satisfiability Answer = Sat.solve(Assumptions, Limit);
  if (Answer != Satisfiability::Unsat)
    return Answer;
  Word Needed;
  for (auto [Index, Selector] : llvm::enumerate(Selectors)) {
    if (!IsTracked[Index] && Sat.failed(Selector)) {
      IsTracked[Index] = true;
      Needed.push_back(Selector);
    }
  }
  assert(!Needed.empty() && "the abstraction had an execution of this length");
  counter("pdr.tracked") += Needed.size();
  Sat.require(Frames.Graph.makeAnd(Needed));
  return Answer;
}

} // namespace vouch::bit
