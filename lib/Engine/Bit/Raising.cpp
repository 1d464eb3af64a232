#include "vouch/Circuit/BitBlaster.h"
#include "vouch/Engine/Bit/Lowering.h"
#include "vouch/Term/Build.h"
#include "vouch/Term/Evaluate.h"

namespace vouch::bit {

/// The values of those \p Wanted variables that have a bit among \p TrueLeaves.
static Trace::Step assemble(const Machine &Circuit, WordRef TrueLeaves,
                            const llvm::DenseSet<Term> &Wanted) {
  llvm::MapVector<Term, llvm::APInt> Words;
  for (Literal Leaf : TrueLeaves) {
    auto [Whole, Bit] = Circuit.origin(Leaf.node());
    Words.try_emplace(Whole, bitCount(Whole.sort()), 0).first->second.setBit(Bit);
  }
  llvm::MapVector<Term, Term> Values;
  for (const auto &[Whole, Bits] : Words) {
    Term Value = Whole.sort().isBool() ? mkTrue() : mkBits(Bits);
    if (Wanted.contains(Whole)) {
      Values[Whole] = Value;
    } else if (Whole.op() == Op::Select && Whole[1].isConstant() && Wanted.contains(Whole[0])) {
      Term &Array = Values.try_emplace(Whole[0], mkZero(Whole[0].sort())).first->second;
      Array = mkStore(Array, Whole[1], Value);
    }
  }
  Trace::Step Result;
  for (auto [Variable, Value] : Values)
    Result.push_back({Variable, Value});
  return Result;
}

std::optional<Trace> raise(const TransitionSystem &System, const Machine &Circuit,
                           const Execution &Run) {
  llvm::DenseSet<Term> Inputs(llvm::from_range, System.Inputs);
  llvm::DenseSet<Term> Arbitrary(llvm::from_range, System.InitialInputs);
  for (const TransitionSystem::State &State : System.States)
    if (!State.Initial)
      Arbitrary.insert(State.Variable);

  Trace Result;
  Result.Initial = assemble(Circuit, Run.Initial, Arbitrary);
  for (WordRef Step : Run.Steps)
    Result.Steps.push_back(assemble(Circuit, Step, Inputs));

  TermMap Known;
  auto EvaluatorWith = [&](llvm::ArrayRef<Assignment> Given) {
    for (auto [Variable, Value] : Given)
      Known[Variable] = Value;
    return Evaluator(
        [Values = std::exchange(Known, TermMap())](Term T) { return Values.lookup(T); });
  };
  Evaluator Before = EvaluatorWith(Result.Initial);
  if (!Before(System.InitialConstraint).isTrue())
    return std::nullopt;
  for (const TransitionSystem::State &State : System.States)
    Known[State.Variable] = Before(State.Initial ? State.Initial : State.Variable);
  for (size_t Step = 0; Step < Result.Steps.size(); ++Step) {
    Evaluator During = EvaluatorWith(Result.Steps[Step]);
    for (auto [Check, Condition] : System.Failures) {
      if (During(Condition).isTrue()) {
        Result.Check = Check;
        Result.Steps.resize(Step + 1);
        return Result;
      }
    }
    if (!During(System.Constraint).isTrue())
      break;
    for (const TransitionSystem::State &State : System.States)
      Known[State.Variable] = During(State.Next);
  }
  return std::nullopt;
}

} // namespace vouch::bit
