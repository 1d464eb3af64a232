#include "vouch/Engine/Bit/Unroller.h"

namespace vouch::bit {

Unroller::Unroller(const Machine &Circuit, Start From) : Circuit(Circuit), From(From) {
  for (const Latch &Each : Circuit.Latches)
    State.push_back(From == Start::Initial && Each.Reset ? Literal::constant(*Each.Reset)
                                                         : Graph.addInput());
}

const Unroller::Step &Unroller::addStep() {
  Step &New = Steps.emplace_back(State);
  llvm::append_range(New.Leaves, Graph.addInputs(Circuit.Inputs.size()));
  AigCopier Copy(Circuit.Graph, Graph);
  for (uint32_t Leaf = 1; Leaf <= Circuit.leafCount(); ++Leaf)
    Copy.bind({Leaf, false}, New.Leaves[Leaf - 1]);
  if (Steps.size() == 1 && From == Start::Initial)
    InitialConstraint = Copy(Circuit.InitialConstraint);
  for (Literal Constraint : Circuit.Constraints)
    New.Constraints.push_back(Copy(Constraint));
  New.Bad = Copy(Circuit.Bad);
  for (auto [Value, Each] : llvm::zip_equal(State, Circuit.Latches))
    Value = Copy(Each.Next);
  return New;
}

Execution Unroller::execution(CircuitSolver &Model) const {
  Execution Run;
  for (const Step &Each : Steps) {
    std::vector<Literal> &TrueLeaves = Run.Steps.emplace_back();
    uint32_t First = Run.Steps.size() == 1 ? 1 : Circuit.Latches.size() + 1;
    for (uint32_t Leaf = First; Leaf <= Circuit.leafCount(); ++Leaf)
      if (Model.value(Each.Leaves[Leaf - 1]))
        TrueLeaves.emplace_back(Leaf, false);
    if (Model.value(Each.Bad))
      break;
  }
  Run.Initial = Run.Steps.front();
  return Run;
}

} // namespace vouch::bit
