#include "vouch/Model/SystemRun.h"

namespace vouch {

SystemRun::SystemRun(const TransitionSystem &System, llvm::ArrayRef<Assignment> Initial)
    : System(System) {
  beginStep(Initial);
  IsPossible = holds(System.InitialConstraint);
  for (const TransitionSystem::State &Each : System.States)
    State.push_back((*Values)(Each.Initial ? Each.Initial : Each.Variable));
}

void SystemRun::beginStep(llvm::ArrayRef<Assignment> Inputs) {
  TermMap Known;
  for (auto [Each, Value] : llvm::zip(System.States, State))
    Known[Each.Variable] = Value;
  for (auto [Variable, Value] : Inputs)
    Known[Variable] = Value;
  Values.emplace([Known = std::move(Known)](Term Variable) { return Known.lookup(Variable); });
}

void SystemRun::finishStep() {
  IsPossible &= holds(System.Constraint);
  for (auto [Each, Value] : llvm::zip_equal(System.States, State))
    Value = (*Values)(Each.Next);
}

} // namespace vouch
