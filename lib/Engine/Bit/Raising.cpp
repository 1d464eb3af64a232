#include "vouch/Circuit/BitBlaster.h"
#include "vouch/Engine/Bit/Lowering.h"
#include "vouch/Model/SystemRun.h"
#include "vouch/Term/Build.h"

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
  SystemRun Replay(System, Result.Initial);
  for (WordRef Step : Run.Steps) {
    if (!Replay.isPossible())
      break;
    Replay.beginStep(Result.Steps.emplace_back(assemble(Circuit, Step, Inputs)));
    for (auto [Check, Condition] : System.Failures) {
      if (Replay.holds(Condition)) {
        Result.Check = Check;
        return Result;
      }
    }
    Replay.finishStep();
  }
  return std::nullopt;
}

} // namespace vouch::bit
