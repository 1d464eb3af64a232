#include "vouch/Model/Unrolling.h"
#include "vouch/Term/Build.h"

namespace vouch {

Unrolling::Unrolling(const TransitionSystem &System, From Start)
    : System(System), Initial(Start == From::Initial ? System.InitialConstraint : mkTrue()),
      Steps(1) {
  if (Start == From::Initial)
    for (const TransitionSystem::State &S : System.States)
      if (S.Initial)
        Steps.front().bind(S.Variable, S.Initial);
}

Term Unrolling::at(size_t Step, Term T) {
  while (Steps.size() <= Step) {
    Substitution Next;
    for (const TransitionSystem::State &S : System.States)
      Next.bind(S.Variable, Steps.back()(S.Next));
    for (Term Input : System.Inputs)
      Next.bind(Input, mkVariable(Input.sort(), Input.name()));
    Steps.push_back(std::move(Next));
  }
  return Steps[Step](T);
}

Trace Unrolling::trace(size_t Length, llvm::function_ref<Term(Term)> ValueOf) {
  Trace Found;
  for (Term Input : System.InitialInputs)
    Found.Initial.push_back({Input, ValueOf(Input)});
  for (const TransitionSystem::State &S : System.States)
    if (!S.Initial)
      Found.Initial.push_back({S.Variable, ValueOf(S.Variable)});
  for (size_t Step = 0; Step < Length; ++Step) {
    Trace::Step &Inputs = Found.Steps.emplace_back();
    for (Term Input : System.Inputs)
      Inputs.push_back({Input, ValueOf(at(Step, Input))});
  }
  for (const CheckCondition &Failure : System.Failures)
    if (ValueOf(at(Length - 1, Failure.Condition)).isTrue()) {
      Found.Check = Failure.Check;
      break;
    }
  return Found;
}

} // namespace vouch
